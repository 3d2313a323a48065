"""Documents made with other libraries than those that read them."""

from collections.abc import Callable, Sequence
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from fpdf import FPDF
from openpyxl import Workbook
from PIL import Image

ROWS = [("Item", "Note", "Price"), ("Big tent", "", "120"), ("Lamp", "very bright", "30")]
TABLE = "| Item | Note | Price |\n| --- | --- | --- |\n| Big tent | | 120 |\n| Lamp | very bright | 30 |"
TERMS = "https://shop.example/terms"


def blank_pdf(pages: int = 1) -> FPDF:
    pdf = FPDF()
    pdf.set_font("helvetica")
    for _ in range(pages):
        pdf.add_page()
    return pdf


def price_pdf(borders: str = "ALL", password: str | None = None) -> bytes:
    pdf = blank_pdf()
    if password is not None:
        pdf.set_encryption(owner_password="owner", user_password=password)
    pdf.write(text="See ")
    pdf.write(text="the terms", link=TERMS)
    pdf.write(text=" first.\n\n")
    with pdf.table(ROWS, borders_layout=borders):
        pass
    pdf.write(text="\nThank you.")
    return bytes(pdf.output())


def long_pdf(pages: int) -> bytes:
    pdf = blank_pdf(0)
    for page in range(pages):
        pdf.add_page()
        pdf.write(text="".join(f"Line {line} of page {page + 1} runs on for a little while.\n" for line in range(50)))
    return bytes(pdf.output())


def scanned_pdf(typed_cover: bool = False) -> bytes:
    pdf = blank_pdf()
    if typed_cover:
        pdf.write(text="Cover")
        pdf.add_page()
    pdf.image(Image.new("L", (20, 20)))
    return bytes(pdf.output())


def price_docx() -> bytes:
    document = docx.Document()
    document.add_heading("Prices", 1)
    paragraph = document.add_paragraph("See ")
    link = OxmlElement("w:hyperlink", {qn("r:id"): document.part.relate_to(TERMS, RELATIONSHIP_TYPE.HYPERLINK, True)})
    link.append(paragraph.add_run("the terms").element)
    paragraph._p.append(link)
    table = document.add_table(len(ROWS), len(ROWS[0]))
    for row, texts in zip(table.rows, ROWS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return saved(document.save)


def workbook(rows: Sequence[Sequence[object]]) -> Workbook:
    book = Workbook()
    for row in rows:
        book.worksheets[0].append(list(row))
    return book


def saved(save: Callable[[BytesIO], object]) -> bytes:
    file = BytesIO()
    save(file)
    return file.getvalue()


def zipped(members: dict[str, bytes]) -> bytes:
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(office_file: bytes, member: str, *changes: tuple[str, str]) -> bytes:
    with ZipFile(BytesIO(office_file)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for old, new in changes:
        assert old.encode() in members[member], members[member]
        members[member] = members[member].replace(old.encode(), new.encode(), 1)
    return zipped(members)
