"""A Python agent's state, made fit to be kept with the chat."""

import base64
import json
import re
from collections.abc import Callable, Mapping
from functools import cache
from io import BytesIO
from typing import Any

from autogen_agentchat.state import BaseState
from PIL import Image
from pydantic_core import to_jsonable_python

from footwork.core.secret_patterns import HIDDEN_KEY, is_secret_name
from footwork.teams.parts.results import with_texts

LARGEST_STATE = 1_000_000
# The base64 of a PNG, a JPEG, a GIF or a WebP.
_PICTURE = re.compile(r"(?:iVBORw0KGgo|/9j/|R0lGOD|UklGR)[A-Za-z0-9+/]{40,}={0,2}")
_LEFT_OUT = "(A picture was here.)"


class UnfitStateError(Exception):
    """The text says why the state cannot be kept."""


def fit_to_keep(state: Mapping[str, Any], hide: Callable[[str], str]) -> dict[str, Any] | None:
    """As JSON, without pictures and secrets. None if the agent keeps no state of its own."""
    if not state or state == BaseState().model_dump():
        return None
    try:
        light = _lightened(to_jsonable_python(dict(state)))
        size = len(json.dumps(light, ensure_ascii=False).encode())
    except (ValueError, TypeError) as error:
        raise UnfitStateError("it cannot be written as JSON") from error
    if size > LARGEST_STATE:
        raise UnfitStateError(f"it is over {LARGEST_STATE // 10**6} MB")
    hidden: dict[str, Any] = with_texts(light, hide)
    return hidden


def _lightened(value: Any, name: str = "") -> Any:
    """Where the state must hold a picture to be loaded again, a blank one stands in."""
    match value:
        case dict():
            return {key: _lightened(each, key) for key, each in value.items()}
        case list():
            return [_LEFT_OUT if name == "content" and _is_image(each) else _lightened(each) for each in value]
        case str():
            return HIDDEN_KEY if value and is_secret_name(name) else _PICTURE.sub(lambda _: _blank_picture(), value)
    return value


def _is_image(part: Any) -> bool:
    """As AutoGen writes one among the parts of a message."""
    return isinstance(part, dict) and part.keys() == {"data"} and bool(_PICTURE.fullmatch(str(part["data"])))


@cache
def _blank_picture() -> str:
    Image.new("RGB", (1, 1), "white").save(encoded := BytesIO(), "PNG")
    return base64.b64encode(encoded.getvalue()).decode()
