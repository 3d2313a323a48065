"""`footwork routine`: chores that were taught once."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from footwork.cli.current_user import own_folder, own_store
from footwork.cli.options import AsJson, Headed, Schema, Yes, say, show_window
from footwork.cli.schedule import own_schedules
from footwork.core.errors import FootworkError

if TYPE_CHECKING:
    from footwork.app.hub import Chats
    from footwork.core.events import Event
    from footwork.routines.library import Library
    from footwork.service.orders import Start

app = typer.Typer(help="Save a finished chore, and do it again step for step.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="The routine's name.")]
RunId = Annotated[str, typer.Argument(help="The run's id, from its last line.")]


@app.command()
def save(run: RunId, name: Name, as_json: AsJson = False) -> None:
    """Keep the working steps of a finished run."""
    from footwork.cli.event_printer import harmless
    from footwork.core.events import RunEnded
    from footwork.routines.describe import summarize
    from footwork.routines.editing.pictures import Pictures
    from footwork.routines.record.save import routine_from

    try:
        library = _library()
        library.path(name)
        history = _history(run)
        routine = routine_from(history, run.strip(), name.strip())
        path = library.save(routine)
        with own_store() as store:
            Pictures(library).keep_from_run(routine, store, history, run.strip())
    except FootworkError as error:
        if not as_json:
            raise
        typer.echo(json.dumps(RunEnded(run=run, status="failed", answer=str(error)).model_dump(mode="json")))
        raise typer.Exit(1) from error
    ended = RunEnded(run=run, status="done", answer=f"Saved {routine.name}: {summarize(routine)}", files=[str(path)])
    about = {"inputs": list(routine.examples), "outputs": [each.name for each in routine.outputs]}
    typer.echo(json.dumps(ended.model_dump(mode="json") | about) if as_json else harmless(f"{ended.answer}\n{path}"))


@app.command()
def run(
    name: Name,
    pairs: Annotated[
        list[str] | None, typer.Option("--set", metavar="INPUT=VALUE", help="A value; give one for each input.")
    ] = None,
    rows: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Do it for every row of a CSV or Excel file.")
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", metavar="INPUT=COLUMN", help="With --rows: a column of another name."),
    ] = None,
    answers: Annotated[
        list[str] | None, typer.Option("--choose", metavar="TOPIC=CHOICE", help="With --rows: answer a question ahead.")
    ] = None,
    schema: Schema = None,
    yes: Yes = False,
    headed: Headed = False,
    as_json: AsJson = False,
) -> None:
    """Do it again. Exits 0 only when it is done."""
    from footwork.cli.run import run_in_terminal
    from footwork.routines.replay.work import given_values
    from footwork.service.orders import RoutineOrder

    show_window(headed)
    if rows is None and (columns or answers):
        raise typer.BadParameter("--column and --choose go with --rows.")

    def order(chats: "Chats") -> "Start":
        routine = chats.library.load(name)
        if odd := [each for each in answers or [] if "=" not in each]:
            raise FootworkError(f"{odd[0]!r} makes no choice; write TOPIC=CHOICE.")
        values, matched = (given_values(routine, each or []) for each in (pairs, columns))
        choices = dict(each.split("=", 1) for each in answers or [])
        return RoutineOrder(name, values, rows, matched, choices, text_names_files=True).checked(chats)

    raise typer.Exit(run_in_terminal(order, schema, as_json=as_json, yes=yes))


@app.command("list")
def list_routines() -> None:
    """Print each routine's name, with what it asks for and gives."""
    from footwork.routines.describe import summarize

    library = _library()
    for name in library.names():
        try:
            about = summarize(library.load(name))
        except FootworkError as error:
            about = str(error)
        say(f"{name}: {about}")
    if not library.names():
        typer.echo("There are no routines yet.", err=True)


@app.command()
def show(name: Name) -> None:
    """Print its steps, its inputs and where its file is."""
    from footwork.core.wording import with_steps
    from footwork.routines.describe import describe_step, summarize

    library = _library()
    routine = library.load(name)
    steps = with_steps(f"{routine.name}: {summarize(routine)}", [describe_step(step) for step in routine.steps])
    inputs = [f"Input {each.name} ({each.kind}), such as: {each.example}" for each in routine.inputs]
    say("\n".join([steps, *inputs, str(library.path(name))]))


@app.command()
def update(run: RunId) -> None:
    """Accept the repair that a run offered."""
    from footwork.routines.record.save import accept_repair, offer_in

    offer = offer_in(_history(run), run.strip())
    accept_repair(_library(), offer)
    say("\n".join([f"Updated {offer.routine}.", *offer.changes]))


@app.command()
def rename(name: Name, new_name: Annotated[str, typer.Argument(help="What to call it from now on.")]) -> None:
    """Give it another name. Its schedules and their approvals stay."""
    from footwork.schedules.routine_changes import rename_routine

    with own_schedules() as schedules:
        say(f"Renamed {name} to {rename_routine(schedules, name, new_name).name}.")


@app.command()
def delete(name: Name) -> None:
    """Delete it, and pause the schedules that run it. Its past chats stay."""
    from footwork.schedules.routine_changes import delete_routine

    with own_schedules() as schedules:
        if lines := "".join(f"\n  {each.id}  {each.describe()}" for each in schedules.of_routine(name)):
            say(f"These schedules run {name}, and are paused without it:{lines}")
            # A script has nobody to ask.
            if sys.stdin and sys.stdin.isatty() and not typer.confirm("Delete it?"):
                raise FootworkError("Nothing was deleted.")
        delete_routine(schedules, name)
    say(f"Deleted {name}.")


def _library() -> "Library":
    from footwork.routines.library import library_in

    return library_in(own_folder())


def _history(run: str) -> list["Event"]:
    from footwork.routines.record.save import history_around

    with own_store() as store:
        return history_around(store, run)
