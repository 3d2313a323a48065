"""The addresses of a chat's screenshots and files."""

from uuid import UUID

from fastapi import APIRouter
from fastapi.responses import FileResponse, PlainTextResponse, Response

from footwork.core.errors import FootworkError
from footwork.web.api.dependencies import OwnChats

router = APIRouter(prefix="/chats/{chat:uuid}")
_GONE = "That file is no longer here."


@router.get("/screenshots/{name}")
def screenshot(chat: UUID, name: str, chats: OwnChats) -> Response:
    try:
        path = chats.store.files(str(chat)).screenshots.path(name)
    except FootworkError:
        return PlainTextResponse(_GONE, 404)
    cache = {"cache-control": "private, max-age=31536000, immutable"}
    return FileResponse(path, media_type="image/jpeg", headers=cache)


@router.get("/files/{name:path}")
def download(chat: UUID, name: str, chats: OwnChats) -> Response:
    try:
        path = chats.store.files(str(chat)).workspace.path(name)
    except FootworkError:
        return PlainTextResponse(_GONE, 404)
    # Never shown in place: a downloaded page would run as if it were Footwork's own.
    return FileResponse(path, media_type="application/octet-stream", filename=path.name)
