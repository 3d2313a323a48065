"""Where one user is notified, sealed among their keys, and the record that all processes keep of that. It blocks."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from footwork.core.private_files import write_private
from footwork.store.service_keys import ServiceKeys
from footwork.store.vault_keys import locked

Occasion = Literal["waits", "fails", "changes"]
RECORD = "notifications.json"
_PREFIX = "notify:"


class Target(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True)

    number: int
    url: str = Field(repr=False)
    label: str
    """The service and its host, which is all that is ever shown of the URL."""
    on: list[Occasion]
    with_content: bool


class Attempt(BaseModel):
    at: datetime
    problem: str = ""


class Told(BaseModel):
    at: datetime
    occasion: Occasion
    subject: str
    """A chat or a schedule."""
    is_standing: bool = False
    """It was about a schedule's trouble, and no run of that has gone well since."""


class History(BaseModel):
    told: list[Told] = []
    last_sent: Attempt | None = None
    last_failure: Attempt | None = None


class Record(BaseModel):
    """It holds no secret, and can be lost."""

    targets: dict[int, History] = {}
    looking: dict[str, list[str]] = {}
    """By process, the chats that the user is looking at."""


class StoredTargets:
    def __init__(self, folder: Path) -> None:
        self._keys = ServiceKeys(folder)
        self._record = folder / RECORD

    def numbers(self) -> list[int]:
        """This needs no key."""
        return sorted(int(name.removeprefix(_PREFIX)) for name in self._keys.names() if name.startswith(_PREFIX))

    def get(self, number: int) -> Target | None:
        sealed = self._keys.get(f"{_PREFIX}{number}")
        return Target.model_validate_json(sealed) if sealed else None

    def put(self, target: Target) -> None:
        self._keys.put({f"{_PREFIX}{target.number}": target.model_dump_json()})

    def remove(self, numbers: list[int]) -> None:
        self._keys.put({f"{_PREFIX}{number}": "" for number in numbers})

    def erase(self) -> None:
        self.remove(self.numbers())
        self._record.unlink(missing_ok=True)

    def record(self) -> Record:
        with suppress(OSError, ValueError):
            return Record.model_validate_json(self._record.read_bytes())
        return Record()

    @contextmanager
    def changing(self) -> Iterator[Record]:
        """No other process or thread changes the record or the targets meanwhile."""
        with locked(self._record):
            before = (record := self.record()).model_dump_json()
            yield record
            kept = self.numbers()
            record.targets = {number: each for number, each in record.targets.items() if number in kept}
            if not kept:
                self._record.unlink(missing_ok=True)
            elif (after := record.model_dump_json()) != before:
                write_private(self._record, after)
