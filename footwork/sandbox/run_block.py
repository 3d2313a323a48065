"""Running one block in the sandbox: its files go in, its connections are routed, and what it changed comes out."""

import asyncio
import io
import json
import socket
import tempfile
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from pydantic import BaseModel

from footwork.core.wording import MEBIBYTE
from footwork.network.dns_connect import Streams
from footwork.network.filter import AllowedConnection
from footwork.network.relay import Relay
from footwork.policy.hosts import Endpoint
from footwork.sandbox.backend import INSIDE, Backend, brief, spare_user, started, supervisor_source
from footwork.sandbox.code import MOST_FILES, BoundedOutput, Code, NoSandboxError, SandboxSettings
from footwork.sandbox.inside.wire import PACKAGE_HOST, Connections, FrameKind, Wire
from footwork.sandbox.network_access import CodeNetworkAccess, Pause
from footwork.sandbox.returned_files import FileChanges

if TYPE_CHECKING:
    from footwork.sandbox.package_index import PackageIndex


_KERNEL = INSIDE / "jupyter_kernel.py"
_MOST_TASKS = 1024
_SECONDS_TO_MOVE_FILES = 180
_SECONDS_TO_STOP = 5


class ConnectionRouter:
    """Leads each connection of the code to the package index, or to its host if that is allowed."""

    def __init__(self, wire: Wire, network_access: CodeNetworkAccess | None, pause: Pause) -> None:
        self._wire = wire
        self._network_access = network_access
        self._pause = pause
        self._connections = Connections(wire)
        self._tasks: set[asyncio.Task[None]] = set()
        self._packages: PackageIndex | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        """Also withdraws any card that is waiting."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._packages:
            await self._packages.close()

    async def hear(self, kind: FrameKind, data: bytes, number: int) -> None:
        if kind is not FrameKind.CONNECT:
            self._connections.hear(kind, data, number)
        elif self._network_access and len(self._tasks) < _MOST_TASKS and self._connections.admit(number):
            near, far = await _joined_streams()
            self._start(self._connections.carry(number, *near), near)
            # Only this sandbox can reach the relay, so it needs no password.
            self._start(Relay(self, b"", *far).run(), far)
        else:
            await self._wire.send(FrameKind.HANG_UP, number=number)

    async def open(self, endpoint: Endpoint, *, tunnel: bool) -> AllowedConnection:
        assert self._network_access
        if endpoint.host != PACKAGE_HOST:
            return await self._network_access.open(endpoint, self._pause, tunnel=tunnel)
        from footwork.sandbox.package_index import PackageIndex

        self._packages = self._packages or PackageIndex(self._network_access, self._pause)
        near, far = await _joined_streams()
        self._start(self._packages.serve(*far), far)
        return AllowedConnection(endpoint, *near, None)

    def note_failure(self, endpoint: Endpoint, reason: object) -> None:
        """CodeNetworkAccess has already put it into words."""

    def _start(self, work: Coroutine[None, None, None], streams: Streams) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: streams[1].close())


async def _joined_streams() -> tuple[Streams, Streams]:
    one, other = socket.socketpair()
    return await asyncio.open_connection(sock=one), await asyncio.open_connection(sock=other)


@dataclass
class BlockInputs:
    files: dict[str, Path] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)
    executables: set[str] = field(default_factory=set)
    packages: Path | None = None
    fonts: Path | None = None
    certificates: bytes = b""
    held: set[Path] = field(default_factory=set)
    """Those of the files and packages that a kernel's sandbox has already."""


@dataclass
class OpenSandbox:
    process: asyncio.subprocess.Process
    user: int
    is_for_kernel: bool
    wire: Wire | None = None
    """None until its first block."""


class _Ended(BaseModel):
    status: int | None
    limit: Literal["memory", "processes", "disk", "files", "entries"] | None
    kernel_lives: bool


