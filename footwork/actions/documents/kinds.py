"""Choosing a converter by what a file holds, since its name is often wrong."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZipFile

from footwork.actions.documents.limits import DAMAGED, LARGEST_UNPACKED, LOCKED, MEGABYTE, UnreadableError

_PDF_START = re.compile(rb"(?:\A|[\r\n]|\xef\xbb\xbf)\s*%PDF-\d")
_OLD_OFFICE_START = bytes.fromhex("d0cf11e0a1b11ae1")
_PICTURE_START = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftyp(heic|avif)", re.S)
_SAVE_AGAIN = "which cannot be read; a copy saved as PDF, .docx or .xlsx can."


def to_markdown(content: bytes, suffix: str) -> str:
    with faults_as_damage():
        text = _convert(content, suffix.lower())
    if not text.strip():
        raise UnreadableError("The file is empty: it holds no text.")
    return text


@contextmanager
def faults_as_damage() -> Iterator[None]:
    try:
        yield
    except (UnreadableError, MemoryError, ImportError):
        raise
    except Exception as error:  # A parser meets damage with errors of every type.
        raise UnreadableError(DAMAGED) from error


def is_picture(content: bytes) -> bool:
    return bool(_PICTURE_START.match(content))


def refuse_old_office(content: bytes) -> None:
    if content.startswith(_OLD_OFFICE_START):
        # A new Office file with a password is wrapped in the old container.
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise UnreadableError(LOCKED)
        raise UnreadableError(f"The file is in an old Office format, such as .doc or .xls, {_SAVE_AGAIN}")


def is_pdf(content: bytes) -> bool:
    # Some servers send a few stray lines first, which viewers skip.
    return bool(_PDF_START.search(content[:1024])) and (content.startswith(b"%PDF") or b"endobj" in content)


def _convert(content: bytes, suffix: str) -> str:
    if content.startswith((b"PK\3\4", b"PK\5\6")):
        return _convert_archive(content)
    if is_pdf(content):
        from footwork.actions.documents.pdf import pdf_to_markdown

        return pdf_to_markdown(content)
    refuse_old_office(content)
    if content.startswith(b"{\\rtf"):
        raise UnreadableError(f"The file is in Rich Text Format, {_SAVE_AGAIN}")
    if is_picture(content):
        raise UnreadableError("The file is a picture, and holds no text that can be read.")
    from footwork.actions.documents.text import text_to_markdown

    try:
        return text_to_markdown(content, suffix)
    except UnreadableError:
        if suffix in (".pdf", ".docx", ".xlsx"):
            raise UnreadableError(DAMAGED) from None
        raise


def _convert_archive(content: bytes) -> str:
    with ZipFile(BytesIO(content)) as archive:
        members = archive.infolist()
    names = {member.filename for member in members}
    is_word, is_excel = any(re.match(r"word/document\d*\.xml", name) for name in names), "xl/workbook.xml" in names
    if not is_word and not is_excel:
        if "[Content_Types].xml" in names or "mimetype" in names:
            raise UnreadableError(f"The file is in a format such as PowerPoint, OpenDocument or .xlsb, {_SAVE_AGAIN}")
        raise UnreadableError("The file is a zip archive; the files in it can be read once they are unpacked.")
    # The sizes can be trusted, because zipfile gives no more of a member than it declares.
    if sum(member.file_size for member in members) > LARGEST_UNPACKED:
        raise UnreadableError(f"The file unpacks to more than the {LARGEST_UNPACKED // MEGABYTE} MB that can be read.")
    if is_word:
        from footwork.actions.documents.word import word_to_markdown

        return word_to_markdown(content)
    from footwork.actions.documents.excel import excel_to_markdown

    return excel_to_markdown(content)
