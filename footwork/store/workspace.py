"""A chat's own folder. Attachments and downloads land here, and uploads come only from here."""

import itertools
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from pathvalidate import sanitize_filename

from footwork.core.errors import FootworkError
from footwork.core.private_files import make_private_folder

ORIGINALS = "originals"
"""The folder where an attachment or a download goes when code rewrites it."""
_LONGEST_STEM_BYTES = 120
_LONGEST_SUFFIX = 12
_MOST_NAMED = 50


def safe_name(wanted: str) -> str:
    """A name that is a plain, visible file on every system."""
    # Windows paths split on both kinds of slash. Unprintable characters can disguise a file's type.
    name = "".join(filter(str.isprintable, PureWindowsPath(wanted).name)).strip(". ")
    stem, dot, suffix = name.rpartition(".")
    if not dot or len(suffix) > _LONGEST_SUFFIX:
        stem, dot, suffix = name, "", ""
    stem = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    return str(sanitize_filename(stem + dot + suffix, replacement_text="_", platform="universal")) or "file"


@dataclass(frozen=True)
class Workspace:
    folder: Path

    def reserve(self, wanted: str) -> Path:
        """Create an empty file under a safe name that overwrites nothing."""
        first = make_private_folder(self.folder) / safe_name(wanted)
        path = first
        for number in itertools.count(2):
            try:
                path.touch(mode=0o600, exist_ok=False)
                break
            except FileExistsError:
                path = first.with_stem(f"{first.stem} ({number})")
        return path

    def names(self) -> list[str]:
        """The plain files, such as `orders.csv` and `charts/north.png`. Nothing hidden, and nothing behind a link."""
        return sorted(name for name, entry in self._entries() if entry.is_file(follow_symlinks=False))

    def folders(self) -> list[str]:
        return sorted(name for name, entry in self._entries() if entry.is_dir(follow_symlinks=False))

    def path(self, name: str) -> Path:
        names = self.names()
        if name not in names:
            some = ", ".join(map(repr, names[:_MOST_NAMED])) + (" and more" if names[_MOST_NAMED:] else "")
            held = f"it has {some}" if names else "nothing has been attached or downloaded"
            raise FootworkError(f"This chat has no file named {name!r}; {held}.")
        return self.folder / name

    def _entries(self) -> Iterator[tuple[str, os.DirEntry[str]]]:
        waiting = [""]
        while waiting:
            prefix = waiting.pop()
            with suppress(OSError), os.scandir(self.folder / prefix) as entries:
                for entry in entries:
                    if entry.name.isprintable() and not entry.name.startswith(".") and entry.name != "__pycache__":
                        yield prefix + entry.name, entry
                        if entry.is_dir(follow_symlinks=False):
                            waiting.append(f"{prefix}{entry.name}/")
