"""`footwork token`: the tokens with which other programs use the HTTP API."""

from datetime import datetime
from typing import Annotated

import typer

from footwork.cli.current_user import own_store

app = typer.Typer(help="Make, list or revoke the tokens with which programs use the HTTP API.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="What the program is called. Its chats show this name.")]


@app.command()
def add(
    name: Name,
    approve: Annotated[bool, typer.Option("--approve", help="Let the program answer cards in your place.")] = False,
) -> None:
    """Make a token, and print it alone on the last line."""
    with own_store() as store:
        secret = store.api_tokens().add(name, may_approve=approve)
    right = "It can approve changes in your place." if approve else "Changes wait for your approval in the chat."
    typer.echo(f"Keep this token like a password; it is not shown again. {right}", err=True)
    typer.echo(secret)


@app.command("list")
def list_tokens() -> None:
    """Print each token's name, what it may do, and when it was last used."""
    with own_store() as store:
        tokens = store.api_tokens().all()
    width = max((len(each.name) for each in tokens), default=0)
    for each in tokens:
        right = "may approve" if each.may_approve else "cannot approve"
        used = f"last used {_local(each.used_at)}" if each.used_at else "never used"
        typer.echo(f"{each.name:<{width}}  {right:<14}  made {_local(each.created_at)}  {used}")
    if not tokens:
        typer.echo("There are no tokens; make one with `footwork token add NAME`.", err=True)


@app.command()
def revoke(name: Name) -> None:
    """Make a token useless, at once."""
    with own_store() as store:
        store.api_tokens().revoke(name)
    typer.echo(f"The token {name} is revoked.")


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
