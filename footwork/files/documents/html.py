"""A whole HTML document as Markdown, whether it was saved from a browser or made from a Word file."""

from bs4 import BeautifulSoup, Tag

from footwork.files.documents import markdown

_WIDEST_SPAN = 100


def html_to_markdown(html: str) -> str:
    # This parser closes the cells and rows that a page leaves open, as a browser does.
    soup = BeautifulSoup(html, "lxml")
    for unseen in soup.select("head, script, style, template, [hidden]"):
        unseen.extract()
    for picture in soup.select("img"):
        picture.replace_with(f"(picture: {picture['alt']})" if picture.get("alt") else "")
    for anchor in soup.select("a"):
        if not markdown.is_followable(str(anchor.get("href"))):
            anchor.unwrap()
    # Inner tables come first, so that each outer one finds them as text.
    for table in reversed(soup.select("table")):
        caption = table.caption.get_text() if table.caption else ""
        rows = _rows(table)
        table.clear()
        table.name = "div"
        for line in [caption, "", *(markdown.table(rows).splitlines() if any(rows) else [])]:
            table.extend([line, soup.new_tag("br")])
    return markdown.from_html(str(soup)).replace("  \n", "\n")


def _rows(table: Tag) -> list[list[str]]:
    """A merged cell is followed by empty ones, so that its neighbours stay under their headings."""
    rows: list[list[str]] = []
    covered: set[tuple[int, int]] = set()
    for number, row in enumerate(table.select("tr")):
        cells: list[str] = []
        for cell in row.find_all(["td", "th"], recursive=False):
            while (number, len(cells)) in covered:
                cells.append("")
            down, across = _span(cell, "rowspan"), _span(cell, "colspan")
            covered.update((number + below, len(cells) + right) for below in range(down) for right in range(across))
            cells.append(markdown.from_html(cell.decode_contents()))
        rows.append(cells)
    return rows


def _span(cell: Tag, attribute: str) -> int:
    given = str(cell.get(attribute, ""))
    return min(max(int(given), 1), _WIDEST_SPAN) if given.isdecimal() else 1
