"""What the cards of a batch show. All of it is plain text, and may have come from a file or a page."""

from pydantic import BaseModel


class Matching(BaseModel):
    """Which column fills which input, for the person to confirm or change."""

    inputs: list[str]
    first_row: dict[str, str]
    """By column."""
    columns: dict[str, str]
    """By input."""
    fixed: dict[str, str]
    """The inputs that have one value for all rows."""

    @property
    def unmatched(self) -> list[str]:
        return [name for name in self.inputs if name not in self.columns and name not in self.fixed]

    def describe(self) -> str:
        lines = [f"  {name}: {self._source(name)}" for name in self.inputs]
        return "\n".join([*lines, f"The columns are: {', '.join(self.first_row)}."])

    def _source(self, name: str) -> str:
        if column := self.columns.get(name):
            return f"the column {column}, such as {self.first_row[column]!r}"
        return f"always {self.fixed[name]!r}" if name in self.fixed else "no column matches"


class RowCounts(BaseModel):
    title: str
    total: int
    done: int = 0
    failed: int = 0
    unknown: int = 0
    skipped: int = 0
    seconds_left: float | None = None
    problems: list[str] = []
    """The first few."""

    @property
    def left(self) -> int:
        return self.total - self.done - self.failed - self.unknown - self.skipped

    def describe(self) -> str:
        others = {"failed": self.failed, "unknown": self.unknown, "skipped": self.skipped, "to go": self.left}
        told = (f"{number:,} {what}" for what, number in others.items() if number)
        return ", ".join([f"{self.done:,} of {self.total:,} row{'' if self.total == 1 else 's'} done", *told])
