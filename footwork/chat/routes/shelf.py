"""The server's side of sharing a team or a routine with the other users."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict

from pydantic import BaseModel
from starlette.routing import Route

from footwork.chat.routes.forms import form_route
from footwork.core.errors import FootworkError
from footwork.policy.redacting import Redactor
from footwork.routines.library import write_text
from footwork.runs.chats import Chats
from footwork.runs.sharing.export import redactor_for
from footwork.runs.shelf.routines import routine_snapshot
from footwork.runs.shelf.snapshot import Snapshot
from footwork.runs.shelf.teams import team_snapshot
from footwork.team.editing.saving import OwnTeams


class _Form(BaseModel):
    name: str
    version: str = ""
    """Of the snapshot that the person has seen. With none, they are only shown it."""


def shelf_routes(chats: Chats) -> list[Route]:
    teams, library = OwnTeams(chats.teams, chats.settings), chats.library

    def team(form: _Form, redact: Redactor) -> Snapshot:
        snapshot = team_snapshot(chats.teams, form.name, redact)
        if form.version:
            teams.share(form.name, snapshot.as_seen(form.version))
        return snapshot

    def routine(form: _Form, redact: Redactor) -> Snapshot:
        snapshot = routine_snapshot(library.load(form.name), redact)
        for file, text in snapshot.as_seen(form.version).items() if form.version else ():
            write_text(library.shelf.folder / file, text)
        return snapshot

    def sharing(path: str, make: Callable[[_Form, Redactor], Snapshot]) -> Route:
        async def share(form: _Form) -> object:
            if not chats.store.users.exist():
                raise FootworkError("There is nobody to share with; add accounts with `footwork user add`.")
            redact = await redactor_for(chats.saved_logins, chats.settings.home)
            snapshot = await asyncio.to_thread(make, form, redact)
            return asdict(snapshot) | {"version": snapshot.version}

        return form_route(f"/footwork/{path}/share", _Form, share)

    def stopping(path: str, stop: Callable[[str], None]) -> Route:
        async def unshare(form: _Form) -> object:
            await asyncio.to_thread(stop, form.name)
            return {}

        return form_route(f"/footwork/{path}/unshare", _Form, unshare)

    return [
        sharing("editor", team),
        sharing("routines", routine),
        stopping("editor", teams.stop_sharing),
        stopping("routines", library.shelf.delete),
    ]
