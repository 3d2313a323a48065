"""`footwork memory`: what is remembered for later chats."""

from typing import Annotated

import typer

from footwork.cli.current_user import own_store
from footwork.core.errors import FootworkError

app = typer.Typer(help="List or delete what is remembered for later chats.", no_args_is_help=True)


@app.command("list")
def list_memories() -> None:
    """Print each memory with its number."""
    with own_store() as store:
        kept = store.memories().all()
    for each in kept:
        typer.echo(f"{each.id}  {each.created_at.astimezone():%Y-%m-%d}  {each.text}")
    if not kept:
        typer.echo("Nothing is remembered.", err=True)


@app.command()
def delete(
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
