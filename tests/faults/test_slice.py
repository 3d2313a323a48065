"""A quick slice of the fault suite. `python -m tests.faults` runs the whole."""

import subprocess
import sys

import pytest

from tests.faults.plan import KINDS


@pytest.mark.skipif(sys.platform != "linux", reason="The fault suite runs only on Linux.")
@pytest.mark.timeout(400)
def test_no_fault_loses_an_event_doubles_a_write_or_leaks_a_process(pytestconfig):
    command = [sys.executable, "-m", "tests.faults", "--cases", str(len(KINDS)), "--at-once", "1"]
    command += [f"--only={kind}" for kind in ("kill-app", "kill-browser", "drop-socket", "fill-disk")]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
