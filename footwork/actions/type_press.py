"""The keyboard: filling fields, setting sliders and pressing keys."""

import math
import re

from footwork.actions.action import ActionContext, InputArguments, called, named, said
from footwork.actions.login_placeholders import check_key, fill_placeholder, placeholder_in
from footwork.browser.errors import ActionError
from footwork.browser.input import keyboard, mouse
from footwork.browser.input.target import Target
from footwork.browser.observe.view_as_text import quoted, without_cards

_MOST_ARROW_PRESSES = 300


class Type(InputArguments):
    """Replace a field's content; submits nothing. Also sets sliders, dates (2031-03-24) and times (14:30)."""

    ref: str
    text: str


async def type_text(call: Type, context: ActionContext) -> None:
    field = await context.find(call.ref)
    if part := placeholder_in(call.text):
        await fill_placeholder(part, field, context)
        return
    _announce(context, field, call.text)
    if field.control.entry == "options":
        raise ActionError("It is a list to choose from.", "Use select.")
    is_cell = field.control.role == "gridcell"
    if field.control.entry == "none":
        column = field.control.hint if is_cell else ""
        field = await _field_behind(field, context)
        # A cell's editor is best known by its column.
        _announce(context, field, call.text, said(column) if column else "")
    await field.aim()
    text = call.text.replace("\r\n", "\n")
    match field.control.entry:
        case "picked":
            text = text.strip().replace(" ", "T")
            await field.call("setPicked", text=text)
        case "arrows":
            await _slide(field, text)
        case "line":
            text = re.sub(r"[\r\n\t]+", " ", text.strip("\r\n"))
            await keyboard.replace_text(field, text)
        case "lines":
            await keyboard.replace_text(field, text)
        case _:
            raise ActionError("It asks for a file.", "Use upload.")
    if context.is_hurried and field.control.ref == call.ref:
        return
    await context.settle()
    await _report(context, field, text)
    if is_cell and context.ok:
        context.result += " The cell is still being edited; Enter usually keeps the value."


def _announce(context: ActionContext, field: Target, text: str, name: str = "") -> None:
    name = name or called(field.control, "for")
    if not text:
        context.announce("Cleared", "clear", name)
    elif field.control.secret or without_cards(text) != text:
        context.announce("Filled in", "fill in", name)
    elif field.control.role == "slider":
        context.announce("Set", "set", f"{name} to {said(text)}")
    else:
        context.announce("Typed", "type", f"{said(text)} into {name}")


async def _field_behind(wrapper: Target, context: ActionContext) -> Target:
    """Scripted fields show their real input only once clicked. A button must not be clicked to find out."""
    if wrapper.control.role in ("combobox", "textbox", "searchbox", "spinbutton", "gridcell"):
        await mouse.click(wrapper, "double" if wrapper.control.role == "gridcell" else "single")
        await context.next_move()
        if ref := await wrapper.call("focusedField"):
            return await context.find(ref)
    raise ActionError("It is not a field that takes text.", "Use click or select, or type into a textbox.")


async def _slide(slider: Target, text: str) -> None:
    try:
        wanted = float(text)
    except ValueError:
        wanted = math.nan
    if not math.isfinite(wanted):
        raise ActionError("A slider takes a number.")
    await slider.call("focus")
    gap = wanted - float(await slider.call("sliderValue") or 0)
    for _ in range(_MOST_ARROW_PRESSES):
        if not gap:
            return
        await keyboard.press(slider.session.tab, "ArrowRight" if gap > 0 else "ArrowLeft")
        before, gap = gap, wanted - float(await slider.call("sliderValue") or 0)
        if gap == before or gap * before < 0:
            return


async def _report(context: ActionContext, field: Target, text: str) -> None:
    after = await field.read_back()
    if after is None:
        context.result += " The field has since gone from the page."
        return
    context.changed = after.value != field.control.value or after.filled != field.control.filled
    if text and not after.filled:
        context.ok = False
        context.result = "The field did not take the text and is empty. Click it to see how it wants to be filled."
        context.detail = "The field did not take the text."
    elif after.secret or without_cards(text) != text:
        context.result = f"{named(after)} is now {'filled (value hidden)' if after.filled else 'empty'}."
    else:
        context.result = f"{named(after)} now holds {quoted(after.value or '', 120)}."
    if context.ok and not await field.call("holdsText", text=text):
        context.result += " That differs from what you typed."
        context.detail = "" if after.secret else f"The field now holds {said(after.value or '')}."
    if after.error:
        context.result += f" It shows the error {quoted(after.error)}."


class Press(InputArguments):
    """Press a key, such as Enter, Escape, Tab, ArrowDown or Control+a."""

    key: str


async def press(call: Press, context: ActionContext) -> None:
    combination = keyboard.key_combination(call.key)
    check_key(context.session, combination)
    seen = context.session.latest
    is_secret = len(combination.removeprefix("Shift+")) == 1 and seen and seen.is_focused_on_secret
    context.announce("Pressed", "press", "a key" if is_secret else combination.replace("ControlOrMeta", "Ctrl"))
    await keyboard.press(context.session.tab, combination)
