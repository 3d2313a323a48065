"""Every use of Chainlit's internals, and a check that the installed Chainlit still has them.

Chainlit writes files as it is imported, and a missing name should reach the check, so each function imports its own.
"""

import os
import pkgutil
import re
import secrets
import sys
from collections.abc import Awaitable, Callable, Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, cast

from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Scope

from footwork.core.errors import FootworkError
from footwork.web.drafts import Upload

if TYPE_CHECKING:
    from chainlit.config import RunSettings
    from chainlit.oauth_providers import OAuthProvider
    from chainlit.session import WebsocketSession
    from fastapi import FastAPI

SocketHandler = Callable[..., Awaitable[object]]

_NAMES = {
    "auth": "create_jwt",
    "chat_context": "chat_context.add",
    "config": "FILES_DIRECTORY config.run.host config.run.port config.run.headless",
    "element": "Element.send",
    "emitter": "ChainlitEmitter",
    "oauth_providers": "providers OAuthProvider.is_configured OAuthProvider.get_token OAuthProvider.get_user_info",
    "server": "app router asgi_app SOCKET_IO_PATH FILES_DIRECTORY build_dir public_dir get_html_template "
    "sio.handlers sio.environ sio.get_environ sio.eio.sockets",
    "session": "WebsocketSession.get WebsocketSession.get_by_id WebsocketSession.get_config WebsocketSession.files_dir "
    "WebsocketSession.thread_id_to_resume",
}
_EMITTER_METHODS = (
    "task_start process_message emit send_step delete_step send_element resume_thread send_toast send_window_message"
)
_SESSION_FIELDS = ("id", "thread_id", "chat_profile", "has_first_interaction", "restored", "environ", "files", "user")
_EVENTS = ("connect", "connection_successful", "client_message", "window_message", "clear_session", "disconnect")
_ROUTES = (
    "GET /favicon",
    "GET /logo",
    "GET /auth/config",
    "GET /user",
    "GET /project/translations",
    "GET /project/settings",
    "POST /project/threads",
    "GET /project/thread/{thread_id}",
    "PUT /project/thread",
    "DELETE /project/thread",
    "GET /{full_path:path}",
)
_OUTSIDE_TAG = re.compile(r'<(?:link|meta)\b[^>]*="https?://[^>]*>')
_FIRST_SCRIPT = '<script src="/public/shell/page-key.js"></script>'
_THEME_SCRIPT = '<script src="/public/shell/theme.js"></script>'


