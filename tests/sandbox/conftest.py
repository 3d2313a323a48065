import os
import shlex
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.sandbox.harness import SandboxHarness
from tests.support.needs import require


@pytest.fixture
def harness(tmp_path, monkeypatch):
    require("bubblewrap", shutil.which("bwrap"))
    monkeypatch.setenv("FOOTWORK_SANDBOX", "bubblewrap")
    return SandboxHarness(tmp_path / "home", monkeypatch)


@pytest.fixture(scope="session")
def unprivileged_bwrap(tmp_path_factory):
    """A folder whose `bwrap` starts the real one as an ordinary user, who can reach this Python."""
    needed = {Path(each).resolve() for each in (sys.base_prefix, sys.prefix)}
    closed = {parent for path in needed for parent in path.parents if not parent.stat().st_mode & 0o001}
    view = [part for folder in sorted(closed) for part in ("--tmpfs", folder)]
    view += [part for path in needed for part in ("--dir", path, "--ro-bind", path, path)]
    real, user = shutil.which("bwrap"), ["setpriv", "--reuid=60599", "--regid=60599", "--clear-groups"]
    command = shlex.join(map(str, [real, "--dev-bind", "/", "/", *view, *user, real]))
    script = tmp_path_factory.mktemp("unprivileged") / "bwrap"
    script.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    script.chmod(0o755)
    return script.parent


@pytest.fixture(params=["root", "user"])
def anyones_harness(request, harness, monkeypatch):
    """The kernel's limits work differently for root, so both are tried."""
    if os.getuid() != 0 and request.param == "root":
        pytest.skip("The tests are not run by root.")
    if os.getuid() == 0 and request.param == "user":
        monkeypatch.setenv("PATH", str(request.getfixturevalue("unprivileged_bwrap")), prepend=os.pathsep)
        monkeypatch.setattr("footwork.sandbox.bubblewrap.os", SimpleNamespace(**vars(os) | {"getuid": lambda: 60599}))
    return harness