class BlockRun:
    """One block's run against the clock, and its output, status and changed files."""

    def __init__(self, code: Code, backend: Backend, caps: SandboxSettings, home: Path) -> None:
        self.output = BoundedOutput(caps.sandbox_output_characters)
        self.changes = FileChanges()
        self.status: int | None = None
        self.limit: str | None = None
        self.kernel_lives = False
        self._code = code
        self._backend = backend
        self._caps = caps
        self._home = home
        self._cards = 0
        self._seconds_left = caps.sandbox_seconds

    async def run(
        self, inputs: BlockInputs, incoming: Path | None = None, network_access: CodeNetworkAccess | None = None
    ) -> None:
        """Changed files are put in `incoming`."""
        async with self.open_sandbox() as sandbox:
            await self.run_in(sandbox, inputs, incoming, network_access)

    @asynccontextmanager
    async def open_sandbox(self, *, for_kernel: bool = False) -> AsyncIterator[OpenSandbox]:
        user = spare_user()
        async with started(self._backend, self._caps, self._home, user) as process:
            yield OpenSandbox(process, user, for_kernel)

    async def run_in(
        self, sandbox: OpenSandbox, inputs: BlockInputs, incoming: Path | None, network_access: CodeNetworkAccess | None
    ) -> None:
        try:
            if sandbox.wire:
                self._wire = sandbox.wire
                async with asyncio.timeout(_SECONDS_TO_MOVE_FILES):
                    await self._send(inputs, sandbox)
            else:
                await self._begin(sandbox, inputs)
            await self._watch(network_access)
            async with asyncio.timeout(_SECONDS_TO_MOVE_FILES):
                if incoming:
                    await self._collect(incoming)
        except (EOFError, ValueError, ConnectionError, TimeoutError):
            self.status, self.changes, self.kernel_lives = None, FileChanges(), False

    async def _begin(self, sandbox: OpenSandbox, inputs: BlockInputs) -> None:
        process = sandbox.process
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self._wire = sandbox.wire = Wire(process.stdout, process.stdin)
        try:
            async with asyncio.timeout(_SECONDS_TO_MOVE_FILES):
                process.stdin.write(supervisor_source())
                await process.stdout.readuntil(b"!")
                await self._send(inputs, sandbox)
        except (EOFError, ValueError, ConnectionError, TimeoutError):
            said = b""
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_TO_STOP):
                    said = await process.stderr.read()
            reason = brief(said.decode(errors="replace"))
            raise NoSandboxError(f"{self._backend.name} did not start ({reason}).") from None

    async def _send(self, inputs: BlockInputs, sandbox: OpenSandbox) -> None:
        """Returns once the code has started."""
        wire, caps = self._wire, self._caps
        request = {
            "language": self._code.language,
            "source": self._code.source,
            "user": sandbox.user,
            "memory": caps.sandbox_memory_mb * MEBIBYTE,
            "processes": caps.sandbox_processes,
            "disk": caps.sandbox_disk_mb * MEBIBYTE,
            "files": MOST_FILES,
            "libraries": self._backend.libraries,
            "charts": await asyncio.to_thread((INSIDE / "charts.py").read_text, "utf-8"),
            "kernel": await asyncio.to_thread(_KERNEL.read_text, "utf-8") if sandbox.is_for_kernel else "",
            "names": [*inputs.files, *(f"{name}/" for name in inputs.folders)],
        }
        for kind, content in (
            (FrameKind.REQUEST, json.dumps(request).encode()),
            (FrameKind.CERTIFICATES, inputs.certificates),
        ):
            await wire.send(kind)
            await wire.send_from_memory(io.BytesIO(content))
        for name in inputs.folders:
            await wire.send(FrameKind.FOLDER, name.encode())
        for name, path in inputs.files.items():
            if path not in inputs.held:
                await self._send_file(FrameKind.FILE, name, path)
            if name in inputs.executables:
                await wire.send(FrameKind.EXECUTABLE, name.encode())
        for kind, extra in (FrameKind.PACKAGES, inputs.packages), (FrameKind.FONTS, inputs.fonts):
            if extra and extra not in inputs.held:
                await self._send_file(kind, extra.name, extra)
        await wire.send(FrameKind.START)
        await wire.receive()

    async def _send_file(self, kind: FrameKind, name: str, path: Path) -> None:
        # A download that fails takes its file away again.
        with suppress(FileNotFoundError), await asyncio.to_thread(path.open, "rb") as file:
            modified = (await asyncio.to_thread(path.stat)).st_mtime
            await self._wire.send(kind, name.encode(), int(modified) % 2**32)
            await self._wire.send_content(lambda size: asyncio.to_thread(file.read, size))

    async def _watch(self, network_access: CodeNetworkAccess | None) -> None:
        async with (
            asyncio.timeout(None) as self._deadline,
            ConnectionRouter(self._wire, network_access, self._paused) as router,
        ):
            self._start_clock()
            try:
                while (frame := await self._wire.receive())[0] is not FrameKind.ENDED:
                    if frame[0] is not FrameKind.OUTPUT:
                        await router.hear(*frame)
                    elif self.output.is_flood:
                        self._stop("output")
                    else:
                        self.output.add(frame[1])
            finally:
                self._clock.cancel()
                # A card that is withdrawn now must not start the clock again.
                self._cards += 1
        ended = _Ended.model_validate_json(frame[1])
        self.status, self.limit = ended.status, ended.limit or self.limit
        self.kernel_lives = ended.kernel_lives and not self.limit

    def _start_clock(self) -> None:
        self._clock = asyncio.get_running_loop().call_later(self._seconds_left, self._stop, "time")

    def _stop(self, limit: str) -> None:
        if not self.limit:
            self.limit = limit
            self._wire.post(FrameKind.STOP)
            self._deadline.reschedule(asyncio.get_running_loop().time() + _SECONDS_TO_STOP)

    @asynccontextmanager
    async def _paused(self) -> AsyncIterator[None]:
        """While the person decides, neither the clock nor the code runs."""
        if not self._cards:
            self._seconds_left = self._clock.when() - asyncio.get_running_loop().time()
            self._clock.cancel()
            self._wire.post(FrameKind.FREEZE)
        self._cards += 1
        try:
            yield
        finally:
            self._cards -= 1
            if not self._cards:
                self._wire.post(FrameKind.THAW)
                self._start_clock()

    async def _collect(self, incoming: Path) -> None:
        changes, disk = self.changes, self._caps.sandbox_disk_mb * MEBIBYTE
        lists = {
            FrameKind.FOLDER: changes.folders,
            FrameKind.GONE: changes.gone,
            FrameKind.LEFT_OUT: changes.left_out,
            FrameKind.EXECUTABLE: changes.executables,
        }
        # An archive has a header for each file.
        room = {FrameKind.FILE: disk, FrameKind.PACKAGES: disk * 2}
        for _ in range(4 * MOST_FILES):
            kind, data, _ = await self._wire.receive()
            name = data.decode(errors="replace")
            if kind is FrameKind.DONE:
                return
            if kind in lists:
                lists[kind].append(name)
            elif kind in room:
                with tempfile.NamedTemporaryFile(dir=incoming, delete=False) as file:
                    room[kind] = await self._fill(file.write, room[kind])
                if kind is FrameKind.PACKAGES:
                    changes.packages = Path(file.name)
                    continue
                # Names that are not UTF-8 can come out alike.
                while name in changes.written:
                    name = "{}{}_{}".format(*name.rpartition("/"))
                changes.written[name] = Path(file.name)
        raise ValueError("too many changes")

    async def _fill(self, write: Callable[[bytes], int], room: int) -> int:
        while part := await self._wire.receive_part():
            if len(part) > room:
                raise ValueError("more than the sandbox could hold")
            room -= await asyncio.to_thread(write, part)
        return room
