"""What bubblewrap and containers have in common: a command that starts the supervisor, and running helper programs."""

import asyncio
import base64
import json
import secrets
import zlib
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

from footwork.core.wording import MEBIBYTE
from footwork.sandbox.code import SandboxSettings
from footwork.sandbox.inside.wire import CHUNK

INSIDE = Path(__file__).parent / "inside"
_MODULES = ("wire", "layout", "kernel_limits", "usage_limits", "resting", "file_transfer", "supervisor")
_PATIENCE_SECONDS = 3
# One line with no double quotes, which passes any system's command line. It reads the source and no more.
BOOT = (
    "import base64,json,sys,types,zlib;"
    "size=int(sys.stdin.buffer.read(8));"
    "sources=json.loads(zlib.decompress(base64.b64decode(sys.stdin.buffer.read(size))));"
    "sys.modules['inside']=types.ModuleType('inside');"
    "[exec(compile(source,name,'exec'),vars(sys.modules.setdefault(name,types.ModuleType(name))))"
    " for name,source in sources];"
    "sys.stdout.write('!');sys.stdout.flush();"
    "sys.modules['inside.supervisor'].main()"
)


class Backend(Protocol):
    """A way to isolate code: bubblewrap or a container."""

    name: str
    """As the person would call it."""
    libraries: Sequence[str]
    """Where the provided packages are, unless the Python inside knows."""
    environment: dict[str, str] | None

    def command(self, caps: SandboxSettings, home: Path, user: int, label: str) -> list[str]: ...

    async def tear_down(self, process: asyncio.subprocess.Process, label: str) -> None:
        """For a supervisor that did not end when it was hung up on."""
        ...


def folder_sizes(caps: SandboxSettings) -> dict[str, int]:
    """All that code can write to. Each is in memory, where the kernel holds it to its size."""
    disk, memory = caps.sandbox_disk_mb * MEBIBYTE, caps.sandbox_memory_mb * MEBIBYTE
    # Packages pass through /dev/shm as an archive.
    return {"/workspace": disk, "/packages": disk, "/tmp": memory, "/dev/shm": max(disk, memory)}


def spare_user() -> int:
    """A user id that neither people nor services are given. The kernel counts processes by user."""
    return 60600 + secrets.randbelow(500)


@cache
def supervisor_source() -> bytes:
    sources = [(f"inside.{name}", (INSIDE / f"{name}.py").read_text("utf-8")) for name in _MODULES]
    packed = base64.b64encode(zlib.compress(json.dumps(sources).encode()))
    return b"%08d" % len(packed) + packed


@asynccontextmanager
async def started(
    backend: Backend, caps: SandboxSettings, home: Path, user: int
) -> AsyncIterator[asyncio.subprocess.Process]:
    """Starts the sandbox's process. Nothing inside is alive once the block is left, even by a cancel."""
    label = f"footwork-{secrets.token_hex(8)}"
    pipe = asyncio.subprocess.PIPE
    start = asyncio.create_subprocess_exec(
        *await asyncio.to_thread(backend.command, caps, home, user, label),
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        env=backend.environment,
        limit=CHUNK,
        # With no terminal, code cannot type into the person's.
        start_new_session=True,
    )
    # Cancelled half way, asyncio would kill only the outer process, and wait for ever on the inner one's pipes.
    starting = asyncio.create_task(start)
    try:
        yield await asyncio.shield(starting)
    finally:
        await to_the_end(_end(backend, starting, label))


async def _end(backend: Backend, starting: asyncio.Task[asyncio.subprocess.Process], label: str) -> None:
    process = await starting
    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await hang_up(process)
            return
    await backend.tear_down(process, label)
    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await process.wait()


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
        await to_the_end(_end_program(process))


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


async def _end_program(process: asyncio.subprocess.Process) -> None:
    # Asked first, so that it can end what it started.
    for end in process.terminate, process.kill:
        with suppress(ProcessLookupError, TimeoutError):
            if process.returncode is None:
                end()
                async with asyncio.timeout(3):
                    await process.wait()
