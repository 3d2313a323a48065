"""Bringing what code wrote into the workspace. Only names and bytes arrive, so no link or device ever can."""

import filecmp
import json
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from footwork.core.private_files import write_private
from footwork.core.wording import listed
from footwork.store.workspace import ORIGINALS, Workspace, safe_name

_EXECUTABLES = "executables.json"
_MOST_NAMED = 5
# A much deeper tree could not be deleted with its chat.
_DEEPEST = 30


@dataclass
class FileChanges:
    """What a block changed, by the names that the code used."""

    written: dict[str, Path] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    executables: list[str] = field(default_factory=list)
    """All of them, changed or not."""
    packages: Path | None = None


def file_stats(workspace: Workspace) -> dict[str, os.stat_result]:
    stats = {}
    for name in workspace.names():
        with suppress(OSError):
            stats[name] = (workspace.folder / name).lstat()
    return stats


def changed_since(before: dict[str, os.stat_result], workspace: Workspace) -> list[str]:
    """The files that are new or changed since `file_stats`, for code that wrote straight into the workspace."""
    versions = {name: (stat.st_mtime_ns, stat.st_size) for name, stat in before.items()}
    return [name for name, now in file_stats(workspace).items() if versions.get(name) != (now.st_mtime_ns, now.st_size)]


def private_folder(workspace: Workspace) -> Path:
    """The chat's things that are not the person's files."""
    return workspace.folder.with_name(f"{workspace.folder.name}-sandbox")


def executables(workspace: Workspace) -> set[str]:
    """The names marked executable. Only a list, so that nothing which code wrote becomes a program on the host."""
    return _recorded(private_folder(workspace) / _EXECUTABLES)


def _recorded(record: Path) -> set[str]:
    return set(json.loads(record.read_text("utf-8"))) if record.exists() else set()


def keep_changes(
    changes: FileChanges, workspace: Workspace, given: set[str], *, ok: bool
) -> tuple[list[str], list[str]]:
    """Returns the names that are new or changed, and sentences on whatever was not kept as the code left it."""
    record = private_folder(workspace) / "made.json"
    made = _recorded(record)
    # The person's own files whose originals are kept. Code may change these again, but never delete them.
    rewrites = private_folder(workspace) / "rewritten.json"
    rewritten = _recorded(rewrites)
    saved_as = {name: name for name in given}
    saved, spared, remarks = [], [], []
    folders = set(workspace.folders())
    for name in sorted(changes.gone, reverse=True):
        if name in given and name in made and ok:
            (workspace.folder / name).unlink(missing_ok=True)
            made.remove(name)
        elif name in given:
            spared.append(name)
        elif ok and name in folders:
            with suppress(OSError):
                (workspace.folder / name).rmdir()
    for name in changes.folders:
        with suppress(OSError):
            _folder(workspace, _safe_path(name))
    for name, content in changes.written.items():
        try:
            if name not in given:
                path = _reserve(workspace, name)
            elif name in made | rewritten and ok:
                path = workspace.folder / name
            elif filecmp.cmp(content, path := workspace.folder / name, shallow=False):
                continue
            elif ok:
                original = shutil.copy2(path, _reserve(workspace, f"{ORIGINALS}/{name}"))
                rewritten.add(name)
                write_private(rewrites, json.dumps(sorted(rewritten)))
                remarks.append(f"The earlier {name!r} is kept as {_name_of(Path(original), workspace)!r}.")
            else:
                spared.append(name)
                continue
            content.replace(path)
        except OSError:
            changes.left_out.append(name)
            continue
        saved.append(_name_of(path, workspace))
        saved_as[name] = saved[-1]
        if saved[-1] != name:
            remarks.append(f"{name!r} was saved as {saved[-1]!r}.")
    if saved or changes.gone:
        write_private(record, json.dumps(sorted(made.union(saved) - rewritten)))
    earlier = executables(workspace)
    marked = {saved_as[name] for name in changes.executables if name in saved_as}
    if (now := marked | (earlier - given if ok else earlier)) != earlier:
        write_private(private_folder(workspace) / _EXECUTABLES, json.dumps(sorted(now)))
    remarks = remarks[:_MOST_NAMED]
    if spared:
        reason = "Code cannot delete what was attached or downloaded" if ok else "The code failed"
        remarks.append(f"{reason}, so these are as they were before: {_some(spared)}.")
    if changes.left_out:
        remarks.append(f"Only plain files and folders can be kept, and these were not: {_some(changes.left_out)}.")
    return sorted(saved), remarks


def _safe_path(name: str) -> str:
    if name.count("/") >= _DEEPEST:
        raise OSError("too deep")
    return "/".join(map(safe_name, name.split("/")))


def _reserve(workspace: Workspace, name: str) -> Path:
    folder, _, file = _safe_path(name).rpartition("/")
    return Workspace(_folder(workspace, folder)).reserve(file)


def _folder(workspace: Workspace, name: str) -> Path:
    folder = workspace.folder
    for part in PurePosixPath(name).parts:
        folder /= part
        # Code that once ran on the host may have left a link.
        if folder.is_symlink():
            raise NotADirectoryError(name)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _name_of(path: Path, workspace: Workspace) -> str:
    return path.relative_to(workspace.folder).as_posix()


def _some(names: list[str]) -> str:
    return listed([repr(name[:200]) for name in sorted(names)], _MOST_NAMED)
