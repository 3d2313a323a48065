"""What is in each chat's message box, and the uploads that wait there.

A draft may hold a password, so its text is in this process's memory alone: on no disk, here or in the browser.
"""

import asyncio
import logging
import shutil
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple

from footwork.core.errors import FootworkError
from footwork.core.events import new_id
from footwork.store.chats import Store
from footwork.store.errors import reporting_full_disk

SECONDS_FOR_A_DRAFT = 7 * 24 * 3600
# A message that was sent while offline still names its uploads when it arrives.
SECONDS_FOR_A_LOOSE_UPLOAD = 3600
MOST_DRAFTS = 100
_SECONDS_BETWEEN_SWEEPS = 60
_log = logging.getLogger(__name__)


class Place(NamedTuple):
    """Whose message box."""

    owner: str
    browser: str
    chat: str | None
    """None for the new chat."""


@dataclass
class Upload:
    id: str
    owner: str
    name: str
    path: Path
    used_at: float


@dataclass
class _Draft:
    text: str = ""
    uploads: list[str] = field(default_factory=list)
    saved_at: float = 0
    version: tuple[str, int] = ("", 0)


class Drafts:
    """Everybody's. It is used only on the event loop."""

    def __init__(self, folder: Path, store: Store, clock: Callable[[], float] = time.time) -> None:
        self._folder, self._store, self._clock = folder, store, clock
        self._drafts: dict[Place, _Draft] = {}
        self._uploads: dict[str, Upload] = {}
        self._sweeping: asyncio.Task[None] | None = None

    async def add_upload(self, owner: str, name: str, content: BinaryIO) -> Upload:
        upload = Upload(upload_id := new_id(), owner, name, self._folder / upload_id, self._clock())
        # First, so that a copy which fails halfway is swept up too.
        self._uploads[upload_id] = upload
        self._start_sweeping()
        await asyncio.to_thread(_copy, content, upload.path)
        return upload

    def upload(self, owner: str, upload_id: str) -> Upload | None:
        found = self._uploads.get(upload_id)
        return found if found and found.owner == owner else None

    def take_upload(self, owner: str, upload_id: str) -> Upload | None:
        """For a message, whose sender then deletes the file."""
        return self._uploads.pop(upload_id) if self.upload(owner, upload_id) else None

    def knows(self, place: Place) -> bool:
        """Also of one that has been sent or emptied."""
        return place in self._drafts

    def read(self, place: Place) -> tuple[str, list[Upload]]:
        draft = self._drafts.get(place) or _Draft()
        return draft.text, [found for each in draft.uploads if (found := self.upload(place.owner, each))]

    def save(self, place: Place, text: str, uploads: Sequence[str], version: tuple[str, int]) -> None:
        """`version` names a page and counts its saves, which can overtake each other."""
        earlier = self._drafts.get(place)
        if earlier and earlier.version[0] == version[0] and earlier.version[1] > version[1]:
            return
        for upload in self.read(place)[1]:
            upload.used_at = self._clock()
        own = [each for each in dict.fromkeys(uploads) if self.upload(place.owner, each)]
        self._drafts[place] = _Draft(text, own, self._clock(), version)
        self._start_sweeping()
        theirs = {key: each for key, each in self._drafts.items() if key.owner == place.owner and key != place}
        if len(theirs) >= MOST_DRAFTS:
            del self._drafts[min(theirs, key=lambda key: (_holds_anything(theirs[key]), theirs[key].saved_at))]

    def remove_uploads(self, owner: str, upload_ids: Collection[str]) -> None:
        for upload in filter(None, (self.upload(owner, each) for each in upload_ids)):
            # On Windows it may still be open, and is then left to the next sweep.
            with suppress(OSError):
                upload.path.unlink(missing_ok=True)
                del self._uploads[upload.id]

    def forget_chat(self, owner: str, chat_id: str | None) -> None:
        for place in [each for each in self._drafts if (each.owner, each.chat) == (owner, chat_id)]:
            self._forget(place)

    def _forget(self, place: Place) -> None:
        if draft := self._drafts.pop(place, None):
            self.remove_uploads(place.owner, draft.uploads)

    async def sweep(self) -> None:
        """Removes what is old, and what belonged to a chat or an account that has gone."""
        for place in await asyncio.to_thread(self._gone, list(self._drafts)) if self._drafts else ():
            self._forget(place)
        now = self._clock()
        for place in [key for key, each in self._drafts.items() if now - each.saved_at > SECONDS_FOR_A_DRAFT]:
            self._forget(place)
        held = {each for draft in self._drafts.values() for each in draft.uploads}
        for upload in list(self._uploads.values()):
            if upload.id not in held and now - upload.used_at > SECONDS_FOR_A_LOOSE_UPLOAD:
                self.remove_uploads(upload.owner, [upload.id])

    def _gone(self, places: list[Place]) -> list[Place]:
        removed = {user.id for user in self._store.users.removed()}
        return [
            each
            for each in places
            if each.owner in removed or (each.chat and not self._store.of(each.owner).chat(each.chat))
        ]

    def _start_sweeping(self) -> None:
        if not self._sweeping or self._sweeping.done():
            self._sweeping = asyncio.create_task(self._keep_sweeping())

    async def _keep_sweeping(self) -> None:
        while self._drafts or self._uploads:
            await asyncio.sleep(_SECONDS_BETWEEN_SWEEPS)
            try:
                # While the database is away, the store has said so in the log.
                with suppress(FootworkError):
                    await self.sweep()
            except Exception:
                _log.exception("Old uploads could not be removed")


def _holds_anything(draft: _Draft) -> bool:
    return bool(draft.text or draft.uploads)


@reporting_full_disk()
def _copy(content: BinaryIO, path: Path) -> None:
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)
