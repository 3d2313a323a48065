"""The mouse: clicking, hovering and dragging."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from footwork.actions.action import ActionContext, InputArguments, called, named, said
from footwork.browser.errors import ActionError, PageMovedError
from footwork.browser.input import mouse
from footwork.browser.input.target import Target
from footwork.browser.observe.snapshot import Item, Point
from footwork.browser.observe.view_as_text import one_line, quoted, state_of
from footwork.browser.tab import SCREEN
from footwork.core.arguments import Arguments
from footwork.policy.addresses import may_show, scheme_of

_VERBS = {"single": ("Clicked", "click"), "double": ("Double-clicked", "double-click")}
_VERBS["right"] = ("Right-clicked", "right-click")
_TICKS = ("checked", "unchecked", "partly checked")
_LATE_SECONDS = (0, 0.2, 0.3, 0.5)
_POINT = re.compile(r"\W*?(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\W*")


class Click(InputArguments):
    """Click a control, or an "x,y" point of the 1280x800 picture."""

    ref: str
    how: mouse.Press | None = None

    def at_point(self) -> "ClickAt | None":
        match = _POINT.fullmatch(self.ref)
        return ClickAt(x=float(match[1]), y=float(match[2]), how=self.how, commits=self.commits) if match else None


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
    if how == "single" and _is_unmoved(control, after):
        after = await _await_tick(target, context)
    if after and state_of(after) != state_of(control):
        context.changed = True
        context.result += f" It is now {' '.join(state_of(after)) or 'not selected'}."
    elif after and _is_unmoved(control, after):
        context.result += f" It is still {_tick_of(after)}."
    if how == "single" and after and _is_unmoved(control, after) and await target.call("isLeftAsItWas"):
        context.ok = False
        context.detail = f"The page left it {_tick_of(after)}."
        context.result += " The page did not take the click."


def _tick_of(control: Item) -> str:
    return next((flag for flag in control.flags if flag in _TICKS), "")


def _is_unmoved(before: Item, after: Item | None) -> bool:
    """Whether a click that should have ticked or switched the control has not. A chosen radio button stays so."""
    if not after or not _tick_of(before) or before.role in ("option", "treeitem"):
        return False
    # What is only drawn as switched on may be one of several, as a radio button is.
    stays_on = before.role in ("radio", "menuitemradio", "button", "clickable")
    return _tick_of(after) == _tick_of(before) and not (stays_on and _tick_of(after) == "checked")


async def _await_tick(target: Target, context: ActionContext) -> Item | None:
    async for _ in late_looks(context):
        after = await target.read_back()
        if not _is_unmoved(target.control, after) or not await target.call("isLeftAsItWas"):
            break
    return after


async def late_looks(context: ActionContext) -> AsyncIterator[None]:
    """Chances for a page to take a change late, as when a worker or a slow socket answers. The first is at once."""
    for seconds in _LATE_SECONDS:
        if seconds:
            await asyncio.sleep(seconds)
            await context.settle()
        yield


def _check_link(address: str) -> None:
    # A page's own data: link is a file to save, which the browser never opens as a page.
    if not may_show(address) and scheme_of(address) != "data":
        raise ActionError(f"The link leads to {one_line(address, 100)}, and only http and https addresses are opened.")


class ClickAt(InputArguments):
    """A click whose ref is a point."""

    x: float
    y: float
    how: mouse.Press | None = None


async def click_at(call: ClickAt, context: ActionContext) -> None:
    context.point = _on_screen(call.x, call.y)
    name = await context.session.call("nameAt", point=context.point)
    context.announce(*_VERBS[call.how or "single"], said(name) if name else "a spot on the page")
    await mouse.click_at(context.session.tab, context.point, call.how or "single")


class Hover(Arguments):
    """Rest the mouse on a ref or "x,y"."""

    ref: str


async def hover(call: Hover, context: ActionContext) -> None:
    place = await _place(call.ref, context)
    context.announce("Pointed at", "point at", place.for_person, place.for_model)
    await mouse.move(context.session.tab, place.point)


class Drag(InputArguments):
    """Drag between refs or "x,y" points. `place`: beside the row `end`."""

    start: str
    end: str
    place: Literal["before", "after"] | None = None


class _RowOrder(BaseModel):
    rows: list[str]
    place: str | None
    """On which side of the other row the dragged one lies, when it is next to it."""


async def drag(call: Drag, context: ActionContext) -> None:
    # Reaching one end can scroll the other away, so both are aimed at twice.
    await _place(call.start, context)
    first_end = await _place(call.end, context)
    start = await _place(call.start, context)
    end = await _place(call.end, context)
    to = call.place or "to"
    context.announce(
        "Dragged", "drag", f"{start.for_person} {to} {end.for_person}", f"{start.for_model} {to} {end.for_model}"
    )
    if end.point != first_end.point or start.point != (await _place(call.start, context)).point:
        raise ActionError("The two ends are not on screen together.", "Drag part of the way, scroll, and go on.")
    frame = start.target.frame if start.target else context.session.tab.page.main_frame
    await context.session.call("unselectAt", frame, point=None if frame.parent_frame else start.point)
    row, mark = start.target, end.target
    are_rows = row and mark and mark.frame is row.frame and await row.call("noteRows", mark=mark.control.ref)
    if call.place and not are_rows:
        raise ActionError("Only a row can be put before or after another.", "Give the refs of two rows.")
    if not (row and are_rows):
        await mouse.drag(context.session.tab, start.point, end.point)
        return
    before = await _order(row)
    if call.place:
        after = await _drop_beside(row, call.place, before, context)
    else:
        await mouse.drag(context.session.tab, start.point, end.point)
        await context.settle()
        after = await _order(row)
    _report_order(before, after, call.place, context)


async def _order(row: Target) -> _RowOrder | None:
    with suppress(PageMovedError):
        if reply := await row.call("rowOrder"):
            return _RowOrder.model_validate(reply)
    return None


async def _drop_beside(row: Target, place: str, order: _RowOrder | None, context: ActionContext) -> _RowOrder | None:
    """Lists differ in what a drop on a row means, so a miss is mended by one more drag, to the gap's other side."""
    for beyond in (False, True):
        if not order or order.place == place or context.session.writes.record.declined:
            break
        spots = await row.call("dropSpots", place=place, beyond=beyond)
        start, end = [await row.on_screen(spot) for spot in spots]
        await mouse.drag(context.session.tab, start, end, lingers=True)
        await context.settle()
        order = await _order(row)
    return order


def _report_order(before: _RowOrder | None, after: _RowOrder | None, place: str | None, context: ActionContext) -> None:
    if not after:
        context.result += " The new order could not be read; check it." if place else ""
        return
    context.changed = not before or before.rows != after.rows
    if context.changed or place:
        rows = ", ".join(map(quoted, after.rows))
        context.result += f" The order is {'now' if context.changed else 'still'}: {rows}."
    if place and after.place != place:
        context.ok, context.detail = False, "The page did not put it there."
        context.result += f" {context.detail}"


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
