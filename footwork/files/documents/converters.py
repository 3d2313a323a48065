"""Choosing a converter by what a file holds, since its name is often wrong."""

from io import BytesIO
from zipfile import ZipFile

from footwork.core.wording import MEGABYTE
from footwork.files.documents.limits import DAMAGED, LARGEST_UNPACKED, UnreadableError, faults_as_damage
from footwork.files.documents.signatures import SAVE_AGAIN, is_pdf, is_picture, is_word, is_zip, refuse_old_office


def to_markdown(content: bytes, suffix: str) -> str:
    with faults_as_damage():
        text = _convert(content, suffix.lower())
    if not text.strip():
        raise UnreadableError("The file is empty: it holds no text.")
    return text


def _convert(content: bytes, suffix: str) -> str:
    if is_zip(content):
        return _convert_archive(content)
    if is_pdf(content):
        from footwork.files.documents.pdf import pdf_to_markdown

        return pdf_to_markdown(content)
    refuse_old_office(content)
    if content.startswith(b"{\\rtf"):
        raise UnreadableError(f"The file is in Rich Text Format, {SAVE_AGAIN}")
    if is_picture(content):
        raise UnreadableError("The file is a picture, and holds no text that can be read.")
    from footwork.files.documents.text import text_to_markdown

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
    if not is_word(names) and "xl/workbook.xml" not in names:
        if "[Content_Types].xml" in names or "mimetype" in names:
            raise UnreadableError(f"The file is in a format such as PowerPoint, OpenDocument or .xlsb, {SAVE_AGAIN}")
        raise UnreadableError("The file is a zip archive; the files in it can be read once they are unpacked.")
    # The sizes can be trusted, because zipfile gives no more of a member than it declares.
    if sum(member.file_size for member in members) > LARGEST_UNPACKED:
        raise UnreadableError(f"The file unpacks to more than the {LARGEST_UNPACKED // MEGABYTE} MB that can be read.")
    if is_word(names):
        from footwork.files.documents.word import word_to_markdown

        return word_to_markdown(content)
    from footwork.files.documents.excel import excel_to_markdown

    return excel_to_markdown(content)
