"""The keys that an AutoGen part was set up with, which a server may well repeat in a result."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from footwork.core.secret_patterns import is_secret_name, may_hold_secret, secrets_in_address, words_in
from footwork.tools.list_tools import VARIABLE
from footwork.tools.tool import SHORTEST_SECRET

MASKED = "**********"
"""What `dump_component` writes in place of a model client's key."""
_ORDINARY_HEADERS = ("accept", "content-", "user-agent")


def secrets_of(part: object) -> set[str]:
    """Of a tool or a workbench that talks to a server."""
    server = getattr(part, "server_params", None) or getattr(part, "_server_params", None)
    return set(_secrets_in(getattr(server, "__dict__", {})))


def holds_a_key(component: str) -> bool:
    """Whether a component's JSON has one written out."""
    found: list[str] = []

    def look_at(settings: dict[str, Any]) -> dict[str, Any]:
        found.extend(_secrets_in(settings))
        return settings

    with suppress(ValueError):
        json.loads(component, object_hook=look_at)
    return any(each != MASKED and not VARIABLE.fullmatch(each) for each in found)


def _secrets_in(settings: Mapping[str, Any]) -> Iterator[str]:
    found = [value for name, value in settings.items() if is_secret_name(name) and isinstance(value, str)]
    for name, value in _texts(settings.get("headers")):
        if not name.lower().startswith(_ORDINARY_HEADERS):
            # Without a scheme such as Bearer.
            found.append(value.strip().rpartition(" ")[2])
    for name, value in _texts(settings.get("env")):
        if "key" in (words := words_in(name)) or may_hold_secret(f"{' '.join(words)} {value}"):
            found.append(value)
    found += [value for _, value in secrets_in_address(str(settings.get("url", "")))]
    return (each for each in found if len(each) >= SHORTEST_SECRET)


def _texts(values: object) -> list[tuple[str, str]]:
    pairs = values.items() if isinstance(values, Mapping) else ()
    return [(name, value) for name, value in pairs if isinstance(value, str)]
