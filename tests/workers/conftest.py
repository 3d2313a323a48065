import os
import signal
from contextlib import suppress

import pytest

from tests.routines.batch.conftest import keep_routine, register
from tests.support.forking import start_footwork

__all__ = ["keep_routine", "register"]


@pytest.fixture
def hire(start, tmp_path):
    """Starts real workers for the home of `start`, and returns them by their names in the store."""
    hired = []

    def start_workers(store, how_many):
        workers = {}
        for _ in range(how_many):
            known = {*store.workers.ready()}
            hired.append(start_footwork(["worker"], env={**os.environ, "FOOTWORK_HOME": str(tmp_path / "home")}))
            assert "is ready" in hired[-1].stdout.readline(), hired[-1].communicate()
            [name] = {*store.workers.ready()} - known
            workers[name] = hired[-1]
        return workers

    yield start_workers
    for worker in hired:
        if worker.returncode is None:
            with suppress(ProcessLookupError):
                worker.send_signal(signal.SIGKILL)
        worker.wait()
        worker.stdout.close()
        worker.stderr.close()
