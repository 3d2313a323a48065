"""The server's side of the model form. The key comes by plain HTTP calls, so it never enters the chat."""

import asyncio
from dataclasses import asdict, replace

from fastapi import APIRouter, Depends

from footwork.core.errors import FootworkError
from footwork.models.choice import Choice, save_choice
from footwork.models.connection_test import list_models, try_model
from footwork.models.providers import PROVIDERS
from footwork.web.api.dependencies import JsonRoute, OwnChats

router = APIRouter(route_class=JsonRoute)


def _admins_only(chats: OwnChats) -> None:
    if not chats.user.is_admin:
        raise FootworkError("Only an admin can choose the model or set its key; ask one.")


@router.get("/providers")
async def providers() -> object:
    return [asdict(provider) for provider in PROVIDERS]


@router.post("/models", dependencies=[Depends(_admins_only)])
async def models(choice: Choice) -> object:
    """For admins, since it calls whatever address it is given, past the filter."""
    return asdict(await list_models(replace(choice, key_variable="")))


@router.post("/model", dependencies=[Depends(_admins_only)])
async def save(choice: Choice, chats: OwnChats) -> object:
    choice = replace(choice, key_variable="")
    await try_model(choice, chats.settings)
    await asyncio.to_thread(save_choice, chats.settings, choice)
    return {}
