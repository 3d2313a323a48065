"""Who gets in, and from which pages, and the headers that every answer carries."""

import asyncio
import re
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from footwork.core.errors import FootworkError
from footwork.network.server_address import ServerAddress, is_loopback
from footwork.web.auth.cookies import BY_LINK, CURRENT_USER, AuthCookies, Credential, SocketExpiry
from footwork.web.auth.oauth import POSTED_BY_PROVIDER
from footwork.web.auth.page_key import agreeing_to_protocol, only_reads, wants_page
from footwork.web.auth.sign_in_page import address_asked_for, own_address, sign_in_page
from footwork.web.chainlit_patches import sign_in_cookie
from footwork.web.health import HEALTH
from footwork.web.http_api.paths import API
from footwork.web.past_chats import chainlit_id

_LOCKED_PAGE = Path(__file__).with_name("locked.html")
_CHAT_PAGE = re.compile(r"/|/thread/[\w-]+/?")
_PRACTICE_PAGES = "/footwork/practice/"
_SIGNED_OUT = "You are signed out; reload the page to sign in."
_AWAY = "Footwork cannot reach its database just now; try again in a moment."


def is_static(path: str) -> bool:
    """Whether what is at this path is the same for every user."""
    return path.startswith(("/assets/", "/public/", "/avatars/")) or path in ("/logo", "/favicon")


def protected(send: Send, origin: str, path: str) -> Send:
    """Wraps `send`, so that it adds them."""

    async def send_protected(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in _protections(origin).items():
                headers.setdefault(name, value)
            if not is_static(path):
                # So that the browser has nothing to show to whoever signs in next, not even with Back.
                headers.setdefault("cache-control", "no-store")
                headers.add_vary_header("cookie")
        await send(message)

    return send_protected


def _protections(origin: str) -> dict[str, str]:
    policy = (
        "default-src 'self'",
        # Chainlit compiles custom elements in the page.
        "script-src 'self' 'unsafe-inline' 'unsafe-eval'",
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data: blob:",
        "font-src 'self' data:",
        f"connect-src 'self' ws{origin.removeprefix('http')}",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    )
    return {
        "content-security-policy": "; ".join(policy),
        "cross-origin-opener-policy": "same-origin",
        "cross-origin-resource-policy": "same-origin",
        "referrer-policy": "same-origin",
        "x-content-type-options": "nosniff",
        "x-dns-prefetch-control": "off",
    }


class AuthMiddleware:
    """Checks the origin and the sign-in of every request and socket, Chainlit's own included, but for `open_routes`."""

    def __init__(
        self,
        app: ASGIApp,
        address: ServerAddress,
        cookies: AuthCookies,
        expiry: SocketExpiry,
        open_routes: list[BaseRoute],
    ) -> None:
        self._app = app
        self._address = address
        self._cookies = cookies
        self._expiry = expiry
        self._open_routes = open_routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        origin = scope["footwork.origin"] = self._address.origin_for(request.headers.get("host", ""))
        send = protected(send, origin or "http://localhost", scope["path"])
        try:
            answer = self._refusal(request, origin) or self._open_route(scope) or await self._authenticate(request)
            if not isinstance(answer, Credential):
                await _answer(answer, scope, receive, send)
                return
        except FootworkError:
            # The database is away. Its own words would tell a stranger where it is.
            away = PlainTextResponse(_AWAY, 503) if wants_page(request) else _error(_AWAY, 503)
            await _answer(away, scope, receive, send)
            return
        await self._let_in(answer, scope, receive, send)

    def _refusal(self, request: HTTPConnection, origin: str | None) -> Response | None:
        path = request.scope["path"]
        # Whatever watches over Footwork knows it by any name.
        if path == HEALTH:
            return None
        refuse = _error if path.startswith(f"{API}/") else PlainTextResponse
        if origin is None:
            return refuse(
                "Footwork answers only at the link that it printed. For another address, set FOOTWORK_PUBLIC_URL.", 403
            )
        if request.headers.get("origin", origin) != origin and path != POSTED_BY_PROVIDER:
            return refuse("Other pages may not use Footwork.", 403)
        return None

    def _open_route(self, scope: Scope) -> ASGIApp | None:
        found = next((route for route in self._open_routes if route.matches(scope)[0] == Match.FULL), None)
        if found is None and scope["path"] in (HEALTH, POSTED_BY_PROVIDER):
            return Response(status_code=405)
        return found

    async def _authenticate(self, request: HTTPConnection) -> Credential | ASGIApp:
        cookies, path = self._cookies, request.scope["path"]
        is_chat_page = only_reads(request) and bool(_CHAT_PAGE.fullmatch(path))
        # A browser asks for these with its cookies alone. They are the same for everybody.
        is_common = is_chat_page or (only_reads(request) and (is_static(path) or path.startswith(_PRACTICE_PAGES)))
        credential = await asyncio.to_thread(cookies.credential_of, request, needs_key=not is_common)
        if credential and is_chat_page:
            # Both take the token out of the address bar, where a demo would show it.
            if credential.key == BY_LINK and cookies.has_token(request):
                return cookies.admit_by_link(request, own_address(address_asked_for(request)))
            if "token" in request.query_params:
                return RedirectResponse("/", 303)
        if credential:
            return credential
        if not await asyncio.to_thread(cookies.users.exist):
            return HTMLResponse(_LOCKED_PAGE.read_bytes(), 401)
        return sign_in_page(address_asked_for(request)) if wants_page(request) else _error(_SIGNED_OUT, 401)

    async def _let_in(self, credential: Credential, scope: Scope, receive: Receive, send: Send) -> None:
        scope["footwork.credential"] = credential
        CURRENT_USER.set(credential.user.id)
        headers = MutableHeaders(scope=scope)
        # Chainlit's own sign-in would pass through its login page, and lose the address of the chat.
        headers["cookie"] = sign_in_cookie(chainlit_id(credential.user.id), credential.user.name)
        # On loopback compressing only takes time, and the size of a compressed private answer gives its text away.
        if is_loopback(scope["footwork.origin"]) or not is_static(scope["path"]):
            del headers["accept-encoding"]
        if scope["type"] == "websocket":
            await self._expiry.serve(self._app, scope, receive, agreeing_to_protocol(scope, send))
        else:
            await self._app(scope, receive, send)


async def _answer(answer: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    await (WebSocketClose() if scope["type"] == "websocket" else answer)(scope, receive, send)


def _error(sentence: str, status: int) -> Response:
    # Footwork's dialogs show the first, and Chainlit the second.
    return JSONResponse({"error": sentence, "detail": sentence}, status)
