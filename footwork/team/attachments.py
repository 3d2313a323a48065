"""Attached images, made fit to send to a model."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from footwork.models.protocol import Picture

# Providers shrink or refuse anything larger.
_LONGEST_SIDE = 1568


def as_picture(path: Path) -> Picture | None:
    """None for a file that is not an image. Encoding it afresh also leaves out where a photo was taken."""
    try:
        with Image.open(path, formats=["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"]) as opened:
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    on_white = Image.new("RGB", image.size, "white")
    on_white.paste(image, mask=image)
    encoded = BytesIO()
    on_white.save(encoded, "JPEG", quality=88)
    return Picture(encoded.getvalue())
