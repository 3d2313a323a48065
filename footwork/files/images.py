"""A picture file as a JPEG that any model or page can take."""

from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from PIL import Image, ImageOps


def open_picture(file: Path | BinaryIO) -> Image.Image:
    """Opens a picture of a usual format. Nothing is unpacked yet."""
    return Image.open(file, formats=["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"])


def as_jpeg(opened: Image.Image, longest_side: int, **options: int) -> bytes:
    """Encodes it as a JPEG. Upright and on white. Encoding it afresh also leaves out where a photo was taken."""
    image = ImageOps.exif_transpose(opened)
    if image.mode.startswith("I;16"):
        # Converting would clip all but the darkest shades to white.
        image = image.convert("I").point(lambda shade: shade / 256)
    image = image.convert("RGBA")
    image.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    on_white = Image.new("RGB", image.size, "white")
    on_white.paste(image, mask=image)
    on_white.save(encoded := BytesIO(), "JPEG", **options)
    return encoded.getvalue()
