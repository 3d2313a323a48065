"""Sharing a chat with a colleague, and all that the colleague can ask of it."""

import asyncio
from collections import OrderedDict
from contextlib import suppress
from typing import TYPE_CHECKING
from uuid import UUID
from weakref import WeakSet

from fastapi import APIRouter
from fastapi.responses import FileResponse, Response
from pydantic import BaseModel

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.core.events import FileSaved
from footwork.policy.redaction import Redactor
from footwork.store.chat_readers import SharedChat
from footwork.store.kept_files import kept_name
from footwork.store.logins import SavedLogins
from footwork.web.api.dependencies import JsonRoute, OwnChats

if TYPE_CHECKING:
    from footwork.export.shared_chat import DrawnChat

router = APIRouter(prefix="/shared", route_class=JsonRoute)
_MOST_REMEMBERED = 64
_pictures_shown: OrderedDict[str, set[str]] = OrderedDict()
"""By chat, as it was last drawn, since drawing it again for each picture would be slow."""
_opened = WeakSet[SavedLogins]()


class NotSharedError(FootworkError):
    def __init__(self) -> None:
        super().__init__("This chat is not shared with you now. To read it, ask the colleague whose chat it is.")

    def details(self) -> dict[str, object]:
        return {"ended": True}


class _ChatForm(BaseModel):
    chat: UUID


class _ReaderForm(_ChatForm):
    reader: str


class _ReadForm(_ChatForm):
    seen: int | None = None
    """The `progress` of what the page shows already."""


@router.post("/list")
async def listing(chats: OwnChats) -> object:
    readers = chats.store.readers()
    has_accounts, own, received = await asyncio.to_thread(
        lambda: (chats.store.users.exist(), readers.own_shared(), readers.received())
    )
    listed = [{"chat": each.id, "title": await _title(each, chats), "by": each.by} for each in received]
    return {"hasAccounts": has_accounts, "own": own, "received": listed}


@router.post("/readers")
def colleagues(form: _ChatForm, chats: OwnChats) -> object:
    store = chats.store
    readers = store.readers().of(_own(form, chats))
    others = (user for user in store.users.all() if user.id != store.owner)
    return [{"id": user.id, "name": user.name, "reads": user.id in readers} for user in others]


@router.post("/add")
def add_reader(form: _ReaderForm, chats: OwnChats) -> object:
    chats.store.readers().add(_own(form, chats), form.reader)
    return colleagues(form, chats)


@router.post("/remove")
def remove_reader(form: _ReaderForm, chats: OwnChats) -> object:
    chats.store.readers().remove(_own(form, chats), form.reader)
    return colleagues(form, chats)


@router.post("/read")
async def read(form: _ReadForm, chats: OwnChats) -> object:
    chat = await asyncio.to_thread(_received, form.chat, chats)
    progress = await asyncio.to_thread(chats.store.readers().progress, chat)
    runs = None if progress == form.seen else (await _draw(chat, chats)).runs
    return {"title": await _title(chat, chats), "by": chat.by, "progress": progress, "runs": runs}


@router.get("/{chat_id:uuid}/pictures/{name}")
async def picture(chat_id: UUID, name: str, chats: OwnChats) -> Response:
    chat = await asyncio.to_thread(_received, chat_id, chats)
    if name not in _pictures_shown.get(chat.id, ()) and name not in (await _draw(chat, chats)).pictures:
        raise FootworkError("That picture is not shared.")
    files = await asyncio.to_thread(chats.store.of(chat.owner).files, chat.id)
    if not (path := files.screenshots.folder / name).is_file():
        raise FootworkError("That picture is no longer here.")
    return FileResponse(path, media_type="image/jpeg")


@router.get("/{chat_id:uuid}/files/{saved}")
def result_file(chat_id: UUID, saved: str, chats: OwnChats) -> Response:
    """Only what a run has saved, by its event. What the owner attached stays theirs."""
    chat = _received(chat_id, chats)
    owners = chats.store.of(chat.owner)
    kept = owners.files(chat.id).kept
    for event in owners.events(chat.id):
        if isinstance(event, FileSaved) and event.id == saved:
            with suppress(FootworkError):
                path = kept.path(kept_name(event, event.name))
                return FileResponse(path, media_type="application/octet-stream", filename=path.name)
    raise FootworkError("That file is no longer here.")


def _own(form: _ChatForm, chats: Chats) -> str:
    if not chats.store.chat(str(form.chat)):
        raise FootworkError("You can share only a chat of your own, once something has been said in it.")
    return str(form.chat)


def _received(chat_id: UUID, chats: Chats) -> SharedChat:
    if chat := chats.store.readers().find(str(chat_id)):
        return chat
    raise NotSharedError


async def _title(chat: SharedChat, chats: Chats) -> str:
    logins = chats.hub.chats_of(chat.owner).saved_logins
    # Pages ask every few seconds, which is too often to open the vault. Drawing the chat does so again.
    if logins not in _opened:
        await logins.refresh()
        _opened.add(logins)
    return "A shared chat" if logins.problem else Redactor([], [logins.passwords], {})(chat.title)


async def _draw(chat: SharedChat, chats: Chats) -> "DrawnChat":
    # Exporting is slow to import.
    from footwork.export.export_run import redactor_for
    from footwork.export.shared_chat import draw_chat

    owners = chats.hub.chats_of(chat.owner)
    files = await asyncio.to_thread(owners.store.files, chat.id)
    try:
        redact = await redactor_for(owners.saved_logins, chats.settings.home, files.workspace.folder)
    except FootworkError:
        # Its own words are about the owner's logins.
        raise FootworkError(f"This chat cannot be shown until {chat.by}'s saved logins can be read.") from None
    drawn = await asyncio.to_thread(draw_chat, owners.store, chat, redact)
    _pictures_shown[chat.id] = drawn.pictures
    _pictures_shown.move_to_end(chat.id)
    if len(_pictures_shown) > _MOST_REMEMBERED:
        _pictures_shown.popitem(last=False)
    return drawn
