"""The server's side of the model form. The key comes by plain HTTP calls, so it never enters the chat."""

from dataclasses import asdict, replace

from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.models.choice import Choice, save_choice
from footwork.models.connection_test import list_models, try_model
from footwork.models.providers import PROVIDERS
from footwork.web.api.forms import json_route

_CHOICE = TypeAdapter(Choice)


def model_routes(chats: Chats) -> list[Route]:
    async def providers(_: Request) -> Response:
        return JSONResponse([asdict(provider) for provider in PROVIDERS])

    def chosen(body: bytes) -> Choice:
        """Listing is for admins too, since it calls whatever address it is given, past the filter."""
        if not chats.user.is_admin:
            raise FootworkError("Only an admin can choose the model or set its key; ask one.")
        return replace(_CHOICE.validate_json(body), key_variable="")

    async def models(body: bytes) -> object:
        return asdict(await list_models(chosen(body)))

    async def save(body: bytes) -> object:
        await try_model(choice := chosen(body), chats.settings)
        save_choice(chats.settings, choice)
        return {}

    return [
        Route("/footwork/providers", providers),
        json_route("/footwork/models", models),
        json_route("/footwork/model", save),
    ]
