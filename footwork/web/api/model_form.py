"""The server's side of the model form. The key comes by plain HTTP calls, so it never enters the chat."""

import asyncio
from dataclasses import asdict, replace

from fastapi import APIRouter

from footwork.models.choice import Choice, choice_to_show, environment_address, save_choice, with_saved_key
from footwork.models.connection_test import list_models, try_model
from footwork.models.find_ollama import find_ollama
from footwork.models.model_guide import ADVICE, CHOOSING, COST, INTRODUCTION
from footwork.models.providers import PROVIDERS
from footwork.teams.usual_tools import usual_tools
from footwork.web.api.dependencies import JsonRoute, OwnChats, admins_only

router = APIRouter(route_class=JsonRoute)
_FOR_ADMINS = [admins_only("choose the model or set its key")]


@router.get("/providers")
def providers(chats: OwnChats) -> object:
    """The form starts with the environment's address, as for the Ollama on a container's host."""
    addresses = {each.id: environment_address(each) for each in PROVIDERS if each.needs_address and chats.user.is_admin}
    return [
        asdict(each) | {"default_address": addresses.get(each.id) or each.default_address, "advice": ADVICE[each.id]}
        for each in PROVIDERS
    ]


@router.get("/model-guide")
def guide(chats: OwnChats) -> object:
    """A model that is named in the environment wins over the form, so then there is nothing to choose."""
    words = {"introduction": INTRODUCTION, "choosing": CHOOSING, "cost": COST}
    can_choose = chats.settings.model is None and chats.user.is_admin
    return {**words, "has_model": bool(chats.model_selection.choices()), "can_choose": can_choose}


@router.get("/ollama", dependencies=_FOR_ADMINS)
async def ollama() -> object:
    return asdict(found) if (found := await find_ollama()) else None


@router.get("/model", dependencies=_FOR_ADMINS)
def current(chats: OwnChats) -> object:
    """Of the key, the page learns only that there is one."""
    if not (choice := choice_to_show(chats.settings)):
        return None
    offered = next(each for each in PROVIDERS if each.label == choice.service.label)
    return {"provider": offered.id, "model": choice.model, "address": choice.address, "has_key": bool(choice.key)}


@router.post("/models", dependencies=_FOR_ADMINS)
async def models(choice: Choice, chats: OwnChats) -> object:
    """For admins, since it calls whatever address it is given, past the filter."""
    return asdict(await list_models(await _with_key(choice, chats)))


@router.post("/model", dependencies=_FOR_ADMINS)
async def save(choice: Choice, chats: OwnChats) -> object:
    choice = await _with_key(choice, chats)
    await try_model(choice, chats.settings, usual_tools())
    await asyncio.to_thread(save_choice, chats.settings, choice)
    return {}


async def _with_key(choice: Choice, chats: OwnChats) -> Choice:
    return await asyncio.to_thread(with_saved_key, replace(choice, key_variable=""), chats.settings)
