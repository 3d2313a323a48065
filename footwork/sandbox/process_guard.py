"""A program that runs a command, and ends it with all that it started once its input closes, as when Footwork dies.

A `server` is passed the input, and gets a moment to end by itself. A `script` gets neither. This file is run by its
path, so it imports only the standard library.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Literal

_GRACE_SECONDS = 0.5


def guarded(kind: Literal["server", "script"], *command: str) -> list[str]:
    """The command line that runs the command under this program."""
    return [sys.executable, "-I", "-S", __file__, kind, *command]


def end_group(leader: int, *, gently: bool = False) -> None:
    """Ends a process and all that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
    else:
        with suppress(OSError):
            os.killpg(leader, signal.SIGTERM if gently else signal.SIGKILL)


def _copy(source: int, target: IO[bytes]) -> None:
    with suppress(OSError):
        while data := os.read(source, 65536):
            target.write(data)
            target.flush()


def _end_on_hang_up(child: "subprocess.Popen[bytes]") -> None:
    if not child.stdin:
        os.read(0, 1)
        end_group(child.pid)
        return
    with suppress(OSError), child.stdin:
        _copy(0, child.stdin)
    for gently in (True, False):
        with suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)
        end_group(child.pid, gently=gently)


def main(kind: str, *command: str) -> None:
    stdin, stderr = (subprocess.PIPE, None) if kind == "server" else (subprocess.DEVNULL, subprocess.STDOUT)
    try:
        child = subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr, start_new_session=True)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    assert child.stdout
    # A server that has stopped reading keeps the hang-up from being seen, and then its client sends this.
    signal.signal(signal.SIGTERM, lambda *_: end_group(child.pid))
    threading.Thread(target=_end_on_hang_up, args=(child,), daemon=True).start()
    printing = threading.Thread(target=_copy, args=(child.stdout.fileno(), sys.stdout.buffer), daemon=True)
    printing.start()
    status = child.wait()
    if sys.platform != "win32":
        end_group(child.pid)
    # A process that has left the group can hold the pipe open for ever.
    printing.join(_GRACE_SECONDS if kind == "server" else 2)
    os._exit(status if status >= 0 else 128 - status)


if __name__ == "__main__":
    main(*sys.argv[1:])
