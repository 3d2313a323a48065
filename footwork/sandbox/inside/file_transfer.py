"""Taking in the chat's files and packages, and sending back what the code changed."""

from __future__ import annotations

import io
import json
import os
import shutil
import stat
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from .layout import CERTIFICATES, MATPLOTLIB, PACKAGES, WORKSPACE
from .wire import FrameKind, Wire

Listing = dict[str, os.stat_result]


async def receive_request(wire: Wire) -> dict[str, Any]:
    content = io.BytesIO()
    await _fill(content, wire)
    return dict(json.loads(content.getvalue()))


def keep_only(names: set[str]) -> None:
    """Clears away what an earlier block left and the chat does not have. A folder's name ends with a slash."""
    for name, entry in reversed(list_workspace().items()):
        if stat.S_ISDIR(entry.st_mode):
            if f"{name}/" not in names:
                # It may still hold hidden files, or be one that was too many to name.
                with suppress(OSError):
                    (WORKSPACE / name).rmdir()
        elif stat.S_ISREG(entry.st_mode) and name in names:
            _set_mode(WORKSPACE / name)
        else:
            (WORKSPACE / name).unlink()


async def receive_files(wire: Wire) -> None:
    while (frame := await wire.receive())[0] is not FrameKind.START:
        kind, name, modified = frame[0], frame[1].decode(), frame[2]
        if kind is FrameKind.FOLDER:
            (WORKSPACE / name).mkdir(parents=True, exist_ok=True)
        elif kind is FrameKind.EXECUTABLE:
            with suppress(FileNotFoundError):
                (WORKSPACE / name).chmod(0o755)
        elif kind is FrameKind.PACKAGES:
            await _receive_packages(wire)
        else:
            path = {
                FrameKind.FILE: WORKSPACE / name,
                FrameKind.FONTS: MATPLOTLIB / name,
                FrameKind.CERTIFICATES: CERTIFICATES,
            }[kind]
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                await _fill(file, wire)
            _set_mode(path)
            os.utime(path, (modified, modified))


def list_workspace() -> Listing:
    return dict(_entries(WORKSPACE, hidden=False))


def list_packages() -> Listing:
    return dict(_entries(PACKAGES, hidden=True))


def size_of(listing: Listing) -> int:
    return sum(each.st_size for each in listing.values() if stat.S_ISREG(each.st_mode))


async def send_changes(wire: Wire, before: Listing, after: Listing) -> None:
    for name in before.keys() - after.keys():
        await wire.send(FrameKind.GONE, os.fsencode(name))
    for name, entry in after.items():
        if stat.S_ISREG(entry.st_mode) and entry.st_mode & stat.S_IXUSR:
            await wire.send(FrameKind.EXECUTABLE, os.fsencode(name))
        if not _differs(before.get(name), entry):
            continue
        if stat.S_ISDIR(entry.st_mode):
            await wire.send(FrameKind.FOLDER, os.fsencode(name))
        elif stat.S_ISREG(entry.st_mode):
            (WORKSPACE / name).chmod(0o600)
            with (WORKSPACE / name).open("rb") as file:
                await wire.send(FrameKind.FILE, os.fsencode(name))
                await wire.send_from_memory(file)
        else:
            await wire.send(FrameKind.LEFT_OUT, os.fsencode(name))


async def send_packages(wire: Wire, before: Listing, after: Listing) -> None:
    if before.keys() == after.keys() and not any(_differs(before[name], after[name]) for name in after):
        return
    with tempfile.TemporaryFile(dir="/dev/shm") as file:
        try:
            with tarfile.open(fileobj=file, mode="w") as archive:
                for name in after:
                    archive.add(PACKAGES / name, name, recursive=False)
        except OSError:
            await wire.send(FrameKind.LEFT_OUT, b"the installed packages")
            return
        file.seek(0)
        await wire.send(FrameKind.PACKAGES)
        await wire.send_from_memory(file)


def _set_mode(path: Path) -> None:
    path.chmod(0o644)
    with path.open("rb") as file:
        if file.read(2) == b"#!":
            path.chmod(0o755)


async def _receive_packages(wire: Wire) -> None:
    # Writing over a library that a kernel has loaded would crash it.
    shutil.rmtree(PACKAGES, ignore_errors=True)
    with tempfile.TemporaryFile(dir="/dev/shm") as file:
        await _fill(file, wire)
        file.seek(0)
        with suppress(OSError, tarfile.TarError), tarfile.open(fileobj=file) as archive:
            # Its links lead out of the folder, and it can touch nothing that the code itself could not.
            archive.extraction_filter = lambda member, _: member
            archive.extractall(PACKAGES)


async def _fill(file: BinaryIO, wire: Wire) -> None:
    while part := await wire.receive_part():
        file.write(part)


def _differs(old: os.stat_result | None, new: os.stat_result) -> bool:
    return old is None or (old.st_ino, old.st_size, old.st_mtime_ns) != (new.st_ino, new.st_size, new.st_mtime_ns)


def _entries(top: Path, *, hidden: bool) -> Iterator[tuple[str, os.stat_result]]:
    waiting = [top]
    while waiting:
        folder = waiting.pop()
        with suppress(OSError):
            folder.chmod(0o755)
        with suppress(OSError):
            for path in sorted(folder.iterdir()):
                if hidden or not (path.name.startswith(".") or path.name == "__pycache__"):
                    entry = path.lstat()
                    yield str(path.relative_to(top)), entry
                    if stat.S_ISDIR(entry.st_mode):
                        waiting.append(path)
