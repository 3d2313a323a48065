"""Logins as the model meets them: placeholders going in, and no password coming out."""

import re

from footwork.actions.action import ActionContext, called
from footwork.browser.errors import ActionError
from footwork.browser.input.keyboard import Part, fill
from footwork.browser.input.target import Target
from footwork.browser.session import BrowserSession
from footwork.core.events import PrivateSeen
from footwork.policy.addresses import origin_of
from footwork.policy.known_passwords import HIDDEN, hide_cut_ends

_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_PARTS: dict[str, Part] = {"username": "username", "user": "username", "email": "username"}
_PARTS |= {"password": "password", "code": "code", "otp": "code"}
_NOUNS: dict[Part, str] = {"username": "user name", "password": "password", "code": "code"}
_LEAVING_KEYS = ("Enter", "Tab", "Shift+Tab", "Escape")
_PASTE_KEYS = re.compile(r"ControlOrMeta\+(?:\w+\+)*v$", re.IGNORECASE)
_CLIPBOARD_KEYS = re.compile(r"ControlOrMeta\+(?:\w+\+)*[cxv]$|Shift\+Delete$", re.IGNORECASE)


def placeholder_in(text: str) -> Part | None:
    if whole := _PLACEHOLDER.fullmatch(text.strip()):
        return _PARTS.get(whole[1].lower())
    if any(name.lower() == "password" for name in _PLACEHOLDER.findall(text)):
        raise ActionError("A password cannot be part of other text.", "Type {{password}} alone, into its own field.")
    return None


def check_plain_text(text: str) -> None:
    """For text that goes in among other text, where nothing is filled in for a placeholder."""
    if placeholder_in(text):
        raise ActionError("A part of a login cannot go in among other text.", "Type it alone, into its own field.")


def check_hides_no_password(text: str) -> None:
    if HIDDEN in text:
        raise ActionError("The text stands for a password, which typing would lose or lay bare.", "Use edit.")


async def fill_placeholder(part: Part, field: Target, context: ActionContext) -> None:
    context.announce("Filled in", "fill in", f"your {_NOUNS[part]} in {called(field.control)}")
    oversight, origin = context.session.oversight, origin_of(field.frame.url)
    login = oversight.keychain.login_for(origin)
    if part == "code":
        bound_to, value = origin, oversight.keychain.codes.get(origin, "")
    else:
        bound_to, value = (login.origin, getattr(login, part)) if login else ("", "")
    if not value:
        raise ActionError(
            f"There is no {_NOUNS[part]} for {origin or 'the frame that this field is in'}.",
            "A login works only on its own site. Report that the person must sign in here.",
        )
    if part != "username":
        oversight.secrets.add(value)
    await field.aim()
    oversight.journal.emit(PrivateSeen(origin=origin))
    await fill(field, part, value, bound_to)
    if part == "code":
        oversight.keychain.codes.pop(origin, None)
    await context.settle()
    after = await field.read_back()
    context.changed, context.ok = True, after is None or after.filled
    outcome = f"now holds the {_NOUNS[part]}" if context.ok else "did not take it"
    context.result = f"{called(field.control)} {outcome}."


def check_key(session: BrowserSession, combination: str) -> None:
    """Refuse keys that could leak a password: one that is edited is no longer hidden, and any site may be pasted to."""
    oversight = session.oversight
    if _PASTE_KEYS.search(combination) and not oversight.account.is_alone:
        raise ActionError("Pasting is off, because the browser's clipboard may hold another user's text.", "Use type.")
    if not (oversight.secrets and oversight.trust.seen_private) or combination in _LEAVING_KEYS:
        return
    if _CLIPBOARD_KEYS.search(combination):
        raise ActionError("Copying and pasting are off, because a password is in use.", "Use type.")
    items = session.latest.page.items if session.latest else []
    if any(item.focused and ((item.secret and item.filled) or HIDDEN in (item.value or "")) for item in items):
        raise ActionError("A field that holds a password cannot be edited with keys.", "Use type to replace it.")


def login_remarks(session: BrowserSession) -> list[str]:
    """A line for each site with a field on screen that something can be filled into."""
    keychain = session.oversight.keychain
    if not session.latest or not (keychain.saved or keychain.given or keychain.codes):
        return []
    fields = (item for item in session.latest.page.items if item.role in ("textbox", "spinbutton"))
    frames = filter(None, (session.script.frame_of(field.ref) for field in fields))
    remarks = []
    for origin in dict.fromkeys(origin_of(address) for address in (session.latest.url, *(f.url for f in frames))):
        if login := keychain.login_for(origin):
            remarks.append(f"The person has a login for {origin}: to sign in, type {login.placeholders}, exactly so.")
        if origin in keychain.codes:
            remarks.append(f"The person gave a code for {origin}: type {{{{code}}}}, exactly so, into its first field.")
    return remarks


def without_passwords(session: BrowserSession, text: str) -> str:
    oversight = session.oversight
    if not oversight.secrets:
        return text
    # Addresses are kept whole until they are worded, which may cut them.
    in_addresses = oversight.secrets.found_in("\n".join(tab.url for tab in session.tabs))
    text = hide_cut_ends(oversight.secrets.hide(text), in_addresses)
    if HIDDEN in text and not oversight.trust.seen_private:
        # Where a password stands is private too: it may be among a page's guesses.
        oversight.journal.emit(PrivateSeen(origin=origin_of(session.url or "")))
    return text
