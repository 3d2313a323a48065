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
    # Forked processes share most of their pages. Counting each once is slow, so it is done only when it matters.
    if sum(map(_held, statuses.values())) >= room and sum(map(_fair_share, statuses)) >= room:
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


def _held(status: str) -> int:
    return _total(status, "RssAnon|RssShmem|VmSwap|VmPTE") * 1024


def _fair_share(process: Path) -> int:
    with suppress(OSError):
        if share := _total((process / "smaps_rollup").read_text("latin-1"), "Pss_Anon|Pss_Shmem|SwapPss") * 1024:
            return share
    # Read afresh, since it may have ended just now.
    return _held(_statuses().get(process, ""))


def _total(table: str, fields: str) -> int:
    return sum(map(int, re.findall(rf"^(?:{fields}):\s+(\d+)", table, re.MULTILINE)))
