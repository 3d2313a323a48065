"""The server's side of publishing a team or a routine to the other users."""

import asyncio
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import BaseModel

from footwork.core.errors import FootworkError
from footwork.policy.redaction import Redactor
from footwork.publishing.routines import routine_snapshot
from footwork.publishing.teams import team_snapshot
from footwork.routines.library import write_text
from footwork.teams.editor.save import OwnTeams
from footwork.web.api.dependencies import JsonRoute, OwnChats

router = APIRouter(route_class=JsonRoute)


class _PublishForm(BaseModel):
    name: str
    version: str = ""
    """Of the snapshot that the person has seen. With none, they are only shown it."""


async def _redactor(chats: OwnChats) -> Redactor:
    if not await asyncio.to_thread(chats.store.users.exist):
        raise FootworkError("There is nobody to share with; add accounts with `footwork user add`.")
    # Exporting is slow to import.
    from footwork.export.export_run import redactor_for

    return await redactor_for(chats.saved_logins, chats.settings.home)


@router.post("/editor/share")
def publish_team(form: _PublishForm, chats: OwnChats, redact: Annotated[Redactor, Depends(_redactor)]) -> object:
    snapshot = team_snapshot(chats.teams, form.name, redact)
    if form.version:
        OwnTeams(chats.teams, chats.settings).share(form.name, snapshot.as_seen(form.version))
    return asdict(snapshot) | {"version": snapshot.version}


@router.post("/routines/share")
def publish_routine(form: _PublishForm, chats: OwnChats, redact: Annotated[Redactor, Depends(_redactor)]) -> object:
    snapshot = routine_snapshot(chats.library.load(form.name), redact)
    if form.version:
        for file, text in snapshot.as_seen(form.version).items():
            write_text(chats.library.published.folder / file, text)
    return asdict(snapshot) | {"version": snapshot.version}


@router.post("/editor/unshare")
def withdraw_team(form: _PublishForm, chats: OwnChats) -> object:
    OwnTeams(chats.teams, chats.settings).stop_sharing(form.name)
    return {}


@router.post("/routines/unshare")
def withdraw_routine(form: _PublishForm, chats: OwnChats) -> object:
    chats.library.published.delete(form.name)
    return {}
