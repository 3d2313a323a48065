"""One Footwork with its own small disk, and every process that it has ever started. It needs Linux."""

import asyncio
import ctypes
import os
import signal
import subprocess
import threading
from contextlib import suppress

import psutil

from tests.support.app import App

_PR_SET_CHILD_SUBREAPER = 36
_SECONDS_TO_GO = 20
_SETTINGS = {
    "FOOTWORK_PAGE_TIMEOUT": "10",
    "FOOTWORK_SEARCH_ENGINES": "http://127.0.0.1:9/?q={query}",
    "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
}


class Rig:
    def __init__(self, folder, model_env, *, has_own_mounts):
        # Whatever loses its parent becomes a child of this process, so none can slip out of sight.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        self.disk = folder / "disk"
        self.disk.mkdir()
        (scratch := folder / "tmp").mkdir()
        if has_own_mounts:
            subprocess.run(["mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", self.disk], check=True)
        self._is_mounted = has_own_mounts
        self.app = App(self.disk / "home", model_env | _SETTINGS | {"TMPDIR": str(scratch)})
        self.is_up = False
        self._own = set()

    async def start(self):
        await asyncio.to_thread(self.app.start)
        self.is_up = True
        # A pipe that nobody reads would stop the app once it is full.
        threading.Thread(target=_drain, args=(os.dup(self.app.process.stdout.fileno()),), daemon=True).start()
        self._own = {each for each in psutil.Process().children() if "multiprocessing" in " ".join(_command(each))}

    async def end(self, number):
        self.is_up = False
        self.app.process.send_signal(number)
        await asyncio.to_thread(self.app.process.wait, 60)
        has_ended = self.app.process.returncode is not None
        self.app.kill()
        return has_ended

    def browsers(self):
        """The main process of each."""
        family = psutil.Process(self.app.process.pid).children(recursive=True)
        return [each for each in family if "--footwork-browser" in " ".join(_command(each))]

    def signal_browser(self, number):
        """Returns whether there was one."""
        browsers = self.browsers()
        for browser in browsers:
            with suppress(psutil.Error):
                for each in [browser, *(browser.children(recursive=True) if number == signal.SIGSTOP else [])]:
                    with suppress(psutil.Error):
                        each.send_signal(number)
        return bool(browsers)

    def fill_disk(self):
        with suppress(OSError), (self.disk / "filler").open("wb", buffering=0) as filler:
            while True:
                filler.write(bytes(1 << 20))

    def free_disk(self):
        (self.disk / "filler").unlink(missing_ok=True)

    async def end_leaked(self):
        """Returns the commands of those that had not gone by themselves."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_GO):
                while self._strays():  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
        strays = self._strays()
        commands = [" ".join(_command(each))[:100] for each in strays]
        for each in strays:
            with suppress(psutil.Error):
                each.kill()
        return commands

    def _strays(self):
        """All but the app with one driver and one browser, at rest."""
        everyone = {each for each in psutil.Process().children(recursive=True) if _command(each)} - self._own
        if self.is_up:
            app = psutil.Process(self.app.process.pid)
            everyone.discard(app)
            drivers = [each for each in app.children() if "run-driver" in _command(each)]
            with suppress(psutil.Error):
                if drivers:
                    driver = max(drivers, key=lambda each: each.create_time())
                    family = {driver, *driver.children(recursive=True)}
                    # Chromium sets its crash reporters free of itself.
                    helpers = {each for each in everyone if "crashpad" in " ".join(_command(each)[:1])}
                    everyone -= family | {each for each in helpers if each.create_time() >= driver.create_time()}
        return everyone

    def close(self):
        if self._is_mounted:
            subprocess.run(["umount", "--lazy", self.disk], check=True)


def _command(process):
    """Empty for one that has ended."""
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def _drain(descriptor):
    while os.read(descriptor, 65536):
        pass
    os.close(descriptor)
