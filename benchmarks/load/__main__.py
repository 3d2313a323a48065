"""python -m benchmarks.load"""

import asyncio
import sys
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.load import crowd, locked, steady, stored

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


class Part(StrEnum):
    CROWD = "crowd"
    STEADY = "steady"
    STORED = "stored"
    LOCKED = "locked"


@app.command()
def main(
    part: Annotated[Part | None, typer.Argument(help="Only this part.")] = None,
    people: Annotated[int, typer.Option(min=2, help="How many are in the crowd.")] = 20,
    runs: Annotated[int, typer.Option(min=4, help="How many are done in a row.")] = 200,
    chats: Annotated[int, typer.Option(min=10, help="How many are stored.")] = 5000,
    steps: Annotated[int, typer.Option(min=10, help="Of the chat that is reopened.")] = 500,
) -> None:
    """Measure Footwork under load, on loopback and with a scripted model. Exits with 1 if a target is missed."""
    if sys.platform != "linux":
        sys.exit("This benchmark needs Linux.")
    figures = []
    for each in [part] if part else Part:
        print(each, flush=True)
        with TemporaryDirectory(prefix="load-", ignore_cleanup_errors=True) as folder:
            match each:
                case Part.CROWD:
                    found = asyncio.run(crowd.measure(Path(folder), people))
                case Part.STEADY:
                    found = asyncio.run(steady.measure(Path(folder), runs))
                case Part.STORED:
                    found = asyncio.run(stored.measure(Path(folder), chats, steps))
                case Part.LOCKED:
                    found = asyncio.run(locked.measure(Path(folder)))
        print(*(f"  {figure}" for figure in found), sep="\n", flush=True)
        figures += found
    sys.exit(0 if all(figure.is_met for figure in figures) else 1)


app()
