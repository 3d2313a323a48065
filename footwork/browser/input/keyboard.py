"""Real keyboard input, and putting a part of a login into a field."""

import re
from contextlib import suppress
from typing import Literal

from playwright.async_api import ElementHandle
from pydantic import BaseModel

from footwork.browser.errors import ActionError, DriverError, PageMovedError
from footwork.browser.input.target import Target
from footwork.browser.observe.settle import settle
from footwork.browser.observe.snapshot import Item
from footwork.browser.tab import Tab
from footwork.policy.logins import may_fill

MOVING_KEYS = ("Tab", "Escape", "Home", "End", "PageUp", "PageDown", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown")
_LONGEST_BY_KEY = 200
_MODIFIERS = {"ctrl": "ControlOrMeta", "control": "ControlOrMeta", "cmd": "ControlOrMeta", "meta": "ControlOrMeta"}
Part = Literal["username", "password", "code"]

_FITTING: dict[Part, tuple[set[str], str]] = {
    "username": ({"text", "email", "tel", "number"}, "A user name goes only into a one-line text field."),
    "password": ({"password"}, "A password goes only into a password field that hides what it holds."),
    "code": ({"text", "tel", "number", "password"}, "A code goes only into a one-line field."),
}
# Keys go to whichever frame has the focus, and another site's frame can take that at any moment. This runs in the
# field's own document, or not at all when that has gone. A code may be spread over boxes of one character each.
_FILL = """(field, text) => {
  const inputs = [...field.getRootNode().querySelectorAll("input")];
  const boxes = field.maxLength === 1 ? inputs.slice(inputs.indexOf(field)).filter((each) => each.maxLength === 1) : [];
  const shares = boxes.length >= text.length ? [...text].map((each, place) => [boxes[place], each]) : [[field, text]];
  const spreads = { bubbles: true, composed: true };
  for (const [input, share] of shares) {
    input.focus({ preventScroll: true });
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, share);
    input.dispatchEvent(new InputEvent("input", { ...spreads, inputType: "insertText", data: share }));
    input.dispatchEvent(new KeyboardEvent("keyup", spreads));
    input.dispatchEvent(new Event("change", spreads));
  }
}"""


_MODIFIERS |= {"command": "ControlOrMeta", "shift": "Shift", "alt": "Alt", "option": "Alt"}
_NAMED = "Enter Tab Escape Space Backspace Delete Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight"
_KEYS = {name.lower(): name for name in (*_NAMED.split(), *(f"F{number}" for number in range(1, 11)))}
_KEYS |= {"return": "Enter", "esc": "Escape", "del": "Delete"}
_KEYS |= {side.lower(): f"Arrow{side}" for side in ("Up", "Down", "Left", "Right")}


def key_combination(written: str) -> str:
    """Playwright's name for a key as a model writes it. Checked first, since a bad one leaves modifiers held down."""
    *modifiers, key = ["Space"] if written == " " else re.split(r"\s*\+\s*(?=.)", written.strip())
    name = key if len(key) == 1 and key.isascii() and key.isprintable() else _KEYS.get(re.sub(r"[ _]", "", key).lower())
    if not name or any(each.lower() not in _MODIFIERS for each in modifiers):
        raise ActionError("There is no such key.", f"Use one character or one of {_NAMED}, as in Control+a.")
    return "+".join([*(_MODIFIERS[each.lower()] for each in modifiers), name])


async def press(tab: Tab, combination: str) -> None:
    try:
        await tab.guard(tab.page.keyboard.press(combination))
    except DriverError:
        if not tab.is_closed_pop_up:
            raise


async def press_each(field: Target, keys: list[str]) -> None:
    """The keys that the page script asks for, with which it empties an editor. No others are taken from a page."""
    for key in keys[:2]:
        await press(field.session.tab, "ControlOrMeta+a" if key == "Control+a" else "Backspace")


async def press_foreign_key(tab: Tab, character: str) -> None:
    """Type a character that a US keyboard lacks, for which Playwright sends no key events."""
    await tab.send("Input.dispatchKeyEvent", type="keyDown", key=character, text=character)
    await tab.send("Input.dispatchKeyEvent", type="keyUp", key=character)


class Checked(BaseModel):
    """A field after typing."""

    control: Item
    holds: bool
    """It holds what was asked, however the page has formatted that."""
    is_only_change: bool = False
    """No element or word came or went meanwhile."""
    is_at_rest: bool = False
    """Nothing was set going that there would be to wait for."""


def as_entered(text: str, field: Target) -> str:
    """With the line ends that the field keeps. In one of a single line they would submit the form."""
    text = re.sub(r"\r\n?", "\n", text)
    return re.sub(r"[\n\t]+", " ", text.strip("\n")) if field.control.entry == "line" else text


async def reach_frame(field: Target) -> None:
    """A field aims at itself as it is entered, but cannot see what covers its frame."""
    if field.frame.parent_frame:
        await field.aim()


async def replace_text(field: Target, text: str) -> None:
    """Type over what the field holds. Never presses Enter or Tab, which would submit the form or leave the field."""
    if not await put_text(field, text):
        await press_each(field, await field.call("selectRichText"))
        await field.session.tab.guard(field.session.tab.page.keyboard.insert_text(text))


async def put_text(field: Target, text: str, *, at_caret: bool = False) -> bool:
    """Returns False for rich text, and leaves that as it is."""
    may_press_keys = field.control.entry == "line" and not at_caret and len(text) <= _LONGEST_BY_KEY
    holds = await field.call("putText", text=text, atCaret=at_caret, mayPressKeys=may_press_keys)
    if holds == "keys":
        await _type_key_by_key(field, text)
    elif holds is False and may_press_keys:
        # The page may only be slow to show it.
        await settle(field.session)
        if (checked := await check(field)) and not checked.holds:
            await _type_key_by_key(field, text)
    return holds is not None


async def check(field: Target, text: str | None = None, *, watches: bool = False) -> Checked | None:
    """Against `text`, or else what was last put in. None when the field has gone.

    With `watches`, a later press is stopped if the page has changed the field by then.
    """
    if field.session.current and field.frame.page is field.session.tab.page:
        with suppress(PageMovedError):
            if reply := await field.call("checkField", text=text, watches=watches):
                return Checked.model_validate(reply)
    return None


async def _type_key_by_key(field: Target, text: str) -> None:
    """Some masks, and codes that are split over boxes, take only one key at a time."""
    tab = field.session.tab
    if await field.call("selectContent"):
        await press(tab, "Backspace")
        await field.call("focus")
    # A mask may put its caret in place a moment after it is emptied or gets the focus.
    await settle(field.session)
    for character in text:
        await field.call("selectFullBox")
        await _type_character(tab, character)


async def _type_character(tab: Tab, character: str) -> None:
    if character.isascii() and character.isprintable():
        await tab.guard(tab.page.keyboard.type(character))
    elif character.isalpha() and ord(character) <= 0xFFFF:
        await press_foreign_key(tab, character)
    else:
        await tab.guard(tab.page.keyboard.insert_text(character))


async def fill(field: Target, part: Part, value: str, bound_to: str) -> None:
    tab, element = field.session.tab, await field.element()
    try:
        # Playwright asks the browser for these, in a world that the page's scripts cannot reach.
        frame = await tab.guard(element.owner_frame())
        if frame is not field.frame or not may_fill(bound_to, field.frame.url):
            raise ActionError("The field is not on the site that this login belongs to.")
        kinds, rule = _FITTING[part]
        if await tab.guard(_kind_of(element)) not in kinds:
            raise ActionError(rule)
        await tab.guard(element.evaluate(_FILL, value))
    finally:
        with suppress(DriverError):
            await tab.guard(element.dispose())


async def _kind_of(element: ElementHandle) -> str:
    if not await element.query_selector("xpath=self::input") or not await element.is_editable():
        return ""
    return (await element.get_attribute("type") or "text").lower()
