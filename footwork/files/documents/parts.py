"""Cutting Markdown into parts that can each be understood alone."""

import re
from collections.abc import Iterator

_TABLE_RULE = re.compile(r"\|( --- \|)+\n")


def split_into_parts(text: str, length: int, first_line_is_header: bool = False) -> list[str]:
    """Cuts fall between lines where they can. A table that is cut gets its header again, on top of `length`."""
    parts: list[str] = []
    part = header = previous = carried = ""
    for number, line in enumerate(_pieces(text, length)):
        if first_line_is_header:
            header = previous if number == 1 else header
        elif not line.startswith("|"):
            header = ""
        if len(part) + len(line) > length:
            parts.append(carried + part)
            part, carried = "", header if len(header) <= length // 4 else ""
        if _TABLE_RULE.fullmatch(line) and not first_line_is_header:
            header = previous + line
        part += line
        previous = line
    return [*parts, carried + part]


def _pieces(text: str, length: int) -> Iterator[str]:
    for line in text.splitlines(keepends=True):
        start = 0
        while len(line) - start > length:
            end = line.rfind(" ", start, start + length) + 1 or start + length
            yield line[start:end]
            start = end
        yield line[start:]
