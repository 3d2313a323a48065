"""The addresses of a chat's screenshots and files, and of a run as one file."""

from urllib.parse import quote
from uuid import UUID

from fastapi import APIRouter
from fastapi.responses import FileResponse, PlainTextResponse, Response

from footwork.core.errors import FootworkError
from footwork.web.api.dependencies import OwnChats

router = APIRouter()
_GONE = "That file is no longer here."


@router.get("/chats/{chat:uuid}/screenshots/{name}")
def screenshot(chat: UUID, name: str, chats: OwnChats) -> Response:
    try:
        path = chats.store.files(str(chat)).screenshots.path(name)
    except FootworkError:
        return PlainTextResponse(_GONE, 404)
    cache = {"cache-control": "private, max-age=31536000, immutable"}
    return FileResponse(path, media_type="image/jpeg", headers=cache)


@router.get("/chats/{chat:uuid}/files/{name:path}")
def download(chat: UUID, name: str, chats: OwnChats) -> Response:
    try:
        path = chats.store.files(str(chat)).kept.path(name)
    except FootworkError:
        return PlainTextResponse(_GONE, 404)
    # Never shown in place: a downloaded page would run as if it were Footwork's own.
    return FileResponse(path, media_type="application/octet-stream", filename=path.name)


@router.get("/runs/{run:uuid}/export")
async def download_run(run: UUID, chats: OwnChats, markdown: str | None = None) -> Response:
    from footwork.export.export_run import export_run

    try:
        file = await export_run(
            chats.store, chats.saved_logins, chats.settings.home, str(run), markdown=markdown is not None
        )
    except FootworkError as error:
        return PlainTextResponse(str(error), 409)
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(file.name)}"}
    return Response(file.text, media_type="application/octet-stream", headers=headers)
