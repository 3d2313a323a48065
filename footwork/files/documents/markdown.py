"""Writing Markdown's tables and links, turning HTML into it, and cutting it into parts."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

_LINK_SCHEMES = ("http://", "https://", "mailto:")
_TABLE_RULE = re.compile(r"\|( --- \|)+\n")


def from_html(html: str) -> str:
    from markdownify import markdownify

    # Escapes would stop a quotation from matching the page.
    text = markdownify(
        html, heading_style="ATX", escape_underscores=False, escape_asterisks=False, table_infer_header=True
    )
    return re.sub(r"\n\s*\n", "\n\n", text).strip()


def table(rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table. The first row is the header."""
    width = max(map(len, rows))
    cells = [[*map(_cell, row), *[""] * (width - len(row))] for row in rows]
    return "\n".join(map(_row, (cells[0], ["---"] * width, *cells[1:])))


def _row(cells: Sequence[str]) -> str:
    return "|" + "".join(f" {text} |" if text else " |" for text in cells)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def link(text: str, address: str | None) -> str:
    if not address or not is_followable(address):
        return text
    return f"[{text}]({quote(address, safe='%/:?#[]@!$&*+,;=')})"


def is_followable(address: str) -> bool:
    return address.lower().startswith(_LINK_SCHEMES)


def split_into_parts(text: str, length: int, first_line_is_header: bool = False) -> list[str]:
    """Parts that can each be understood alone. A table that is cut gets its header again, on top of `length`."""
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
