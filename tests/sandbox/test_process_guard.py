import signal
import subprocess
import sys

import pytest

from footwork.sandbox.process_guard import guarded


def test_a_script_gets_no_input_and_its_errors_and_status_come_back():
    source = "import sys; print(repr(sys.stdin.read()), file=sys.stderr); sys.exit(3)"
    pipe = subprocess.PIPE
    with subprocess.Popen(guarded("script", sys.executable, "-c", source), stdin=pipe, stdout=pipe) as guard:
        assert (guard.stdout.read().strip(), guard.wait()) == (b"''", 3)


@pytest.mark.skipif(sys.platform == "win32", reason="There a job object ends a server")
def test_a_server_that_does_not_read_is_ended_when_its_guard_is_told_to_end():
    source = "import time; print(flush=True); time.sleep(60)"
    pipe = subprocess.PIPE
    with subprocess.Popen(guarded("server", sys.executable, "-c", source), stdin=pipe, stdout=pipe) as guard:
        guard.stdout.readline()
        guard.terminate()
        assert guard.wait() == 128 + signal.SIGKILL
