"""Each attached or saved file as it was at that moment, whatever becomes of its name in the workspace.

A kept file is a hard link, so it takes no room until the workspace's file is replaced. Whatever may write into a file,
and not replace it, must call `set_apart` first. Everything here blocks.
"""

import filecmp
import hashlib
import logging
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from footwork.core.errors import FootworkError
from footwork.core.events import Event, FileSaved, PersonSaid
from footwork.core.private_files import make_private_folder
from footwork.store.workspace import ORIGINALS, Workspace

_VERSION = r"v-[0-9a-f]{16}"
_log = logging.getLogger(__name__)


def names_in(event: Event) -> list[str]:
    """The files that it offers."""
    return [event.name] if isinstance(event, FileSaved) else event.files if isinstance(event, PersonSaid) else []


def kept_name(event: Event, name: str) -> str:
    """Tells this event's file from others of its name. A message's id comes from the page, so it is no folder's."""
    return f"v-{hashlib.sha256(event.id.encode(errors='replace')).hexdigest()[:16]}/{name}"


def name_in_workspace(path: str, chat_id: str) -> str:
    """Of one of a result's files, also if the data folder has been moved since. Empty if it is not this chat's."""
    found = re.search(rf"/{re.escape(chat_id)}/(?:workspace|kept/{_VERSION})/(.+)", path.replace("\\", "/"))
    return found[1] if found else ""


class KeptFiles:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.folder = workspace.folder.with_name("kept")

    def keep(self, event: Event) -> None:
        for name in names_in(event):
            self._keep(kept_name(event, name), name)

    def keep_earlier(self, history: Iterable[Event]) -> None:
        """For a chat from before files were kept, whose workspace has only the last of each name."""
        offered = [(event, name) for event in history for name in names_in(event)]
        last = {name: event for event, name in offered}
        for event, name in offered:
            if isinstance(event, PersonSaid) and last[name] is not event:
                self._keep(kept_name(event, name), f"{ORIGINALS}/{name}")
            self._keep(kept_name(event, name), name)

    def place_of(self, event: Event, name: str) -> Path:
        """Of a file that the event offers. It is the workspace's if none was kept."""
        kept = self.folder / kept_name(event, name)
        return kept if kept.exists() else self._workspace.folder / name

    def path(self, wanted: str) -> Path:
        """By a `kept_name`, or a name in the workspace. Only a file that is there, whatever is asked for."""
        if not (found := re.fullmatch(f"({_VERSION})/(.+)", wanted)):
            return self._workspace.path(wanted)
        with suppress(FootworkError):
            return Workspace(self.folder / found[1]).path(found[2])
        return self._workspace.path(found[2])

    def set_apart(self) -> None:
        """Makes a true copy of each that is still one with the workspace's file."""
        for kept, _ in self._all():
            try:
                if kept.stat().st_nlink > 1:
                    _put(kept, kept, as_link=False)
            except OSError as error:
                raise FootworkError(
                    f"Nothing was run, since {kept.name} could not be kept safe first ({error.strerror}); "
                    "check that the disk has room."
                ) from error

    def join_unchanged(self) -> None:
        """Gives back the room of each copy that is the same as the workspace's file."""
        for kept, name in self._all():
            for other in (name, f"{ORIGINALS}/{name}"):
                with suppress(OSError):
                    now = self._workspace.folder / other
                    if kept.stat().st_nlink == 1 and self._is_own(other) and _is_same(kept, now):
                        _put(now, kept, as_link=True)

    def _keep(self, version: str, name: str) -> None:
        source, kept = self._workspace.folder / name, self.folder / version
        try:
            if not kept.exists() and self._is_own(name):
                make_private_folder(self.folder)
                make_private_folder(kept.parent)
                link_or_copy(source, kept)
        except (OSError, FootworkError):
            _log.warning("A file could not be kept as it is now", exc_info=True)

    def _is_own(self, name: str) -> bool:
        """Code on the host may have left a link that leads elsewhere."""
        path = self._workspace.folder / name
        return path.is_file() and path.resolve() == self._workspace.folder.resolve() / name

    def _all(self) -> Iterator[tuple[Path, str]]:
        for version in Workspace(self.folder).names():
            yield self.folder / version, version.partition("/")[2]


def link_or_copy(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:
        # Not every disk has hard links.
        _put(source, target, as_link=False)


def _is_same(first: Path, second: Path) -> bool:
    # It remembers its answers by size and time, and a quick rewrite can keep both.
    filecmp.clear_cache()
    return filecmp.cmp(first, second, shallow=False)


def _put(source: Path, target: Path, *, as_link: bool) -> None:
    """In one step, so that the target is never seen in part."""
    draft = target.with_name(f".{uuid4().hex}")
    try:
        if as_link:
            os.link(source, draft)
        else:
            shutil.copy2(source, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
