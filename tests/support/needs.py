"""Programs that some tests need."""

import os

import pytest


def require(name, is_there):
    """CI runs every test, so there a missing program is a failure."""
    if not is_there:
        stop = pytest.fail if os.environ.get("FOOTWORK_TEST_NEEDS_ALL") else pytest.skip
        stop(f"This needs {name}, which scripts/test installs when run as root on Debian or Ubuntu.")
