"""`footwork schedule`: routines and tasks that run by the clock while the chat is up."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from footwork.cli.current_user import own_store
from footwork.cli.options import AsJson, Headed, Yes, say, show_window
from footwork.core.errors import FootworkError

if TYPE_CHECKING:
    from footwork.schedules.manage import Schedules
    from footwork.schedules.schedule import SchedulePlan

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
    with own_schedules() as schedules:
        if routine:
            plan = schedules.plan_routine(when, routine, given_values(schedules.library.load(routine), pairs or []))
        else:
            plan = schedules.plan_task(when, task, team)
        _confirm(plan, "Add this schedule?", "Nothing was scheduled")
        say(f"Added schedule {schedules.add(plan).id}. It runs while `footwork` is open, and reports in the chat.")


@app.command()
def edit(
    number: Number,
    when: Annotated[str, typer.Option(help='Its new times, such as "every weekday at 8".')] = "",
    pairs: Annotated[
        list[str] | None, typer.Option("--set", metavar="INPUT=VALUE", help="A new value for its routine.")
    ] = None,
    task: Annotated[str, typer.Option(help="Its new task, unless it runs a routine.")] = "",
) -> None:
    """Change its times, values or task, once you confirm. The rest stays."""
    from footwork.routines.replay.work import given_values

    if not (when.strip() or pairs or task.strip()):
        raise FootworkError("Say what to change, with --when, --set or --task.")
    with own_schedules() as schedules:
        routine = schedules.get(number).plan.routine
        given = (
            given_values(schedules.library.load(routine), pairs or []) if routine else dict.fromkeys(pairs or [], "")
        )
        plan = schedules.plan_change(number, when, given, task)
        standing = schedules.as_it_stands(schedules.get(number)).standing
        unasked = "You have approved its form for every run, so these values are sent without asking. "
        _confirm(
            plan,
            f"{unasked if standing and standing.approved else ''}Change the schedule to this?",
            "Nothing was changed",
        )
        say(f"Changed schedule {number}. {schedules.change(number, plan).describe_state()}")


@app.command()
def run(number: Number, yes: Yes = False, headed: Headed = False, as_json: AsJson = False) -> None:
    """Try it now. Its times stay as they are. Exits 0 only when it is done."""
    from footwork.app.hub import Chats
    from footwork.cli.run import run_in_terminal
    from footwork.schedules.try_now import chat_for_trying, try_now
    from footwork.service.orders import Start

    def order(chats: Chats) -> Start:
        schedule = chats.schedules.get(number)
        chat_id, plan = chat_for_trying(chats.schedules, schedule), schedule.plan
        return Start(lambda chat: try_now(chat, schedule), plan.team, thinks=bool(plan.task), chat=chat_id)

    show_window(headed)
    raise typer.Exit(run_in_terminal(order, as_json=as_json, yes=yes))


@app.command("list")
def list_schedules() -> None:
    """Print each schedule with its number and its next time."""
    with own_schedules() as schedules:
        kept = schedules.all()
    for each in kept:
        say(f"{each.id}  {each.plan.title}: {each.plan.when.describe()}. {each.describe_state()}")
    if not kept:
        typer.echo("Nothing is scheduled.", err=True)


@app.command()
def pause(number: Number) -> None:
    """Start no more runs until it is resumed."""
    with own_schedules() as schedules:
        schedules.pause(number)
        say(f"Paused {schedules.get(number).plan.title}.")


@app.command()
def resume(number: Number) -> None:
    """Go on from its next time."""
    with own_schedules() as schedules:
        schedules.resume(number)
        say(f"Resumed {schedules.get(number).plan.title}. {schedules.get(number).describe_state()}")


@app.command()
def delete(number: Number) -> None:
    """Delete it. Its chat stays."""
    with own_schedules() as schedules:
        title = schedules.get(number).plan.title
        schedules.delete(number)
    say(f"Deleted {title}.")


def _confirm(plan: "SchedulePlan", question: str, otherwise: str) -> None:
    say("\n".join(f"{each.label}: {each.value}" for each in plan.to_confirm()))
    try:
        typer.confirm(question, abort=True)
    except typer.Abort:
        raise FootworkError(f"{otherwise}; answer y to confirm.") from None


@contextmanager
def own_schedules() -> Iterator["Schedules"]:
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
