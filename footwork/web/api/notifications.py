"""The server's side of the Notifications page. What is typed there never goes back to the page."""

import asyncio
from dataclasses import asdict

from fastapi import APIRouter
from pydantic import BaseModel

from footwork.core.errors import FootworkError
from footwork.notifications.target_forms import TargetForm
from footwork.store.notification_targets import Occasion
from footwork.web.api.dependencies import JsonRoute, OwnChats

router = APIRouter(prefix="/notifications", route_class=JsonRoute)


class _New(BaseModel):
    target: TargetForm
    on: list[Occasion]
    with_content: bool = False


class _Numbered(BaseModel):
    number: int


@router.post("")
async def describe(chats: OwnChats) -> object:
    return {"targets": list(map(asdict, await chats.notifier.targets.all()))}


@router.post("/add")
async def add(form: _New, chats: OwnChats) -> object:
    """A new one is kept only if its test arrives, so that a slip can be mended in the form."""
    if not form.on:
        raise FootworkError("Tick at least one thing to be told of.")
    targets = chats.notifier.targets
    before = await asyncio.to_thread(targets.stored.numbers)
    added = await targets.add(form.target.url(), form.on, with_content=form.with_content)
    try:
        await targets.test(added.number)
    except FootworkError as error:
        if added.number in before:
            raise FootworkError(f"Your choices are saved, but the test was not sent. {error}") from None
        await targets.remove([added.number])
        raise FootworkError(f"The test was not sent, so nothing was saved. {error} {form.target.advice}") from None
    return await describe(chats)


@router.post("/test")
async def send_test(form: _Numbered, chats: OwnChats) -> object:
    number = await _still_there(form, chats)
    try:
        await chats.notifier.targets.test(number)
    except FootworkError as error:
        raise FootworkError(f"The test was not sent. {error}") from None
    return await describe(chats)


@router.post("/remove")
async def remove(form: _Numbered, chats: OwnChats) -> object:
    await chats.notifier.targets.remove([await _still_there(form, chats)])
    return await describe(chats)


async def _still_there(form: _Numbered, chats: OwnChats) -> int:
    if form.number not in await asyncio.to_thread(chats.notifier.targets.stored.numbers):
        raise FootworkError("That one has been removed already.")
    return form.number
