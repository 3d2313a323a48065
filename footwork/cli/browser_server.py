"""`footwork browser-server`: how to start a browser on another machine so that Footwork can guard it."""

import json
import secrets
import shlex
from typing import Annotated

import typer

from footwork.core.settings import Settings, load_settings

_AT = "A name, address or range (10.0.0.0/24) at which the browser finds Footwork; may be given again."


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
