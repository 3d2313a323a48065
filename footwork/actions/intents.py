"""Before an action: work out what it is aimed at, and ask the person if it would give something private away."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from footwork.actions.action import AnyAction, Step, called, said
from footwork.actions.choosing import Select
from footwork.actions.dialogs import AnswerDialog
from footwork.actions.files import Download, Upload
from footwork.actions.keys import Press, Type
from footwork.actions.moving import Scroll
from footwork.actions.pointing import Click, ClickAt, Hover, point_in
from footwork.actions.search import Search
from footwork.browser.aiming import Aim, aim_at
from footwork.browser.consent import Deed
from footwork.browser.errors import ActionError, DialogOpenedError, FrozenError
from footwork.browser.keyboard import key_combination
from footwork.browser.tab import MOST_FRAMES
from footwork.browser.target import Target
from footwork.core.arguments import Arguments
from footwork.policy.card_values import MASK
from footwork.policy.commit_words import commits
from footwork.policy.intent import Control, FormField, Intent
from footwork.policy.outgoing import Outgoing

_LINKS_SECONDS = 1
_VERBS: dict[type[Arguments], str] = {
    Type: "type into",
    Select: "choose in",
    Upload: "attach a file to",
    Click: "click",
}


async def declare(action: AnyAction, call: Arguments, step: Step) -> None:
    """Raises DeclinedError when the person says no, before any key has been sent."""
    session, writes = step.session, step.session.writes
    if action.effect in ("none", "reads") or action.name == "wait":
        return
    earlier, earlier_action = writes.consent.deed, writes.cards.action()
    writes.cards.action = lambda: step.attempt
    writes.cards.remember(session.latest)
    writes.sharing.begin(call.query if isinstance(call, Search) else None)
    if isinstance(call, AnswerDialog):
        await _declare_answer(call, step, earlier_action)
        return
    writes.sockets.end()
    writes.consent.begin(Intent("open" if action.effect == "opens" else "other", typed=earlier.intent.typed))
    if isinstance(call, Scroll):
        # A page that keeps retrying what was declined does not get a new card for each scroll.
        writes.consent.deed.declined = writes.consent.deed.is_inherited = earlier.declined
    elif action.effect == "input":
        await _declare_input(call, step, earlier)
    else:
        await _note_links(step)
        if isinstance(call, Download):
            await _declare_download(call, step)


async def _declare_input(call: Arguments, step: Step, earlier: Deed) -> None:
    session, writes, tab = step.session, step.session.writes, step.session.tab
    aim = await _aim(call, step)
    writes.note_links(aim.control)
    field = aim.control.field or FormField()
    if given := _given(call, aim):
        label, text = given
        await writes.sharing.before_giving(aim.address, field.label or label, MASK if field.secret else text)
    if field.secret and given:
        writes.sharing.note_private(aim.address)
    if isinstance(call, Type):
        others = [each for each in tab.touches.typed if (each.names, each.label) != (field.names, field.label)]
        tab.touches.typed = [*others, field.model_copy(update={"value": call.text.strip()})]
    tab.touches.level, tab.touches.next_is_opened = "input", False
    if isinstance(call, Select) and aim.control.field is None:
        # In a scripted list, choosing is a click on the option.
        intent = Intent("press", aim.control.model_copy(update={"wording": call.option}), tab.touches.typed)
    else:
        intent = Intent("press" if _presses(call, aim) else "edit", aim.control, tab.touches.typed)
    intent.follows_commit = earlier.intent.commits and not earlier.approved
    writes.consent.begin(intent)
    await tab.guard(writes.tune())
    if writes.consent.deed.intent.commits:
        await writes.hold_sockets(session.tab, aim.frame)


async def _aim(call: Arguments, step: Step) -> Aim:
    session, tab = step.session, step.session.tab
    if isinstance(call, Hover) and (point := point_in(call.ref)):
        return await aim_at(tab, tab.page.main_frame, point=point)
    if isinstance(ref := getattr(call, "ref", None), str):
        target = step.aimed_at = await Target.find(session, ref)
        session.writes.cards.remember(session.latest, target.control.ref)
        step.attempt = f"{_VERBS.get(type(call), 'use')} {called(target.control)}"
        return await aim_at(tab, target.frame, ref=target.control.ref)
    if isinstance(call, ClickAt):
        return await aim_at(tab, tab.page.main_frame, point=(call.x, call.y))
    is_enter = isinstance(call, Press) and key_combination(call.key).endswith("Enter")
    return await aim_at(tab, tab.page.main_frame, focused=True, submits=is_enter)


def _presses(call: Arguments, aim: Aim) -> bool:
    if isinstance(call, Press):
        key = key_combination(call.key)
        return key.endswith("Enter") or (key.endswith("Space") and aim.control.field is None)
    if isinstance(call, Upload):
        # Anything but a file field is clicked, to see whether it asks for a file.
        return aim.control.field is None
    return isinstance(call, Click | ClickAt) and aim.control.field is None


def _given(call: Arguments, aim: Aim) -> tuple[str, str] | None:
    """What the action hands to the page, and what to call that."""
    match call:
        case Type() if call.text:
            return "Text", call.text
        case Select():
            return "Choice", ", ".join([call.option, *(call.also or [])])
        case Upload():
            return "File", ", ".join([call.file, *(call.also or [])])
        case Press():
            combination = key_combination(call.key)
            key = combination[-1] if combination.endswith("+") else combination.rpartition("+")[2]
            if "ControlOrMeta" in combination and key.lower() == "v":
                return "Text", "Whatever was last copied"
            if (len(key) == 1 and "ControlOrMeta" not in combination) or (key == "Space" and aim.control.field):
                return "Key", key
    return None


async def _declare_answer(call: AnswerDialog, step: Step, earlier_action: str) -> None:
    writes, tab = step.session.writes, step.session.tab
    dialog, earlier = tab.dialog, writes.consent.deed
    if dialog is None:
        return
    if call.accept and call.text and dialog.type == "prompt":
        for address in await tab.dialog_addresses():
            await writes.sharing.before_giving(address, dialog.message or "Text", call.text)
        tab.touches.typed = [*tab.touches.typed, FormField(label=dialog.message, value=call.text)]
    if dialog.type == "beforeunload":
        return
    tab.touches.level = "input"
    writes.cards.action = lambda: f"{earlier_action}, then {step.attempt}"
    intent = replace(earlier.intent, typed=tab.touches.typed)
    if not call.accept and dialog.type != "alert":
        intent = Intent("edit", Control(fields=intent.control.fields), intent.typed)
    elif dialog.type != "alert" and commits(dialog.message.rstrip(". ?") + "?"):
        intent = Intent(
            "press", Control(wording=dialog.message.rstrip(". ?") + "?", fields=intent.control.fields), intent.typed
        )
    intent.is_confirmed = call.accept and dialog.type == "confirm"
    writes.consent.begin(intent)
    if dialog.type == "alert":
        # It may only be the page's word on how the press before it went.
        writes.consent.deed = replace(earlier, is_inherited=earlier.declined)
    await writes.tune()
    await writes.hold_sockets(tab, tab.page.main_frame)


async def _declare_download(call: Download, step: Step) -> None:
    session, writes = step.session, step.session.writes
    address = (await Target.find(session, call.ref)).control.address if call.ref else session.tab.url
    if not address.startswith("http"):
        return
    step.attempt = f"save {said(address, 100)}"
    await writes.sharing.before_giving(address, "Address", address)
    # Saving what a link points to opens it, as a click would.
    if writes.is_committing_address(address):
        writes.consent.deed.intent.kind = "open"
        if not await writes.consent.approves([Outgoing("GET", address)], writes.consent.deed):
            raise ActionError("It was not opened.")


async def _note_links(step: Step) -> None:
    """Before the page is left, so that the address of a committing link is known wherever it is opened from."""
    tab = step.session.current
    if tab and not tab.dialog and tab.url.startswith("http"):
        with suppress(ActionError, DialogOpenedError, FrozenError):
            aims = asyncio.gather(*(aim_at(tab, frame) for frame in tab.page.frames[:MOST_FRAMES] if frame.url))
            for aim in await tab.guard(aims, _LINKS_SECONDS):
                step.session.writes.note_links(aim.control)
