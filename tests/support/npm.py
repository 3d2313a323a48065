"""Packages from npm, installed when a test first needs them."""

import hashlib
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.needs import require


def install(folder: Path) -> None:
    npm_once(folder, [], "install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund")


def bundle(folder: Path) -> Path:
    """The folder that holds a bundle of each script in pages/."""
    pages, bundles = sorted((folder / "pages").glob("*.js")), folder / "node_modules" / ".bundles"
    install(folder)
    npm_once(folder, pages, "run", "bundle", "--", *map(str, pages), f"--outdir={bundles}")
    return bundles


def npm_once(folder: Path, sources: list[Path], *arguments: str) -> None:
    """Runs again only when package.json or a source has changed."""
    # npm leaves alone the folders whose names start with a dot.
    (stamps := folder / "node_modules" / ".stamps").mkdir(parents=True, exist_ok=True)
    stamp = stamps / arguments[0]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in (folder / "package.json", *sources))).hexdigest()
    # Each xdist worker has a session of its own.
    with FileLock(stamps / "lock"):
        if stamp.exists() and stamp.read_text() == digest:
            return
        npm = shutil.which("npm")
        require("npm", npm)
        ran = subprocess.run([npm, *arguments], cwd=folder, capture_output=True, text=True, check=False)
        if ran.returncode:
            pytest.fail(f"npm {arguments[0]} failed:\n{ran.stdout}{ran.stderr}")
        stamp.write_text(digest)
