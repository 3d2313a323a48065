"""Connecting Footwork to Chainlit's hooks, and putting the sign-in check before its server."""

import asyncio
import os
import signal
import sys
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import chainlit as cl
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from footwork.app.hub import Hub
from footwork.app.process_sync import keep_stopping_removed
from footwork.core.errors import FootworkError
from footwork.core.logs import start_logging
from footwork.core.settings import Settings, load_settings
from footwork.core.typed_secrets import find_secrets, user_name_in
from footwork.network.own_ports import announce_app, protect_port
from footwork.network.server_address import ServerAddress
from footwork.runs.inbox import Attachment
from footwork.runs.run import Mode
from footwork.web.api.avatars import AVATARS
from footwork.web.auth.cookies import CURRENT_USER, AuthCookies, SocketExpiry, own_chats
from footwork.web.auth.middleware import AuthMiddleware
from footwork.web.auth.new_accounts import NewAccountRoutes
from footwork.web.auth.oauth import oauth_routes
from footwork.web.auth.passwords import PasswordRoutes
from footwork.web.auth.socket_events import guard_sockets, socket_mount
from footwork.web.chainlit_patches import (
    TabSocket,
    chainlit_app,
    check_chainlit,
    on_each_connection,
    patch_chainlit,
    replace_routes,
    require_sign_in,
    run_settings,
    static_folders,
)
from footwork.web.draft_routes import draft_routes
from footwork.web.drafts import Drafts
from footwork.web.health import health_route
from footwork.web.http_api.app import http_api_mount
from footwork.web.late_app import LateApp
from footwork.web.open_tab import OpenTabs
from footwork.web.past_chats import PastChats
from footwork.web.shared_chat_page import SharedChatPage
from footwork.web.static_files import static_route
from footwork.web.uploads import BodyLimits, make_uploads_folder
from footwork.web.welcome import NoteReferringPage, profiles
from footwork.workers.scheduler import Scheduler

_SECONDS_FOR_A_PAGE, _SECONDS_TO_DRAW = 3, 0.5


def wire() -> None:
    try:
        check_chainlit()
        address = load_settings(ServerAddress).model_copy(update={"host": run_settings().host})
        settings = load_settings(Settings)
        start_logging(settings.home)
        hub = Hub(settings, Mode())
        address.refuse_if_open(has_accounts=hub.store.users.exist())
    except FootworkError as error:
        sys.exit(str(error))
    # It can store nothing more then, so it closes, and whatever watches over it starts it again.
    hub.store.when_lost(lambda: signal.raise_signal(signal.SIGTERM))
    cookies = AuthCookies(hub.store.users, settings.home)
    expiry = SocketExpiry(cookies)
    protect_port(run_settings().port)
    drafts = Drafts(uploads_folder := make_uploads_folder(settings.home, hub.store), hub.store)
    patch_chainlit(uploads_folder, lambda upload_id: drafts.take_upload(CURRENT_USER.get(), upload_id))
    chainlit_app().add_middleware(NoteReferringPage)
    chainlit_app().add_middleware(BodyLimits)
    chainlit_app().add_middleware(SharedChatPage, lambda: own_chats(hub).store)
    own_routes: list[BaseRoute] = [AVATARS, *draft_routes(drafts), _page_api(hub)]
    guard_server(address, cookies, expiry, own_routes, http_api_mount(hub, uploads_folder))
    past_chats = PastChats(hub, drafts)
    cl.data_layer(lambda: past_chats)
    page_came = asyncio.Event()
    _serve_tabs(OpenTabs(lambda: own_chats(hub), past_chats, cookies.page_keys), page_came)
    guard_sockets(hub)
    _start_and_stop(hub, address, cookies, expiry, page_came)

    @cl.set_chat_profiles
    async def teams(_user: cl.User | None) -> list[cl.ChatProfile]:
        return await asyncio.to_thread(profiles, own_chats(hub))


def _page_api(hub: Hub) -> Mount:
    def make() -> Mount:
        from footwork.web.api.app import api_mount

        return api_mount(lambda: own_chats(hub))

    return Mount("/footwork", LateApp(make))


