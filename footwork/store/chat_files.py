"""A chat's files on disk: its screenshots, its workspace and what it has read."""

import hashlib
import shutil
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from uuid import UUID

from sqlalchemy import Engine, select, update

from footwork.core.events import EVENT, ActionDone, ApprovalAsked, Event, FileSaved, RunEnded
from footwork.core.private_files import write_private
from footwork.store.errors import reporting_full_disk
from footwork.store.kept_files import KeptFiles
from footwork.store.tables import events
from footwork.store.workspace import Workspace

SCREENSHOTS = "screenshots"
_JPEG = b"\xff\xd8\xff"


class ChatFiles:
    def __init__(self, home: Path, chat_id: str) -> None:
        # Chat ids come from the page, so only a real UUID may become part of a path.
        self._folder = home / "chats" / str(UUID(chat_id))
        self.workspace = Workspace(self._folder / "workspace")
        self.kept = KeptFiles(self.workspace)
        self.screenshots = Workspace(self._folder / SCREENSHOTS)
        self.evidence = self._folder / "evidence"
        self.browser_state = self._folder / "browser.state"
        self.passed_answers = self._folder / "passed-answers"
        self.dismissed = self._folder / "dismissed"

    def keep_screenshot(self, jpeg: bytes) -> str:
        return keep_screenshot(self.screenshots.folder, jpeg)

    def delete(self) -> None:
        if self._folder.exists():
            shutil.rmtree(self._folder)


def keep_screenshot(folder: Path, jpeg: bytes) -> str:
    """Named by content, so a page that did not change takes no more room."""
    path = folder / f"{hashlib.sha256(jpeg).hexdigest()[:24]}.jpg"
    with reporting_full_disk():
        if path.exists():
            # Writing it again could cut short a picture that is shown. Screenshots expire by this time.
            path.touch()
        else:
            write_private(path, jpeg)
    return path.name


def expire_screenshots(engine: Engine, chat_id: str, files: ChatFiles, before: datetime) -> list[int]:
    """Returns the size of each that went. A picture is written again whenever it is taken again, so its time tells."""
    old = _older(files.screenshots.folder, "*.jpg", before)
    if old:
        with engine.connect() as connection:
            rows = connection.execute(select(events.c.position, events.c.data).where(events.c.chat_id == chat_id))
            history = {row.position: EVENT.validate_json(row.data) for row in rows}
        charts = {event.picture for event in history.values() if isinstance(event, FileSaved)}
        old = {path: size for path, size in old.items() if path.name not in charts}
        names = {path.name for path in old}
        with engine.begin() as connection:
            for position, event in history.items():
                if _forget_pictures(event, names):
                    this = update(events).where(events.c.position == position, events.c.chat_id == chat_id)
                    connection.execute(this.values(data=event.model_dump_json()))
    # Older chats have pictures here too. The texts beside them stay, so that quotes can still be checked.
    old |= {path: size for path, size in _older(files.evidence, "*.kept", before).items() if _is_picture(path)}
    for path in old:
        path.unlink(missing_ok=True)
    return list(old.values())


def _older(folder: Path, pattern: str, before: datetime) -> dict[Path, int]:
    found = {}
    for path in folder.glob(pattern):
        with suppress(FileNotFoundError):
            if (status := path.stat()).st_mtime < before.timestamp():
                found[path] = status.st_size
    return found


def _is_picture(path: Path) -> bool:
    with suppress(FileNotFoundError), path.open("rb") as file:
        return file.read(len(_JPEG)) == _JPEG
    return False


def _forget_pictures(event: Event, names: Collection[str]) -> bool:
    if isinstance(event, ActionDone | ApprovalAsked) and event.screenshot in names:
        event.screenshot = None
        return True
    pictured = [each for each in event.sources if each.picture in names] if isinstance(event, RunEnded) else []
    for source in pictured:
        source.picture, source.caption = None, ""
    return bool(pictured)
