"""Footwork's own addresses: the page, screenshots and files."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from footwork.core.errors import FootworkError
from footwork.store.chats import Store

Form = TypeVar("Form", bound=BaseModel)
_OUTSIDE_TAG = re.compile(r'<(?:link|meta)\b[^>]*="https?://[^>]*>')


def without_outside_links(template: Callable[[str], str]) -> Callable[[str], str]:
    """Chainlit's page asks other sites for fonts and styles, and no setting turns that off."""
    return lambda root_path: _OUTSIDE_TAG.sub("", template(root_path))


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


def form_route(path: str, kind: type[Form], handle: Callable[[Form], Awaitable[object]]) -> Route:
    return json_route(path, lambda body: handle(kind.model_validate_json(body)))


def json_route(path: str, handle: Callable[[bytes], Awaitable[object]]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            return JSONResponse(await handle(await request.body()))
        except ClientDisconnect:
            return Response(status_code=400)
        except ValidationError:
            # Its own message would quote what was typed, which may be a password.
            return JSONResponse({"error": "The form could not be read; check it for unusual characters."}, 400)
        except FootworkError as error:
            return JSONResponse({"error": str(error), **error.details()}, 400)

    return Route(path, endpoint, methods=["POST"])


def in_thread(handle: Callable[[Form], object]) -> Callable[[Form], Awaitable[object]]:
    return lambda form: asyncio.to_thread(handle, form)
