"""Writing Markdown's tables and links, and turning HTML into it."""

import re
from collections.abc import Sequence
from urllib.parse import quote

_LINK_SCHEMES = ("http://", "https://", "mailto:")


def from_html(html: str) -> str:
    from markdownify import markdownify

    # Escapes would stop a quotation from matching the page.
    text = markdownify(
        html, heading_style="ATX", escape_underscores=False, escape_asterisks=False, table_infer_header=True
    )
    return re.sub(r"\n\s*\n", "\n\n", text).strip()


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header."""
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
