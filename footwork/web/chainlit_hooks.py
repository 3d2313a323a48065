"""Connecting Footwork to Chainlit's hooks and server."""

import asyncio
import signal
import sys
import webbrowser
from pathlib import Path

import chainlit as cl
from chainlit import server
from chainlit.chat_context import chat_context
from chainlit.config import config
from chainlit.element import Element
from chainlit.emitter import ChainlitEmitter
from chainlit.session import WebsocketSession

from footwork.app.hub import Hub
from footwork.app.own_servers import announce_app
from footwork.app.user_removal import keep_stopping_removed
from footwork.core.errors import FootworkError
from footwork.core.logs import start_logging
from footwork.core.settings import Settings, load_settings
from footwork.network.own_ports import protect_port
from footwork.runs.inbox import Attachment
from footwork.web.api.avatars import AVATARS
from footwork.web.api.router import OwnRoutes
from footwork.web.auth.cookies import Passes, launch_token
from footwork.web.auth.current_user import own_chats
from footwork.web.auth.install import guard_server
from footwork.web.auth.security_headers import without_outside_links
from footwork.web.auth.server_address import Address
from footwork.web.auth.socket_events import guard_sockets
from footwork.web.auth.socket_expiry import Ousting
from footwork.web.open_tab import Viewer
from footwork.web.past_chats import History
from footwork.web.uploads import BodyLimits, keep_uploads_apart, notice_lost_uploads
from footwork.web.welcome import NotePage, profiles, wanted_team
from footwork.workers.scheduler import Keeper


def wire() -> None:
    try:
        address = load_settings(Address).model_copy(update={"host": config.run.host})
        settings = load_settings(Settings)
        start_logging(settings.home)
        hub = Hub(settings, attended=True)
        address.refuse_if_open(has_accounts=hub.store.users.exist())
    except FootworkError as error:
        sys.exit(str(error))
    # It can store nothing more then, so it closes, and whatever watches over it starts it again.
    hub.store.when_lost(lambda: signal.raise_signal(signal.SIGTERM))
    passes = Passes(hub.store.users, launch_token(settings.home))
    ousting = Ousting(passes)
    protect_port(config.run.port)
    server.app.add_middleware(NotePage)
    server.app.add_middleware(BodyLimits)
    guard_server(address, passes, ousting, [AVATARS, *OwnRoutes(hub).entries()])
    server.get_html_template = without_outside_links(server.get_html_template)
    keep_uploads_apart(settings.home, hub.store)
    _serve_viewers(hub)
    guard_sockets(hub)
    _start_and_stop(hub, address, passes, ousting)
    cl.data_layer(lambda: History(hub))

    @cl.set_chat_profiles
    async def teams(_user: cl.User | None) -> list[cl.ChatProfile]:
        chats = own_chats(hub)
        wanted, has_model = wanted_team(chats.store), bool(chats.model_selection.choices())
        return await asyncio.to_thread(profiles, chats.teams, wanted, has_model=has_model)


def _serve_viewers(hub: Hub) -> None:
    viewers: dict[str, Viewer] = {}

    async def connected(socket_id: str) -> None:
        session = WebsocketSession.require(socket_id)
        if earlier := viewers.pop(session.id, None):
            await earlier.close()
        viewers[session.id] = Viewer(own_chats(hub), session)

    # Chainlit has no hook for a plain reconnect, so this takes the place of its handler for every connection.
    server.sio.on("connection_successful", connected)

    async def stay_unlocked(_emitter: object) -> None:
        """Chainlit locks the message box around each message and question, and drops an Enter pressed meanwhile."""

    setattr(ChainlitEmitter, "task_start", stay_unlocked)  # noqa: B010

    # Chainlit would keep a copy of every message for as long as it runs.
    setattr(chat_context, "add", lambda message: message)  # noqa: B010

    async def leave_unshown(_element: object, **_options: object) -> None:
        """Chainlit would show the sender its own copy of an attachment, which is deleted once the chat has one."""

    setattr(Element, "send", leave_unshown)  # noqa: B010

    notice_lost_uploads()

    # No profile has settings of its own, and to find that out Chainlit would read every team for every socket.
    setattr(WebsocketSession, "get_config", lambda _session: config)  # noqa: B010

    @cl.on_chat_resume
    async def resumable(_thread: object) -> None:
        """Having this hook makes the page reconnect to past chats, where it would otherwise only display them."""

    @cl.on_chat_end
    async def disconnected() -> None:
        # Chainlit keeps the session for an hour, and this would keep the closed connection's buffers with it.
        cl.context.session.environ = {}
        if viewer := viewers.pop(cl.context.session.id, None):
            await viewer.close()

    def viewer_of_session() -> Viewer:
        session = WebsocketSession.get_by_id(cl.context.session.id)
        # What was typed or pressed while offline is sent before the page says that it is back.
        if session.id not in viewers:
            viewers[session.id] = Viewer(own_chats(hub), session)
        return viewers[session.id]

    @cl.on_message
    async def message(message: cl.Message) -> None:
        attachments = [Attachment(each.name, Path(each.path)) for each in message.elements if each.path]
        await viewer_of_session().say(message.id, message.content, attachments)

    @cl.on_window_message
    async def pressed(press: object) -> None:
        await viewer_of_session().pressed(press)


def _start_and_stop(hub: Hub, address: Address, passes: Passes, ousting: Ousting) -> None:
    # Chainlit would open its own link, which has no token.
    open_browser, config.run.headless = not config.run.headless, True
    background: list[asyncio.Task[None]] = []
    watching: list[asyncio.Task[None]] = []
    keeper = Keeper(hub)

    async def announce() -> None:
        here = address.listening_at(config.run.port)
        await _until_listening(here.host, config.run.port)
        link = f"{address.public_url or here}/{'' if passes.users.exist() else f'?token={passes.token}'}"
        lines = [f"Footwork is ready at {link}", *address.remarks(config.run.port), "Press Ctrl+C to close it."]
        print("\n".join(lines), flush=True)
        if open_browser:
            await asyncio.to_thread(webbrowser.open, link)

    @cl.on_app_startup
    async def started() -> None:
        background.extend(map(asyncio.create_task, (announce(), hub.warm())))
        watching.extend(map(asyncio.create_task, (ousting.keep_looking(), keep_stopping_removed(hub))))
        hub.idle.start()
        await asyncio.to_thread(announce_app, hub.store, config.run.port)
        keeper.start()

    @cl.on_app_shutdown
    async def stopping() -> None:
        for task in watching:
            task.cancel()
        await keeper.close()
        await hub.close()


async def _until_listening(host: str, port: int) -> None:
    while True:
        try:
            _, writer = await asyncio.open_connection(host, port)
        except OSError:
            await asyncio.sleep(0.05)
        else:
            writer.close()
            return
