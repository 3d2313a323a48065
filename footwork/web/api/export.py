"""The address at which a run is downloaded as one file."""

from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError


def sharing_routes(chats: Chats) -> list[Route]:
    async def download(request: Request) -> Response:
        from footwork.export.export_run import share

        run, markdown = str(request.path_params["run"]), "markdown" in request.query_params
        try:
            shared = await share(chats.store, chats.saved_logins, chats.settings.home, run, markdown=markdown)
        except FootworkError as error:
            return PlainTextResponse(str(error), 409)
        headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(shared.name)}"}
        return Response(shared.text, media_type="application/octet-stream", headers=headers)

    return [Route("/footwork/runs/{run:uuid}/share", download)]
