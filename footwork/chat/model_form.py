"""The server's side of the model form. The key comes by plain HTTP calls, so it never enters the chat."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict, replace

from pydantic import TypeAdapter, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from footwork.core.errors import FootworkError
from footwork.core.settings import Settings
from footwork.models.catalog import list_models, try_model
from footwork.models.choice import Choice, save_choice
from footwork.models.providers import PROVIDERS

_CHOICE = TypeAdapter(Choice)


def model_routes(settings: Settings) -> list[Route]:
    async def providers(_: Request) -> Response:
        return JSONResponse([asdict(provider) for provider in PROVIDERS])

    async def models(choice: Choice) -> object:
        return asdict(await list_models(choice))

    async def save(choice: Choice) -> object:
        await try_model(choice, settings)
        save_choice(settings, choice)
        return {}

    return [
        Route("/footwork/providers", providers),
        Route("/footwork/models", _given_choice(models), methods=["POST"]),
        Route("/footwork/model", _given_choice(save), methods=["POST"]),
    ]


def _given_choice(handle: Callable[[Choice], Awaitable[object]]) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            choice = replace(_CHOICE.validate_json(await request.body()), key_variable="")
            return JSONResponse(await handle(choice))
        except ValidationError:
            return JSONResponse({"error": "The form could not be read; reload the page and try again."}, 400)
        except FootworkError as error:
            return JSONResponse({"error": str(error)}, 400)

    return endpoint
