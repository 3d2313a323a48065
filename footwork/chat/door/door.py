"""Who gets in: only a browser that has opened the printed link, and only from Footwork's own page."""

import hashlib
import secrets
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from footwork.chat.door.asking import ASKING
from footwork.core.private_files import write_private
from footwork.core.users import FIRST

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_COOKIE_SECONDS = 400 * 24 * 3600
_LOCKED_PAGE = Path(__file__).with_name("locked.html")


def launch_token(home: Path) -> str:
    """Kept, so that the link stays valid across restarts. Deleting the file signs every browser out."""
    path = home / "launch-token"
    if not path.exists() or not path.read_text(encoding="utf-8").strip():
        write_private(path, secrets.token_urlsafe(24))
    return path.read_text(encoding="utf-8").strip()


def _protections(host: str) -> dict[str, str]:
    policy = (
        "default-src 'self'",
        # Chainlit compiles custom elements in the page.
        "script-src 'self' 'unsafe-inline' 'unsafe-eval'",
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data: blob:",
        "font-src 'self' data:",
        f"connect-src 'self' ws://{host}",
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


def _is_loopback(host: str) -> bool:
    try:
        return urlsplit(f"//{host}").hostname in LOOPBACK_NAMES and "@" not in host
    except ValueError:
        return False


class Door:
    """Stands before every route and socket, Chainlit's own included."""

    def __init__(self, app: ASGIApp, token: str, chainlit_cookie: Callable[[], str]) -> None:
        self._app = app
        self._token = token
        self._chainlit_cookie = chainlit_cookie
        # Cookies ignore ports, so two Footworks on one machine need two names.
        self._cookie = f"footwork_{hashlib.sha256(token.encode()).hexdigest()[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        host = request.headers.get("host", "")

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _protections(host if _is_loopback(host) else "localhost").items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._answer_at_door(request, host)
        if answer is None:
            scope["footwork.user"] = FIRST
            ASKING.set(FIRST)
            headers = MutableHeaders(scope=scope)
            # Chainlit's own sign-in would pass through its login page, and lose the address of the chat.
            headers["cookie"] = self._chainlit_cookie()
            # On loopback, compressing the page's script only takes time, during which every chat stands still.
            del headers["accept-encoding"]
            await self._app(scope, receive, send_protected)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await answer(scope, receive, send_protected)

    def _answer_at_door(self, request: HTTPConnection, host: str) -> Response | None:
        if not _is_loopback(host):
            return PlainTextResponse("Footwork answers only at the link that it printed.", 403)
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Other pages may not use Footwork.", 403)
        if self._is_token(request.query_params.get("token")):
            # The redirect takes the token out of the address bar, where a demo would show it.
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(self._cookie, self._token, max_age=_COOKIE_SECONDS, httponly=True, samesite="lax")
            return welcome
        if not self._is_token(request.cookies.get(self._cookie)):
            return HTMLResponse(_LOCKED_PAGE.read_bytes(), 401)
        return None

    def _is_token(self, offered: str | None) -> bool:
        return offered is not None and secrets.compare_digest(offered.encode(errors="replace"), self._token.encode())
