"""Closing the sockets of a sign-in that has ended. The middleware sees a socket only as it opens."""

import asyncio
import logging
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from footwork.core.errors import FootworkError
from footwork.web.auth.cookies import AuthCookies, credential_in
from footwork.web.chainlit_patches import close_connection, open_connections

_SECONDS_BETWEEN_CHECKS = 2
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


class SocketExpiry:
    """Tracks the open sockets, and closes those whose sign-in has ended."""

    def __init__(self, cookies: AuthCookies) -> None:
        self._cookies = cookies
        self._sockets: set[_OpenSocket] = set()

    async def serve(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        self._sockets.add(socket := _OpenSocket(credential_in(scope).key, receive, send))
        try:
            await app(scope, socket.receive, socket.send)
        finally:
            self._sockets.discard(socket)

    async def keep_checking(self) -> None:
        """Checks again and again, since a command can end sign-ins from another process."""
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)
            try:
                # While the database is away, the store has said so in the log.
                with suppress(FootworkError):
                    await self.close_ended()
            except Exception:
                _log.exception("The open sign-ins could not be checked")

    async def close_ended(self) -> None:
        sockets = list(self._sockets)
        # These may be polling, and so have no websocket.
        chat_sockets = {sid: credential_in(scope).key for sid, scope in open_connections().items()}
        if not (keys := {*chat_sockets.values(), *(socket.key for socket in sockets)}):
            return
        valid = await asyncio.to_thread(self._cookies.valid, keys)
        for sid, key in chat_sockets.items():
            if key not in valid:
                await close_connection(sid)
        await asyncio.gather(*(socket.cut() for socket in sockets if socket.key not in valid))
