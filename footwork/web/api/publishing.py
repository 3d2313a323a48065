"""The server's side of publishing a team or a routine to the other users."""

import asyncio
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import BaseModel

from footwork.app.hub import Chats
from footwork.core.audience import Audience, audience_of, is_for, with_audience
from footwork.core.errors import FootworkError
from footwork.core.users import User
from footwork.core.wording import listed
from footwork.policy.redaction import Redactor
from footwork.publishing.preview import PublishPreview
from footwork.publishing.routines import routine_snapshot
from footwork.publishing.teams import check_borrowed_tools, team_snapshot
from footwork.routines.library import write_text
from footwork.teams.editor.save import OwnTeams
from footwork.web.api.dependencies import JsonRoute, OwnChats

router = APIRouter(route_class=JsonRoute)


class _PublishForm(BaseModel):
    name: str
    version: str = ""
    """Of the snapshot that the person has seen. With none, they are only shown it."""
    chosen: Audience = None
    """If it is left out, whoever it was shared with before keeps it, and nobody else gets it."""


async def _redactor(chats: OwnChats) -> Redactor:
    if not await asyncio.to_thread(chats.store.users.exist):
        raise FootworkError("There is nobody to share with; first turn on accounts in Settings.")
    # Exporting is slow to import.
    from footwork.export.export_run import redactor_for

    return await redactor_for(chats.saved_logins, chats.settings.home)


@router.post("/editor/share")
def publish_team(form: _PublishForm, chats: OwnChats, redact: Annotated[Redactor, Depends(_redactor)]) -> object:
    snapshot = team_snapshot(chats.teams, form.name, redact)
    audience = _audience(form, chats, chats.teams.published / form.name / "team.yaml")
    if form.version:
        files = snapshot.as_seen(form.version)
        check_borrowed_tools(chats.store, chats.teams, form.name, audience)
        files = files | {"team.yaml": with_audience(files["team.yaml"], audience)}
        OwnTeams(chats.teams, chats.settings).share(form.name, files)
    return _shown(snapshot, audience, chats)


@router.post("/routines/share")
def publish_routine(form: _PublishForm, chats: OwnChats, redact: Annotated[Redactor, Depends(_redactor)]) -> object:
    snapshot = routine_snapshot(chats.library.load(form.name), redact)
    (file,) = snapshot.files
    path = chats.library.published.folder / file
    audience = _audience(form, chats, path)
    if form.version:
        write_text(path, with_audience(snapshot.as_seen(form.version)[file], audience))
    return _shown(snapshot, audience, chats)


def _colleagues(chats: Chats) -> list[User]:
    return [user for user in chats.store.users.all() if user.id != chats.store.owner]


def sharing_of(file: Path, chats: Chats) -> dict[str, object]:
    """For the entry of a team or a routine in its owner's list. `file` is where its snapshot would be."""
    if not file.exists():
        return {"shared": False}
    names = [user.name for user in _colleagues(chats) if is_for(file, user.id)]
    return {"shared": True, "whom": "everybody" if audience_of(file) is None else listed(names, 3) or "nobody"}


def _audience(form: _PublishForm, chats: Chats, shared_before: Path) -> Audience:
    if "chosen" not in form.model_fields_set:
        return audience_of(shared_before) if shared_before.exists() else None
    if form.chosen is None:
        return None
    if not form.chosen:
        raise FootworkError("Tick at least one person, or choose Everybody.")
    if form.chosen - {user.id for user in _colleagues(chats)}:
        raise FootworkError("Somebody you ticked no longer has an account, so nothing was shared; look at it again.")
    return form.chosen


def _shown(snapshot: PublishPreview, audience: Audience, chats: Chats) -> object:
    people = _colleagues(chats)
    return asdict(snapshot) | {
        "version": snapshot.version,
        "people": [{"id": user.id, "name": user.name} for user in people],
        "chosen": None if audience is None else [user.id for user in people if user.id in audience],
    }


@router.post("/editor/unshare")
def withdraw_team(form: _PublishForm, chats: OwnChats) -> object:
    OwnTeams(chats.teams, chats.settings).stop_sharing(form.name)
    return {}


@router.post("/routines/unshare")
def withdraw_routine(form: _PublishForm, chats: OwnChats) -> object:
    chats.library.published.delete(form.name)
    return {}
