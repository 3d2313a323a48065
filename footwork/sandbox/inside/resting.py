"""Between blocks, a Jupyter kernel is held still and nothing else is left alive."""

from __future__ import annotations

import asyncio
import os
import signal
from contextlib import suppress
from pathlib import Path

from .kernel_limits import signal_all_others

_STOPPED, _ENDED = "T", "ZX"
_TRIES, _SECONDS_BETWEEN_TRIES = 500, 0.005


async def put_to_rest(kernel: int) -> bool:
    """False if the kernel has ended, or does not keep still."""
    for _ in range(_TRIES):
        # All at once, so that none can start another meanwhile.
        signal_all_others(signal.SIGSTOP)
        living = _living()
        if kernel not in living:
            break
        if living == {kernel: {_STOPPED}}:
            return True
        for other in living.keys() - {kernel}:
            with suppress(ProcessLookupError):
                os.kill(other, signal.SIGKILL)
        await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
    return False


def is_at_rest(kernel: int) -> bool:
    return _living() == {kernel: {_STOPPED}}


def _living() -> dict[int, set[str]]:
    """The states of each other process's threads."""
    living: dict[int, set[str]] = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            for thread in (process / "task").iterdir() if process.name != "1" else ():
                with suppress(OSError):
                    state = (thread / "stat").read_text("latin-1").rpartition(") ")[2][:1]
                    if state not in _ENDED:
                        living.setdefault(int(process.name), set()).add(state)
    return living
