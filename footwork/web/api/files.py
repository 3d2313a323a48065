"""A chat's screenshots and files."""

from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from footwork.core.errors import FootworkError
from footwork.store.chats import Store


def file_routes(store: Store) -> list[Route]:
    def screenshot(chat: str, name: str) -> Response:
        cache = {"cache-control": "private, max-age=31536000, immutable"}
        return FileResponse(store.files(chat).screenshots.path(name), media_type="image/jpeg", headers=cache)

    def download(chat: str, name: str) -> Response:
        # Never shown in place: a downloaded page would run as if it were Footwork's own.
        path = store.files(chat).workspace.path(name)
        return FileResponse(path, media_type="application/octet-stream", filename=path.name)

    def found(serve: Callable[[str, str], Response]) -> Callable[[Request], Response]:
        def endpoint(request: Request) -> Response:
            try:
                return serve(str(request.path_params["chat"]), request.path_params["name"])
            except FootworkError:
                return PlainTextResponse("That file is no longer here.", 404)

        return endpoint

    return [
        Route("/footwork/chats/{chat:uuid}/screenshots/{name}", found(screenshot)),
        Route("/footwork/chats/{chat:uuid}/files/{name:path}", found(download)),
    ]
