"""The options and the printing that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

Headed = Annotated[bool, typer.Option("--headed", help="Show the surfer's browser in a real window.")]
Schema = Annotated[Path | None, typer.Option(metavar="FILE", help="A JSON Schema that the result's data must fit.")]
Yes = Annotated[bool, typer.Option("--yes", help="Approve writes, to sites or by tools, and nothing else.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one event a line, as JSON.")]


def show_window(headed: bool) -> None:
    if headed:
        # The chat reads its own settings, as it must under `chainlit run`.
        os.environ["FOOTWORK_HEADED"] = "true"


def say(text: str) -> None:
    """Prints text that may have come from a page, with nothing in it that could steer the terminal."""
    from footwork.cli.event_printer import harmless

    typer.echo(harmless(text))
