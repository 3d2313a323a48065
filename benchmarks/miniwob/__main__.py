"""python -m benchmarks.miniwob"""

import asyncio
import random
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.installing import RESULTS
from benchmarks.miniwob.coverage import count_coverage
from benchmarks.miniwob.pages import task_names
from benchmarks.miniwob.play import line_of, play, read_results, total_of
from footwork.core.errors import FootworkError
from footwork.core.logs import start_logging
from footwork.core.settings import Settings, load_settings

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
Seed = Annotated[int, typer.Option(help="Decides the draw of tasks and each page's episode.")]
Only = Annotated[list[str] | None, typer.Option(help="Just this task, by name. May be repeated.")]


@app.command()
def coverage(seed: Seed = 0, only: Only = None) -> None:
    """Count the pages on whose first screen everything usable has a ref. Needs no model."""
    with _passing_home() as settings:
        sys.exit(0 if asyncio.run(count_coverage(_named(only) or task_names(), seed, settings)) else 1)


@app.command("play")
def play_tasks(
    seed: Seed = 0,
    tasks: Annotated[int, typer.Option(min=1, help="How many tasks to draw.")] = 25,
    part: Annotated[str, typer.Option(metavar="K/M", help="Play every Mth task of the draw, from the Kth.")] = "1/1",
    only: Only = None,
    output: Annotated[Path | None, typer.Option(help="The file for the results, as JSON lines.")] = None,
) -> None:
    """Play tasks with the model in FOOTWORK_MODEL."""
    numbers = re.fullmatch(r"(\d+)/(\d+)", part)
    if not numbers or not 1 <= (first := int(numbers[1])) <= (parts := int(numbers[2])):
        raise typer.BadParameter("Write it like 2/5.", param_hint="--part")
    names = task_names()
    if tasks > len(names):
        raise typer.BadParameter(f"There are only {len(names)}.", param_hint="--tasks")
    drawn = _named(only) or random.Random(seed).sample(names, tasks)
    name = f"miniwob-seed{seed}-{'named' if only else f'tasks{tasks}'}-part{first}of{parts}.jsonl"
    with _passing_home() as settings:
        asyncio.run(play(drawn[first - 1 :: parts], seed, settings, output or RESULTS / name))


@app.command()
def total(files: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Add up the saved results of several parts."""
    results = [result for path in files for result in read_results(path)]
    print(*map(line_of, results), total_of(results), sep="\n")


def _named(only: list[str] | None) -> list[str]:
    if unknown := set(only or []) - set(task_names()):
        raise typer.BadParameter(f"There is no task named {', '.join(sorted(unknown))}.", param_hint="--only")
    return only or []


@contextmanager
def _passing_home() -> Iterator[Settings]:
    """Keeps episodes out of the person's own history, and lets several parts run at once."""
    start_logging(RESULTS)
    with TemporaryDirectory(prefix="footwork-miniwob-") as home:
        try:
            yield load_settings(Settings).model_copy(update={"home": Path(home)})
        except FootworkError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    app()
