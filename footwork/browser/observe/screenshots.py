"""Two pictures from one screenshot: the model's shows the refs, and the person's only the target. Both block."""

from dataclasses import dataclass
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING

from footwork.browser.observe.hide_passwords import echoes_secret
from footwork.browser.observe.snapshot import Box, Item

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageDraw import ImageDraw

# Dark enough for white figures, and far enough apart to tell which label belongs to which box.
_COLOURS = ("#d7191c", "#1a56db", "#047857", "#9333ea", "#b45309", "#0e7490", "#be185d")
_TARGET_COLOUR = "#f97316"
_LABEL_HEIGHT = 13
_JPEG_NOISE = 32
# Focus rings and shadows lie outside a control's box.
_HALO = 8


@dataclass(frozen=True)
class CloseUp:
    """A part of the screen, drawn larger."""

    box: Box
    scale: float
    picture: bytes


def close_up(enlarged: bytes, box: Box, scale: float, items: list[Item]) -> CloseUp:
    """With secrets hidden, and no refs drawn over what is to be made out."""

    def placed(left: float, top: float, right: float, bottom: float) -> Box:
        # Boxes are rounded to the screen's pixels, each of which is several here.
        x, y = box[:2]
        return (left - x - 1) * scale, (top - y - 1) * scale, (right - x + 1) * scale, (bottom - y + 1) * scale

    secrets = [item.model_copy(update={"box": placed(*item.box)}) for item in items if item.box and _shows_secret(item)]
    return CloseUp(box, scale, _jpeg(_open(enlarged, secrets)[0]))


def for_model(screenshot: bytes, items: list[Item]) -> bytes:
    image, pen = _open(screenshot, items)
    controls = [(item.ref, item.box) for item in items if item.ref and item.box and not item.covered]
    colours = [_COLOURS[number % len(_COLOURS)] for number in range(len(controls))]
    for (_, box), colour in zip(controls, colours, strict=True):
        pen.rectangle(box, outline=colour)
    content = [
        item.box for item in items if item.box and item.kind in ("text", "heading", "control") and not item.is_region
    ]
    labels: list[Box] = []
    for (ref, box), colour in zip(controls, colours, strict=True):
        glyphs = [_glyph(character) for character in ref[:10]]
        place = _label_place(box, sum(glyph.width for glyph in glyphs) + 2, image.size, content, labels)
        labels.append(place)
        pen.rectangle(place, fill=colour)
        x = place[0] + 1
        for glyph in glyphs:
            pen.bitmap((int(x), int(place[1])), glyph, fill="white")
            x += glyph.width
    return _jpeg(image)


def for_person(screenshot: bytes, items: list[Item], target: Box | None) -> bytes:
    if not target and not any(map(_shows_secret, items)):
        return screenshot
    image, pen = _open(screenshot, items)
    if target:
        left, top, right, bottom = target
        pen.rounded_rectangle((left - 5, top - 5, right + 5, bottom + 5), radius=7, outline=_TARGET_COLOUR, width=3)
    return _jpeg(image)


def differ(first: bytes, second: bytes, ignoring: list[Box]) -> bool:
    """Whether two screenshots differ to the eye, outside the given areas."""
    if first == second:
        return False
    from PIL import Image, ImageChops, ImageDraw

    difference = ImageChops.difference(*(Image.open(BytesIO(each)).convert("RGB") for each in (first, second)))
    pen = ImageDraw.Draw(difference)
    for left, top, right, bottom in ignoring:
        if left <= right and top <= bottom:
            pen.rectangle((left - _HALO, top - _HALO, right + _HALO, bottom + _HALO), fill="black")
    changed = difference.getbbox()
    return bool(changed and difference.crop(changed).point(lambda level: level > _JPEG_NOISE).getbbox())


def _shows_secret(item: Item) -> bool:
    return (item.secret and item.filled) or echoes_secret(item)


def _open(screenshot: bytes, items: list[Item]) -> tuple["Image", "ImageDraw"]:
    from PIL import Image, ImageDraw

    image = Image.open(BytesIO(screenshot)).convert("RGB")
    pen = ImageDraw.Draw(image)
    # The browser shows dots for a password, but not for a card number.
    for left, top, right, bottom in (item.box for item in items if item.box and _shows_secret(item)):
        pen.rectangle((left - 1, top - 1, right + 1, bottom + 1), fill="#e5e7eb", outline="#9ca3af")
        for x in range(int(left) + 10, int(min(left + 90, right - 6)), 10):
            pen.circle((x, (top + bottom) / 2), 3, fill="#374151")
    return image, pen


@cache
def _glyph(character: str) -> "Image":
    """Setting type anew for a hundred labels would take longer than the screenshot."""
    from PIL import Image, ImageDraw, ImageFont

    font = ImageFont.load_default(12)
    glyph = Image.new("L", (round(font.getlength(character)), _LABEL_HEIGHT))
    ImageDraw.Draw(glyph).text((0, -1), character, fill=255, font=font, stroke_width=0.2)
    return glyph


def _label_place(box: Box, width: int, screen: tuple[int, int], content: list[Box], labels: list[Box]) -> Box:
    """The place beside the box where the label hides least."""
    left, top, right, bottom = box
    corners = [(left, top - _LABEL_HEIGHT), (right, top), (left - width, top), (right - width, top), (left, bottom)]
    corners = [(min(max(x, 0), screen[0] - width), min(max(y, 0), screen[1] - _LABEL_HEIGHT)) for x, y in corners]
    places = [(x, y, x + width, y + _LABEL_HEIGHT) for x, y in corners]
    around = (left - width, top - _LABEL_HEIGHT, right + width, bottom + _LABEL_HEIGHT)
    near = [each for each in (*content, *labels, *labels) if each[1] < around[3] and each[3] > around[1]]
    return min(places, key=lambda place: sum(_shared_area(place, each) for each in near))


def _shared_area(a: Box, b: Box) -> float:
    return max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))


def _jpeg(image: "Image") -> bytes:
    buffer = BytesIO()
    image.save(buffer, "JPEG", quality=80)
    return buffer.getvalue()
