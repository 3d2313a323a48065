"""A Word file as Markdown."""

from io import BytesIO

import mammoth

from footwork.files.documents.html import html_to_markdown
from footwork.files.file_kind import UnreadableError


def word_to_markdown(content: bytes) -> str:
    html = mammoth.convert_to_html(
        BytesIO(content),
        # A picture is never opened, since it may be a link to another file. Its description is kept.
        convert_image=mammoth.images.img_element(lambda picture: {}),
        external_file_access=False,
        include_embedded_style_map=False,
    ).value
    text = html_to_markdown(html)
    if not text and "<img" in html:
        raise UnreadableError("The document holds only pictures, such as scans, and no text that can be read.")
    return text
