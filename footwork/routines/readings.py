"""The values that a page shows, each with the words that it goes by."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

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
    """The "text" that follows its label, a table's "cell", a "figure" after some words, or a "count" before them."""
    label: str
    value: str
    row: tuple[str, ...] = ()
    """The cells of its row."""
    is_labelled: bool = True
    """If not, its label is merely the block before it."""


def readings(lines: list[Line]) -> Iterator[Reading]:
    for first_cell, group in groupby(lines, lambda line: line.row):
        together = list(group)
        row = tuple(line.text for line in together) if first_cell else ()
        for line in together:
            if not row:
                yield from _in_text(line)
            elif line.label:
                yield Reading("cell", line.label, line.text, row)


def _in_text(line: Line) -> Iterator[Reading]:
    named = _NAMED.findall(line.text)
    for label, value in named:
        yield Reading("text", plain(label), value.strip().removesuffix("."))
    if not named and 0 < len(line.label) <= _LONGEST_LABEL and len(line.text) <= _LONGEST_VALUE:
        yield Reading("text", line.label, line.text, is_labelled=line.is_labelled)
    start = 0
    for figure in _FIGURE.finditer(line.text):
        before = plain(" ".join(line.text[start : figure.start()].split()[-_WORDS_BEFORE:]))
        start = figure.end()
        if re.search(r"\w", before):
            yield Reading("figure", before, figure[0])
        elif after := re.match(r" ([^\W\d]+?)s?\b", line.text[start:]):
            # One result, or two results.
            yield Reading("count", after[1], figure[0])
