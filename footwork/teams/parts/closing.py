"""Closing what a run made or started. What several runs share, as a module's variable, is stopped by the last."""

import asyncio
import gc
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from types import FunctionType, ModuleType

from footwork.tools.python_functions import on_loop

_log = logging.getLogger(__name__)
_SECONDS_TO_CLOSE = 5
_DEEPEST = 4
Close = Callable[[], Awaitable[object]]


@dataclass
class _Open:
    close: Close
    loop: asyncio.AbstractEventLoop
    users: set["Opened"] = field(default_factory=set)


# By the id of each part, which its bound `close` keeps alive.
_OPEN: dict[int, _Open] = {}


def forget(part: object) -> None:
    """It has been closed, or is not ours to close."""
    _OPEN.pop(id(part), None)


class Opened:
    """What one agent or tool has open."""

    def __init__(self) -> None:
        self._parts: list[object] = []

    def add(self, part: object, close: Close) -> None:
        """It is closed on the event loop that this is called on, and before all that was added earlier."""
        _OPEN.setdefault(id(part), _Open(close, asyncio.get_running_loop()))
        self.join(part)

    def join(self, part: object) -> bool:
        """Keeps it open for this run too. False if no run has it open."""
        entry = _OPEN.get(id(part))
        if entry and self not in entry.users:
            entry.users.add(self)
            self._parts.append(part)
        return entry is not None

    async def close(self, first: object = None) -> None:
        """One that fails or hangs does not keep the others open."""
        self._parts.sort(key=lambda part: part is first)
        while self._parts:
            part = self._parts.pop()
            if (entry := _OPEN.get(id(part))) is None:
                continue
            entry.users.discard(self)
            if not entry.users:
                forget(part)
                closing = asyncio.create_task(on_loop(entry.loop, _close(part, entry.close)))
                await asyncio.wait([closing], timeout=_SECONDS_TO_CLOSE)
                closing.cancel()


async def _close(part: object, close: Close) -> None:
    try:
        await close()
    except (Exception, SystemExit):
        _log.exception("%s could not be closed", type(part).__name__)


def kept_by(module: ModuleType | None) -> set[int]:
    """The ids of what its variables, classes and caches hold, which a later run will be given again."""
    kept: set[int] = set()
    layer: list[object] = list(vars(module).values()) if module else []
    for _ in range(_DEEPEST):
        layer = [each for each in layer if id(each) not in kept and not isinstance(each, ModuleType | FunctionType)]
        kept.update(map(id, layer))
        layer = gc.get_referents(*layer)
    return kept
