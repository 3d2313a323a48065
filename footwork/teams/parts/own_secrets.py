"""The keys that an AutoGen part was set up with, which a server may well repeat in a result."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

from footwork.core.secret_patterns import (
    has_secret_in_code,
    has_secret_in_command,
    is_secret_name,
    may_hold_secret,
    secrets_in_address,
    words_in,
)
from footwork.tools.list_tools import VARIABLE
from footwork.tools.tool import SHORTEST_SECRET

MASKED = "**********"
"""What `dump_component` writes in place of a model client's key."""
_ORDINARY_HEADERS = ("accept", "content-", "user-agent")
_PASSWORD_IN_ADDRESS = re.compile(r"://[^\s/?#:]*:([^\s/?#]+)@")


def secrets_of(part: object) -> set[str]:
    """Of a tool or a workbench that talks to a server."""
    server = getattr(part, "server_params", None) or getattr(part, "_server_params", None)
    return set(_secrets_in(getattr(server, "__dict__", {})))


def holds_a_key(component: str) -> bool:
    """Whether a component's JSON has one written out."""
    found: list[str] = []

    def look_at(settings: dict[str, Any]) -> dict[str, Any]:
        found.extend(_secrets_in(settings))
        if isinstance(arguments := settings.get("args"), list):
            pairs = pairwise(["", *map(str, arguments)])
            found.extend(
                value
                for before, value in pairs
                if has_secret_in_command(f"{before} {value}" if before.startswith("-") and "=" not in before else value)
            )
        if has_secret_in_code(source := str(settings.get("source_code", ""))):
            found.append(source)
        return settings

    with suppress(ValueError):
        json.loads(component, object_hook=look_at)
    return any(each != MASKED and not VARIABLE.search(each) for each in found)


def _secrets_in(settings: Mapping[str, Any]) -> Iterator[str]:
    found: list[str] = []
    for name, value in settings.items():
        last_word = words_in(name)[-1:]
        if isinstance(value, str):
            found += [value] if is_secret_name(name) or last_word == ["token"] else _in_addresses(value)
        elif isinstance(value, list):
            found += [secret for each in value if isinstance(each, str) for secret in _in_addresses(each)]
        elif last_word == ["headers"]:
            own = (text for header, text in _texts(value) if not header.lower().startswith(_ORDINARY_HEADERS))
            # Without a scheme such as Bearer.
            found += [text.strip().rpartition(" ")[2] for text in own]
    for name, value in _texts(settings.get("env")):
        if "key" in (words := words_in(name)) or may_hold_secret(f"{' '.join(words)} {value}"):
            found.append(value)
    return (each for each in found if len(each) >= SHORTEST_SECRET)


def _in_addresses(text: str) -> list[str]:
    return [*_PASSWORD_IN_ADDRESS.findall(text), *(value for _, value in secrets_in_address(text))]


def _texts(values: object) -> list[tuple[str, str]]:
    pairs = values.items() if isinstance(values, Mapping) else ()
    return [(name, value) for name, value in pairs if isinstance(value, str)]
