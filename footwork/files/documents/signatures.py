"""Knowing a format by its bytes, since a file's name is often wrong. Quick to import."""

import re
from collections.abc import Iterable

from footwork.files.documents.limits import LOCKED, UnreadableError

SAVE_AGAIN = "which cannot be read; a copy saved as PDF, .docx or .xlsx can."
_PDF_START = re.compile(rb"(?:\A|[\r\n]|\xef\xbb\xbf)\s*%PDF-\d")
_OLD_OFFICE_START = bytes.fromhex("d0cf11e0a1b11ae1")
_PICTURE_START = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftyp(heic|avif)", re.S)


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\3\4", b"PK\5\6"))


def is_word(members: Iterable[str]) -> bool:
    return any(re.match(r"word/document\d*\.xml", name) for name in members)


def is_pdf(content: bytes) -> bool:
    # Some servers send a few stray lines first, which viewers skip.
    return bool(_PDF_START.search(content[:1024])) and (content.startswith(b"%PDF") or b"endobj" in content)


def is_picture(content: bytes) -> bool:
    return bool(_PICTURE_START.match(content))


def refuse_old_office(content: bytes) -> None:
    if content.startswith(_OLD_OFFICE_START):
        # A new Office file with a password is wrapped in the old container.
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise UnreadableError(LOCKED)
        raise UnreadableError(f"The file is in an old Office format, such as .doc or .xls, {SAVE_AGAIN}")
