"""Running a helper program on the host."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import NamedTuple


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


def brief(reason: str) -> str:
    return reason[:300].rstrip(".")


async def to_the_end(work: Awaitable[object]) -> None:
    """A cancel takes effect only afterwards."""
    task, cancel = asyncio.ensure_future(work), None
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError as error:
            cancel = error
    task.result()
    if cancel:
        raise cancel


async def _end(process: asyncio.subprocess.Process) -> None:
    # Asked first, so that it can end what it started.
    for end in process.terminate, process.kill:
        with suppress(ProcessLookupError, TimeoutError):
            if process.returncode is None:
                end()
                async with asyncio.timeout(3):
                    await process.wait()
