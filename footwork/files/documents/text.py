"""Plain text, CSV, Markdown and JSON, which a model reads best as they are, and HTML."""

import re

import chardet

from footwork.files.documents.limits import UnreadableError

_HTML_START = re.compile(
    r"\s*(<\?xml[^>]*>\s*)?(<!--.{0,500}?-->\s*)?<(!doctype html|html|head|body|table)\b", re.I | re.S
)
_UNSUPPORTED = "This kind of file cannot be read; PDF, Word (.docx), Excel (.xlsx) and text files can."


def encoding_of(content: bytes) -> str | None:
    encoding = chardet.detect(content, max_bytes=len(content), prefer_superset=True)["encoding"]
    # Plain letters fit any encoding, and UTF-8 is the one in which more can be added.
    return "utf-8" if encoding == "Windows-1252" and content.isascii() else encoding


def is_html(text: str) -> bool:
    return bool(_HTML_START.match(text))


def text_to_markdown(content: bytes, suffix: str) -> str:
    encoding = encoding_of(content)
    if encoding is None:
        raise UnreadableError(_UNSUPPORTED)
    text = re.sub(r"\r\n?", "\n", content.decode(encoding, errors="replace"))
    if suffix in (".html", ".htm") or (suffix != ".md" and is_html(text)):
        from footwork.files.documents.html import html_to_markdown

        text = html_to_markdown(text)
    if not text.isascii() and not encoding.lower().startswith("utf"):
        warning = f"(The file is not Unicode and was read as {encoding}; letters beyond A to Z may be wrong.)"
        text = f"{warning}\n\n{text}"
    return text.strip("\n")
