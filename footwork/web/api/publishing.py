"""The server's side of sharing a team or a routine with the other users."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict

from pydantic import BaseModel
from starlette.routing import Route

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.export.export_run import redactor_for
from footwork.policy.redaction import Redactor
from footwork.publishing.preview import PublishPreview
from footwork.publishing.routines import routine_snapshot
from footwork.publishing.teams import team_snapshot
from footwork.routines.library import write_text
from footwork.teams.editor.save import OwnTeams
from footwork.web.api.forms import form_route


class _PublishForm(BaseModel):
    name: str
    version: str = ""
    """Of the snapshot that the person has seen. With none, they are only shown it."""


def shelf_routes(chats: Chats) -> list[Route]:
    teams, library = OwnTeams(chats.teams, chats.settings), chats.library

    def team(form: _PublishForm, redact: Redactor) -> PublishPreview:
        snapshot = team_snapshot(chats.teams, form.name, redact)
        if form.version:
            teams.share(form.name, snapshot.as_seen(form.version))
        return snapshot

    def routine(form: _PublishForm, redact: Redactor) -> PublishPreview:
        snapshot = routine_snapshot(library.load(form.name), redact)
        for file, text in snapshot.as_seen(form.version).items() if form.version else ():
            write_text(library.shelf.folder / file, text)
        return snapshot

    def sharing(path: str, make: Callable[[_PublishForm, Redactor], PublishPreview]) -> Route:
        async def share(form: _PublishForm) -> object:
            if not chats.store.users.exist():
                raise FootworkError("There is nobody to share with; add accounts with `footwork user add`.")
            redact = await redactor_for(chats.saved_logins, chats.settings.home)
            snapshot = await asyncio.to_thread(make, form, redact)
            return asdict(snapshot) | {"version": snapshot.version}

        return form_route(f"/footwork/{path}/share", _PublishForm, share)

    def stopping(path: str, stop: Callable[[str], None]) -> Route:
        async def unshare(form: _PublishForm) -> object:
            await asyncio.to_thread(stop, form.name)
            return {}

        return form_route(f"/footwork/{path}/unshare", _PublishForm, unshare)

    return [
        sharing("editor", team),
        sharing("routines", routine),
        stopping("editor", teams.stop_sharing),
        stopping("routines", library.shelf.delete),
    ]
