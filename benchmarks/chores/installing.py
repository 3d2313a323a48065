"""Getting an app's programs, and a fresh copy of its data."""

import fcntl
import hashlib
import inspect
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.chores.chore import App
from benchmarks.chores.serving import FILES, SetUpError, Site, is_listening
from benchmarks.installing import environment

CACHE = Path(tempfile.gettempdir()) / "footwork-chores"
PHP = ("php-cli", "php-gd", "php-intl", "php-mbstring", "php-mysql", "php-sqlite3", "php-xml")


def python_packages(cache: Path, name: str, *packages: str) -> None:
    environment(str(cache / "python" / name), packages)


def system_packages(*packages: str, answers: str = "") -> None:
    """Only for packages that hold no service. Leaving out what they recommend keeps web servers away."""
    states = subprocess.run(["dpkg-query", "-Wf", "${db:Status-Status}\n", *packages], capture_output=True, text=True)
    if states.stdout.split() == ["installed"] * len(packages):
        return
    if os.geteuid():
        raise SetUpError(f"As root, run: apt-get install --no-install-recommends {' '.join(packages)}")
    print(f"Installing {', '.join(packages)}...", file=sys.stderr)
    _run("debconf-set-selections", given=answers)
    _run("apt-get", "update")
    _run("apt-get", "-o", "DPkg::Lock::Timeout=600", "install", "--yes", "--no-install-recommends", *packages)


def unpacked_packages(folder: Path, *packages: str) -> None:
    """Their files alone, so that no service is set up or started."""
    receipt = folder / "unpacked.txt"
    if receipt.exists() and receipt.read_text().split() == list(packages):
        return
    print(f"Unpacking {', '.join(packages)}...", file=sys.stderr)
    with tempfile.TemporaryDirectory() as downloads:
        _run("apt-get", "download", *packages, inside=downloads)
        for package in Path(downloads).glob("*.deb"):
            _run("dpkg", "--extract", str(package), str(folder))
    receipt.write_text("\n".join(packages))


def copy_following_links(source: Path, target: Path) -> None:
    """Debian spreads an app over /usr, /etc and /var with links, some of which lead nowhere."""

    def dangling(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if not Path(folder, name).exists()]

    shutil.copytree(source, target, ignore=dangling, dirs_exist_ok=True)


def prepare(app: App, cache: Path) -> Path:
    """Installs and seeds the app, unless that has been done. Returns the template of its data."""
    recipe = inspect.getsource(app.seed).encode() + b"".join(map(Path.read_bytes, _seed_files(app)))
    template = cache / "templates" / f"{app.name}-{hashlib.sha256(recipe).hexdigest()[:8]}"
    template.parent.mkdir(parents=True, exist_ok=True)
    with (cache / f"{app.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        app.install(cache)
        if not template.exists():
            print(f"Seeding {app.name}...", file=sys.stderr)
            unfinished = template.with_suffix(".unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            with Site(cache, unfinished) as site:
                app.seed(site)
            unfinished.rename(template)
    return template


@contextmanager
def started(app: App, cache: Path) -> Iterator[Site]:
    template = prepare(app, cache)
    with tempfile.TemporaryDirectory(prefix=f"{app.name}-", ignore_cleanup_errors=True) as folder:
        shutil.copytree(template, folder, symlinks=True, dirs_exist_ok=True)
        with Site(cache, Path(folder)) as site:
            app.start(site)
            site.wait_until(lambda: is_listening(site.port))
            yield site


def _seed_files(app: App) -> list[Path]:
    return sorted((FILES / app.name).glob("seed.*"))


def _run(*command: str, given: str = "", inside: str | None = None) -> None:
    variables = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    done = subprocess.run(command, input=given, cwd=inside, env=variables, capture_output=True, text=True)
    if done.returncode:
        raise SetUpError(f"{' '.join(command)} failed:\n{done.stderr[-3000:]}")
