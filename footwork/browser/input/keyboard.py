"""Real keyboard input."""

import re

from footwork.browser.errors import ActionError, DriverError
from footwork.browser.input.target import Target
from footwork.browser.tab import Tab

_LONGEST_BY_KEY = 200
_MODIFIERS = {"ctrl": "ControlOrMeta", "control": "ControlOrMeta", "cmd": "ControlOrMeta", "meta": "ControlOrMeta"}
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


async def press_foreign_key(tab: Tab, character: str) -> None:
    """Type a character that a US keyboard lacks, for which Playwright sends no key events."""
    await tab.send("Input.dispatchKeyEvent", type="keyDown", key=character, text=character)
    await tab.send("Input.dispatchKeyEvent", type="keyUp", key=character)


async def replace_text(field: Target, text: str) -> None:
    """Type over what the field holds. Never presses Enter or Tab, which would submit the form or leave the field."""
    tab = field.session.tab
    if await field.call("selectContent") and not text:
        await press(tab, "Backspace")
    if not text:
        return
    # Pasting is fast. The last character is a real key, for the suggestion lists that listen for keys.
    if text[:-1]:
        await tab.guard(tab.page.keyboard.insert_text(text[:-1]))
    if len(text) > _LONGEST_BY_KEY or await field.call("holdsText", text=text[:-1]) or len(text) == 1:
        await _type_character(tab, text[-1])
        return
    # Masks and split code boxes take only one key at a time.
    if await field.call("selectContent"):
        await press(tab, "Backspace")
        await field.call("focus")
    for character in text:
        await _type_character(tab, character)


async def _type_character(tab: Tab, character: str) -> None:
    if character.isascii() and character.isprintable():
        await tab.guard(tab.page.keyboard.type(character))
    elif character.isalpha() and ord(character) <= 0xFFFF:
        await press_foreign_key(tab, character)
    else:
        await tab.guard(tab.page.keyboard.insert_text(character))
