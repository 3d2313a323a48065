"""Running a helper program on the host."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from footwork.sandbox.walls import to_the_end


class Answer(NamedTuple):
    ok: bool
    last_line: str


async def call(
    *command: str,
    seconds: float,
    environment: Mapping[str, str] | None = None,
    on_line: Callable[[str], None] | None = None,
) -> Answer:
    """A cancel, or running out of time, ends the program."""
    process = await asyncio.create_subprocess_exec(
        *command,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        env=environment,
        limit=2**24,
    )
    assert process.stdout
    last = deque(["it gave no reason"], maxlen=1)
    try:
        async with asyncio.timeout(seconds):
            async for raw in process.stdout:
                if line := raw.decode(errors="replace").strip().rpartition("\r")[2]:
                    last.append(line)
                    if on_line:
                        on_line(line)
            return Answer(await process.wait() == 0, last[0])
    except TimeoutError:
        return Answer(False, "it did not answer in time")
    finally:
        await to_the_end(_end(process))


async def _end(process: asyncio.subprocess.Process) -> None:
    # Asked first, so that it can end what it started.
    for end in process.terminate, process.kill:
        with suppress(ProcessLookupError, TimeoutError):
            if process.returncode is None:
                end()
                await asyncio.wait_for(process.wait(), 3)
