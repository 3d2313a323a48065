"""Closing the sockets of a sign-in that has ended. The door sees a socket only as it opens."""

import asyncio
import logging
from contextlib import suppress

from chainlit.server import sio
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from footwork.core.errors import FootworkError
from footwork.web.auth.cookies import Passes, pass_in

_SECONDS_BETWEEN_LOOKS = 2
_SIGNED_OUT = 1008
_log = logging.getLogger(__name__)


class _OpenSocket:
    """A websocket that carries nothing more, either way, once it is cut."""

    def __init__(self, key: str, receive: Receive, send: Send) -> None:
        self.key = key
        self._receive, self._send = receive, send
        self._is_cut = False

    async def receive(self) -> Message:
        message = await self._receive()
        return {"type": "websocket.disconnect", "code": _SIGNED_OUT} if self._is_cut else message

    async def send(self, message: Message) -> None:
        if not self._is_cut:
            await self._send(message)

    async def cut(self) -> None:
        self._is_cut = True
        # It may be closing by itself, or its other end may have stopped reading.
        with suppress(RuntimeError, OSError):
            async with asyncio.timeout(1):
                await self._send({"type": "websocket.close", "code": _SIGNED_OUT})


class Ousting:
    def __init__(self, passes: Passes) -> None:
        self._passes = passes
        self._lines: set[_OpenSocket] = set()

    async def serve(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        self._lines.add(line := _OpenSocket(pass_in(scope).key, receive, send))
        try:
            await app(scope, line.receive, line.send)
        finally:
            self._lines.discard(line)

    async def keep_looking(self) -> None:
        """A command ends sign-ins from another process."""
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            try:
                # While the database is away, the store has said so in the log.
                with suppress(FootworkError):
                    await self.look()
            except Exception:
                _log.exception("The open sign-ins could not be checked")

    async def look(self) -> None:
        lines = list(self._lines)
        # These may be polling, and so have no websocket.
        chat_sockets = {sid: pass_in(environ["asgi.scope"]).key for sid, environ in sio.environ.items()}
        if not (keys := {*chat_sockets.values(), *(line.key for line in lines)}):
            return
        valid = await asyncio.to_thread(self._passes.valid, keys)
        for sid, key in chat_sockets.items():
            if key not in valid and (socket := sio.eio.sockets.get(sid)):
                await socket.close(wait=False)
        await asyncio.gather(*(line.cut() for line in lines if line.key not in valid))
