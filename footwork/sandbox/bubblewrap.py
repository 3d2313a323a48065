"""The sandbox on Linux: the system's programs and Footwork's own Python, read-only, and nothing else."""

import asyncio
import os
import site
import sys
from collections.abc import Sequence
from pathlib import Path

import footwork
from footwork.sandbox.backend import BOOT, folder_sizes
from footwork.sandbox.code import SandboxSettings
from footwork.sandbox.process_guard import end_group

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_ALSO_NEEDED = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts", "/etc/localtime", "/var/cache/fontconfig")
_NOT_SYSTEM = (Path("/usr/src"), Path("/usr/local/src"), Path("/usr/local/etc"))


class Bubblewrap:
    name = "bubblewrap"

    def __init__(self, program: str, *, sizes_folders: bool) -> None:
        """Before version 0.7 it cannot size a folder, and the supervisor's watch alone keeps the limit."""
        self._sizes_folders = sizes_folders
        self._program = program
        self._installed = [Path(each).resolve() for each in site.getsitepackages() if Path(each).is_dir()]
        self.libraries: Sequence[str] = [f"/opt/libraries/{number}" for number in range(len(self._installed))]
        self.environment: dict[str, str] | None = {"PATH": "/usr/local/bin:/usr/bin:/bin"}

    def command(self, caps: SandboxSettings, home: Path, user: int, label: str) -> list[str]:
        python = Path(sys.executable if sys.prefix == sys.base_prefix else vars(sys)["_base_executable"]).resolve()
        options = ["--die-with-parent", "--as-pid-1", "--hostname", "sandbox", "--cap-drop", "ALL"]
        options += [f"--unshare-{each}" for each in ("pid", "net", "ipc", "uts", "cgroup-try")]
        # Root in a user namespace is still root to the limit on processes, so there the supervisor becomes a real user.
        as_root = ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
        options += as_root if os.getuid() == 0 else ["--unshare-user", "--uid", str(user), "--gid", str(user)]
        options += ["--proc", "/proc", "--dev", "/dev"]
        for folder, size in folder_sizes(caps).items():
            options += ["--perms", "1777", *["--size", str(size)] * self._sizes_folders, "--tmpfs", folder]
        options += self._view(python, home)
        # The supervisor writes these two.
        options += [part for name in ("hosts", "passwd") for part in ("--symlink", f"/tmp/home/{name}", f"/etc/{name}")]
        options += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]
        return [self._program, *options, str(python), "-I", "-S", "-X", "utf8", "-c", BOOT]

    async def tear_down(self, process: asyncio.subprocess.Process, label: str) -> None:
        end_group(process.pid)

    def _view(self, python: Path, home: Path) -> list[str]:
        links = [Path(each) for each in _SYSTEM if Path(each).is_symlink()]
        system = [Path(each) for each in (*_SYSTEM, *_ALSO_NEEDED) if Path(each) not in links]
        # Not the whole prefix, which may be the home folder or ~/.local.
        own = [python, python.parents[1] / "lib", python.parents[1] / "lib64"]
        own = [path for path in own if not any(path.is_relative_to(each) for each in system)]
        shown = {path: path.resolve() for path in system + own if path.exists()}
        shown |= dict(zip(map(Path, self.libraries), self._installed, strict=True))
        private = {each.resolve() for each in (home, Path.home(), Path(footwork.__file__).parents[1], *_NOT_SYSTEM)}
        options = [part for link in links for part in ("--symlink", str(link.readlink()), str(link))]
        for inside, outside in shown.items():
            options += ["--dir", str(inside.parent), "--ro-bind", str(outside), str(inside)]
            within = [each for each in private if outside in each.parents and each.is_dir()]
            for folder in within:
                if not any(other in folder.parents for other in within):
                    options += _covered(inside / folder.relative_to(outside), python)
        return options


def _covered(folder: Path, python: Path) -> list[str]:
    """An empty folder in its place, but for Python if that lives there."""
    options = ["--tmpfs", str(folder)]
    if folder in python.parents:
        for path in (python, python.parents[1] / "lib"):
            options += ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]
    return [*options, "--remount-ro", str(folder)]
