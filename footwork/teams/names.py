"""An agent may be called anything, but AutoGen, files and providers each take only some characters."""

import re
import unicodedata
import zlib

LONGEST_NAME = 48


def as_identifier(called: str) -> str:
    """The name that AutoGen takes. Letters of every script stay, so that the models can still read it."""
    called = unicodedata.normalize("NFC", called.strip())
    name = "".join(each if re.match(r"\w", each) and f"_{each}".isidentifier() else "_" for each in called)
    if not name.strip("_"):
        return called if name == called else f"agent_{_mark(called)}"
    return name if name.isidentifier() else f"_{name}"[:LONGEST_NAME]


def as_ascii(name: str) -> str:
    """For the name of a tool."""
    if name.isascii():
        return name
    return f"{re.sub('[^A-Za-z0-9_]', '', unicodedata.normalize('NFKD', name))[:32]}_{_mark(name)}".lstrip("_")


def with_name(name: str, description: str) -> str:
    """For a tool whose own name cannot spell the agent's."""
    return description if name.isascii() else f"To {name}. {description}"


def tool_in_words(reference: str) -> str:
    """Such as “List tables” for database/list_tables."""
    words = reference.rpartition("/")[2].replace("_", " ").strip()
    return f"“{words[:1].upper()}{words[1:]}”"


def _mark(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"
