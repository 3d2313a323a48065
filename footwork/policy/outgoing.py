"""A request or a socket's message on its way out, taken apart into the values that it carries."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.parser import HeaderParser
from functools import cached_property
from typing import Any, Literal
from urllib.parse import parse_qsl, urlsplit

Pair = tuple[str, str]
Cause = Literal["action", "earlier", "loop"]
"""The agent's latest action, as far as can be told; something before that; or a timer that repeats."""
SOCKET = "SEND"
"""Stands for the method of a websocket's message."""
CONTENT = "Content"
_DEEPEST = 40
_READING_METHODS = ("GET", "HEAD", "OPTIONS")
# Socket.IO puts a number before its JSON.
_PACKET_TYPE = re.compile(r"\A\d+(?=[\[{])")
_URLENCODED = re.compile(r"[^\s=&]+=[^\s&]*(?:&[^\s&]*)*")


@dataclass(frozen=True)
class Outgoing:
    """A request or a socket's message that a page is sending."""

    method: str
    url: str
    content_type: str = ""
    body: bytes = b""
    is_whole: bool = True
    """False when the browser left out a part of the body, as it does with files and streams."""
    is_document: bool = False
    method_override: str = ""
    """From a header such as X-HTTP-Method-Override."""
    cause: Cause = field(default="action", compare=False)
    action_number: int = field(default=0, compare=False)
    """For something earlier, the action that set it going, if that is known."""
    is_beacon: bool = False
    """It is made to outlive its page."""
    is_fetch: bool = False
    """The page can read the answer."""

    @property
    def is_socket(self) -> bool:
        return self.method == SOCKET

    @property
    def is_write(self) -> bool:
        # A page load with an override is judged by its address, which holds even before any input.
        return (self.method.upper() if self.is_document else self.meant_method) not in _READING_METHODS

    @cached_property
    def meant_method(self) -> str:
        """The method that the server will act on. An override can make a request look worse, but never better."""
        named = [self.method, self.method_override, *(value for name, value in self.values if is_override(name))]
        writing = [each for each in map(str.upper, named) if each and each not in _READING_METHODS]
        return next((each for each in writing if each != "POST"), "POST" if writing else self.method.upper())

    @cached_property
    def query(self) -> list[Pair]:
        return parse_qsl(urlsplit(self.url).query, keep_blank_values=True)

    @cached_property
    def values(self) -> list[Pair]:
        return self.query + self._content[0]

    @property
    def is_opaque(self) -> bool:
        """Whether it carries a file, or anything else that `values` can only describe."""
        return self._content[1]

    @cached_property
    def json(self) -> Any:
        try:
            return _parsed(_PACKET_TYPE.sub("", self.body.decode()))
        except (ValueError, RecursionError):
            return None

    @cached_property
    def _content(self) -> tuple[list[Pair], bool]:
        if self.content_type.lower().startswith("multipart/"):
            parts, has_file = _multipart(self.content_type, self.body)
            if parts:
                return parts, has_file
        unread = [] if self.is_whole else [(CONTENT, "A file or stream that cannot be shown")]
        text = _as_text(self.body)
        if text is None:
            return [(CONTENT, f"{len(self.body):,} bytes that are not text, and cannot be shown"), *unread], True
        if isinstance(self.json, tuple | list):
            pairs = list(_flattened("", self.json, 0))
        elif _URLENCODED.fullmatch(text) or ("urlencoded" in self.content_type and "=" in text):
            pairs = parse_qsl(text, keep_blank_values=True)
        else:
            pairs = [(CONTENT, text)] if text else []
        return pairs + unread, bool(unread)


def is_override(name: str) -> bool:
    return name.lower() in ("_method", "_httpmethod", "x-http-method-override")


def _parsed(text: str) -> Any:
    """Objects become tuples of pairs and numbers stay text, so that no repeated key is lost and no figure rounded."""
    return json.loads(text, object_pairs_hook=tuple, parse_float=str, parse_int=str)


def _as_text(content: bytes) -> str | None:
    try:
        text = content.decode()
    except UnicodeDecodeError:
        return None
    return None if re.search(r"[\x00-\x08\x0e-\x1f]", text) else text


def _flattened(name: str, value: Any, depth: int) -> Iterator[Pair]:
    if not isinstance(value, tuple | list) or depth > _DEEPEST:
        yield name or CONTENT, value if isinstance(value, str) else json.dumps(value)
    elif not value and name:
        yield name, ""
    else:
        for key, inner in value if isinstance(value, tuple) else enumerate(value, 1):
            yield from _flattened(f"{name}.{key}" if name else str(key), inner, depth + 1)


def _multipart(content_type: str, body: bytes) -> tuple[list[Pair], bool]:
    """Its fields, and whether one of them is a file."""
    boundary = re.search(r'boundary="?([^";]+)', content_type, re.I)
    pairs: list[Pair] = []
    has_file = False
    for part in body.split(b"--" + boundary[1].encode(errors="replace"))[1:] if boundary else []:
        if part.strip() == b"--":
            continue
        head, _, content = part.removeprefix(b"\r\n").removesuffix(b"\r\n").partition(b"\r\n\r\n")
        disposition = HeaderParser().parsestr(head.decode(errors="replace")).get("content-disposition", "")
        given = dict(re.findall(r'\b(name|filename)="([^"]*)"', str(disposition)))
        text = _as_text(content)
        if given.get("filename") or text is None:
            text, has_file = f"File: {given.get('filename') or 'with no name'}", True
        pairs.append((given.get("name", CONTENT), text))
    return pairs, has_file
