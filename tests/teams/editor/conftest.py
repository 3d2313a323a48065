import ast
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from filelock import FileLock

from footwork.core.settings import Settings
from footwork.teams.catalog import Catalog
from footwork.teams.editor.save import OwnTeams

_CACHE = Path(__file__).parent / ".cache"
# The first gives an agent tools, and the second gives it workbenches.
_STUDIO_VERSIONS = ("0.4.2.2", "0.4.3.dev2")
_GALLERY = re.compile(r"""JSON\.parse\(('\{"id":"gallery(?:[^'\\]|\\.)*')\)""")


@pytest.fixture(scope="session", params=_STUDIO_VERSIONS)
def gallery(request):
    """AutoGen Studio's own, which its wheel holds inside a script. Nothing in the wheel is installed or run."""
    wheel = _CACHE / f"autogenstudio-{request.param}-py3-none-any.whl"
    _CACHE.mkdir(exist_ok=True)
    with FileLock(_CACHE / "lock"):
        if not zipfile.is_zipfile(wheel):
            options = ["--quiet", "--no-deps", "--only-binary=:all:", "--ignore-requires-python", f"--dest={_CACHE}"]
            subprocess.run(
                [sys.executable, "-m", "pip", "download", *options, f"autogenstudio=={request.param}"], check=True
            )
    with zipfile.ZipFile(wheel) as files:
        script = next(name for name in files.namelist() if re.search(r"pages-gallery-tsx-\w+\.js$", name))
        return json.loads(ast.literal_eval(_GALLERY.search(files.read(script).decode())[1]))


@pytest.fixture
def catalog(tmp_path):
    return Catalog(tmp_path / "home")


@pytest.fixture
def own(catalog, tmp_path):
    return OwnTeams(catalog, Settings(home=tmp_path / "home"))
