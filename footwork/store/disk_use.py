"""What takes the room in the data folder. It all blocks."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from footwork.store.chats import ChatSummary, Store
from footwork.store.version_check import DATABASE

Kind = Literal["screenshots", "files", "database", "other"]
_ALL_CHATS = 1_000_000


@dataclass
class DiskUse:
    """In bytes."""

    kinds: Counter[Kind] = field(default_factory=Counter)
    own_chats: list[tuple[ChatSummary, int]] = field(default_factory=list)
    """The largest first."""


def disk_use(store: Store, home: Path, *, everybodys: bool) -> DiskUse:
    use, own = DiskUse(), {each.id: each for each in store.chats(_ALL_CHATS)}
    by_chat: Counter[str] = Counter()
    for top in home.iterdir() if everybodys else (home / "chats" / each for each in own):
        for path, size in _files_in(top):
            parts = path.relative_to(home).parts
            use.kinds[_kind_of(parts)] += size
            if parts[0] == "chats" and len(parts) > 1:
                by_chat[parts[1]] += size
    use.own_chats = [(own[each], size) for each, size in by_chat.most_common() if each in own]
    return use


def _kind_of(parts: tuple[str, ...]) -> Kind:
    match parts:
        case ("chats", _, "screenshots" | "evidence", *_):
            return "screenshots"
        case ("chats", *_):
            return "files"
    return "database" if parts[0].startswith(DATABASE) else "other"


def _files_in(top: Path) -> Iterator[tuple[Path, int]]:
    """As in a backup, a link is followed only at the top. A file with two names counts once."""
    inside = (Path(folder, name) for folder, _, names in os.walk(top) for name in names)
    seen: set[int] = set()
    for path in inside if top.is_dir() else [top]:
        # A run may have just removed it.
        with suppress(OSError):
            status = path.lstat()
            if status.st_nlink < 2 or status.st_ino not in seen:
                seen.add(status.st_ino)
                yield path, status.st_size
