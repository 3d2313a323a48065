"""Runs a block and watches it, and further blocks while a Jupyter kernel lives.

When this process ends, Linux ends everything else in the sandbox.
"""

from __future__ import annotations

import asyncio
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from typing import Any

from . import file_transfer, layout
from .kernel_limits import give_up_privileges, limit_this_process, signal_all_others
from .resting import is_at_rest, put_to_rest
from .usage_limits import limit_reached
from .wire import CHUNK, Connections, FrameKind, Wire

_LOOK_EVERY_SECONDS = 0.02
_LOOK_AT_REST_EVERY_SECONDS = 0.25
_LONGEST_WAIT_FOR_A_REPLY = 3.0
# A Jupyter kernel's own threads are not the code's.
_KERNEL_THREADS = 11


class Supervisor:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._connections = Connections(wire)
        self._numbers = itertools.count()
        self._carrying: set[asyncio.Future[None]] = set()
        self._printed, self._prints = os.pipe()
        os.set_blocking(self._printed, False)
        self._has_output = asyncio.Event()
        self._kernel: subprocess.Popen[bytes] | None = None
        self._is_running = False
        self._stopped = False
        self._frozen = False
        self._thaw_at: float | None = None

    async def run(self, request: dict[str, Any]) -> None:
        layout.make_home()
        proxy = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        self._environment = layout.environment(proxy.sockets[0].getsockname()[1])
        while True:
            await self._run_block(request)
            request = await file_transfer.receive_request(self._wire)

    async def _run_block(self, request: dict[str, Any]) -> None:
        """Returns when Footwork begins to send the next."""
        wire = self._wire
        file_transfer.keep_only(set(request["names"]))
        await file_transfer.receive_files(wire)
        try:
            layout.make_python(request["libraries"], request["charts"])
        except OSError:
            # An earlier block has spoilt the folder.
            shutil.rmtree(layout.PACKAGES, ignore_errors=True)
            layout.make_python(request["libraries"], request["charts"])
        files_before, packages_before = file_transfer.list_workspace(), file_transfer.list_packages()
        self._stopped, self._frozen, self._thaw_at = False, False, None
        listening = asyncio.ensure_future(self._listen())
        listening.add_done_callback(_exit_on_failure)
        status, limit = await self._run_code(request)
        files, packages = file_transfer.list_workspace(), file_transfer.list_packages()
        if len(files) > request["files"]:
            limit = "files"
        elif max(file_transfer.size_of(files), file_transfer.size_of(packages)) > request["disk"]:
            limit = "disk"
        ended = {"status": status, "limit": limit, "kernel_lives": self._kernel is not None}
        await wire.send(FrameKind.ENDED, json.dumps(ended).encode())
        if limit not in ("disk", "files", "entries"):
            await file_transfer.send_changes(wire, files_before, files)
        if not limit and not self._stopped:
            await file_transfer.send_packages(wire, packages_before, packages)
        await wire.send(FrameKind.DONE)
        while not listening.done():
            await asyncio.wait([listening], timeout=_LOOK_AT_REST_EVERY_SECONDS)
            # It was killed, or a timer of its own has woken it.
            if self._kernel and not is_at_rest(self._kernel.pid):
                os._exit(1)

    async def _run_code(self, request: dict[str, Any]) -> tuple[int | None, str | None]:
        memory, disk = request["memory"], request["disk"]
        processes = request["processes"] + _KERNEL_THREADS * bool(request["kernel"])
        command = layout.command_for(request["language"], request["source"])
        self._is_running = True
        signal_all_others(signal.SIGCONT)
        if request["kernel"] and request["language"] == "python":
            if not self._kernel:
                self._channel, theirs = socket.socketpair()
                with theirs:
                    command = layout.command_for_kernel(request["kernel"], theirs.fileno())
                    self._kernel = self._start(command, (memory, processes, disk), theirs.fileno())
            code = self._kernel
            with suppress(OSError):
                self._channel.send(b"!", socket.MSG_DONTWAIT)
        else:
            code = self._start(command, (memory, processes, disk))
        await self._wire.send(FrameKind.START)
        printing = asyncio.ensure_future(self._pass_output())
        status = limit = None
        while status is None and limit is None and not self._stopped:
            await asyncio.sleep(_LOOK_EVERY_SECONDS)
            self._hold_or_release()
            status = _reap(code.pid)
            if status is None and code is self._kernel:
                status = _reported(self._channel)
            # If it failed, it may be because it and those that it left were too many.
            limit = limit_reached(memory, processes - bool(status), disk)
        if limit or self._stopped or not (self._kernel and await put_to_rest(self._kernel.pid)):
            self._kernel = None
            signal_all_others(signal.SIGKILL)
            with suppress(ChildProcessError):
                while True:
                    os.wait()  # noqa: ASYNC222 (they have all been killed)
        self._is_running = False
        for connection in self._carrying:
            connection.cancel()
        self._has_output.set()
        await asyncio.gather(printing, *self._carrying, return_exceptions=True)
        return status, limit

    def _start(self, command: list[str], limits: tuple[int, int, int], *passed: int) -> subprocess.Popen[bytes]:
        """Not by asyncio, which would reap it, and start a thread to do so."""
        return subprocess.Popen(
            command,
            cwd=layout.WORKSPACE,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=self._prints,
            stderr=subprocess.STDOUT,
            pass_fds=passed,
            start_new_session=True,
            preexec_fn=lambda: limit_this_process(*limits),
        )

    async def _listen(self) -> None:
        while (frame := await self._wire.receive())[0] is not FrameKind.REQUEST:
            kind, data, number = frame
            if kind is FrameKind.STOP:
                self._stopped = True
            elif kind is FrameKind.FREEZE:
                self._frozen, self._thaw_at = True, None
            elif kind is FrameKind.THAW:
                # The code's own timeout may have passed meanwhile, unless it wakes to find its reply waiting.
                self._thaw_at = time.monotonic() + _LONGEST_WAIT_FOR_A_REPLY
            else:
                self._connections.hear(kind, data, number)
                if self._thaw_at and kind is not FrameKind.TAKEN:
                    self._thaw_at = min(self._thaw_at, time.monotonic() + _LOOK_EVERY_SECONDS)

    def _hold_or_release(self) -> None:
        if self._thaw_at and time.monotonic() >= self._thaw_at:
            self._frozen, self._thaw_at = False, None
            signal_all_others(signal.SIGCONT)
        elif self._frozen:
            signal_all_others(signal.SIGSTOP)

    async def _pass_output(self) -> None:
        """Until the block has ended and the pipe is empty. A kernel holds the pipe open."""
        loop = asyncio.get_running_loop()
        while True:
            try:
                await self._wire.send(FrameKind.OUTPUT, os.read(self._printed, CHUNK))
                # Sending need not wait, and the limits must still be watched.
                await asyncio.sleep(0)
            except BlockingIOError:
                if not self._is_running:
                    return
                self._has_output.clear()
                loop.add_reader(self._printed, self._has_output.set)
                await self._has_output.wait()
                loop.remove_reader(self._printed)

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        number = next(self._numbers)
        if self._is_running and self._connections.admit(number):
            self._wire.post(FrameKind.CONNECT, number=number)
            self._carrying.add(carrying := asyncio.ensure_future(self._connections.carry(number, reader, writer)))
            await asyncio.wait([carrying])
            self._carrying.remove(carrying)
        writer.close()


def _exit_on_failure(listening: asyncio.Future[None]) -> None:
    """Footwork has hung up, or has died."""
    if listening.cancelled() or listening.exception():
        os._exit(1)


def _reported(kernel: socket.socket) -> int | None:
    """The block's exit status, once the kernel has sent it."""
    with suppress(OSError):
        return next(iter(kernel.recv(1, socket.MSG_DONTWAIT)), None)
    return None


def _reap(code: int) -> int | None:
    """Orphans become this process's children too. Returns the code's exit status once it has one."""
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == code:
                return os.waitstatus_to_exitcode(ended[1])
    return None


async def _reader_of(pipe: Any) -> asyncio.StreamReader:
    reader = asyncio.StreamReader(CHUNK)
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), pipe)
    return reader


async def _serve() -> None:
    loop = asyncio.get_running_loop()
    pipe = await loop.connect_write_pipe(lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), sys.stdout)
    wire = Wire(await _reader_of(sys.stdin), asyncio.StreamWriter(*pipe, None, loop))
    await wire.receive()
    request = await file_transfer.receive_request(wire)
    give_up_privileges(request["user"])
    await Supervisor(wire).run(request)


def main() -> None:
    asyncio.run(_serve())
