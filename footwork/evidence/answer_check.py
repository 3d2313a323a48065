"""Checking an answer's quotes and links against what the chat has read. All of it blocks."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from footwork.browser.observe.snapshot import Box
from footwork.browser.observe.whole_page import Word
from footwork.evidence.links import addresses_in, links_in, names_page, page_key
from footwork.evidence.pages_read import Evidence, Links, OwnFiles, OwnWords, Reading
from footwork.evidence.quote_match import QuotableText, Span, is_echo
from footwork.policy.addresses import site_name

_MOST_ELSEWHERE = 20


@dataclass(frozen=True)
class Found:
    reading: Reading
    text: str
    span: Span
    boxes: list[Box] = field(default_factory=list)
    """Where the reading's screenshot shows it, if it does."""


@dataclass(frozen=True)
class Missing:
    why: str
    nearby: str = ""
    """A page's own words, or an address, that may help to mend the quote."""


class AnswerChecker:
    def __init__(self, evidence: Evidence, requests: Iterable[str] = ()) -> None:
        """The words in an address that the person gave in one of their `requests` are not the agent's own."""
        given = {page_key(address) for request in requests for address in addresses_in(request)}
        self._evidence = evidence
        self._entries = [
            entry
            for entry in evidence.entries()
            if not (isinstance(entry, OwnWords) and entry.address and page_key(entry.address) in given)
        ]
        self._texts: dict[str, QuotableText] = {}

    def has_read(self, url: str) -> bool:
        return any(_is_of(reading, url) for _, reading in self._readings())

    def check(self, url: str, quote: str) -> Found | Missing:
        readings = [(place, reading) for place, reading in self._readings() if _is_of(reading, url)]
        found: Found | None = None
        was_own = False
        spans: dict[str, Span | None] = {}
        for place, reading in readings:
            text = self._text(reading)
            if reading.text not in spans:
                spans[reading.text] = text.find(quote)
            if not (span := spans[reading.text]):
                continue
            if self._is_own(quote, reading, place):
                was_own = True
            elif boxes := self._boxes(reading, quote):
                return Found(reading, text.text, span, boxes)
            else:
                found = found or Found(reading, text.text, span)
        if found:
            return found
        if was_own:
            return Missing("The team itself wrote these words. Quote what the page adds.")
        return self._explain_missing(quote, [reading for _, reading in readings])

    def unseen_links(self, answer: str, told: Iterable[str]) -> list[str]:
        """`told` is what the person and tools have said."""
        unseen = {link: page_key(link) for link in links_in(answer)}
        for addresses in self._addresses(told) if unseen else ():
            keys = set(map(page_key, addresses))
            if not (unseen := {link: key for link, key in unseen.items() if key not in keys}):
                break
        return list(unseen)

    def _addresses(self, told: Iterable[str]) -> Iterator[list[str]]:
        readings = [reading for _, reading in self._readings() if reading.loaded]
        yield [address for reading in readings for address in (reading.url, reading.asked_for)]
        yield from map(addresses_in, told)
        yield from (entry.addresses for entry in self._entries if isinstance(entry, Links))
        for name in dict.fromkeys(reading.links for reading in readings):
            yield self._evidence.text(name).split("\n")
        own = {link for entry in self._entries if isinstance(entry, OwnWords) for link in entry.texts}
        echoed = set(addresses_in("\n".join(own)))
        for name in dict.fromkeys(reading.text for reading in readings):
            yield [address for address in addresses_in(self._evidence.text(name)) if address not in echoed]

    def _readings(self) -> list[tuple[int, Reading]]:
        """The newest first, each with its place in the log."""
        return [(place, each) for place, each in enumerate(self._entries) if isinstance(each, Reading)][::-1]

    def _text(self, reading: Reading) -> QuotableText:
        if reading.text not in self._texts:
            self._texts[reading.text] = QuotableText(self._evidence.text(reading.text))
        return self._texts[reading.text]

    def _is_own(self, quote: str, reading: Reading, place: int) -> bool:
        earlier = self._entries[:place]
        if any(isinstance(entry, OwnFiles) and reading.url in entry.names for entry in earlier):
            return True
        sites = ("", site_name(reading.url))
        own = (entry for entry in earlier if isinstance(entry, OwnWords) and entry.site in sites)
        return is_echo(quote, {text for entry in own for text in entry.texts})

    def _boxes(self, reading: Reading, quote: str) -> list[Box]:
        try:
            words: list[Word] = json.loads(self._evidence.text(reading.words))
        except ValueError:
            return []
        for start, end in QuotableText("".join(word for word, _ in words)).places(quote):
            boxes, at = [], 0
            for word, box in words:
                if at < end and at + len(word) > start and word.strip():
                    boxes.append(box)
                at += len(word)
            if all(boxes) and self._evidence.content(reading.picture):
                return [box for box in boxes if box]
        return []

    def _explain_missing(self, quote: str, named: list[Reading]) -> Missing:
        latest = {reading.url: (place, reading) for place, reading in reversed(self._readings())}
        for place, reading in list(latest.values())[-_MOST_ELSEWHERE:]:
            if self._text(reading).find(quote) and not self._is_own(quote, reading, place):
                return Missing("These words are from another page:", reading.url)
        if not named:
            return Missing("No page or file with this address was read.")
        for reading in {reading.text: reading for reading in named}.values():
            if passage := self._text(reading).nearest(quote):
                return Missing("The nearest passage there is:", passage)
        return Missing("Nothing like it is there.")


def _is_of(reading: Reading, url: str) -> bool:
    return bool(url.strip()) and any(names_page(url, each) for each in (reading.url, reading.asked_for) if each)
