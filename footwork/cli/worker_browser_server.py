"""`footwork worker` and `footwork browser-server`: the processes that help the chat app."""

import json
import secrets
import shlex
import signal
from functools import partial
from typing import Annotated

import typer

from footwork.core.settings import Settings, load_settings

_AT = "A name, address or range (10.0.0.0/24) at which the browser finds Footwork; may be given again."


def worker() -> None:
    """Do the rows and schedules of the Footwork that has the same data folder and database."""
    import asyncio

    from footwork.app.hub import Hub
    from footwork.core.logs import start_logging
    from footwork.runs.run import Mode
    from footwork.store.errors import TakenForDeadError
    from footwork.workers.worker_process import Worker

    async def work() -> None:
        loop, closing, lost = asyncio.get_running_loop(), asyncio.Event(), asyncio.Event()
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, lambda *_: loop.call_soon_threadsafe(closing.set))
        for event in (lost, closing):
            hub.store.when_lost(partial(loop.call_soon_threadsafe, event.set))
        await Worker(hub).work(lambda: typer.echo("The worker is ready. Press Ctrl+C to close it."), closing)
        if lost.is_set():
            raise TakenForDeadError

    settings = load_settings(Settings)
    start_logging(settings.home)
    hub = Hub(settings, Mode(attended=False))
    asyncio.run(work())


def browser_server(
    footwork_at: Annotated[list[str] | None, typer.Option(help=_AT)] = None,
    host: Annotated[str, typer.Option(help="The address that Playwright's server listens on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port that the server listens on.")] = 9323,
    program: Annotated[str | None, typer.Option(help="The browser there; else the one that is found here.")] = None,
    sandbox: Annotated[bool, typer.Option(help="Chromium's own sandbox, which cannot run as root.")] = True,
    cdp: Annotated[bool, typer.Option("--cdp", help="Print a command that starts Chromium for CDP instead.")] = False,
) -> None:
    """Print the config for `playwright launch-server --browser chromium --config FILE`."""
    from footwork.browser.chromium.find import find_browser
    from footwork.browser.remote.guard_check import WITHOUT_PLAYWRIGHT, server_flags

    flags = server_flags(footwork_at or ["127.0.0.1"])
    found = program or find_browser(load_settings(Settings))
    if cdp:
        flags += [*WITHOUT_PLAYWRIGHT, f"--remote-debugging-port={port}", *([] if sandbox else ["--no-sandbox"])]
        typer.echo(f'{shlex.join([str(found or "chromium"), *flags])} --user-data-dir="$(mktemp -d)"')
        return
    config = {"host": host, "port": port, "wsPath": secrets.token_hex(24), "chromiumSandbox": sandbox, "args": flags}
    typer.echo(json.dumps(config | ({"executablePath": str(found)} if found else {}), indent=2))
