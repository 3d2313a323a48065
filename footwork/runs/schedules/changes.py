"""What is different from the last result, by comparing the two texts."""

import re
from difflib import SequenceMatcher
from os.path import commonprefix

from footwork.core.wording import count, shorten

_MOST_LINES = 12
_LONGEST_LINE = 300
_LEAD_IN = 60
# A sign before a figure is no bullet.
_LAYOUT = re.compile(r"(?m)^[ \t]*(?:[-+>](?![ \t]+\d)|\*|#+)[ \t]+|^[ |:-]+$|^```.*|\*\*")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!^\d\.)(?<!^\d\d\.)\s+(?=[A-Z])")
_NUMBERINGS = (re.compile(r"(?m)^[ \t]*(\d{1,3})[.)][ \t]+"), re.compile(r" ?\[(\d{1,2})\](?!\()"))


def describe_changes(before: str, after: str, *, is_markdown: bool = True) -> list[str]:
    old, new = map(_statements if is_markdown else _lines, (before, after))
    lines: list[str] = []
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "replace" and b - a == d - c:
            lines += map(_replaced, old[a:b], new[c:d])
        elif kind != "equal":
            lines += [
                f"{label}: {_short(each)}" for label, some in (("Gone", old[a:b]), ("New", new[c:d])) for each in some
            ]
    more = len(lines) - _MOST_LINES
    return lines if more <= 0 else [*lines[:_MOST_LINES], f"And {count(more, 'more change')}"]


def _replaced(old: str, new: str) -> str:
    if (same := len(commonprefix([old, new]))) > _LONGEST_LINE // 2:  # noqa: RUF071  (these are no paths)
        old, new = (f"…{each[same - _LEAD_IN :]}" for each in (old, new))
    label, colon, value = old.partition(": ")
    return f"{_short(new)} (was: {_short(value if colon and new.startswith(label + colon) else old)})"


def _short(text: str) -> str:
    return shorten(text, _LONGEST_LINE)


def _lines(answer: str) -> list[str]:
    return [line.removeprefix("- ") for line in answer.splitlines() if line.strip()]


def _statements(answer: str) -> list[str]:
    """Its lines and sentences, without the layout and the numbers of sources, which say nothing new."""
    plain = _LAYOUT.sub("", answer)
    for numbering in _NUMBERINGS:
        # Lists and sources count from 1 with no gap. Any other number is a fact.
        numbers = set(map(int, numbering.findall(plain)))
        if numbers == set(range(1, len(numbers) + 1)):
            plain = numbering.sub("", plain)
    lines = (re.sub(r"\s*\|\s*", " · ", line.strip(" |")) for line in plain.splitlines())
    return [" ".join(each.split()) for line in lines for each in _SENTENCE_END.split(line) if each.strip()]
