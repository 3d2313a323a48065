"""Looking closer at a part of the screen."""

from pydantic import FiniteFloat

from footwork.actions.action import ActionContext, called
from footwork.browser.errors import ActionError
from footwork.browser.observe.enlarge import box_in_view, enlarge
from footwork.browser.observe.snapshot import Box
from footwork.browser.tab import SCREEN
from footwork.core.arguments import Arguments

_MARGIN_PX = 12
_SMALLEST_PX = 4


class Zoom(Arguments):
    """Enlarge a ref or [left, top, right, bottom] in the next picture."""

    ref: str | None = None
    region: list[FiniteFloat] | None = None


async def zoom(call: Zoom, context: ActionContext) -> None:
    if call.ref:
        target = await context.find(call.ref)
        context.announce("Looked closer at", "look closer at", called(target.control))
        box = _on_screen(await box_in_view(target), _MARGIN_PX)
    elif call.region and len(call.region) == len(SCREEN) * 2:
        context.announce("Looked closer at", "look closer at", "a part of the page")
        left, top, right, bottom = call.region
        box = _on_screen((left, top, right, bottom), 0)
    else:
        raise ActionError("No part was named.", "Give a ref, or a region of four numbers: left, top, right, bottom.")
    context.session.close_up = await enlarge(context.session, box)
    context.result = f"{context.result} It is the next view's picture."


def _on_screen(box: Box, margin: int) -> Box:
    width, height = SCREEN
    left, top = max(round(box[0]) - margin, 0), max(round(box[1]) - margin, 0)
    right, bottom = min(round(box[2]) + margin, width), min(round(box[3]) + margin, height)
    if min(right - left, bottom - top) < _SMALLEST_PX:
        way_on = f"Give left, top, right and bottom, within {width} by {height}."
        raise ActionError("That part is empty or off the screen.", way_on)
    return left, top, right, bottom
