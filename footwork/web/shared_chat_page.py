"""What a chat's address shows to somebody who is not its owner."""

import asyncio
import re
from collections.abc import Callable
from pathlib import Path

from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from footwork.store.chats import Store

_CHAT_PAGE = re.compile(r"/thread/([\w-]+)/?")
_PAGE = Path(__file__).with_name("shared_chat.html")
_STYLES = Path(__file__).parents[1] / "export" / "run.css"
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class SharedChatPage:
    """Gives a reader a page with no socket in place of Chainlit's. Cookies alone open it, so it comes empty."""

    def __init__(self, app: ASGIApp, own_store: Callable[[], Store]) -> None:
        self._app, self._own_store = app, own_store

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        asked = _CHAT_PAGE.fullmatch(scope["path"]) if scope.get("method") == "GET" else None
        page = await asyncio.to_thread(_page_for, self._own_store(), asked[1]) if asked else None
        await (page or self._app)(scope, receive, send)


def _page_for(store: Store, chat_id: str) -> HTMLResponse | None:
    if not store.readers().find(chat_id):
        return None
    page = _PAGE.read_text(encoding="utf-8").replace("/* run.css */", _STYLES.read_text(encoding="utf-8"))
    return HTMLResponse(page, headers={"content-security-policy": _POLICY})


def why_not_open(store: Store) -> str:
    """The same for a colleague's chat as for one that is not there."""
    if store.users.exist():
        return "That chat is not shared with you, or no longer exists. A colleague can press Share in theirs."
    return "That chat is not here. It may have been deleted."
