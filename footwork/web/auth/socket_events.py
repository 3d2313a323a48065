"""Chainlit's socket events: each is handled as the user who opened the socket, and the unused ones not at all."""

import asyncio
from typing import Any
from uuid import UUID

from starlette.datastructures import QueryParams
from starlette.responses import Response
from starlette.routing import Mount
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

from footwork.app.hub import Hub
from footwork.core.events import new_id
from footwork.store.chats import Store
from footwork.web.auth.cookies import CURRENT_USER, credential_in, own_chats
from footwork.web.chainlit_patches import (
    SocketHandler,
    TabSocket,
    open_connections,
    scope_of_socket,
    socket_app,
    wrap_socket_handlers,
)


def socket_mount() -> Mount:
    """Serves each socket only to the sign-in that opened it. socket.io would let anybody poll who knows its name."""
    path, app = socket_app()

    async def own_sockets_only(scope: Scope, receive: Receive, send: Send) -> None:
        named = (open_connections().get(sid) for sid in QueryParams(scope["query_string"]).getlist("sid"))
        if all(opener and credential_in(opener).key == credential_in(scope).key for opener in named):
            await app(scope, receive, send)
        else:
            await (WebSocketClose() if scope["type"] == "websocket" else Response(None, 400))(scope, receive, send)

    return Mount(path, own_sockets_only)


def guard_sockets(hub: Hub) -> None:
    def guarded(event: str, handler: SocketHandler) -> SocketHandler:
        async def handle(socket_id: str, *content: Any) -> object:
            if not (opener := scope_of_socket(socket_id)):
                return False
            # One background task times out everybody's sockets, so the context that is inherited cannot be trusted.
            noted = CURRENT_USER.set(credential_in(opener).user.id)
            try:
                if event == "connect":
                    return await _connect(own_chats(hub).store, handler, socket_id, *content)
                # An event can come after its session has gone, which Chainlit takes for an error.
                if not TabSocket.with_id(socket_id):
                    return False
                # Chainlit's handler takes no reason for a disconnect.
                return await (handler(socket_id) if event == "disconnect" else handler(socket_id, *content))
            finally:
                CURRENT_USER.reset(noted)

        return handle

    wrap_socket_handlers(guarded)


async def _connect(store: Store, connect: SocketHandler, socket_id: str, environ: object, auth: object = None) -> bool:
    # Chainlit names a folder after the session's id, and later deletes that folder.
    if not isinstance(auth, dict) or not _is_id(auth.get("sessionId")):
        return False
    # First, since a failure would otherwise leave a session with an unchecked chat to come back to.
    own_chat = await asyncio.to_thread(store.chat, auth["threadId"]) if _is_id(auth.get("threadId")) else None
    try:
        await connect(socket_id, environ, auth)
    except ConnectionRefusedError:
        return False
    if not own_chat and (socket := TabSocket.with_id(socket_id)):
        # A page never chooses the id of a new chat, so another's chat is just like one that is not there.
        socket.replace_chat_if_new(new_id())
    return True


def _is_id(offered: object) -> bool:
    try:
        return str(UUID(str(offered))) == offered
    except ValueError:
        return False
