"""Finding a quote in a text, and telling it from the agent's own words. Only spacing, case and typography may vary."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from urllib.parse import unquote_plus

Span = tuple[int, int]

_UNSEEN = "\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_DASHES = "-‐‑‒–−﹣－"
_QUOTE_MARKS = "'\"‘’‚‛“”„‟«»‹›′″´「」『』"
# Scripts that put no space between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff"
_LETTER = rf"[^\W\d_{_UNSPACED}]"
# Before one, "-" and ">" are signs.
_FIGURE = r"[^\S\n]+[*_]*(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3})?[^\S\n]?[-−.]?\d"
_TOKEN = re.compile(
    rf"""
      (?P<mark> ^[ \t]*(?:(?:[-+>](?!{_FIGURE})|•|\#+)[ \t]+)+    # a bullet, or the start of a heading or a quotation
              | \]\((?:https?|mailto|tel):[^\s)]*\)    # the address in a Markdown link
              | \[ref=\w+\] | :?-{{3,}}:? | ~~
              | [*_`|¦\\\[\]{_UNSEEN}] )
    | (?:(?<![\w.])\.)?\d+(?:[.,]\d+)*
    | {_LETTER}(?:{_LETTER}|[\u0300-\u036f{_UNSEEN}])*
    | \S
    """,
    re.VERBOSE | re.MULTILINE,
)
_ALIKE = str.maketrans(dict.fromkeys(f"{_DASHES}—―", "-") | dict.fromkeys(_QUOTE_MARKS, "'"))
_INVISIBLE = re.compile(f"[{_UNSEEN}]")
# What people put round a quote, or cut it off with.
_WRAPPING = {"'", ".", "...", ",", ";", "。"}

# Each is matched against the text with a NUL where the quote starts or ends.
_WORD_CHARACTER = rf"[^\W_{_UNSPACED}]"
_JOINER = rf"[{_DASHES}.,:/'’]"
_GROUP_GAP = "[ \xa0\u2009\u202f]"
_SPLITS = re.compile(
    rf"""
      {_WORD_CHARACTER}\0{_WORD_CHARACTER}
    | \d{_JOINER}\0\d | \d\0{_JOINER}\d                                     # a range, a date or a time
    | (?<![\d.,])\d{{1,3}}(?:{_GROUP_GAP}\0|\0{_GROUP_GAP})\d{{3}}(?!\d)    # 1 000
    | [{_DASHES}][$€£¥₹]?\0[$€£¥₹]?\.?\d                                    # a minus sign
    | \d\0\s(?:hundred|thousand|[mb]illion|trillion)\b
    | n\0['’]t\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NEAR = 12
_MARGIN_TOKENS = 6
_LONGEST_PASSAGE = 400
_PHRASE = 3
_SENTENCE = 6


def _tokens(text: str) -> Iterator[tuple[str, Span]]:
    for found in _TOKEN.finditer(text):
        if not found["mark"]:
            token = found[0]
            if not token.isascii():
                token = unicodedata.normalize("NFKC", _INVISIBLE.sub("", token).translate(_ALIKE))
            yield "'" if token == '"' else token.casefold(), found.span()


def words_in(text: str) -> list[str]:
    """Its words and numbers, in the form in which they are compared."""
    return [token for token, _ in _tokens(text) if any(map(str.isalnum, token))]


class QuotableText:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _parts(self) -> tuple[list[str], list[Span]]:
        tokens = list(_tokens(self.text))
        return [token for token, _ in tokens], [span for _, span in tokens]

    def places(self, quote: str) -> Iterator[Span]:
        wanted = [token for token, _ in _tokens(quote)]
        if not words_in(quote):
            return
        while wanted[0] in _WRAPPING:
            del wanted[0]
        while wanted[-1] in _WRAPPING:
            del wanted[-1]
        tokens, spans = self._parts
        for at, token in enumerate(tokens):
            if token == wanted[0] and tokens[at : at + len(wanted)] == wanted:
                start, end = spans[at][0], spans[at + len(wanted) - 1][1]
                if not self._splits(start) and not self._splits(end):
                    yield start, end

    def find(self, quote: str) -> Span | None:
        return next(self.places(quote), None)

    def nearest(self, quote: str) -> str:
        """The passage that has most of the quote's words, or nothing if none has a third of them."""
        wanted = Counter(words_in(quote))
        tokens, spans = self._parts
        width = wanted.total() * 3 // 2 + 2
        held: Counter[str] = Counter()
        score = best = last = 0
        for at, token in enumerate(tokens):
            if at >= width and (gone := tokens[at - width]) in wanted:
                held[gone] -= 1
                score -= held[gone] < wanted[gone]
            if token in wanted:
                score += held[token] < wanted[token]
                held[token] += 1
            if score > best:
                best, last = score, at
        if not best or best * 3 < wanted.total():
            return ""
        first = next(at for at in range(max(last - width + 1, 0), last + 1) if tokens[at] in wanted)
        start, end = spans[max(first - 2, 0)][0], spans[min(last + _MARGIN_TOKENS, len(spans) - 1)][1]
        return " ".join(self.text[start:end].split())[:_LONGEST_PASSAGE]

    def _splits(self, at: int) -> bool:
        """Whether a quote that starts or ends here would take only a part of a word or a number."""
        return bool(_SPLITS.search(f"{self.text[max(at - _NEAR, 0) : at]}\0{self.text[at : at + _NEAR]}"))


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
