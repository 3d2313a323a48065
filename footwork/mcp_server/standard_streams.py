"""Serving on a process's standard input and output, until the input ends or a signal comes."""

import asyncio
import logging
import signal
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from io import TextIOWrapper
from typing import BinaryIO, cast

import anyio
from mcp.server.stdio import stdio_server

from footwork.core.settings import Settings
from footwork.mcp_server.server import serve
from footwork.mcp_server.terms import Terms


async def serve_on(source: BinaryIO, sink: BinaryIO, settings: Settings, terms: Terms) -> None:
    for name in ("", "mcp.server.lowlevel.server"):
        logging.getLogger(name).addFilter(_without_the_message)
    lines = cast("anyio.AsyncFile[str]", _lines_of(source))
    output = anyio.wrap_file(TextIOWrapper(sink, encoding="utf-8", newline="\n"))
    try:
        async with stdio_server(lines, output) as (incoming, outgoing):
            await serve(incoming, outgoing, settings, terms)
    except* (ConnectionError, anyio.BrokenResourceError):
        # A client that has quit reads no more.
        pass


def _without_the_message(record: logging.LogRecord) -> bool:
    """Below its first line, the SDK's complaint about a message quotes it, with any password that it holds."""
    record.msg, record.args = record.getMessage().partition("\n")[0], None
    return True


async def _lines_of(source: BinaryIO) -> AsyncIterator[str]:
    """The SDK's own reader cannot be interrupted, so a signal would leave the browser running."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def put(line: bytes) -> None:
        # The loop may have closed.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(lines.put_nowait, line)

    def read() -> None:
        with suppress(OSError):
            for line in source:
                put(line)
        put(b"")

    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: put(b""))
    threading.Thread(target=read, daemon=True).start()
    while line := await lines.get():
        if line.strip():
            yield line.decode("utf-8-sig", errors="replace")
