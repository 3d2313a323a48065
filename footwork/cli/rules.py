"""`footwork rules`: the kinds of request that are not asked about."""

from typing import TYPE_CHECKING, Annotated

import typer

from footwork.cli.current_user import own_store
from footwork.core.errors import FootworkError

if TYPE_CHECKING:
    from footwork.store.site_rules import KeptRule

app = typer.Typer(help="List or take back the rules on what is not asked about.", no_args_is_help=True)


@app.command("list")
def list_rules() -> None:
    """Print each rule with its number: your own first, and then those that an AI model judged."""
    with own_store() as store:
        kept = store.site_rules().letting_pass()
    for each in kept:
        typer.echo(f"{each.id}  {each.kept_at.astimezone():%Y-%m-%d}  {_describe(each)}")
    if not kept:
        typer.echo("There are no rules.", err=True)


@app.command()
def delete(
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
        typer.echo(f"Taken back: {_describe(kept[number])}")


def _describe(kept: "KeptRule") -> str:
    return f"{kept.meaning}: {kept.site}  {kept.words}"
