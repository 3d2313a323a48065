"""`footwork notify`: where you are told of a run that waits, fails or finds a change."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from footwork.cli.current_user import own_store
from footwork.cli.options import say
from footwork.core.errors import FootworkError

if TYPE_CHECKING:
    from footwork.notifications.targets import ShownTarget, Targets

app = typer.Typer(help="Be told by email, chat service or webhook when a run needs you.", no_args_is_help=True)
_NUMBERS = "As `footwork notify list` shows them."
_NONE = "There are no targets; add one with `footwork notify add`."


@contextmanager
def _own_targets() -> Iterator["Targets"]:
    from footwork.notifications.targets import Targets

    with own_store() as store:
        yield Targets(store)


def _describe(target: "ShownTarget") -> str:
    content = "with content" if target.with_content else "link only"
    return f"{target.number}  {target.label}" + (f"  ({', '.join(target.on)}; {content})" if target.on else "")


@app.command()
def add(
    url: Annotated[str | None, typer.Argument(help="An Apprise URL, or a webhook. Left out, it is asked for.")] = None,
    on: Annotated[list[str] | None, typer.Option(help="Any of waits, fails and changes; by default all.")] = None,
    with_content: Annotated[
        bool, typer.Option("--with-content", help="Also send the chat's title, and the question, error or change.")
    ] = False,
) -> None:
    """Add a target, or change the choices of one that is there. Nothing is sent."""
    if url is None:
        url = typer.prompt("URL", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
    with _own_targets() as targets:
        added = asyncio.run(targets.add(url, on or (), with_content=with_content))
    say(f"Added: {_describe(added)}\nTry it with `footwork notify test {added.number}`.")


@app.command("list")
def list_targets() -> None:
    """Print each target with its number, when it was last sent to, and its last failure."""
    with _own_targets() as targets:
        kept = asyncio.run(targets.all())
    for each in kept:
        say(_describe(each))
        for label, attempt in (("Last sent", each.last_sent), ("Last failed", each.last_failure)):
            if attempt:
                say(f"   {label} {attempt.at.astimezone():%Y-%m-%d %H:%M}. {attempt.problem}".rstrip())
    if not kept:
        typer.echo(_NONE, err=True)


@app.command()
def remove(numbers: Annotated[list[int], typer.Argument(help=_NUMBERS)]) -> None:
    """Remove targets by their numbers."""
    with _own_targets() as targets:
        asyncio.run(targets.remove(numbers))
    for number in dict.fromkeys(numbers):
        typer.echo(f"Removed target {number}.")


@app.command("test")
def send_test(numbers: Annotated[list[int] | None, typer.Argument(help=f"{_NUMBERS} By default, all.")] = None) -> None:
    """Send a test message. Exits 0 only when every target took it."""
    has_failed = False
    with _own_targets() as targets:
        if not (numbers := numbers or targets.stored.numbers()):
            raise FootworkError(_NONE)
        for number in dict.fromkeys(numbers):
            try:
                asyncio.run(targets.test(number))
                say(f"{number}  Sent.")
            except FootworkError as error:
                say(f"{number}  Not sent. {error}")
                has_failed = True
    raise typer.Exit(int(has_failed))
