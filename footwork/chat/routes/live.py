"""The live view's websocket. The door has already checked the cookie, the Host and the Origin."""

import asyncio
from contextlib import suppress
from weakref import WeakValueDictionary

from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from footwork.chat.routes.live_room import Room
from footwork.chat.routes.live_watcher import Watcher
from footwork.runs.chats import Chats


def live_routes(chats: Chats) -> list[WebSocketRoute]:
    # A room listens to its chat's log, and so lasts exactly as long as the chat is open.
    rooms: WeakValueDictionary[int, Room] = WeakValueDictionary()

    async def live(socket: WebSocket) -> None:
        chat_id = str(socket.path_params["chat"])
        if chats.store.chat(chat_id) is None:
            await socket.close()
            return
        await socket.accept()
        chat = chats.get(chat_id)
        room = rooms[id(chat)] = rooms.get(id(chat)) or Room(chat)
        with chats.hub.idle.viewing(chat, watching=True), room.watched() as watcher:
            sending = asyncio.create_task(_send_all(socket, watcher))
            try:
                while (message := await socket.receive())["type"] == "websocket.receive":
                    room.receive(message.get("text") or "", watcher)
            finally:
                sending.cancel()

    return [WebSocketRoute("/footwork/chats/{chat:uuid}/live", live)]


async def _send_all(socket: WebSocket, watcher: Watcher) -> None:
    # Sending on a socket that has just closed is a RuntimeError.
    with suppress(WebSocketDisconnect, RuntimeError):
        while True:
            message = await watcher.next_message()
            await (socket.send_text(message) if isinstance(message, str) else socket.send_bytes(message))
