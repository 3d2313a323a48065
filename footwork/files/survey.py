"""What was found in a file, and how its words are quoted."""

from dataclasses import dataclass
from typing import Any

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv", ".xlsx", ".xlsm", ".xls", ".ods")


@dataclass(frozen=True)
class Survey:
    """What a file holds, for a preview."""

    text: str
    """For a model."""
    table: dict[str, Any] | None = None
    """The fields of a TableHead."""
    picture: str | None = None
    """A JPEG, in base 64."""


def cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def literal(text: str, longest: int = 60) -> str:
    """A file's text, cut and quoted. As Python writes it, so that nothing in a file can start a line of its own."""
    return repr(cut(str(text), longest))
