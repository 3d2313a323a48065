"""`footwork memory` and `footwork rules`: what is remembered, and what is not asked about."""

from typing import Annotated

import typer

from footwork.cli.current_user import own_store
from footwork.core.errors import FootworkError

memory_app = typer.Typer(help="List or delete what is remembered for later chats.", no_args_is_help=True)
rules_app = typer.Typer(help="List or take back the rules on what is not asked about.", no_args_is_help=True)


@memory_app.command("list")
def list_memories() -> None:
    """Print each memory with its number."""
    with own_store() as store:
        kept = store.memories().all()
    for each in kept:
        typer.echo(f"{each.id}  {each.created_at.astimezone():%Y-%m-%d}  {each.text}")
    if not kept:
        typer.echo("Nothing is remembered.", err=True)


@memory_app.command("delete")
def delete_memories(
    numbers: Annotated[list[int] | None, typer.Argument(help="As `footwork memory list` shows them.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Delete every memory.")] = False,
) -> None:
    """Delete memories by their numbers."""
    if bool(numbers) == everything:
        raise FootworkError("Give either the numbers that `footwork memory list` shows, or --all.")
    with own_store() as store:
        memories = store.memories()
        kept = {each.id: each.text for each in memories.all()}
        chosen = dict.fromkeys(numbers or kept)
        if unknown := [number for number in chosen if number not in kept]:
            raise FootworkError(f"There is no memory {unknown[0]}, so none was deleted; see `footwork memory list`.")
        memories.delete(*chosen)
    for number in chosen:
        typer.echo(f"Deleted: {kept[number]}")


@rules_app.command("list")
def list_rules() -> None:
    """Print each rule with its number: your own first, and then those that an AI model judged."""
    with own_store() as store:
        kept = store.site_rules().letting_pass()
    for each in kept:
        typer.echo(f"{each.id}  {each.kept_at.astimezone():%Y-%m-%d}  {each.describe()}")
    if not kept:
        typer.echo("There are no rules.", err=True)


@rules_app.command("delete")
def delete_rules(
    numbers: Annotated[list[int] | None, typer.Argument(help="As `footwork rules list` shows them.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Take back every rule.")] = False,
) -> None:
    """Take back rules by their numbers. That holds at once, in open chats too."""
    if bool(numbers) == everything:
        raise FootworkError("Give either the numbers that `footwork rules list` shows, or --all.")
    with own_store() as store:
        rows = store.site_rules()
        kept = {each.id: each for each in rows.letting_pass()}
        chosen = dict.fromkeys(numbers or kept)
        if unknown := [number for number in chosen if number not in kept]:
            raise FootworkError(f"There is no rule {unknown[0]}, so none was taken back; see `footwork rules list`.")
        if everything:
            rows.delete_all()
        else:
            rows.delete(*chosen)
    for number in chosen:
        typer.echo(f"Taken back: {kept[number].describe()}")
