"""The practice site's pages, to read in the person's own browser, which cannot look up that site's name."""

from fastapi import APIRouter, Request, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from footwork.web.api.dependencies import OwnChats

router = APIRouter()


@router.get("/practice/{path:path}")
def practice_page(request: Request, chats: OwnChats) -> Response:
    """A link leads here, so the cookie alone opens it. Every user gets the same, and nothing can be sent."""
    return _HandedOn(chats.model_selection.practice.app, f"{request.scope['root_path']}/practice")


class _HandedOn(Response):
    def __init__(self, app: ASGIApp, root: str) -> None:
        super().__init__()
        self._app, self._root = app, root

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app({**scope, "root_path": self._root, "path_params": {}}, receive, send)
