"""The options that several commands take."""

import os
from typing import Annotated

import typer

Headed = Annotated[bool, typer.Option("--headed", help="Show the surfer's browser in a real window.")]
Yes = Annotated[bool, typer.Option("--yes", help="Approve writes, to sites or by tools, and nothing else.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one event a line, as JSON.")]


def show_window(headed: bool) -> None:
    if headed:
        # The chat reads its own settings, as it must under `chainlit run`.
        os.environ["FOOTWORK_HEADED"] = "true"
