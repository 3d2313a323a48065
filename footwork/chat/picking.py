"""Which team a page opens with: the one in `/?team=NAME`, or that of the chat which is reopened."""

from contextvars import ContextVar

from starlette.datastructures import URL, Headers, QueryParams
from starlette.types import ASGIApp, Receive, Scope, Send

from footwork.store.chats import Store

_PAGE: ContextVar[str] = ContextVar("page", default="")


class NotePage:
    """Chainlit asks for the profiles without saying for which page, but the request says so."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            _PAGE.set(Headers(scope=scope).get("referer", ""))
        await self._app(scope, receive, send)


def wanted_team(store: Store) -> str | None:
    page = URL(_PAGE.get())
    if page.path.startswith("/thread/"):
        return store.team_of(page.path.removeprefix("/thread/"))
    return QueryParams(page.query).get("team")
