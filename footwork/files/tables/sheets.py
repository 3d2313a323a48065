"""A grid of cells as a file holds it, before anything is made of its header or its rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

Record = tuple[int, list[str]]
"""A row's number from 1, and its cells."""


class Typed(str):
    """A workbook's cell that is not text. It reads as the person sees it, and also has the value that is stored."""

    __slots__ = ("value",)
    value: object
    """None for an error, and for a formula that was saved with no result."""


def typed(shown: str, value: object) -> Typed:
    cell = Typed(shown)
    cell.value = value
    return cell


@dataclass(frozen=True)
class TextLayout:
    encoding: str
    """Python's name for it, which also says whether there is a byte-order mark."""
    separator: str
    line_end: str
    declares_separator: bool = False
    """The first line is Excel's `sep=;`."""
    has_padding: bool = False
    """Spaces follow the separators."""
    has_bad_bytes: bool = False
    has_open_quote: bool = False


@dataclass(frozen=True)
class WorkbookLayout:
    sheet: str
    is_hidden: bool = False
    hidden_rows: int = 0
    unread_rows: int = 0
    """Rows in the middle of a long sheet that a preview skipped, and which stand in it as empty ones."""


Layout = TextLayout | WorkbookLayout


@dataclass(frozen=True)
class Sheet:
    layout: Layout
    records: Callable[[], Iterator[list[str]]]
    """Starts again from the top each time, and leaves no row out."""


def filled_records(sheet: Sheet, after: int = 0) -> Iterator[Record]:
    return (each for each in islice(enumerate(sheet.records(), 1), after, None) if "".join(each[1]).strip())
