"""Telling a page's words from the agent's own, which a page repeats after a search or a form."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from urllib.parse import unquote_plus

from footwork.evidence.quote_match import words_in

_PHRASE = 3
_SENTENCE = 6


def words_of_address(address: str) -> list[str]:
    """The parts after the site's name, each of which a page could print."""
    rest = address.split("://", 1)[-1]
    for separator in "?&=#":
        rest = rest.replace(separator, "/")
    return [unquote_plus(part) for part in rest.split("/")[1:] if part]


def is_echo(quote: str, own: Iterable[str]) -> bool:
    """Whether a quote mostly repeats the agent's words. It does not if the page adds as much again, or a number."""
    words = words_in(quote)
    echoed: set[int] = set()
    for typed in map(words_in, own):
        if not typed:
            continue
        shortest = min(_PHRASE, len(typed), len(words))
        phrases = {tuple(typed[at : at + shortest]) for at in range(len(typed) - shortest + 1)}
        for at in range(len(words)):
            if tuple(words[at : at + shortest]) in phrases:
                echoed.update(range(at, at + shortest))
        if echoed and SequenceMatcher(None, words, typed, autojunk=False).find_longest_match().size >= _SENTENCE:
            return True
    added = [word for at, word in enumerate(words) if at not in echoed]
    return len(added) < len(echoed) and not any(word[-1].isdigit() for word in added)
