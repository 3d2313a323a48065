"""The limits that hold for all of the code's processes together."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path

from .layout import PACKAGES, WORKSPACE

_SCRATCH = ("/tmp", "/dev/shm")
# Even an empty file takes memory. A large package has some ten thousand.
_MOST_ENTRIES = 50_000


def limit_reached(memory: int, processes: int, disk: int) -> str | None:
    statuses = _statuses()
    if sum(_total(status, "Threads") for status in statuses.values()) >= processes:
        return "processes"
    disks = [os.statvfs(folder) for folder in (WORKSPACE, PACKAGES)]
    scratch = [os.statvfs(folder) for folder in _SCRATCH]
    if max(map(_used, disks)) >= disk:
        return "disk"
    if any(each.f_files - each.f_ffree > _MOST_ENTRIES for each in disks + scratch):
        return "entries"
    room = memory - sum(map(_used, scratch))
    held = {folder: _total(status, "RssAnon|RssShmem|VmSwap|VmPTE") * 1024 for folder, status in statuses.items()}
    # Forked processes share most of their pages. Counting each once is slow, so it is done only when it matters.
    if sum(held.values()) >= room and sum(_fair_share(*each) for each in held.items()) >= room:
        return "memory"
    return None


def _used(folder: os.statvfs_result) -> int:
    return (folder.f_blocks - folder.f_bfree) * folder.f_frsize


def _statuses() -> dict[Path, str]:
    statuses = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            # Once a process's first thread has ended, only the others tell of its memory.
            for thread in (process / "task").iterdir() if process.name != "1" else ():
                statuses[process] = (thread / "status").read_text("latin-1")
                if "\nRssAnon:" in statuses[process]:
                    break
    return statuses


def _fair_share(process: Path, held: int) -> int:
    try:
        return _total((process / "smaps_rollup").read_text("latin-1"), "Pss_Anon|Pss_Shmem|SwapPss") * 1024 or held
    except OSError:
        return held


def _total(table: str, fields: str) -> int:
    return sum(map(int, re.findall(rf"^(?:{fields}):\s+(\d+)", table, re.MULTILINE)))
