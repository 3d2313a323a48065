"""The server's side of the Routines dialog."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import Base64Bytes, BaseModel
from starlette.routing import Route

from footwork.chat.routes import form_route
from footwork.core.declared import read_text
from footwork.core.errors import FootworkError
from footwork.core.events import new_id
from footwork.routines.library import write_text
from footwork.routines.routine import Routine
from footwork.runs.chat import Chat
from footwork.runs.chats import Chats
from footwork.runs.routines.keeping import (
    accept_repair,
    history_around,
    offer_in,
    read_routine,
    routine_from,
    suggest_name,
)
from footwork.runs.routines.starting import begin_routine
from footwork.runs.routines.words import describe_step, summarize
from footwork.store.workspace import Workspace


class _File(BaseModel):
    name: str
    content: Base64Bytes


class _Form(BaseModel):
    name: str = ""
    run: str = ""
    text: str = ""
    was: str | None = None
    """The text that the editor began with. None once the person has chosen to replace whatever is there."""
    chat: str | None = None
    inputs: dict[str, str] = {}
    files: dict[str, _File] = {}


def described(routine: Routine) -> dict[str, object]:
    return {
        "name": routine.name,
        "summary": summarize(routine),
        "writes": routine.writes,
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

    def entry(name: str) -> object:
        try:
            return described(library.load(name))
        except FootworkError as error:
            return {"name": name, "mistake": str(error).replace(str(library.path(name)), "Its file")}

    def listing(_: _Form) -> object:
        return [entry(name) for name in library.names()]

    def preview(form: _Form) -> object:
        history = history_around(chats.store, form.run)
        return described(routine_from(history, form.run, suggest_name(history, form.run, library)))

    def save(form: _Form) -> object:
        library.path(form.name)
        routine = routine_from(history_around(chats.store, form.run), form.run, form.name.strip())
        library.save(routine)
        return described(routine)

    def opened(form: _Form) -> object:
        return {"text": read_text(path := library.path(form.name)), "path": str(path)}

    def write(form: _Form) -> object:
        routine, path = read_routine(form.text), library.path(form.name)
        # A file that was copied by hand may hold another name, which then was not meant as a new one.
        is_renamed = form.was is not None and routine.name != _name_in(form.was, otherwise=routine.name)
        if is_renamed and library.path(routine.name) != path and (path := library.path(routine.name)).exists():
            raise FootworkError(f"There is a routine named {path.stem!r} already; choose another name.")
        if path.exists() and form.was not in (None, read_text(path)):
            return {"clash": True}
        write_text(path, form.text)
        return {"name": path.stem}

    def delete(form: _Form) -> object:
        library.delete(form.name)
        return {}

    def update(form: _Form) -> object:
        accept_repair(library, offer_in(history_around(chats.store, form.run), form.run))
        return {}

    async def run(form: _Form) -> object:
        routine = await asyncio.to_thread(library.load, form.name)
        chat = free_chat(chats, form.chat)
        with TemporaryDirectory() as folder:
            files = await asyncio.to_thread(_unpack, form.files, Path(folder))
            await begin_routine(chat, routine, form.inputs, files)
        return {"chat": chat.log.chat_id}

    plain = {"list": listing, "preview": preview, "save": save, "open": opened, "write": write}
    plain |= {"delete": delete, "update": update}
    handlers = {"run": run, **{path: _in_thread(handle) for path, handle in plain.items()}}
    return [form_route(f"/footwork/routines/{path}", _Form, handle) for path, handle in handlers.items()]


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


def _in_thread(handle: Callable[[_Form], object]) -> Callable[[_Form], Awaitable[object]]:
    return lambda form: asyncio.to_thread(handle, form)
