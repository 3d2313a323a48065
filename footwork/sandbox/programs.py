"""Running a helper program on the host."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import NamedTuple


class ProgramResult(NamedTuple):
    ok: bool
    last_line: str


async def run_program(
    *command: str,
    seconds: float,
    environment: Mapping[str, str] | None = None,
    on_line: Callable[[str], None] | None = None,
) -> ProgramResult:
    """Runs it to its end. A cancel, or running out of time, ends the program."""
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
            return ProgramResult(await process.wait() == 0, last[0])
    except TimeoutError:
        return ProgramResult(False, "it did not answer in time")
    finally:
        await to_the_end(_end(process))


def brief(printed: str) -> str:
    """The last line of what a program printed, to be quoted as the reason why it failed."""
    return printed.strip().rpartition("\n")[2][:300].rstrip(".") or "it gave no reason"


async def hang_up(process: asyncio.subprocess.Process) -> None:
    """Closes its input, and waits for it to end."""
    assert process.stdin
    assert process.stdout
    process.stdin.close()
    while await process.stdout.read(2**18):
        pass
    await process.wait()


async def to_the_end(work: Awaitable[object]) -> None:
    """Awaits the work to its end. A cancel takes effect only afterwards."""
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
