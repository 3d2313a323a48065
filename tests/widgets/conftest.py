"""Installs the widgets from npm when they are first needed, and serves a bundle of each on loopback."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.site import Site, serve

_HERE = Path(__file__).parent
_MODULES = _HERE / "node_modules"
_BUNDLES = _MODULES / ".bundles"


@pytest.fixture(scope="session")
def bundles() -> Path:
    pages = sorted((_HERE / "pages").glob("*.js"))
    _BUNDLES.mkdir(parents=True, exist_ok=True)
    # Each xdist worker has a session of its own. npm leaves alone the folders whose names start with a dot.
    with FileLock(_BUNDLES / "lock"):
        _npm_once("installed", [], "install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund")
        _npm_once("bundled", pages, "run", "bundle", "--", *map(str, pages), f"--outdir={_BUNDLES}")
    return _BUNDLES


@pytest.fixture
def site(bundles: Path) -> Iterator[Site]:
    with serve(bundles) as site:
        yield site


def _npm_once(stamp_name: str, sources: list[Path], *arguments: str) -> None:
    """Runs again only when package.json or a source has changed."""
    stamp = _BUNDLES / stamp_name
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in (_HERE / "package.json", *sources))).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    npm = shutil.which("npm")
    if npm is None:
        stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        stop("The widget tests need npm, which comes with Node.js, to install the widgets.")
    ran = subprocess.run([npm, *arguments], cwd=_HERE, capture_output=True, text=True, check=False)
    if ran.returncode:
        pytest.fail(f"npm {arguments[0]} failed:\n{ran.stdout}{ran.stderr}")
    stamp.write_text(digest)
