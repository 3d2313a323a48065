"""`footwork mcp`: the command that a desktop assistant starts."""

import os
from pathlib import Path
from typing import Annotated

import typer

from footwork.cli.options import Headed, Yes, show_window
from footwork.core.errors import FootworkError
from footwork.core.settings import Settings, load_settings
from footwork.mcp_server.terms import USUAL_WAIT, Terms


def mcp(
    folder: Annotated[
        list[Path] | None, typer.Option(help="A folder whose files the assistant may attach; may be given again.")
    ] = None,
    wait: Annotated[
        int, typer.Option(min=1, metavar="SECONDS", help="How long one call waits before it says 'running'.")
    ] = USUAL_WAIT,
    yes: Yes = False,
    headed: Headed = False,
) -> None:
    """Serve chores and routines to a desktop assistant, by MCP on standard input and output."""
    from footwork.cli.event_printer import claim_output

    output_bytes = os.fdopen(os.dup(claim_output().fileno()), "wb")
    # A team's own code, or a program that it starts, must not read the client's messages.
    input_bytes = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)

    import asyncio

    from footwork.core.logs import start_logging
    from footwork.mcp_server.standard_streams import serve_on

    show_window(headed)
    # No shell stands between a client's configuration and this command.
    folders = tuple(each.expanduser().resolve() for each in folder or ())
    if missing := [each for each in folders if not each.is_dir()]:
        raise FootworkError(f"There is no folder {missing[0]}; mend --folder in the assistant's configuration.")
    settings = load_settings(Settings)
    start_logging(settings.home)
    asyncio.run(serve_on(input_bytes, output_bytes, settings, Terms(folders, wait, approves_writes=yes)))
