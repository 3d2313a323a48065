"""Runs one block and watches it. When this process ends, the kernel ends everything else in the sandbox."""

from __future__ import annotations

import asyncio
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from typing import Any

from . import file_transfer, layout
from .kernel_limits import give_up_privileges, limit_this_process, signal_all_others
from .usage_limits import limit_reached
from .wire import CHUNK, Connections, FrameKind, Wire

_LOOK_EVERY_SECONDS = 0.02
_LONGEST_WAIT_FOR_A_REPLY = 3.0


class Supervisor:
    def __init__(self, wire: Wire, request: dict[str, Any]) -> None:
        self._wire = wire
        self._request = request
        self._connections = Connections(wire)
        self._numbers = itertools.count()
        self._stopped = False
        self._frozen = False
        self._thaw_at: float | None = None

    async def run(self) -> None:
        wire, request = self._wire, self._request
        layout.make_home()
        await file_transfer.receive_files(wire)
        try:
            layout.make_python(request["libraries"], request["charts"])
        except OSError:
            # An earlier block has spoilt the folder.
            shutil.rmtree(layout.PACKAGES, ignore_errors=True)
            layout.make_python(request["libraries"], request["charts"])
        files_before, packages_before = file_transfer.list_workspace(), file_transfer.list_packages()
        listening = asyncio.ensure_future(self._listen())
        # Footwork has hung up, or has died.
        listening.add_done_callback(lambda _: os._exit(1))
        status, limit = await self._run_code()
        files, packages = file_transfer.list_workspace(), file_transfer.list_packages()
        if len(files) > request["files"]:
            limit = "files"
        elif max(file_transfer.size_of(files), file_transfer.size_of(packages)) > request["disk"]:
            limit = "disk"
        await wire.send(FrameKind.ENDED, json.dumps({"status": status, "limit": limit}).encode())
        if limit not in ("disk", "files", "entries"):
            await file_transfer.send_changes(wire, files_before, files)
        if not limit and not self._stopped:
            await file_transfer.send_packages(wire, packages_before, packages)
        await wire.send(FrameKind.DONE)
        await listening

    async def _run_code(self) -> tuple[int | None, str | None]:
        request = self._request
        proxy = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        code = subprocess.Popen(  # noqa: ASYNC220 (asyncio would reap it, and start a thread to do so)
            layout.command_for(request["language"], request["source"]),
            cwd=layout.WORKSPACE,
            env=layout.environment(proxy.sockets[0].getsockname()[1]),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            preexec_fn=lambda: limit_this_process(request["memory"], request["processes"], request["disk"]),
        )
        await self._wire.send(FrameKind.START)
        printing = asyncio.ensure_future(self._pass_output(await _reader_of(code.stdout)))
        status = limit = None
        while status is None and limit is None and not self._stopped:
            await asyncio.sleep(_LOOK_EVERY_SECONDS)
            self._hold_or_release()
            status = _reap(code.pid)
            # If it failed, it may be because it and those that it left were too many.
            limit = limit_reached(request["memory"], request["processes"] - bool(status), request["disk"])
        signal_all_others(signal.SIGKILL)
        with suppress(ChildProcessError):
            while True:
                os.wait()  # noqa: ASYNC222 (they have all been killed)
        proxy.close()
        await printing
        return status, limit

    async def _listen(self) -> None:
        while True:
            kind, data, number = await self._wire.receive()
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

    async def _pass_output(self, output: asyncio.StreamReader) -> None:
        while data := await output.read(CHUNK):
            await self._wire.send(FrameKind.OUTPUT, data)

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        number = next(self._numbers)
        if self._connections.admit(number):
            self._wire.post(FrameKind.CONNECT, number=number)
            await self._connections.carry(number, reader, writer)
        writer.close()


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
    request = await file_transfer.receive_request(wire)
    give_up_privileges(request["user"])
    await Supervisor(wire, request).run()


def main() -> None:
    asyncio.run(_serve())
