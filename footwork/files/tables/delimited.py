"""Text whose cells are parted by commas, semicolons, tabs or bars."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO, StringIO, TextIOWrapper
from itertools import islice

from footwork.files.file_kind import LARGEST_ATTACHMENT
from footwork.files.tables.values import Sheet, TextLayout, sort_of

# The rarer a sign is in ordinary text, the earlier it stands, and so wins a tie.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_DECLARED = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
_SAMPLE_LETTERS = 200_000
_SAMPLE_ROWS = 200
_SAMPLE_COLUMNS = 50
_USUAL_TITLE_ROWS = 3


def read_delimited(content: bytes, encoding: str) -> Sheet:
    encoding = codecs.lookup(encoding).name
    text = content.decode(encoding, errors="replace")
    csv.field_size_limit(LARGEST_ATTACHMENT)
    sample = text[:_SAMPLE_LETTERS]
    declared = _DECLARED.match(sample)
    separator = declared[1] if declared else _separator(sample)
    unquoted = re.sub(r'"[^"]*(?:"|\Z)', "", sample)
    layout = TextLayout(
        encoding,
        separator,
        next((end for end in ("\r\n", "\n", "\r") if end in unquoted), "\n"),
        declares_separator=bool(declared),
        has_padding=2 * sample.count(f"{separator} ") > sample.count(separator),
        has_bad_bytes="\ufffd" in text,
        has_open_quote=_has_open_quote(text, separator),
    )

    def records() -> Iterator[list[str]]:
        lines = TextIOWrapper(BytesIO(content), encoding, errors="replace", newline="")
        if declared:
            lines.readline()
            yield []
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=layout.has_padding)

    return Sheet(layout, records)


def _has_open_quote(text: str, separator: str) -> bool:
    """A cell that opens a quotation and does not close it swallows the rows below."""
    edge = re.escape(separator) + r"\r\n"
    quoted = re.finditer(rf'"(?<![^{edge}]")(?:[^"]++|"")*+(" *(?![^{edge}]))?', text)
    return any(found[1] is None and ("\n" in found[0] or "\r" in found[0]) for found in quoted)


def _separator(sample: str) -> str:
    """csv.Sniffer is misled by title rows and decimal commas, and takes a letter when there is one column."""
    fits = {separator: _fit(sample, separator) for separator in SEPARATORS}
    if any(fits.values()):
        return max(fits, key=fits.__getitem__)
    # One column, which a sign that parts nothing keeps whole.
    return min(reversed(SEPARATORS), key=lambda separator: any(len(row) > 1 for row in _rows(sample, separator)))


def _rows(sample: str, separator: str) -> list[list[str]]:
    records = csv.reader(StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    return list(islice((row for row in records if any(row)), _SAMPLE_ROWS))


def _fit(sample: str, separator: str) -> float:
    """Higher the more rows are equally wide, and the fewer cells look as if another sign should have parted them."""
    rows = _rows(sample, separator)
    parted = [row for row in rows if len(row) > 1]
    # Under a heading of one cell, 1,5 is one number.
    if not parted or (
        separator == "," and len(rows[0]) == 1 and all(sort_of(",".join(row)) == "number" for row in parted)
    ):
        return 0
    whole_above = rows.index(parted[0])
    whole_below = sum(len(row) == 1 for row in rows[whole_above:])
    # Under more lines than a title has, a few words with the sign in them are the end of one column.
    if whole_above > max(_USUAL_TITLE_ROWS, len(parted)) and all(sort_of(c) == "text" for row in parted for c in row):
        return 0
    is_prose = all(
        sort_of(row[0]) == sort_of(row[-1]) == "text" and f"{row[0]}{separator} " in sample for row in parted
    )
    if len(rows[0]) == 1 and (is_prose or whole_below >= len(parted) or len(set(map(tuple, parted))) == 1):
        return 0
    # A heading with a comma, over rows that have none.
    if len(parted) == 1 and whole_below > 1:
        return 0
    width = Counter(map(len, reversed(parted))).most_common(1)[0][0]
    others = re.escape("".join(SEPARATORS).replace(separator, ""))
    stray = re.compile(rf'[{others}](?! )|^[^"]*"$')
    fit = 0.0
    for row in parted:
        cells = row[:_SAMPLE_COLUMNS]
        clean = sum(not stray.search(cell) or sort_of(cell) != "text" for cell in cells) / len(cells)
        fit += (0.25 + clean) * (1 if len(row) == width else 0.5)
    return fit
