"""A block of code: where it runs, how much it may use, and what came of it."""

import codecs
import re
import signal
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from footwork.core.errors import FootworkError
from footwork.core.settings import FromEnvironment
from footwork.core.wording import MEBIBYTE

MOST_FILES = 2000
_FLOOD = 32 * MEBIBYTE
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]")
# How Python ends when the kernel keeps a limit.
_FINAL_ERRORS = {"memory": r"MemoryError\b.*\s*$", "processes": r"can't start new thread\s*$"}


class SandboxSettings(FromEnvironment):
    sandbox: Literal["auto", "bubblewrap", "docker", "podman", "host", "off"] = "auto"
    sandbox_image: str | None = Field(None, pattern=r"^\w\S*$")
    sandbox_dockerfile: Path | None = None
    sandbox_seconds: PositiveFloat = 120
    sandbox_memory_mb: int = Field(2048, ge=64)
    sandbox_processes: int = Field(64, ge=4)
    sandbox_disk_mb: PositiveInt = 1024
    sandbox_output_characters: int = Field(20_000, ge=200)
    sandbox_idle_minutes: PositiveFloat = 30
    sandbox_idle_kernels: int = Field(4, ge=0)


@dataclass(frozen=True)
class Code:
    language: Literal["python", "sh"]
    source: str


@dataclass(frozen=True)
class CodeResult:
    ok: bool
    output: str
    """What it printed, ending with a plain sentence if a limit, a refusal or a non-zero exit ended it."""
    files: list[str]
    """The names in the workspace that are new or changed."""


class NoSandboxError(FootworkError):
    """Code cannot run on this machine, and the text says what to install or set."""


class BoundedOutput:
    """Keeps the start and the end, since an error comes last."""

    def __init__(self, most: int) -> None:
        self._half = most // 2
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._start = self._end = ""
        self._length = 0

    @property
    def is_flood(self) -> bool:
        return self._length > _FLOOD

    def add(self, data: bytes) -> None:
        text = self._decoder.decode(data, final=not data)
        self._length += len(text)
        room = self._half - len(self._start)
        self._start += text[:room]
        self._end = (self._end + text[room:])[-self._half :]

    def text(self) -> str:
        self.add(b"")
        left_out = self._length - len(self._start) - len(self._end)
        gap = f"\n[{left_out:,} characters are left out here.]\n" if left_out else ""
        return _UNPRINTABLE.sub("", re.sub(r"\r\n?", "\n", self._start + gap + self._end))

    def closed_with(self, sentences: list[str]) -> str:
        return "\n".join(filter(None, [self.text().rstrip("\n"), *sentences])) if sentences else self.text()


def ending(status: int | None, limit: str | None, printed: str, caps: SandboxSettings) -> list[str]:
    """The sentence that says why code failed. Nothing when all went well."""
    if status and not limit:
        limit = next((each for each, words in _FINAL_ERRORS.items() if re.search(words, printed[-1000:])), None)
    if limit:
        unkept = ", and none of its changes to files were kept"
        reached = {
            "time": f"{caps.sandbox_seconds:g} seconds",
            "memory": f"{caps.sandbox_memory_mb:,} MB of memory",
            "processes": f"{caps.sandbox_processes} processes and threads",
            "disk": f"{caps.sandbox_disk_mb:,} MB of files{unkept}",
            "files": f"{MOST_FILES:,} files and folders{unkept}",
            "entries": f"temporary, hidden and installed files{unkept}",
            "output": "printed output; write long results to a file",
        }[limit]
        return [f"The code was stopped at the limit of {reached}."]
    if status is None:
        return ["The sandbox ended before the code did, perhaps for lack of memory, and no files were changed."]
    if status < 0:
        name = next((each.name for each in signal.Signals if each == -status), -status)
        return [f"The code was ended by signal {name}."]
    return [f"The code ended with exit status {status}."] if status else []
