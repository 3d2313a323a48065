"""A chat's sandbox with a person behind it, and ways to see what it leaves running."""

import textwrap
from contextlib import suppress
from pathlib import Path

from footwork.core.settings import Settings
from footwork.network.filter import Network
from footwork.sandbox.code import Code
from footwork.sandbox.sandbox import Sandbox
from footwork.store.workspace import Workspace
from tests.network.world import World
from tests.support.overseeing import Overseer


class SandboxHarness:
    def __init__(self, home, monkeypatch, kernel=None):
        self.kernel = kernel
        self.home = home
        self.workspace = Workspace(home / "chats" / "this" / "workspace")
        self.person = Overseer()
        self.world = World()
        self.world.reset()
        self._monkeypatch = monkeypatch
        self.new_run()

    def new_run(self, **caps):
        for name, value in caps.items():
            self._monkeypatch.setenv(f"FOOTWORK_SANDBOX_{name.upper()}", str(value))
        network = Network(self.world.resolve, self.world.connect).filter_for(self.person.oversight.trust)
        self.sandbox = Sandbox(Settings(home=self.home), self.workspace, self.person.oversight, network, self.kernel)

    def attach(self, name, text):
        self.workspace.reserve(name).write_text(text)

    def read(self, name):
        return self.workspace.path(name).read_text()

    async def python(self, source):
        return await self.sandbox.run(Code("python", textwrap.dedent(source)), keep_variables=bool(self.kernel))

    async def sh(self, source):
        return await self.sandbox.run(Code("sh", textwrap.dedent(source)), keep_variables=bool(self.kernel))


def running(mark):
    """How many processes have this as an argument."""
    count = 0
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            count += mark.encode() in file.read_bytes().split(b"\0")
    return count


def process_named(name):
    """Its folder under /proc, if it is alive."""
    for file in Path("/proc").glob("[0-9]*/comm"):
        with suppress(OSError):
            if file.read_text().strip() == name:
                return file.parent
    return None


def stubborn(mark):
    """Code that ignores SIGTERM and leaves a daemon. Both are marked, and end by themselves after a minute."""
    return f"""
        import os, signal, sys
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        print("started")
        if os.fork() == 0:
            os.setsid()
            if os.fork():
                os._exit(0)
        os.execv(sys.executable, [sys.executable, "-c", "import time; time.sleep(60)", {mark!r}])
    """
