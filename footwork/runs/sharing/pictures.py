"""Choosing and shrinking pictures, so that a long run still fits in an email."""

import base64
import io
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PIL import Image

from footwork.evidence.record import Evidence, Reading
from footwork.runs.sharing.story import Story

_MOST_OF_A_KIND = 30
_MOST_BYTES = 5_000_000
_LARGEST = (1000, 2000)


def drop_revealing_pictures(story: Story, evidence: Evidence, holds_secret: Callable[[str], bool]) -> None:
    """Nothing can be hidden in a picture, so none is shown of a page whose text held a secret, or is no longer kept."""
    read = {(each.url, each.text) for each in evidence.entries() if isinstance(each, Reading)}
    revealing = {url for url, text in read if not evidence.has(text) or holds_secret(evidence.text(text))}
    for entry in (*story.entries, *story.sources, *story.files):
        texts = [entry.title, entry.text, entry.url, *(cell for row in entry.rows for cell in row)]
        # An approval knows only its site.
        is_there = any(url.startswith(entry.url) if entry.kind == "approval" else url == entry.url for url in revealing)
        if entry.picture and (is_there or any(map(holds_secret, texts))):
            entry.picture = None


def embed_pictures(story: Story, folder: Path) -> int:
    """Put each picture in the place of its name. Returns how many were left out."""
    shown = None
    for entry in story.entries:
        if entry.kind == "step" and entry.picture:
            entry.picture, shown = (None if entry.picture == shown else entry.picture), entry.picture
    approvals = [each for each in story.entries if each.kind == "approval"]
    steps = [each for each in story.entries if each.kind != "approval"]
    room, left_out = _MOST_BYTES, 0
    for kind in (story.files, story.sources, approvals, steps):
        pictured = [each for each in kind if each.picture]
        # Evenly spread, with the first and the last.
        chosen = {round(each * (len(pictured) - 1) / (_MOST_OF_A_KIND - 1)) for each in range(_MOST_OF_A_KIND)}
        for place, entry in reversed(list(enumerate(pictured))):
            entry.picture = _data_address(folder / str(entry.picture)) if place in chosen and room > 0 else None
            room -= len(entry.picture or "")
            left_out += entry.picture is None
    return left_out


def _data_address(path: Path) -> str | None:
    with suppress(OSError), Image.open(path) as picture:
        picture.thumbnail(_LARGEST)
        picture.save(small := io.BytesIO(), "WEBP", quality=65, method=1)
        return f"data:image/webp;base64,{base64.b64encode(small.getvalue()).decode()}"
    return None
