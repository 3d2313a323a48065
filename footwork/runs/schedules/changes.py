"""What is different from the last result, by comparing the two texts."""

import re
from difflib import SequenceMatcher

from footwork.core.wording import count, shorten

_MOST_LINES = 12
_LONGEST_LINE = 300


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
    label, colon, value = old.partition(": ")
    return f"{_short(new)} (was: {_short(value if colon and new.startswith(label + colon) else old)})"


def _short(text: str) -> str:
    return shorten(text, _LONGEST_LINE)


def _lines(answer: str) -> list[str]:
    return [line.removeprefix("- ") for line in answer.splitlines() if line.strip()]


def _statements(answer: str) -> list[str]:
    """Its lines and sentences, without the layout and the numbers of sources, which say nothing new."""
    plain = re.sub(r"(?m)^[ \t]*(?:[-*+>]|#+|\d+[.)])[ \t]+|^[ |:-]+$|^```.*|\*\*| ?\[\d{1,2}\](?!\()", "", answer)
    lines = (re.sub(r"\s*\|\s*", " · ", line.strip(" |")) for line in plain.splitlines())
    return [
        " ".join(each.split()) for line in lines for each in re.split(r"(?<=[.!?])\s+(?=[A-Z])", line) if each.strip()
    ]
