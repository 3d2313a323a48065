"""Runs an MCP server, and ends it with all that it started once its input closes, even if Footwork was killed.

This is a script for macOS and Linux, started as the leader of a process group. On Windows a job object does the same.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

_GRACE_SECONDS = 0.5


def _relay_input(server: "subprocess.Popen[bytes]") -> None:
    assert server.stdin
    with suppress(OSError), server.stdin as pipe:
        while chunk := os.read(0, 65536):
            pipe.write(chunk)
            pipe.flush()
    for each in (signal.SIGTERM, signal.SIGKILL):
        with suppress(subprocess.TimeoutExpired):
            server.wait(_GRACE_SECONDS)
        os.killpg(os.getpid(), each)


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: None)
    try:
        server = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE)
    except OSError as error:
        sys.exit(f"{sys.argv[1]}: {error.strerror}")
    threading.Thread(target=_relay_input, args=(server,), daemon=True).start()
    server.wait()
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()
