"""What goes into the sandbox with a block."""

import shutil
from contextlib import suppress
from pathlib import Path

from footwork.core.private_files import make_private_folder
from footwork.core.sizes import MEBIBYTE
from footwork.sandbox.block import Luggage
from footwork.sandbox.certificates import trusted_certificates
from footwork.sandbox.keeping import executables, private_folder
from footwork.sandbox.settings import MOST_FILES, SandboxSettings
from footwork.sandbox.walls import Walls
from footwork.store.workspace import Workspace

# The largest page that a file in memory is rounded up to.
_PAGE = 16 * 1024


def pack(workspace: Workspace, walls: Walls, caps: SandboxSettings) -> tuple[Luggage, list[str]]:
    """Also returns a sentence if some files do not fit. The newest go first."""
    make_private_folder(workspace.folder)
    for left_by_a_crash in private_folder(workspace).glob("arriving-*"):
        shutil.rmtree(left_by_a_crash, ignore_errors=True)
    luggage = Luggage(folders=workspace.folders()[: MOST_FILES // 2], certificates=trusted_certificates())
    luggage.executables = executables(workspace)
    found = {}
    for name in workspace.names():
        with suppress(FileNotFoundError):
            found[name] = (workspace.folder / name).stat()
    room = caps.sandbox_disk_mb * MEBIBYTE
    for name in sorted(found, key=lambda name: -found[name].st_mtime):
        if (size := found[name].st_size + _PAGE) < room and len(luggage.files) + len(luggage.folders) < MOST_FILES:
            luggage.files[name] = workspace.folder / name
            room -= size
    unseen = [repr(name) for name in found if name not in luggage.files]
    if (packages := packages_file(workspace, walls)).exists():
        if packages.stat().st_size < caps.sandbox_disk_mb * MEBIBYTE:
            luggage.packages = packages
        else:
            unseen.insert(0, "the packages installed earlier")
    limit = f"{caps.sandbox_disk_mb:,} MB and {MOST_FILES:,} files"
    named = ", ".join(unseen[:5]) + (" and others" if unseen[5:] else "")
    return luggage, [f"The sandbox holds {limit}, so the code did not see {named}."] if unseen else []


def packages_file(workspace: Workspace, walls: Walls) -> Path:
    """An archive that only the sandbox ever opens."""
    return private_folder(workspace) / f"packages-{walls.name.lower()}.tar"
