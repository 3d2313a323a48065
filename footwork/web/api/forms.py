"""The routes that the dialogs post JSON to."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from footwork.core.errors import FootworkError

Form = TypeVar("Form", bound=BaseModel)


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
