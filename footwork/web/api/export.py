"""The address at which a run is downloaded as one file."""

from urllib.parse import quote
from uuid import UUID

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse, Response

from footwork.core.errors import FootworkError
from footwork.web.api.dependencies import OwnChats

router = APIRouter()


@router.get("/runs/{run:uuid}/share")
async def download(run: UUID, chats: OwnChats, markdown: str | None = None) -> Response:
    from footwork.export.export_run import share

    try:
        file = await share(
            chats.store, chats.saved_logins, chats.settings.home, str(run), markdown=markdown is not None
        )
    except FootworkError as error:
        return PlainTextResponse(str(error), 409)
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(file.name)}"}
    return Response(file.text, media_type="application/octet-stream", headers=headers)
