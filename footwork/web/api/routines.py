"""The server's side of the Routines dialog."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import Base64Bytes, BaseModel
from starlette.routing import Route

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.core.events import new_id
from footwork.core.yaml_files import read_text
from footwork.publishing.routines import as_seen, shared_with
from footwork.routines.describe import PRACTICE_SITE, describe_step, summarize
from footwork.routines.file_format import Routine
from footwork.routines.library import write_text
from footwork.routines.record.save import (
    accept_repair,
    history_around,
    offer_in,
    read_routine,
    routine_from,
    suggest_name,
)
from footwork.routines.replay.start import begin_routine
from footwork.runs.chat import Chat
from footwork.store.workspace import Workspace
from footwork.web.api.forms import form_route, in_thread


class _File(BaseModel):
    name: str
    content: Base64Bytes


class _RoutineForm(BaseModel):
    name: str = ""
    run: str = ""
    text: str = ""
    was: str | None = None
    """The text that the editor began with. None once the person has chosen to replace whatever is there."""
    by: str = ""
    version: str = ""
    """With `by`, which of another user's routines the person was shown."""
    chat: str | None = None
    inputs: dict[str, str] = {}
    files: dict[str, _File] = {}


def described(routine: Routine) -> dict[str, object]:
    return {
        "name": routine.name,
        "summary": summarize(routine),
        "writes": routine.writes,
        "sites": [site for site in routine.sites if site != PRACTICE_SITE],
        "inputs": [each.model_dump() for each in routine.inputs],
        "outputs": [each.name for each in routine.outputs],
        "steps": [describe_step(step) for step in routine.steps],
    }


def free_chat(chats: Chats, wanted: str | None) -> Chat:
    """The chat that the person has open, where they may be signed in, unless it is new or busy."""
    if wanted and chats.store.chat(wanted) and not (chat := chats.get(wanted)).run:
        return chat
    return chats.get(new_id())


def routine_routes(chats: Chats) -> list[Route]:
    library = chats.library

    def entry(name: str) -> dict[str, object]:
        try:
            return described(library.load(name))
        except FootworkError as error:
            return {"name": name, "mistake": str(error).replace(str(library.path(name)), "Its file")}

    def listing(_: _RoutineForm) -> object:
        shelved, has_accounts = library.shelf.names(), chats.store.users.exist()
        own = [entry(name) | ({"shared": name in shelved} if has_accounts else {}) for name in library.names()]
        others = shared_with(chats.store)
        return own + [described(each.routine) | {"by": each.by, "version": each.version} for each in others]

    def chosen(form: _RoutineForm) -> Routine:
        return as_seen(chats.store, form.by, form.version) if form.by else library.load(form.name)

    def copy(form: _RoutineForm) -> object:
        return {"name": library.save(chosen(form).model_copy(update={"name": form.name.strip()})).stem}

    def preview(form: _RoutineForm) -> object:
        history = history_around(chats.store, form.run)
        return described(routine_from(history, form.run, suggest_name(history, form.run, library)))

    def save(form: _RoutineForm) -> object:
        library.path(form.name)
        routine = routine_from(history_around(chats.store, form.run), form.run, form.name.strip())
        library.save(routine)
        return described(routine)

    def opened(form: _RoutineForm) -> object:
        return {"text": read_text(path := library.path(form.name)), "path": str(path)}

    def write(form: _RoutineForm) -> object:
        routine, path = read_routine(form.text), library.path(form.name)
        # A file that was copied by hand may hold another name, which then was not meant as a new one.
        is_renamed = form.was is not None and routine.name != _name_in(form.was, otherwise=routine.name)
        if is_renamed and library.path(routine.name) != path and (path := library.path(routine.name)).exists():
            raise FootworkError(f"There is a routine named {path.stem!r} already; choose another name.")
        if path.exists() and form.was not in (None, read_text(path)):
            return {"clash": True}
        write_text(path, form.text)
        return {"name": path.stem}

    def delete(form: _RoutineForm) -> object:
        library.delete(form.name)
        return {}

    def update(form: _RoutineForm) -> object:
        accept_repair(library, offer_in(history_around(chats.store, form.run), form.run))
        return {}

    async def run(form: _RoutineForm) -> object:
        routine = await asyncio.to_thread(chosen, form)
        chat = free_chat(chats, form.chat)
        with TemporaryDirectory() as folder:
            files = await asyncio.to_thread(_unpack, form.files, Path(folder))
            await begin_routine(chat, routine, form.inputs, files, form.by)
        return {"chat": chat.log.chat_id}

    plain = {"list": listing, "preview": preview, "save": save, "open": opened, "write": write}
    plain |= {"delete": delete, "update": update, "copy": copy}
    handlers = {"run": run, **{path: in_thread(handle) for path, handle in plain.items()}}
    return [form_route(f"/footwork/routines/{path}", _RoutineForm, handle) for path, handle in handlers.items()]


def _name_in(text: str, otherwise: str) -> str:
    try:
        return read_routine(text).name
    except FootworkError:
        return otherwise


def _unpack(files: dict[str, _File], folder: Path) -> dict[str, Path]:
    paths = {name: Workspace(folder).reserve(file.name) for name, file in files.items()}
    for name, path in paths.items():
        path.write_bytes(files[name].content)
    return paths
