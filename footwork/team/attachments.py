"""Attached images, made fit to send to a model."""

from pathlib import Path

from PIL import Image

from footwork.actions.documents.pictures import as_jpeg, open_picture
from footwork.models.protocol import Picture

# Providers shrink or refuse anything larger.
_LONGEST_SIDE = 1568


def as_picture(path: Path) -> Picture | None:
    """None for a file that is not an image."""
    try:
        with open_picture(path) as opened:
            return Picture(as_jpeg(opened, _LONGEST_SIDE, quality=88))
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
