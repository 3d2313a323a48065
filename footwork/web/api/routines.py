"""The server's side of the Routines dialog: listing, saving, editing and running routines, once or for each row."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Request
from pydantic import Base64Bytes, BaseModel

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.core.events import new_id
from footwork.core.yaml_files import read_text
from footwork.publishing.routines import as_seen, shared_with
from footwork.routines.describe import describe_step, summarize
from footwork.routines.editing.changes import date_orders
from footwork.routines.editing.pictures import Pictures
from footwork.routines.file_format import DECIDED, Routine
from footwork.routines.library import Library, write_text
from footwork.routines.practice import PRACTICE_NAMES
from footwork.routines.record.save import (
    accept_repair,
    history_around,
    offer_in,
    read_routine,
    routine_from,
    suggest_name,
)
from footwork.routines.relative_dates import takes_a_date
from footwork.routines.replay.work import begin_routine
from footwork.routines.templates import key_of
from footwork.runs.chat import Chat
from footwork.schedules.routine_changes import delete_routine
from footwork.store.workspace import Workspace
from footwork.web.api.dependencies import JsonRoute, OwnChats, stored_chat
from footwork.web.api.publishing import sharing_of

router = APIRouter(route_class=JsonRoute)


class _UploadedFile(BaseModel):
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
    files: dict[str, _UploadedFile] = {}


@router.post("/routines/list")
def listing(chats: OwnChats) -> object:
    library, has_accounts = chats.library, chats.store.users.exist()
    own = [
        _entry(library, name) | (sharing_of(library.published.folder / f"{name}.yaml", chats) if has_accounts else {})
        for name in library.names()
    ]
    others = shared_with(chats.store)
    return own + [_described(each.routine) | {"by": each.by, "version": each.version} for each in others]


@router.post("/routines/preview")
def preview(form: _RoutineForm, chats: OwnChats) -> object:
    history = history_around(chats.store, form.run)
    return _described(routine_from(history, form.run, suggest_name(history, form.run, chats.library)))


@router.post("/routines/save")
def save(form: _RoutineForm, chats: OwnChats) -> object:
    chats.library.path(form.name)
    history = history_around(chats.store, form.run)
    routine = routine_from(history, form.run, form.name.strip())
    chats.library.save(routine)
    Pictures(chats.library).keep_from_run(routine, chats.store, history, form.run)
    return _described(routine)


@router.post("/routines/copy")
def copy(form: _RoutineForm, chats: OwnChats) -> object:
    return {"name": chats.library.save(_chosen(form, chats).model_copy(update={"name": form.name.strip()})).stem}


@router.post("/routines/open")
def open_file(form: _RoutineForm, chats: OwnChats) -> object:
    path = chats.library.path(form.name)
    return {"text": read_text(path), "path": str(path)}


@router.post("/routines/write")
def write_file(form: _RoutineForm, chats: OwnChats) -> object:
    library = chats.library
    routine, path = read_routine(form.text), library.path(form.name)
    # A file that was copied by hand may hold another name, which then was not meant as a new one.
    is_renamed = form.was is not None and routine.name != _name_in(form.was, otherwise=routine.name)
    if is_renamed and library.path(routine.name) != path and (path := library.path(routine.name)).exists():
        raise FootworkError(f"There is a routine named {path.stem!r} already; choose another name.")
    if path.exists() and form.was not in (None, read_text(path)):
        return {"clash": True}
    write_text(path, form.text)
    return {"name": path.stem}


@router.post("/routines/schedules")
def its_schedules(form: _RoutineForm, chats: OwnChats) -> object:
    return [each.describe() for each in chats.schedules.of_routine(form.name)]


@router.post("/routines/delete")
def delete(form: _RoutineForm, chats: OwnChats) -> object:
    delete_routine(chats.schedules, form.name)
    return {}


@router.post("/routines/update")
def keep_repair(form: _RoutineForm, chats: OwnChats) -> object:
    accept_repair(chats.library, offer_in(history_around(chats.store, form.run), form.run))
    return {}


@router.post("/routines/run")
async def run(form: _RoutineForm, chats: OwnChats) -> object:
    routine = await asyncio.to_thread(_chosen, form, chats)
    chat = await free_chat(chats, form.chat)
    with TemporaryDirectory() as folder:
        files = await asyncio.to_thread(_unpack, form.files, Path(folder))
        await begin_routine(chat, routine, form.inputs, files, form.by)
    return {"chat": chat.log.chat_id}


@router.post("/rows/start")
async def run_batch(request: Request, chats: OwnChats, routine: str = "", name: str = "", chat: str = "") -> object:
    """The body is the sheet, and `name` is its file's."""
    # The readers of tables are slow to import.
    from footwork.routines.batch.prepare_rows import LARGEST_SHEET, open_tables
    from footwork.routines.batch.start import begin_rows

    content = bytearray()
    async for piece in request.stream():
        # Enough to tell that it is too large.
        content += piece if len(content) <= LARGEST_SHEET else b""
    loaded = await asyncio.to_thread(chats.library.load, routine)
    with TemporaryDirectory() as folder:
        sheet = Workspace(Path(folder)).reserve(name)
        await asyncio.to_thread(sheet.write_bytes, content)
        # So that a file that cannot be used is refused where another can be chosen.
        await asyncio.to_thread(open_tables, sheet)
        free = await free_chat(chats, chat)
        await begin_rows(free, loaded, sheet)
    return {"chat": free.log.chat_id}


def _entry(library: Library, name: str) -> dict[str, object]:
    try:
        return _described(library.load(name))
    except FootworkError as error:
        return {"name": name, "mistake": str(error).replace(str(library.path(name)), "Its file")}


def _described(routine: Routine) -> dict[str, object]:
    return {
        "name": routine.name,
        "summary": summarize(routine),
        "writes": routine.writes,
        "decides": any(step.decide for step in routine.steps),
        "sites": [site for site in routine.sites if site not in PRACTICE_NAMES],
        "inputs": inputs_of(routine),
        "outputs": [each.name for each in routine.outputs],
        "steps": [describe_step(step) for step in routine.steps],
    }


def inputs_of(routine: Routine) -> list[dict[str, object]]:
    """As a form needs them. It knows a tick only as yes or no."""
    decided = {key_of(step.decided_input) for step in routine.steps}
    examples = routine.with_plain_ticks(routine.examples)
    usual = routine.with_plain_ticks({each.name: each.default for each in routine.inputs if each.default is not None})
    return [
        {
            "name": each.name,
            "kind": "date" if takes_a_date(each) else each.kind,
            "example": examples[each.name],
            "default": usual.get(each.name),
            "options": [DECIDED] * (key_of(each.name) in decided) + each.options,
            "written": each.written,
            "orders": date_orders(each),
        }
        for each in routine.inputs
    ]


def _chosen(form: _RoutineForm, chats: Chats) -> Routine:
    return as_seen(chats.store, form.by, form.version) if form.by else chats.library.load(form.name)


async def free_chat(chats: Chats, wanted: str | None) -> Chat:
    """The chat that the person has open, where they may be signed in, unless it is new or busy."""
    chat = await stored_chat(chats, wanted) if wanted else None
    return chat if chat and not chat.run else await chats.open(new_id())


def _name_in(text: str, otherwise: str) -> str:
    try:
        return read_routine(text).name
    except FootworkError:
        return otherwise


def _unpack(files: dict[str, _UploadedFile], folder: Path) -> dict[str, Path]:
    paths = {name: Workspace(folder).reserve(file.name) for name, file in files.items()}
    for name, path in paths.items():
        path.write_bytes(files[name].content)
    return paths
