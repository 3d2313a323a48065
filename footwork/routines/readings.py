"""The values that a page shows, each with the words that it goes by."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from footwork.core.traces import Line
from footwork.routines.templates import plain

_LONGEST_LABEL = 60
_LONGEST_VALUE = 200
_WORDS_BEFORE = 4
_NAMED = re.compile(r"(?:^|[.;|·•] )([^:：.;|·•]{2,40})[:：] +((?:(?![.;|·•] ).)+)")
_FIGURE = re.compile(r"(?:[$€£¥#] ?)?[-+]?[\w/-]*\d(?:[\w/:-]|[.,](?=\d))*(?: ?[%€])?")


@dataclass(frozen=True)
class Reading:
    role: str
    """A whole block of "text" that follows its label, a "cell", or a "figure" inside a sentence."""
    label: str
    near: str
    value: str
    is_labelled: bool = True
    """If not, its label is merely the block before it."""


def readings(lines: list[Line]) -> Iterator[Reading]:
    for line in lines:
        named = _NAMED.findall(line.text)
        for label, value in named:
            yield Reading("text", plain(label), "", value.strip().removesuffix("."))
        if not named and 0 < len(line.label) <= _LONGEST_LABEL and len(line.text) <= _LONGEST_VALUE:
            yield Reading("cell" if line.row else "text", line.label, line.row, line.text, line.is_labelled)
        start = 0
        for figure in _FIGURE.finditer(line.text):
            before = line.text[start : figure.start()].split()[-_WORDS_BEFORE:]
            after = re.match(r"(?: [^\W\d]+){0,2}", line.text[figure.end() :])
            start = figure.end()
            if re.search(r"\w", label := plain(" ".join(before))):
                yield Reading("figure", label, line.row, figure[0])
            elif after and after[0]:
                yield Reading("count", after[0].strip(), line.row, figure[0])
