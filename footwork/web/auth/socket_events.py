"""Chainlit's socket events: each is handled as the user who opened the socket, and the unused ones not at all."""

import re
from collections.abc import Awaitable, Callable
from typing import Any
from uuid import UUID

from chainlit.server import SOCKET_IO_PATH, asgi_app, sio
from chainlit.session import WebsocketSession
from starlette.datastructures import QueryParams
from starlette.responses import Response
from starlette.routing import Mount
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

from footwork.app.hub import Hub
from footwork.core.events import new_id
from footwork.store.chats import Store
from footwork.web.auth.cookies import pass_in
from footwork.web.auth.current_user import ASKING, own_chats

Handler = Callable[..., Awaitable[object]]
_USED = ("connect", "connection_successful", "client_message", "window_message", "clear_session", "disconnect")
# Chainlit names a folder after a session's id, and later deletes that folder.
_SESSION_ID = re.compile(r"[\w-]{1,128}", re.ASCII)


def socket_mount() -> Mount:
    """A socket that polls is named in each request, and socket.io would let anybody who knows the name use it."""

    async def own_sockets_only(scope: Scope, receive: Receive, send: Send) -> None:
        named = (sio.environ.get(sid) for sid in QueryParams(scope["query_string"]).getlist("sid"))
        if all(environ and pass_in(environ["asgi.scope"]).key == pass_in(scope).key for environ in named):
            await asgi_app(scope, receive, send)
        else:
            await (WebSocketClose() if scope["type"] == "websocket" else Response(None, 400))(scope, receive, send)

    return Mount(SOCKET_IO_PATH, own_sockets_only)


def guard_sockets(hub: Hub) -> None:
    handlers: dict[str, Handler] = {name: sio.handlers["/"][name] for name in _USED}
    chainlit_connect, chainlit_disconnect = handlers["connect"], handlers["disconnect"]

    async def connect(socket_id: str, environ: dict[str, Any], auth: object = None) -> bool:
        if not isinstance(auth, dict) or not _is_session_id(auth.get("sessionId")):
            return False
        # First, since a failure would otherwise leave a session with an unchecked chat to come back to.
        may_open = _may_open(own_chats(hub).store, auth.get("threadId"))
        try:
            await chainlit_connect(socket_id, environ, auth)
        except ConnectionRefusedError:
            return False
        session = WebsocketSession.require(socket_id)
        if not session.restored and not may_open:
            session.thread_id = new_id()
        return True

    async def disconnect(socket_id: str, _reason: object = None) -> None:
        await chainlit_disconnect(socket_id)

    handlers |= {"connect": connect, "disconnect": disconnect}
    sio.handlers["/"] = {name: _as_its_user(handler) for name, handler in handlers.items()}


def _as_its_user(handler: Handler) -> Handler:
    async def handle(socket_id: str, *content: object) -> object:
        # One background task times out everybody's sockets, so the context that is inherited cannot be trusted.
        if not (environ := sio.get_environ(socket_id)):
            return False
        noted = ASKING.set(pass_in(environ["asgi.scope"]).user.id)
        try:
            return await handler(socket_id, *content)
        finally:
            ASKING.reset(noted)

    return handle


def _is_session_id(offered: object) -> bool:
    return isinstance(offered, str) and _SESSION_ID.fullmatch(offered) is not None


def _may_open(store: Store, offered: object) -> bool:
    """With accounts nobody chooses the id of a new chat, so that another's chat is just like one that is not there."""
    try:
        chat_id = str(UUID(str(offered)))
    except ValueError:
        return False
    return chat_id == offered and (store.chat(chat_id) is not None or not store.users.exist())
