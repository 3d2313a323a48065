"""The mouse: clicking, hovering and dragging."""

import re
from dataclasses import dataclass

from footwork.actions.action import ActionContext, InputArguments, called, named, said
from footwork.browser.errors import ActionError
from footwork.browser.input import mouse
from footwork.browser.input.target import Target
from footwork.browser.observe.snapshot import Point
from footwork.browser.observe.view_as_text import one_line, state_of
from footwork.browser.tab import SCREEN
from footwork.core.arguments import Arguments
from footwork.policy.addresses import may_show, scheme_of

_VERBS = {"single": ("Clicked", "click"), "double": ("Double-clicked", "double-click")}
_VERBS["right"] = ("Right-clicked", "right-click")
_POINT = re.compile(r"\W*?(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\W*")


class Click(InputArguments):
    """Click a control."""

    ref: str
    how: mouse.Press | None = None


async def click(call: Click, context: ActionContext) -> None:
    target = await context.find(call.ref)
    control, how = target.control, call.how or "single"
    context.announce(*_VERBS[how], called(control), named(control))
    if control.role == "link" and control.address and scheme_of(control.address) != "javascript":
        _check_link(control.address)
    if control.entry == "options" and control.role == "combobox":
        # The browser draws this list outside the page, where it cannot be seen and swallows the next click.
        await target.aim()
        await target.call("focus")
        context.result += " Choose from this list with select."
        return
    await mouse.click(target, how)
    if context.is_hurried:
        return
    await context.settle()
    after = await target.read_back()
    if after and state_of(after) != state_of(control):
        context.changed = True
        context.result += f" It is now {' '.join(state_of(after)) or 'not selected'}."
    elif after and control.role in ("checkbox", "switch"):
        context.result += f" It is still {' '.join(state_of(after))}."


def _check_link(address: str) -> None:
    # A page's own data: link is a file to save, which the browser never opens as a page.
    if not may_show(address) and scheme_of(address) != "data":
        raise ActionError(f"The link leads to {one_line(address, 100)}, and only http and https addresses are opened.")


class ClickAt(InputArguments):
    """Click a point of the 1280x800 screenshot. Only for what has no ref, such as a spot on a map."""

    x: float
    y: float
    how: mouse.Press | None = None


async def click_at(call: ClickAt, context: ActionContext) -> None:
    context.point = _on_screen(call.x, call.y)
    name = await context.session.call("nameAt", point=context.point)
    context.announce(*_VERBS[call.how or "single"], said(name) if name else "a spot on the page")
    await mouse.click_at(context.session.tab, context.point, call.how or "single")


class Hover(Arguments):
    """Rest the mouse on a control or an "x,y" point, to open its menu or tip."""

    ref: str


async def hover(call: Hover, context: ActionContext) -> None:
    place = await _place(call.ref, context)
    context.announce("Pointed at", "point at", place.for_person, place.for_model)
    await mouse.move(context.session.tab, place.point)


class Drag(InputArguments):
    """Drag and drop. Each end is a ref, or a screenshot point written "x,y"."""

    start: str
    end: str


async def drag(call: Drag, context: ActionContext) -> None:
    # Reaching one end can scroll the other away, so both are aimed at twice.
    await _place(call.start, context)
    first_end = await _place(call.end, context)
    start = await _place(call.start, context)
    end = await _place(call.end, context)
    for_person, for_model = f"{start.for_person} to {end.for_person}", f"{start.for_model} to {end.for_model}"
    context.announce("Dragged", "drag", for_person, for_model)
    if end.point != first_end.point or start.point != (await _place(call.start, context)).point:
        raise ActionError("The two ends are not on screen together.", "Drag part of the way, scroll, and go on.")
    frame = start.target.frame if start.target else context.session.tab.page.main_frame
    await context.session.call("unselectAt", frame, point=None if frame.parent_frame else start.point)
    await mouse.drag(context.session.tab, start.point, end.point)


@dataclass(frozen=True)
class _Place:
    point: Point
    for_person: str
    for_model: str
    target: Target | None = None


def point_in(written: str) -> Point | None:
    match = _POINT.fullmatch(written)
    return _on_screen(float(match[1]), float(match[2])) if match else None


async def _place(written: str, context: ActionContext) -> _Place:
    if point := point_in(written):
        context.point = point
        return _Place(point, "a spot on the page", f"{point[0]:g},{point[1]:g}")
    target = await context.find(written)
    return _Place(await target.aim(enabled=False), called(target.control), named(target.control), target)


def _on_screen(x: float, y: float) -> Point:
    if not (0 <= x < SCREEN[0] and 0 <= y < SCREEN[1]):
        raise ActionError("That point is off the screen.", f"The screen is {SCREEN[0]} wide and {SCREEN[1]} high.")
    return x, y
