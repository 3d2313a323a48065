"""Footwork as people start it: a process of its own, which prints a link."""

import os
import re
import subprocess
from urllib.parse import urlsplit

from tests.support.forking import FOOTWORK, start_footwork

__all__ = ["FOOTWORK", "App"]


class App:
    def __init__(self, home, env=None, command=None, cwd=None):
        self.home = home
        # The model form looks for an Ollama, and must not find the developer's own.
        self.env = {"OLLAMA_HOST": "127.0.0.1:9", **os.environ, "FOOTWORK_HOME": str(home), **(env or {})}
        self.port = 0
        self.printed = ""
        self._command = command
        self._cwd = cwd

    def start(self):
        """A restart keeps the port."""
        place = {"env": self.env, "cwd": self._cwd, "stderr": subprocess.STDOUT}
        if self._command:
            self.process = subprocess.Popen(self._command, stdout=subprocess.PIPE, text=True, **place)
        else:
            self.process = start_footwork(["--no-open", "--port", str(self.port)], **place)
        for line in self.process.stdout:
            self.printed += line
            if found := re.search(r"ready at (\S+)", line):
                self.link = found[1]
                self.port = self.port or urlsplit(self.link).port
                self.url = f"http://127.0.0.1:{self.port}"
                return self
        raise AssertionError(f"Footwork printed no link:\n{self.printed}")

    @property
    def bearer(self):
        """The header that lets a script in while there are no accounts."""
        return {"authorization": f"Bearer {self.link.rpartition('=')[2]}"}

    def stop(self):
        self.process.terminate()
        self.printed += self.process.communicate(timeout=60)[0]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        if self.process.stderr:
            self.process.stderr.close()

    @property
    def log(self):
        path = self.home / "footwork.log"
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.stop()
