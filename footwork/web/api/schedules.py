"""The server's side of schedules in the Routines dialog, and of the banner with their news."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from pydantic import BaseModel
from starlette.routing import Route

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.schedules.schedule import Schedule, SchedulePlan
from footwork.schedules.times import known_zone
from footwork.teams.catalog import DEFAULT_TEAM
from footwork.web.api.forms import form_route


class _ScheduleForm(BaseModel):
    zone: str = ""
    id: int = 0
    when: str = ""
    routine: str = ""
    inputs: dict[str, str] = {}
    task: str = ""
    team: str = DEFAULT_TEAM
    approved: bool = False
    chat: str | None = None
    """The one that the person is looking at."""


def _described(schedule: Schedule) -> dict[str, object]:
    standing = schedule.standing
    return {
        "id": schedule.id,
        "chat": schedule.chat_id,
        "title": schedule.plan.title,
        "inputs": schedule.plan.inputs,
        "when": schedule.plan.when.describe(),
        "state": schedule.describe_state(),
        "paused": schedule.paused,
        "writes": standing and {"what": standing.permit.describe(), "approved": bool(standing.approved)},
    }


def schedule_routes(chats: Chats) -> list[Route]:
    book = chats.schedules

    def plan_of(form: _ScheduleForm) -> SchedulePlan:
        book.zone = known_zone(form.zone) if form.zone else book.zone
        if form.routine:
            return book.plan_routine(form.when, form.routine, form.inputs)
        return book.plan_task(form.when, form.task, form.team)

    async def preview(form: _ScheduleForm) -> object:
        await chats.saved_logins.refresh()
        return [each.model_dump() for each in (await asyncio.to_thread(plan_of, form)).to_confirm()]

    async def add(form: _ScheduleForm) -> object:
        return _described(book.add(await asyncio.to_thread(plan_of, form)))

    async def listing(_: _ScheduleForm) -> object:
        return await asyncio.to_thread(
            lambda: {"schedules": list(map(_described, book.all())), "teams": list(chats.teams.folders())}
        )

    async def news(form: _ScheduleForm) -> object:
        if form.zone and form.zone != book.zone:
            with suppress(FootworkError):
                book.zone = await asyncio.to_thread(known_zone, form.zone)
        told, schedules = [], await asyncio.to_thread(book.all)
        for each in schedules:
            if each.news and (each.id == form.id or (form.chat and each.chat_id == form.chat)):
                book.rows.change(each.id, news="")
            elif each.activity == "waiting" or each.news:
                waiting = each.activity == "waiting"
                words = f"“{each.plan.title}” {'is waiting for you' if waiting else each.news}."
                told.append({"id": each.id, "chat": each.chat_id, "words": words, "waiting": waiting})
        return {"news": told, "chats": [each.chat_id for each in schedules]}

    def changing(change: Callable[[_ScheduleForm], None]) -> Callable[[_ScheduleForm], Awaitable[object]]:
        async def handle(form: _ScheduleForm) -> object:
            change(form)
            return {}

        return handle

    handlers: dict[str, Callable[[_ScheduleForm], Awaitable[object]]] = {
        "preview": preview,
        "add": add,
        "list": listing,
        "news": news,
        "pause": changing(lambda form: book.pause(form.id)),
        "resume": changing(lambda form: book.resume(form.id)),
        "delete": changing(lambda form: book.delete(form.id)),
        "writes": changing(lambda form: book.decide_on_writes(form.id, approved=form.approved)),
    }
    return [form_route(f"/footwork/schedules/{path}", _ScheduleForm, handle) for path, handle in handlers.items()]
