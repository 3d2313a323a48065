"""Real browser servers, started as `footwork browser-server` says, and a line to them that can be cut."""

import asyncio
import json
import os
import re
import shutil
import signal
import sys
import tempfile
from contextlib import asynccontextmanager, suppress
from subprocess import PIPE
from urllib.parse import urlsplit

from typer.testing import CliRunner

from footwork.cli.main import app


def printed(*options):
    result = CliRunner().invoke(app, ["browser-server", "--port", "0", "--no-sandbox", *options])
    assert result.exit_code == 0, result.output
    return result.stdout


@asynccontextmanager
async def browser_server(kind, change=lambda text: text):
    """Yields its address. Where the system allows it, the server has its own /tmp, and so no file of the test's."""
    if kind == "cdp":
        script = f"exec {change(printed('--cdp'))}".strip() + " 2>&1"
    else:
        config = json.dumps(json.loads(change(printed())))
        launch = f"{sys.executable} -m playwright launch-server --browser chromium"
        script = f'printf %s \'{config}\' > "$TMPDIR/config"; exec {launch} --config "$TMPDIR/config"'
    # Chromium makes a socket in there, and pytest's folders are too long for the name of one.
    folder = tempfile.mkdtemp()
    command, variables = ["sh", "-c", script], {"TMPDIR": folder}
    if await _can_have_own_disk():
        command, variables = [*_OWN_DISK, *command], {"TMPDIR": "/tmp"}
    process = await asyncio.create_subprocess_exec(
        *command, stdout=PIPE, env=os.environ | variables, start_new_session=True
    )
    try:
        while not (found := re.search(rb"ws://\S+", line := await process.stdout.readline())):
            assert line, "The server did not start."
        draining = asyncio.create_task(process.stdout.read())
        yield found[0].decode()
        draining.cancel()
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        await process.wait()
        shutil.rmtree(folder, ignore_errors=True)


_OWN_DISK = ("unshare", "--mount", "sh", "-c", 'mount -t tmpfs none /tmp && exec "$@"', "sh")


async def _can_have_own_disk():
    if not shutil.which("unshare"):
        return False
    trial = await asyncio.create_subprocess_exec(*_OWN_DISK, sys.executable, "-Sc", "", stderr=PIPE)
    await trial.communicate()
    return trial.returncode == 0


class Cable:
    """Carries connections to a server, at an address of its own."""

    def __init__(self, address):
        self._address = address
        self._ends = []
        self._is_silent = False

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        self.address = urlsplit(self._address)._replace(netloc=f"127.0.0.1:{self.port}").geturl()
        return self

    async def __aexit__(self, *_):
        self.unplug()

    def cut_far_end(self):
        """The server sees its client go, and the client hears nothing."""
        self._is_silent = True
        for _, far in self._ends:
            far.close()

    def unplug(self):
        self._listener.close()
        for near, far in self._ends:
            near.close()
            far.close()

    async def _carry(self, from_near, near):
        from_far, far = await asyncio.open_connection("127.0.0.1", urlsplit(self._address).port)
        self._ends.append((near, far))
        await asyncio.gather(self._pipe(from_near, far), self._pipe(from_far, near))

    async def _pipe(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**18):
                if not self._is_silent:
                    writer.write(data)
        if not self._is_silent:
            writer.close()
