"""Installing what the benchmarks need beside them, so that Footwork's own environment stays as it is."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "benchmarks" / "results"
_FOLDER = ROOT / "benchmarks" / ".tools"
# Where scripts/setup leaves uv on a machine that had none.
_PRIVATE_UV = (".tools/pip/bin/uv", ".tools/venv/bin/uv", ".tools/uv")


def environment(name: str, packages: Sequence[str], *, afresh: bool = False) -> Path:
    """The Python of an environment that holds these packages."""
    folder = _FOLDER / name
    python = folder / "bin" / "python"
    if afresh or not _holds(folder, packages):
        _uv("venv", "--clear", "--no-project", "--python", sys.executable, folder)
        # Without bytecode, whatever a contender imports late would be compiled while it is being timed.
        _install(folder, packages, "--python", python, "--compile-bytecode")
    return python


def unpacked(name: str, package: str) -> Path:
    """A folder with the package's files and none of its dependencies."""
    folder = _FOLDER / name
    if not _holds(folder, [package]):
        _install(folder, [package], "--python", sys.executable, "--no-deps", "--target", folder)
    return folder


def _holds(folder: Path, packages: Sequence[str]) -> bool:
    receipt = folder / "installed.txt"
    return receipt.exists() and receipt.read_text().splitlines() == list(packages)


def _install(folder: Path, packages: Sequence[str], *options: str | Path) -> None:
    print(f"Installing {', '.join(packages)}...", file=sys.stderr)
    _uv("pip", "install", *options, *packages)
    (folder / "installed.txt").write_text("\n".join(packages))


def _uv(*arguments: str | Path) -> None:
    uv = next(filter(None, map(shutil.which, ("uv", *(ROOT / each for each in _PRIVATE_UV)))), None)
    if uv is None:
        sys.exit("uv was not found; run scripts/setup first.")
    # Outside the project, whose constraints are for Footwork alone.
    if subprocess.run([uv, "--quiet", *arguments], cwd=ROOT.anchor).returncode:
        sys.exit("The installation failed; uv's message is above.")