def import_chainlit() -> None:
    """Imports it without a tracing service's SDK and several clients that never run here, to save time and memory."""
    stand_ins: dict[str, Any] = {
        "traceloop.sdk": SimpleNamespace(Traceloop=None),
        "mcp": SimpleNamespace(ClientSession=object),
        "literalai.client": SimpleNamespace(AsyncLiteralClient=None, LiteralClient=None),
        # These are optional to their importers, and None makes them seem absent.
        **dict.fromkeys(("aiohttp", "requests", "engineio.async_drivers.tornado")),
    }
    stand_ins = {name: each for name, each in stand_ins.items() if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        import chainlit.server  # noqa: F401
    finally:
        for name in stand_ins:
            del sys.modules[name]


def check_chainlit() -> None:
    """Refuses a Chainlit that lacks anything used here. Setting a name that it no longer reads would fail silently."""
    if missing := list(_missing_names()) or list(_missing_parts()):
        raise FootworkError(
            f"The installed Chainlit lacks {', '.join(missing)}, which Footwork needs; "
            "install Footwork again to get the version that it is made for."
        )


def _missing_names() -> Iterator[str]:
    for module, names in _NAMES.items():
        for name in names.split():
            try:
                pkgutil.resolve_name(f"chainlit.{module}:{name}")
            except (ImportError, AttributeError):
                yield f"chainlit.{module}.{name}"


def _missing_parts() -> Iterator[str]:
    from chainlit.emitter import ChainlitEmitter
    from chainlit.server import router, sio
    from chainlit.session import WebsocketSession

    # Making a session to look at would register it.
    fields = {name for each in WebsocketSession.__mro__[:-1] for name in vars(each)["__init__"].__code__.co_names}
    routes = {name for route in router.routes for name in _names_of(route)}
    # Not those that it inherits, which do nothing.
    yield from (f"the emitter's {name}" for name in _EMITTER_METHODS.split() if name not in vars(ChainlitEmitter))
    yield from (f"the session's {name}" for name in _SESSION_FIELDS if name not in fields)
    yield from (f"the socket event {name}" for name in _EVENTS if name not in sio.handlers["/"])
    yield from (f"the route {name}" for name in _ROUTES if name not in routes)


def patch_chainlit(uploads_folder: Path, take_upload: Callable[[str], Upload | None]) -> None:
    """Changes the behaviour for which Chainlit has no setting."""
    from chainlit import config, server
    from chainlit.chat_context import chat_context
    from chainlit.element import Element
    from chainlit.emitter import ChainlitEmitter
    from chainlit.session import WebsocketSession

    page: Callable[[str], str] = server.get_html_template
    process_message = ChainlitEmitter.process_message

    def own_page(root_path: str) -> str:
        html = _OUTSIDE_TAG.sub("", page(root_path)).replace("<script", f"{_FIRST_SCRIPT}<script", 1)
        return html.replace("</head>", f"{_THEME_SCRIPT}</head>", 1)

    async def do_nothing(*_arguments: object, **_options: object) -> None:
        pass

    async def process_with_own_uploads(emitter: ChainlitEmitter, payload: Any) -> object:
        for upload_id in {each["id"] for each in payload.get("fileReferences") or []}:
            found = take_upload(upload_id)
            name, path = (found.name, found.path) if found else ("An attached file", emitter.session.files_dir / "lost")
            emitter.session.files[upload_id] = {
                "id": upload_id,
                "name": name,
                "path": path,
                "type": "text/plain",
                "size": 0,
            }
        return await process_message(emitter, payload)

    for owner, name, replacement in (
        # It locks the message box around each message, and drops an Enter pressed meanwhile.
        (ChainlitEmitter, "task_start", do_nothing),
        # It knows only its tab's uploads, and goes on without a lost one. A file that cannot be opened is refused.
        (ChainlitEmitter, "process_message", process_with_own_uploads),
        # It shows the sender its own copy of an attachment, which is deleted once the chat has one.
        (Element, "send", do_nothing),
        # It keeps a copy of every message for as long as it runs.
        (chat_context, "add", lambda message: message),
        # It reads every team for every socket, to find that none has settings of its own.
        (WebsocketSession, "get_config", lambda _session: config.config),
        # Its page asks other sites for fonts and styles, and its requests lack the page's key.
        (server, "get_html_template", own_page),
        # It deletes this folder as it closes, though another app on the same data may be using it.
        (config, "FILES_DIRECTORY", uploads_folder),
        (server, "FILES_DIRECTORY", uploads_folder),
    ):
        setattr(owner, name, replacement)


def patched_script(script: bytes) -> bytes:
    """Its page waits 200 ms before each connection, to skip repeats. This connects at once, and skips them after."""
    return script.replace(b".debounce(V,200)", b".debounce(V,1e3,{leading:true,trailing:false})")


def chainlit_app() -> "FastAPI":
    from chainlit.server import app

    return app


def run_settings() -> "RunSettings":
    """The host, the port and whether to open a browser, where `chainlit run` leaves them."""
    from chainlit.config import config

    return cast("RunSettings", config.run)


def static_folders() -> tuple[Path, Path]:
    """Where `/public` and `/assets` are."""
    from chainlit import server

    return Path(vars(server)["public_dir"]), Path(server.build_dir, "assets")


def replace_routes(own_routes: Sequence[BaseRoute]) -> None:
    """Leaves these, and after them those of Chainlit's that the page uses. The others check no owner."""
    from chainlit.server import app, router

    app.router.routes[:] = [*own_routes, *(route for route in router.routes if _names_of(route) & set(_ROUTES))]


def _names_of(route: BaseRoute) -> set[str]:
    return {f"{method} {route.path}" for method in route.methods or ()} if isinstance(route, Route) else set()


def require_sign_in() -> None:
    """Chainlit keeps history only for a signed-in user, whom it then knows by `sign_in_cookie`."""
    os.environ["CHAINLIT_CUSTOM_AUTH"] = "true"
    os.environ["CHAINLIT_AUTH_SECRET"] = secrets.token_urlsafe(48)


def sign_in_cookie(identifier: str, name: str) -> str:
    from chainlit import User
    from chainlit.auth import create_jwt

    cookie = os.environ.get("CHAINLIT_AUTH_COOKIE_NAME", "access_token")
    return f"{cookie}={create_jwt(User(identifier=identifier, display_name=name))}"


def oauth_providers() -> dict[str, "OAuthProvider"]:
    """Those whose variables are set, by their ids."""
    from chainlit.oauth_providers import providers

    return {each.id: each for each in providers if each.is_configured()}  # type: ignore[no-untyped-call]


def socket_app() -> tuple[str, ASGIApp]:
    """The path and the app of Chainlit's socket.io server."""
    from chainlit.server import SOCKET_IO_PATH, asgi_app

    return SOCKET_IO_PATH, asgi_app


def wrap_socket_handlers(wrap: Callable[[str, SocketHandler], SocketHandler]) -> None:
    """Wraps the handler of each event that the page uses, and drops the others."""
    from chainlit.server import sio

    sio.handlers["/"] = {event: wrap(event, sio.handlers["/"][event]) for event in _EVENTS}


def on_each_connection(connected: Callable[["TabSocket"], Awaitable[object]]) -> None:
    """Takes the place of Chainlit's own handler, since it has no hook for a plain reconnect."""
    from chainlit.server import sio

    async def handle(socket_id: str) -> None:
        if socket := TabSocket.with_id(socket_id):
            await connected(socket)

    sio.on("connection_successful", handle)


def scope_of_socket(socket_id: str) -> Scope | None:
    """The request that opened the socket on which an event came."""
    from chainlit.server import sio

    return environ["asgi.scope"] if (environ := sio.get_environ(socket_id)) else None


def user_of_tab(session_id: str) -> str | None:
    """By Chainlit's id for them. None once the tab has moved to another chat."""
    from chainlit.session import WebsocketSession

    session = WebsocketSession.get_by_id(session_id)
    return session.user.identifier if session and session.user else None


def open_connections() -> dict[str, Scope]:
    """The request that opened each connection, by the `sid` that a polling page sends."""
    from chainlit.server import sio

    return {sid: environ["asgi.scope"] for sid, environ in sio.environ.items()}


async def close_connection(sid: str) -> None:
    from chainlit.server import sio

    if connection := sio.eio.sockets.get(sid):
        await connection.close(wait=False)


class TabSocket:
    """Chainlit's session for one browser tab, and the way to send to its page. It lasts through reconnects."""

    def __init__(self, session: "WebsocketSession") -> None:
        from chainlit.emitter import ChainlitEmitter

        self._session = session
        self._emitter = emitter = ChainlitEmitter(session)
        self.id, self.chat_id, self.team = session.id, session.thread_id, session.chat_profile
        self.asked_for_chat = bool(session.thread_id_to_resume)
        self.send_step, self.delete_step = emitter.send_step, emitter.delete_step
        self.send_element, self.send_toast = emitter.send_element, emitter.send_toast
        self.send_thread = emitter.resume_thread
        self.send_window_message = emitter.send_window_message

    @classmethod
    def with_id(cls, socket_id: str) -> "TabSocket | None":
        """None once the session has been cleared, or has moved to a newer socket."""
        from chainlit.session import WebsocketSession

        return cls(session) if (session := WebsocketSession.get(socket_id)) else None

    @classmethod
    def current(cls) -> "TabSocket":
        """The one for which a hook is being called."""
        from chainlit import context

        return cls(cast("WebsocketSession", context.session))

    @property
    def is_connected(self) -> bool:
        return bool(self._session.environ)

    def mark_disconnected(self) -> None:
        # Chainlit keeps the session for an hour, and this would keep the closed connection's buffers with it.
        self._session.environ = {}

    def replace_chat_if_new(self, chat_id: str) -> None:
        """A session that has only reconnected keeps its chat."""
        if not self._session.restored:
            self.chat_id = self._session.thread_id = chat_id

    @property
    def has_begun(self) -> bool:
        """Whether the page shows a chat, and not the greeting."""
        return self._session.has_first_interaction

    async def mark_resumed(self) -> None:
        self._session.has_first_interaction = True
        await self.send_first_interaction("resume")

    async def send_first_interaction(self, interaction: str | None) -> None:
        """The side bar lists the chats again whenever this changes to anything but None or "resume"."""
        thread = self.chat_id if self.has_begun else None
        await self._emitter.emit("first_interaction", {"interaction": interaction, "thread_id": thread})

    async def delete_element(self, element_id: str) -> None:
        await self._emitter.emit("remove_element", {"id": element_id})

    async def unlock_message_box(self) -> None:
        await self._emitter.emit("task_end", {})

    async def reload_page(self) -> None:
        await self._emitter.emit("reload", {})
