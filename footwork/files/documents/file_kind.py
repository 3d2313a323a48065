"""Telling from its content whether code could read a file, and as what."""

import codecs
import re
from io import BytesIO
from typing import Literal
from zipfile import ZipFile

from footwork.core.wording import MEGABYTE
from footwork.files.documents.limits import DAMAGED, EMPTY, LARGEST_UNPACKED_WORKBOOK, UnreadableError
from footwork.files.documents.signatures import is_pdf, is_picture, is_word, is_zip, refuse_old_office
from footwork.files.documents.text import encoding_of

Kind = Literal["workbook", "word", "zip", "packed", "sqlite", "pdf", "picture", "text"]

_PROGRAM_START = re.compile(rb"\x7fELF|MZ.{0,62}\0|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe|\0asm", re.S)
_PACKED_START = re.compile(rb"\x1f\x8b\x08|BZh\d1AY&SY|\xfd7zXZ\0|.{257}ustar[\0 ]", re.S)
_BITMAP_START = re.compile(rb"BM....\0\0\0\0", re.S)
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19\x7f\ufffd]")
_SAMPLE = 100_000
_UNSUPPORTED = (
    "This kind of file cannot be read; CSV, Excel (.xlsx), JSON, text, PDF, Word (.docx), SQLite, zip and pictures can."
)


def kind_of(content: bytes, suffix: str) -> Kind:
    if not content:
        raise UnreadableError(EMPTY)
    if is_zip(content):
        return _kind_of_archive(content)
    refuse_old_office(content)
    if _PROGRAM_START.match(content):
        raise UnreadableError("The file is a program, and not data that can be read.")
    if content.startswith(b"SQLite format 3\0"):
        return "sqlite"
    if is_pdf(content):
        return "pdf"
    if is_picture(content) or _BITMAP_START.match(content):
        return "picture"
    if _PACKED_START.match(content):
        return "packed"
    start = content[:_SAMPLE]
    encoding = encoding_of(start)
    text = codecs.decode(start, encoding, "replace") if encoding else ""
    if not encoding or len(_CONTROL.findall(text)) > 1 + len(text) / 50:
        raise UnreadableError(DAMAGED if suffix in (".pdf", ".docx", ".xlsx") else _UNSUPPORTED)
    if not text.strip() and len(content) <= _SAMPLE:
        raise UnreadableError(EMPTY)
    return "text"


def _kind_of_archive(content: bytes) -> Kind:
    with ZipFile(BytesIO(content)) as archive:
        members, names = archive.infolist(), set(archive.namelist())
    if "xl/workbook.bin" in names or {"mimetype", "content.xml"} <= names:
        raise UnreadableError(
            "The file is in OpenDocument or .xlsb format, which cannot be read; a copy saved as .xlsx or .docx can."
        )
    if any(member.flag_bits & 1 for member in members):
        raise UnreadableError("The archive is locked with a password; the files in it can be read once unpacked.")
    if not members:
        raise UnreadableError(EMPTY)
    if "xl/workbook.xml" not in names:
        return "word" if is_word(names) else "zip"
    if sum(member.file_size for member in members) > LARGEST_UNPACKED_WORKBOOK:
        most = LARGEST_UNPACKED_WORKBOOK // MEGABYTE
        raise UnreadableError(f"The file unpacks to more than the {most} MB that can be read.")
    return "workbook"
