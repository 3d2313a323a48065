"""Hiding passwords in what the page script replies, before anything here cuts or rewords it."""

from collections.abc import Iterator
from typing import Any

from footwork.browser.observe.snapshot import Item
from footwork.policy.known_passwords import HIDDEN, Secrets, hide_cut_ends

# These steer code, and are not shown as they are.
_NOT_WORDS = {"kind", "ref", "role", "entry", "flags", "purpose", "address", "document_id", "content_type", "refusal"}


def without_secrets(reply: dict[str, Any], secrets: Secrets) -> dict[str, Any]:
    unlisted = reply.pop("unlisted", [])
    # One search through all of it is much quicker than one for each string, and nearly always finds nothing.
    if not secrets or not secrets.found_in("\n".join(_strings([reply, unlisted]))):
        return reply
    telling = [each for each in unlisted if secrets.found_in(each["text"])]
    held_whole = {secret for each in telling for secret in secrets.found_in(each["text"])}

    def hide(text: str) -> str:
        hidden = hide_cut_ends(secrets.hide(text), held_whole) if held_whole else secrets.hide(text)
        was_cut = text.endswith("…") and any(each["text"].startswith(text[:-1]) for each in telling)
        # The password lies beyond the cut, where the screenshot may still show it.
        return f"{hidden} {HIDDEN}" if was_cut and HIDDEN not in hidden else hidden

    def clean(value: Any) -> Any:
        if isinstance(value, str):
            return hide(value)
        if isinstance(value, list):
            return list(map(clean, value))
        if isinstance(value, dict):
            return {name: each if name in _NOT_WORDS else clean(each) for name, each in value.items()}
        return value

    cleaned: dict[str, Any] = clean(reply)
    # A label's words are in its control's line, but lie outside the control's box.
    labels = [{"kind": "text", "text": HIDDEN, "box": each["box"]} for each in telling if each.get("box")]
    if labels and "items" in (cleaned.get("value") or ()):
        cleaned["value"]["items"] += labels
    return cleaned


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def _words(item: Item) -> str:
    return "\n".join([item.text, item.name, item.value or "", item.error, item.hint, *item.options])


def echoes_secret(item: Item) -> bool:
    return HIDDEN in _words(item)


def matches_outside_passwords(items: list[Item], total: int, wanted: str) -> tuple[list[Item], int]:
    """Leave out matches inside a password, by which a search could spell it out one letter at a time."""
    if not any(map(echoes_secret, items)):
        return items, total
    wanted = " ".join(wanted.split()).casefold()
    # What stands beside a match would tell of it too.
    kept = [item for item in items if any(wanted in part.casefold() for part in _words(item).split(HIDDEN))]
    return kept, len(kept)
