"""Each chat's Jupyter kernel, in a sandbox that stays open between blocks, and when it is let go."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from footwork.core.private_files import write_private
from footwork.core.settings import load_settings
from footwork.sandbox.backend import to_the_end
from footwork.sandbox.code import SandboxSettings
from footwork.sandbox.network_access import CodeNetworkAccess
from footwork.sandbox.returned_files import private_folder
from footwork.sandbox.run_block import BlockInputs, BlockRun, OpenSandbox
from footwork.store.workspace import Workspace

_Version = tuple[int, int, int]

_SECONDS_BETWEEN_LOOKS = 15
_RESTARTED = "Footwork was restarted, or the chat went on in another of its processes"
_CRASHED = "it ended unexpectedly"
_AT_A_LIMIT = "the code reached a limit"
_STOPPED = "its code was stopped"
_IDLE = "it was not used for a while"
_CROWDED_OUT = "other chats needed the memory"


class Loss(NamedTuple):
    cause: str
    is_news: bool
    """Nobody has been told of it yet."""


class ChatKernel:
    """One chat's kernel. A file of the chat names the one that has its variables, so that a loss is never missed."""

    def __init__(self, workspace: Workspace) -> None:
        self.runs = 0
        self.resting_since: float | None = None
        self._record = private_folder(workspace) / "kernel.txt"
        self._name = ""
        self._sandbox: OpenSandbox | None = None
        self._closing = AsyncExitStack()
        self._ending = asyncio.Lock()
        self._watch: asyncio.Task[None] | None = None
        self._held: dict[str | None, _Version] = {}
        """What the sandbox has of each file by its name, and under None of the packages."""

    @property
    def is_alive(self) -> bool:
        return self._sandbox is not None

    async def loss(self) -> Loss | None:
        """From when the variables were lost until a new kernel starts."""
        await self._check()
        async with self._ending:
            if self.is_alive or not (record := await asyncio.to_thread(self._read)):
                return None
            name, _, cause = record.partition("\n")
            if name:
                await asyncio.to_thread(write_private, self._record, f"\n{cause or _RESTARTED}")
        return Loss(cause or _RESTARTED, is_news=bool(name))

    @contextmanager
    def in_use(self, idle_seconds: float) -> Iterator[None]:
        """It is not let go meanwhile, nor for that long afterwards."""
        self._stop_resting()
        try:
            yield
        finally:
            if self.is_alive:
                self.resting_since = time.monotonic()
                self._watch = asyncio.create_task(self._rest(idle_seconds))

    async def run(self, block: BlockRun, inputs: BlockInputs, incoming: Path, network: CodeNetworkAccess) -> None:
        """Starts the kernel if there is none. A cancel ends it."""
        try:
            async with self._ending:
                if not self._sandbox:
                    self._name, self._held = secrets.token_hex(8), {}
                    self._sandbox = await self._closing.enter_async_context(block.open_sandbox(for_kernel=True))
                    await to_the_end(asyncio.to_thread(write_private, self._record, self._name))
            await self._run_in(self._sandbox, block, inputs, incoming, network)
        except BaseException as error:
            await self.end(_STOPPED if isinstance(error, asyncio.CancelledError) else _CRASHED)
            raise
        if not block.kernel_lives:
            await self.end(_AT_A_LIMIT if block.limit else _CRASHED)

    async def end(self, cause: str = _RESTARTED) -> None:
        self._stop_resting()
        await to_the_end(self._end(cause))

    async def _run_in(
        self, sandbox: OpenSandbox, block: BlockRun, inputs: BlockInputs, incoming: Path, network: CodeNetworkAccess
    ) -> None:
        """Sends only the files that the sandbox does not have as they now are."""
        given = _by_name(inputs.files, inputs.packages)
        now = await asyncio.to_thread(_versions, given)
        inputs.held = {path for name, path in given.items() if name in now and now[name] == self._held.get(name)}
        await block.run_in(sandbox, inputs, incoming, network)
        changes = block.changes
        # A file that is kept is moved into place, and so stays this version. Any other is sent again as it was.
        now |= await asyncio.to_thread(_versions, _by_name(changes.written, changes.packages))
        dropped = {*changes.gone, *changes.left_out, *changes.folders}
        self._held = {name: version for name, version in now.items() if name not in dropped}

    def _stop_resting(self) -> None:
        watch, self._watch, self.resting_since = self._watch, None, None
        if watch and watch is not asyncio.current_task():
            watch.cancel()

    async def _rest(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while self.is_alive and (left := until - time.monotonic()) > 0:
            await asyncio.sleep(min(left, _SECONDS_BETWEEN_LOOKS))
            await self._check()
        await self.end(_IDLE)

    async def _check(self) -> None:
        """Another process may have run code in the chat, or have deleted it."""
        if (sandbox := self._sandbox) and (
            sandbox.process.returncode is not None or await asyncio.to_thread(self._read) != self._name
        ):
            await self.end(_CRASHED)

    async def _end(self, cause: str) -> None:
        async with self._ending:
            if self._sandbox:
                self._sandbox = None
                await self._closing.aclose()
                await asyncio.to_thread(self._record_cause, cause)

    def _record_cause(self, cause: str) -> None:
        with suppress(OSError):
            if self._read() == self._name:
                write_private(self._record, f"{self._name}\n{cause}")

    def _read(self) -> str:
        """The kernel's name, then a line on why it ended. The name is taken out once that has been told."""
        try:
            return self._record.read_text("utf-8")
        except OSError:
            return ""


def _by_name(files: dict[str, Path], packages: Path | None) -> dict[str | None, Path]:
    named: dict[str | None, Path] = {None: packages} if packages else {}
    named.update(files.items())
    return named


def _versions(files: dict[str | None, Path]) -> dict[str | None, _Version]:
    versions = {}
    for name, path in files.items():
        with suppress(OSError):
            stat = path.stat()
            versions[name] = stat.st_ino, stat.st_size, stat.st_mtime_ns
    return versions


class Kernels:
    """One process's kernels. Each is found by its chat's own folder, so no two chats can share one."""

    def __init__(self, most_runs: int) -> None:
        self._most_runs = most_runs
        self._by_chat: dict[Path, ChatKernel] = {}

    @asynccontextmanager
    async def for_run(self, workspace: Workspace) -> AsyncIterator[ChatKernel]:
        """Nothing is started until a block needs it."""
        kernel = self._by_chat.setdefault(workspace.folder, ChatKernel(workspace))
        kernel.runs += 1
        try:
            await self._make_room()
            yield kernel
        finally:
            kernel.runs -= 1
            await self._make_room()

    async def end(self, workspace: Workspace) -> None:
        if kernel := self._by_chat.get(workspace.folder):
            await kernel.end()

    async def close(self) -> None:
        await asyncio.gather(*(kernel.end() for kernel in self._by_chat.values()))

    async def _make_room(self) -> None:
        while kernel := self._one_too_many():
            await kernel.end(_CROWDED_OUT)
        self._by_chat = {folder: each for folder, each in self._by_chat.items() if each.runs or each.is_alive}

    def _one_too_many(self) -> ChatKernel | None:
        """Those of runs go last, and only when more wait for their person than may work at once."""
        resting = [each for each in self._by_chat.values() if each.resting_since is not None]
        if not resting:
            return None
        most = load_settings(SandboxSettings).sandbox_idle_kernels
        is_full = sum(not each.runs for each in resting) > most or len(resting) > most + self._most_runs
        return min(resting, key=lambda each: (each.runs, each.resting_since or 0)) if is_full else None
