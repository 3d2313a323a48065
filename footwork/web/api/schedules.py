"""The server's side of schedules in the Routines dialog."""

import asyncio
import threading

from fastapi import APIRouter
from pydantic import BaseModel

from footwork.app.hub import Chats
from footwork.schedules.schedule import Schedule, SchedulePlan
from footwork.schedules.try_now import chat_for_trying, try_now
from footwork.teams.catalog import DEFAULT_TEAM
from footwork.web.api.dependencies import JsonRoute, OwnChats

router = APIRouter(prefix="/schedules", route_class=JsonRoute)
# Or a double click could add the same schedule twice.
_adding = threading.Lock()


class _ScheduleForm(BaseModel):
    zone: str = ""
    id: int = 0
    when: str = ""
    routine: str = ""
    inputs: dict[str, str] = {}
    task: str = ""
    team: str = DEFAULT_TEAM
    approved: bool = False


@router.post("/list")
def listing(chats: OwnChats) -> object:
    schedules = map(chats.schedules.as_it_stands, chats.schedules.all())
    teams = [(team.name, team.title) for team in chats.teams.load_all()[0]]
    return {"schedules": list(map(_described, schedules)), "teams": teams}


@router.post("/preview")
async def preview(form: _ScheduleForm, chats: OwnChats) -> object:
    await chats.saved_logins.refresh()
    return [each.model_dump() for each in (await asyncio.to_thread(_plan_of, form, chats)).to_confirm()]


@router.post("/add")
def add(form: _ScheduleForm, chats: OwnChats) -> object:
    plan = _plan_of(form, chats)
    with _adding:
        return _described(chats.schedules.add(plan))


@router.post("/change")
def change(form: _ScheduleForm, chats: OwnChats) -> object:
    return _described(chats.schedules.change(form.id, _plan_of(form, chats)))


@router.post("/try")
async def run_now(form: _ScheduleForm, chats: OwnChats) -> object:
    schedule = await asyncio.to_thread(chats.schedules.get, form.id)
    chat = await chats.open(await asyncio.to_thread(chat_for_trying, chats.schedules, schedule), schedule.plan.team)
    await try_now(chat, schedule)
    return {"chat": chat.log.chat_id}


@router.post("/pause")
def pause(form: _ScheduleForm, chats: OwnChats) -> object:
    chats.schedules.pause(form.id)
    return {}


@router.post("/resume")
def resume(form: _ScheduleForm, chats: OwnChats) -> object:
    chats.schedules.resume(form.id)
    return {}


@router.post("/delete")
def delete(form: _ScheduleForm, chats: OwnChats) -> object:
    chats.schedules.delete(form.id)
    return {}


@router.post("/writes")
def decide_on_writes(form: _ScheduleForm, chats: OwnChats) -> object:
    chats.schedules.decide_on_writes(form.id, approved=form.approved)
    return {}


def _plan_of(form: _ScheduleForm, chats: Chats) -> SchedulePlan:
    if form.zone:
        chats.schedules.note_zone(form.zone)
    if form.id:
        return chats.schedules.plan_change(form.id, form.when, form.inputs, form.task)
    if form.routine:
        return chats.schedules.plan_routine(form.when, form.routine, form.inputs)
    return chats.schedules.plan_task(form.when, form.task, form.team)


def _described(schedule: Schedule) -> dict[str, object]:
    standing = schedule.standing
    return {
        "id": schedule.id,
        "chat": schedule.chat_id,
        "title": schedule.plan.title,
        "routine": schedule.plan.routine,
        "task": schedule.plan.task,
        "times": schedule.plan.when.words,
        "inputs": schedule.plan.inputs,
        "when": schedule.plan.when.describe(),
        "state": schedule.describe_state(),
        "paused": schedule.paused,
        "writes": standing and {"what": standing.permit.describe(), "approved": bool(standing.approved)},
    }
