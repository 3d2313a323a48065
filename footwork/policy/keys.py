"""Keeping a model provider's key out of the chat when someone pastes it there."""

import re
from collections.abc import Iterable

HIDDEN = "[key hidden]"
# A long unbroken run tells a key from a hyphenated address such as /sk-telecom-results.
_KEY_SHAPED = re.compile(r"\bsk-[\w-]{0,200}?[A-Za-z0-9]{20}[\w-]*|\bAIza[\w-]{35}", re.ASCII)
# Local servers take placeholders such as "none", which are ordinary words.
_SHORTEST_KEY = 12


def hide_keys(text: str, known: Iterable[str] = ()) -> str:
    for key in known:
        if len(key) >= _SHORTEST_KEY:
            text = text.replace(key, HIDDEN)
    return _KEY_SHAPED.sub(HIDDEN, text)
