"""A program that runs a command, and ends it and its children once standard input closes, as when Footwork dies."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress


def main() -> None:
    code = subprocess.Popen(
        sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, start_new_session=True
    )

    def end_it() -> None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(code.pid)], capture_output=True)
        else:
            with suppress(OSError):
                os.killpg(code.pid, signal.SIGKILL)

    def end_it_on_hang_up() -> None:
        os.read(0, 1)
        end_it()

    def pass_output() -> None:
        assert code.stdout
        with suppress(OSError):
            while data := os.read(code.stdout.fileno(), 65536):
                sys.stdout.buffer.write(data)
                sys.stdout.buffer.flush()

    threading.Thread(target=end_it_on_hang_up, daemon=True).start()
    printing = threading.Thread(target=pass_output, daemon=True)
    printing.start()
    status = code.wait()
    if sys.platform != "win32":
        end_it()
    # A process that has left the group can hold the pipe open for ever.
    printing.join(2)
    os._exit(status if status >= 0 else 128 - status)


if __name__ == "__main__":
    main()
