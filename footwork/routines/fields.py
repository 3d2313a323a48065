"""Putting a value into a control, and seeing that it took."""

import re

from footwork.browser.places import contents_of
from footwork.browser.target import Target
from footwork.routines.checks import Entry, StepError
from footwork.routines.hands import Hands
from footwork.routines.routine import Step, is_ticked

_LOGIN_PART = re.compile(r"\{\{\s*(username|user|email|password|code|otp)\s*\}\}", re.IGNORECASE)


async def enter(hands: Hands, step: Step, field: Target, value: str, *, seen: bool) -> Entry | None:
    control = field.control
    if step.do == "tick":
        value = "yes" if is_ticked(value) else "no"
        if ("checked" in control.flags) != (value == "yes"):
            await hands.use("click", field, seen=seen)
    elif step.do == "type":
        if _LOGIN_PART.search(value):
            raise StepError("The value would be taken for a part of a login.")
        if value or control.filled:
            await hands.use("type", field, seen=seen, text=value)
        value = value.strip().replace(" ", "T") if control.entry == "picked" else value
    elif not value.strip():
        # Nothing was chosen, so the page's own choice stands.
        return None
    elif step.do == "upload":
        first, *others = _several(value)
        await hands.use("upload", field, seen=seen, file=first, also=others)
        return None
    else:
        first, *others = _several(value) if "multiple" in control.flags else [value]
        await _choose(hands, field, [first, *others], seen=seen)
        if others or control.entry != "options":
            # Such a list shows its choices among other words.
            held = (await contents_of([field]))[0]
            if held and (lost := [each for each in (first, *others) if each.strip().casefold() not in held.casefold()]):
                raise StepError(f"The list did not keep '{lost[0]}'.")
            return None
    entry = Entry(field, value, control.name.rstrip(":：* "))
    entry.check((await contents_of([field]))[0])
    return entry


async def holds(step: Step, field: Target, value: str) -> bool:
    if step.do == "tick":
        return ("checked" in field.control.flags) == is_ticked(value)
    return step.do in ("type", "choose") and (await contents_of([field]))[0] == value


def _several(value: str) -> list[str]:
    return [each.strip() for each in value.split(";") if each.strip()] or [value]


async def _choose(hands: Hands, field: Target, wanted: list[str], *, seen: bool) -> None:
    hands.session.chooses_exactly = True
    try:
        await hands.use("select", field, seen=seen, option=wanted[0], also=wanted[1:])
    finally:
        hands.session.chooses_exactly = False
