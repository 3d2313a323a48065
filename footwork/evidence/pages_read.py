"""What a chat has read, on disk: a log of small entries, and texts and pictures named by their content."""

import hashlib
import threading
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from footwork.core.private_files import make_private_folder
from footwork.store.chat_files import SCREENSHOTS, keep_screenshot

MOST_BYTES = 60_000_000
LONGEST_TEXT = 2_000_000
_LOG = "log.jsonl"


class Reading(BaseModel):
    """A page or a document at one moment. `text`, `links`, `words` and `picture` are names of kept contents."""

    entry: Literal["reading"] = "reading"
    kind: Literal["page", "document"]
    url: str
    """Or the name of a file."""
    asked_for: str = ""
    """The address that led there."""
    title: str = ""
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    loaded: bool = True
    """False for a site's error page."""
    text: str
    links: str = ""
    words: str = ""
    """Those on screen, with their places in the picture."""
    picture: str = ""


class OwnWords(BaseModel):
    """What the agent typed, or put into an address."""

    entry: Literal["own_words"] = "own_words"
    texts: list[str]
    site: str = ""
    """The only one that was given them, when that is known."""
    address: str = ""
    """The one that they were part of."""


class OwnFiles(BaseModel):
    """Files that the team's code wrote."""

    entry: Literal["own_files"] = "own_files"
    names: list[str]


class Links(BaseModel):
    """Addresses that a search service gave."""

    entry: Literal["links"] = "links"
    addresses: list[str]


Entry = Reading | OwnWords | OwnFiles | Links
_ENTRY: TypeAdapter[Entry] = TypeAdapter(Annotated[Entry, Field(discriminator="entry")])


class Evidence:
    """The record of what a chat has read. Each run has one, shared by its surfers. Its methods block."""

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES, *, since: datetime | None = None) -> None:
        """What was read before `since` is out of date, and backs no quote."""
        self._since = since
        self._folder = folder
        self._screenshots = folder.with_name(SCREENSHOTS)
        self._most_bytes = most_bytes
        self._size: int | None = None
        self._writing = threading.Lock()

    def add(self, entry: Entry) -> None:
        with self._writing, (make_private_folder(self._folder) / _LOG).open("ab") as log:
            # The break comes first, so that a line which a crash cut short spoils no other.
            log.write(b"\n" + entry.model_dump_json().encode())

    def entries(self) -> list[Entry]:
        entries: list[Entry] = []
        with suppress(FileNotFoundError):
            for line in (self._folder / _LOG).read_bytes().split(b"\n"):
                with suppress(ValidationError):
                    entries.append(_ENTRY.validate_json(line))
        return [each for each in entries if not (self._since and isinstance(each, Reading) and each.at < self._since)]

    def keep(self, content: bytes | str) -> str:
        content = content[:LONGEST_TEXT].encode(errors="replace") if isinstance(content, str) else content
        path = make_private_folder(self._folder) / f"{hashlib.sha256(content).hexdigest()[:24]}.kept"
        with self._writing:
            path.write_bytes(content)
            if self._size is None or self._size + len(content) > self._most_bytes:
                self._size = self._drop_oldest()
            else:
                self._size += len(content)
        return path.name

    def keep_picture(self, jpeg: bytes) -> str:
        """Among the chat's screenshots, where the step that showed it has it too."""
        return keep_screenshot(self._screenshots, jpeg)

    def content(self, name: str) -> bytes:
        """Empty once it has made room for newer ones."""
        with suppress(FileNotFoundError):
            return ((self._screenshots if name.endswith(".jpg") else self._folder) / name).read_bytes() if name else b""
        return b""

    def has(self, name: str) -> bool:
        return not name or (self._folder / name).exists()

    def text(self, name: str) -> str:
        return self.content(name).decode(errors="replace")

    def _drop_oldest(self) -> int:
        files = sorted(((path.stat(), path) for path in self._folder.glob("*.kept")), key=lambda x: x[0].st_mtime_ns)
        size = sum(status.st_size for status, _ in files)
        for status, path in files[:-1] if size > self._most_bytes else []:
            if size > self._most_bytes * 0.8:
                path.unlink()
                size -= status.st_size
        return size
