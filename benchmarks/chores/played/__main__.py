"""python -m benchmarks.chores.played footwork|browser-use CHORE... --model-url URL, and then: compare."""

import signal
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.chores.choosing import chosen
from benchmarks.chores.chore import App, Chore, Outcome
from benchmarks.chores.installing import CACHE, started
from benchmarks.chores.played import on_browser_use, on_footwork, results
from benchmarks.chores.played.counting import Server, counted
from benchmarks.chores.played.side import Assignment
from benchmarks.chores.running import forget_own_settings
from benchmarks.chores.serving import SetUpError
from benchmarks.installing import RESULTS
from benchmarks.speed.contenders import BROWSER_USE, FOOTWORK

_SIDES = {FOOTWORK: on_footwork.SIDE, BROWSER_USE: on_browser_use.SIDE}
_FILE = RESULTS / "played.jsonl"
# For the app to store what was sent last.
_AFTERMATH_SECONDS = 1.0
commands = typer.Typer(add_completion=False)


@commands.command(FOOTWORK)
@commands.command(BROWSER_USE)
def play(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(help="Apps or chores, such as trac or trac-reassign.")],
    model_url: Annotated[str, typer.Option(help="The base address of a Chat Completions server.")],
    model: Annotated[str, typer.Option(help="The model's name there.")] = "player",
    key: Annotated[str, typer.Option(envvar="PLAYER_KEY", help="The server's key.")] = "none",
    schema_as_text: Annotated[bool, typer.Option(help="For a server that ignores response_format.")] = False,
    file: Annotated[Path, typer.Option(help="Results are added here, with logs beside it.")] = _FILE,
    cache: Annotated[Path, typer.Option(help="Where the apps are installed.")] = CACHE,
) -> None:
    """Has a model play these chores on this side, each on a fresh copy of its app."""
    side, server = str(context.info_name), Server(model_url, model, key, schema_as_text)
    chores = [(app, chore) for app, some in chosen(names) for chore in some]
    if unfit := [app.name_of(chore) for app, chore in chores if not chore.is_playable and app.name not in names]:
        raise typer.BadParameter(f"Only a script can play {', '.join(unfit)}.")
    forget_own_settings()
    # So that a time limit from outside also stops the app and the browser.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    (logs := file.resolve().with_name(f"{file.stem}-logs")).mkdir(parents=True, exist_ok=True)
    _SIDES[side].install()
    try:
        for app, chore in chores:
            if chore.is_playable:
                results.append(result := _play_one(side, app, chore, server, cache.resolve(), logs), file)
                verdict = "right" if result.is_right else "wrong"
                print(f"{result.chore}: {verdict}, {result.status}, {result.calls} calls", flush=True)
    except SetUpError as error:
        sys.exit(str(error))


@commands.command()
def compare(files: Annotated[list[Path] | None, typer.Argument(exists=True, dir_okay=False)] = None) -> None:
    """Compares the two sides in these files of results."""
    if not files and not _FILE.exists():
        sys.exit("Nothing has been played yet.")
    sys.exit(not results.compare(results.read(files or [_FILE])))


def _play_one(side: str, app: App, chore: Chore, server: Server, cache: Path, logs: Path) -> results.Played:
    with (
        started(app, cache) as site,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name,
        counted(server, _SIDES[side].kind_of) as (model_url, calls),
    ):
        folder, log = Path(name), logs / f"{side}-{app.name_of(chore)}.log"
        task, attachments = chore.task_on(site), chore.write_attachments(folder)
        before, began = app.records(site), time.monotonic()
        given = Assignment(task, site.url, app.login, attachments, server.model, model_url, folder, log)
        ending = _SIDES[side].carry_out(given)
        seconds = time.monotonic() - began
        time.sleep(_AFTERMATH_SECONDS)
        outcome = Outcome(before, app.records(site), ending.answer, ending.files)
        return results.Played(
            side=side,
            chore=app.name_of(chore),
            is_long=chore.is_long,
            is_right=chore.is_right(outcome),
            status=ending.status,
            answer=ending.answer,
            changes=outcome.changes,
            cards=ending.cards,
            questions=ending.questions,
            seconds=round(seconds, 1),
            requests=calls,
        )


if __name__ == "__main__":
    commands()
