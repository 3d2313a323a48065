"""`footwork schedule`: routines and tasks that run by the clock while the chat is up."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from footwork.cli.current_user import own_store
from footwork.cli.options import say
from footwork.core.errors import FootworkError

if TYPE_CHECKING:
    from footwork.schedules.manage import Schedules

app = typer.Typer(help="Have a routine or a task run at set times, while Footwork is open.", no_args_is_help=True)
Number = Annotated[int, typer.Argument(help="As `footwork schedule list` shows it.")]


@app.command()
def add(
    when: Annotated[str, typer.Argument(help='Such as "every weekday at 8".')],
    task: Annotated[str, typer.Argument(help="The chore, in plain words, unless it is a routine.")] = "",
    routine: Annotated[str, typer.Option(help="The routine to run.")] = "",
    pairs: Annotated[
        list[str] | None, typer.Option("--set", metavar="INPUT=VALUE", help="A value for the routine.")
    ] = None,
    team: Annotated[str, typer.Option(help="The team that does the task.")] = "web",
) -> None:
    """Say how it was understood, and add it once you confirm."""
    from footwork.routines.replay.work import given_values

    if bool(task) == bool(routine) or (task and pairs):
        raise FootworkError("Give either a task, or --routine NAME with --set for its inputs.")
    with _opened() as schedules:
        if routine:
            plan = schedules.plan_routine(when, routine, given_values(schedules.library.load(routine), pairs or []))
        else:
            plan = schedules.plan_task(when, task, team)
        say("\n".join(f"{each.label}: {each.value}" for each in plan.to_confirm()))
        try:
            typer.confirm("Add this schedule?", abort=True)
        except typer.Abort:
            raise FootworkError("Nothing was scheduled; answer y to confirm.") from None
        say(f"Added schedule {schedules.add(plan).id}. It runs while `footwork` is open, and reports in the chat.")


@app.command("list")
def list_schedules() -> None:
    """Print each schedule with its number and its next time."""
    with _opened() as schedules:
        kept = schedules.all()
    for each in kept:
        say(f"{each.id}  {each.plan.title}: {each.plan.when.describe()}. {each.describe_state()}")
    if not kept:
        typer.echo("Nothing is scheduled.", err=True)


@app.command()
def pause(number: Number) -> None:
    """Start no more runs until it is resumed."""
    with _opened() as schedules:
        schedules.pause(number)
        say(f"Paused {schedules.get(number).plan.title}.")


@app.command()
def resume(number: Number) -> None:
    """Go on from its next time."""
    with _opened() as schedules:
        schedules.resume(number)
        say(f"Resumed {schedules.get(number).plan.title}. {schedules.get(number).describe_state()}")


@app.command()
def delete(number: Number) -> None:
    """Delete it. Its chat stays."""
    with _opened() as schedules:
        title = schedules.get(number).plan.title
        schedules.delete(number)
    say(f"Deleted {title}.")


@contextmanager
def _opened() -> Iterator["Schedules"]:
    from footwork.core.secret_patterns import hide_keys
    from footwork.routines.library import library_in
    from footwork.schedules.manage import Schedules
    from footwork.store.logins import SavedLogins
    from footwork.teams.catalog import Catalog

    def without_secrets(text: str) -> str:
        asyncio.run((logins := SavedLogins(store.own_folder)).refresh())
        return hide_keys(logins.passwords.hide(text))

    with own_store() as store:
        yield Schedules(store, library_in(store.own_folder), Catalog(store.own_folder, store), without_secrets)
