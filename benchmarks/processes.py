"""A contender's process and all that it starts. Reads /proc, so it needs Linux."""

import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from benchmarks.installing import ROOT
from benchmarks.speed.dialects import ChoreFailedError

# No real key, proxy or setting may reach a contender.
_KEPT_VARIABLES = ("PATH", "LANG", "LD_LIBRARY_PATH")
_IDLE_SAMPLE_SECONDS, _IDLE_TICKS, _MOST_IDLE_SAMPLES = 0.2, 2, 15


class Process:
    def __init__(self, command: Sequence[str | Path], variables: Mapping[str, str], home: Path, log: Path) -> None:
        kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        env = {**kept, "HOME": str(home), "TMPDIR": str(home), "PYTHONPATH": str(ROOT), **variables}
        with log.open("a") as errors:
            self._child = subprocess.Popen(
                command, env=env, cwd=home, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def tell(self, line: str) -> None:
        print(line, file=self._child.stdin, flush=True)

    def expect(self, pattern: str, seconds: float) -> re.Match[str]:
        """The next line of its output that matches."""
        try:
            while (line := self._lines.get(timeout=seconds)) is not None:
                if match := re.search(pattern, line):
                    return match
        except Empty:
            raise ChoreFailedError(f"it was silent for {seconds:g} s") from None
        raise ChoreFailedError("its process ended")

    def megabytes(self) -> float:
        """Proportional set size, which counts a page that processes share once."""
        kilobytes = 0
        for pid in self._tree():
            with suppress(OSError):
                kilobytes += sum(map(int, re.findall(r"^Pss: +(\d+)", _proc(pid, "smaps_rollup"), re.MULTILINE)))
        return kilobytes / 1024

    def wait_until_idle(self) -> None:
        for _ in range(_MOST_IDLE_SAMPLES):
            before = self._processor_ticks()
            time.sleep(_IDLE_SAMPLE_SECONDS)
            if abs(self._processor_ticks() - before) <= _IDLE_TICKS:
                return

    def stop(self) -> None:
        if self._child.poll() is not None:
            return
        tree = self._tree()
        self._child.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(15)
        # A browser left behind would slow whatever is measured next.
        for pid in tree:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self._child.wait()

    def kill(self) -> None:
        """With no warning, as kill -9 does. What it started is left to end by itself."""
        self._child.kill()
        self._child.wait()

    @property
    def has_ended(self) -> bool:
        return self._child.poll() is not None

    def own_megabytes(self) -> float:
        """Resident, without the processes that it started."""
        return sum(map(int, re.findall(r"^VmRSS:\s+(\d+)", _proc(self._child.pid, "status"), re.MULTILINE))) / 1024

    def _read(self) -> None:
        for line in self._child.stdout or ():
            self._lines.put(line)
        self._lines.put(None)

    def _processor_ticks(self) -> int:
        ticks = 0
        for pid in self._tree():
            with suppress(OSError):
                ticks += sum(map(int, _status(pid)[11:13]))
        return ticks

    def _tree(self) -> list[int]:
        children: dict[int, list[int]] = {}
        for pid in (int(path.name) for path in Path("/proc").glob("[0-9]*")):
            with suppress(OSError):
                children.setdefault(int(_status(pid)[1]), []).append(pid)
        tree = [self._child.pid]
        for pid in tree:
            tree += children.get(pid, [])
        return tree


def _status(pid: int) -> list[str]:
    """The fields after the name: 1 is the parent, and 11 and 12 are the ticks spent in user and kernel mode."""
    return _proc(pid, "stat").rpartition(")")[2].split()


def _proc(pid: int, name: str) -> str:
    return Path("/proc", str(pid), name).read_text(errors="replace")
