"""Connecting Footwork to Chainlit's hooks and server."""

import asyncio
import os
import secrets
import sys
import webbrowser
from pathlib import Path

import chainlit as cl
from chainlit import server
from chainlit.auth import create_jwt
from chainlit.config import config
from chainlit.emitter import ChainlitEmitter
from chainlit.session import WebsocketSession

from footwork.chat.avatars import AVATARS
from footwork.chat.door import LOOPBACK_NAMES, Door, launch_token
from footwork.chat.history import OWNER, History
from footwork.chat.live import live_routes
from footwork.chat.logins import login_routes
from footwork.chat.memories import memory_routes
from footwork.chat.model_form import model_routes
from footwork.chat.picking import NotePage, wanted_team
from footwork.chat.routes import file_routes, without_outside_links
from footwork.chat.routines import routine_routes
from footwork.chat.rows import rows_routes
from footwork.chat.schedules import schedule_routes
from footwork.chat.sharing import sharing_routes
from footwork.chat.team_editor import editor_routes
from footwork.chat.viewer import Viewer
from footwork.chat.welcome import profiles
from footwork.core.errors import FootworkError
from footwork.core.logs import start_logging
from footwork.core.settings import Settings, load_settings
from footwork.network.own_ports import protect_port
from footwork.runs.chat import Attachment
from footwork.runs.chats import Chats
from footwork.runs.hub import Hub
from footwork.runs.schedules.keeper import Keeper


def wire() -> None:
    try:
        if config.run.host not in LOOPBACK_NAMES:
            raise FootworkError(f"Footwork listens only on this machine, not on {config.run.host}; leave out --host.")
        settings = load_settings(Settings)
        start_logging(settings.home)
        chats = Hub(settings, attended=True).chats_of()
    except FootworkError as error:
        sys.exit(str(error))
    token = launch_token(settings.home)
    _guard_server(chats, token)
    _serve_viewers(chats)
    _start_and_stop(chats, token)
    cl.data_layer(lambda: History(chats))

    @cl.set_chat_profiles
    async def teams(_user: cl.User | None) -> list[cl.ChatProfile]:
        wanted, has_model = wanted_team(chats.store), bool(chats.casting.choices())
        return await asyncio.to_thread(profiles, chats.teams, wanted, has_model=has_model)


def _guard_server(chats: Chats, token: str) -> None:
    protect_port(config.run.port)
    # Chainlit keeps history only for a signed-in user. The door signs in whoever it lets through.
    os.environ["CHAINLIT_CUSTOM_AUTH"] = "true"
    os.environ["CHAINLIT_AUTH_SECRET"] = secrets.token_urlsafe(48)
    cookie = os.environ.get("CHAINLIT_AUTH_COOKIE_NAME", "access_token")
    server.app.add_middleware(NotePage)
    server.app.add_middleware(Door, token, lambda: f"{cookie}={create_jwt(cl.User(identifier=OWNER))}")
    # Ahead of Chainlit's catch-all.
    server.app.router.routes[:0] = [
        AVATARS,
        *file_routes(chats.store),
        *live_routes(chats),
        *model_routes(chats.settings),
        *login_routes(chats),
        *editor_routes(chats.teams, chats.settings),
        *memory_routes(chats.store),
        *rows_routes(chats),
        *routine_routes(chats),
        *schedule_routes(chats),
        *sharing_routes(chats),
    ]
    server.get_html_template = without_outside_links(server.get_html_template)


def _serve_viewers(chats: Chats) -> None:
    viewers: dict[str, Viewer] = {}

    async def connected(socket_id: str) -> None:
        session = WebsocketSession.require(socket_id)
        if earlier := viewers.pop(session.id, None):
            await earlier.close()
        viewers[session.id] = Viewer(chats, session)

    # Chainlit has no hook for a plain reconnect, so this takes the place of its handler for every connection.
    server.sio.on("connection_successful", connected)

    # Footwork has no favourites, and Chainlit's handler fails when the tab has gone again meanwhile.
    server.sio.on("fetch_favorites", lambda _socket_id: None)

    async def stay_unlocked(_emitter: object) -> None:
        """Chainlit locks the message box around each message and question, and drops an Enter pressed meanwhile."""

    setattr(ChainlitEmitter, "task_start", stay_unlocked)  # noqa: B010

    # No profile has settings of its own, and to find that out Chainlit would read every team for every socket.
    setattr(WebsocketSession, "get_config", lambda _session: config)  # noqa: B010

    @cl.on_chat_resume
    async def resumable(_thread: object) -> None:
        """Having this hook makes the page reconnect to past chats, where it would otherwise only display them."""

    @cl.on_chat_end
    async def disconnected() -> None:
        if viewer := viewers.pop(cl.context.session.id, None):
            await viewer.close()

    def viewer_of_session() -> Viewer:
        session = WebsocketSession.get_by_id(cl.context.session.id)
        # What was typed or pressed while offline is sent before the page says that it is back.
        if session.id not in viewers:
            viewers[session.id] = Viewer(chats, session)
        return viewers[session.id]

    @cl.on_message
    async def message(message: cl.Message) -> None:
        attachments = [Attachment(each.name, Path(each.path)) for each in message.elements if each.path]
        await viewer_of_session().say(message.id, message.content, attachments)

    @cl.on_window_message
    async def pressed(press: object) -> None:
        await viewer_of_session().pressed(press)


def _start_and_stop(chats: Chats, token: str) -> None:
    # Chainlit would open its own link, which has no token.
    open_browser, config.run.headless = not config.run.headless, True
    background: list[asyncio.Task[None]] = []
    keeper = Keeper(chats)

    async def announce() -> None:
        await _until_listening(config.run.host, config.run.port)
        host = "[::1]" if config.run.host == "::1" else config.run.host
        link = f"http://{host}:{config.run.port}/?token={token}"
        print(f"Footwork is ready at {link}\nPress Ctrl+C to close it.", flush=True)
        if open_browser:
            await asyncio.to_thread(webbrowser.open, link)

    @cl.on_app_startup
    async def started() -> None:
        background.extend(map(asyncio.create_task, (announce(), chats.hub.warm())))
        keeper.start()

    @cl.on_app_shutdown
    async def stopping() -> None:
        await keeper.close()
        await chats.hub.close()


async def _until_listening(host: str, port: int) -> None:
    while True:
        try:
            _, writer = await asyncio.open_connection(host, port)
        except OSError:
            await asyncio.sleep(0.05)
        else:
            writer.close()
            return