def _serve_tabs(tabs: OpenTabs, page_came: asyncio.Event) -> None:
    async def connected(socket: TabSocket) -> None:
        await tabs.tab_of(socket, anew=True)
        page_came.set()

    on_each_connection(connected)

    @cl.on_chat_resume
    async def resumable(_thread: object) -> None:
        """Having this hook makes the page reconnect to past chats, where it would otherwise only display them."""

    @cl.on_chat_end
    async def disconnected() -> None:
        socket = TabSocket.current()
        socket.mark_disconnected()
        tabs.close(socket)

    @cl.on_message
    async def message(message: cl.Message) -> None:
        attachments = [Attachment(each.name, Path(each.path)) for each in message.elements if each.path]
        tab = await tabs.tab_of(TabSocket.current())
        await tab.say(message.id, message.content, attachments)

    @cl.on_window_message
    async def pressed(press: object) -> None:
        tab = await tabs.tab_of(TabSocket.current())
        await tab.pressed(press)


def _start_and_stop(
    hub: Hub, address: ServerAddress, cookies: AuthCookies, expiry: SocketExpiry, page_came: asyncio.Event
) -> None:
    run = run_settings()
    # Chainlit would open its own link, which has no token.
    open_browser, run.headless = not run.headless, True
    background: list[asyncio.Task[None]] = []
    watching: list[asyncio.Task[None]] = []
    scheduler = Scheduler(hub)

    async def announce() -> None:
        here = address.listening_at(run.port)
        await _until_listening(here.host, run.port)
        query = "" if await asyncio.to_thread(cookies.users.exist) else f"?token={cookies.token}"
        link = f"{address.public_url or here}/{query}"
        lines = [f"Footwork is ready at {link}", *address.remarks(run.port), "Press Ctrl+C to close it."]
        print("\n".join(lines), flush=True)
        if open_browser:
            await asyncio.to_thread(webbrowser.open, link)

    async def warm() -> None:
        """Loading a model's SDK and the browser would slow the first page, so they wait for that."""
        with suppress(TimeoutError):
            await asyncio.wait_for(page_came.wait(), _SECONDS_FOR_A_PAGE)
            await asyncio.sleep(_SECONDS_TO_DRAW)
        # Their patterns are compiled on first use, which would be most of the time that the first message takes.
        for search in (find_secrets, user_name_in):
            await asyncio.to_thread(search, "Hello")
        await asyncio.shield(hub.warm())

    @cl.on_app_startup
    async def started() -> None:
        background.append(asyncio.create_task(announce()))
        watching.extend(map(asyncio.create_task, (warm(), expiry.keep_checking(), keep_stopping_removed(hub))))
        hub.idle.start()
        await asyncio.to_thread(announce_app, hub.store, run.port)
        await scheduler.start()

    @cl.on_app_shutdown
    async def stopping() -> None:
        for task in watching:
            task.cancel()
        await scheduler.close()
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


def guard_server(
    address: ServerAddress,
    cookies: AuthCookies,
    expiry: SocketExpiry,
    own_routes: Sequence[BaseRoute],
    http_api: BaseRoute,
) -> None:
    require_sign_in()
    # uvicorn takes the client's address from these proxies' X-Forwarded-For. Under `chainlit run` this is the only way.
    os.environ["FORWARDED_ALLOW_IPS"] = address.proxies
    password_routes = PasswordRoutes(cookies, expiry)
    open_routes = [
        http_api,
        health_route(cookies.users),
        *password_routes.open_routes(),
        *oauth_routes(password_routes),
    ]
    new_accounts = NewAccountRoutes(password_routes, address)
    open_routes += new_accounts.open_routes()
    chainlit_app().add_middleware(AuthMiddleware, address, cookies, expiry, open_routes)
    page_routes = Route("/login", _to_the_chat), Route("/set-session-cookie", _nothing_to_do, methods=["POST"])
    public, assets = static_folders()
    static = static_route("/public", public, is_versioned=False), static_route("/assets", assets, is_versioned=True)
    replace_routes(
        [*static, *own_routes, *password_routes.routes(), *new_accounts.routes(), socket_mount(), *page_routes]
    )


async def _to_the_chat(_: Request) -> Response:
    return RedirectResponse("/", 303)


async def _nothing_to_do(_: Request) -> Response:
    """The page asks for a cookie that only a load balancer would read, and shows an error if it is refused."""
    return JSONResponse({})
