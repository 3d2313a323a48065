"""Frames on standard input and output, which are the sandbox's only way in or out."""

from __future__ import annotations

import asyncio
import struct
from collections.abc import Awaitable, Callable
from contextlib import suppress
from enum import IntEnum
from typing import BinaryIO

CHUNK = 256 * 1024
PACKAGE_HOST = "packages.footwork.invalid"
_HEAD = struct.Struct("!BII")
_MOST_CONNECTIONS = 128


class FrameKind(IntEnum):
    # Each of these five is followed by its content, as PART frames and then an empty one.
    REQUEST = 1
    FILE = 2
    PACKAGES = 3
    FONTS = 4
    CERTIFICATES = 5
    PART = 6
    FOLDER = 7
    GONE = 8
    LEFT_OUT = 9
    START = 10
    OUTPUT = 11
    FREEZE = 12
    THAW = 13
    STOP = 14
    ENDED = 15
    DONE = 16
    CONNECT = 17
    DATA = 18
    TAKEN = 19
    HANG_UP = 20
    EXECUTABLE = 21


class Wire:
    """Sends and receives frames. Raises EOFError or OSError if the other side is gone, and ValueError on nonsense."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._draining = asyncio.Lock()

    def post(self, kind: FrameKind, data: bytes = b"", number: int = 0) -> None:
        if not self._writer.is_closing():
            self._writer.write(_HEAD.pack(kind, number, len(data)) + data)

    async def send(self, kind: FrameKind, data: bytes = b"", number: int = 0) -> None:
        self.post(kind, data, number)
        async with self._draining:
            await self._writer.drain()

    async def receive(self) -> tuple[FrameKind, bytes, int]:
        kind, number, length = _HEAD.unpack(await self._reader.readexactly(_HEAD.size))
        if length > CHUNK:
            raise ValueError("a frame is too long")
        return FrameKind(kind), await self._reader.readexactly(length), number

    async def send_content(self, read: Callable[[int], Awaitable[bytes]]) -> None:
        while part := await read(CHUNK):
            await self.send(FrameKind.PART, part)
        await self.send(FrameKind.PART)

    async def send_from_memory(self, content: BinaryIO) -> None:
        async def read(size: int) -> bytes:
            return content.read(size)

        await self.send_content(read)

    async def receive_part(self) -> bytes:
        while (frame := await self.receive())[0] is not FrameKind.PART:
            pass  # What is left of a connection.
        return frame[1]


class Connections:
    """Carries sockets over the wire. Each chunk waits for a receipt, so a slow one holds up nothing else."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._open: dict[int, tuple[asyncio.Queue[bytes], asyncio.Event]] = {}

    def admit(self, number: int) -> bool:
        if number in self._open or len(self._open) >= _MOST_CONNECTIONS:
            return False
        self._open[number] = asyncio.Queue(), asyncio.Event()
        return True

    def hear(self, kind: FrameKind, data: bytes, number: int) -> None:
        if number not in self._open:
            return
        arrived, taken = self._open[number]
        if kind is FrameKind.TAKEN:
            taken.set()
        elif arrived.qsize() > 2:
            raise ValueError("a chunk did not wait for its receipt")
        else:
            arrived.put_nowait(data)

    async def carry(self, number: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Until either end hangs up."""
        arrived, taken = self._open[number]

        async def outwards() -> None:
            with suppress(OSError):
                while data := await reader.read(CHUNK):
                    taken.clear()
                    await self._wire.send(FrameKind.DATA, data, number)
                    await taken.wait()

        async def inwards() -> None:
            with suppress(OSError):
                while data := await arrived.get():
                    writer.write(data)
                    await writer.drain()
                    await self._wire.send(FrameKind.TAKEN, number=number)

        directions = [asyncio.ensure_future(outwards()), asyncio.ensure_future(inwards())]
        try:
            await asyncio.wait(directions, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for direction in directions:
                direction.cancel()
            del self._open[number]
            writer.close()
            self._wire.post(FrameKind.HANG_UP, number=number)
