"""`footwork user`: the accounts. Whoever can run this can read the data folder, so it asks for no sign-in."""

import sys
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from footwork.cli.current_user import whole_store
from footwork.core.errors import FootworkError
from footwork.core.users import FIRST, User

if TYPE_CHECKING:
    from footwork.app.admin.accounts import Link
    from footwork.store.chats import Store

app = typer.Typer(help="Invite, add, remove and reset the accounts that people sign in with.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="The account's name.")]
Removed = Annotated[str, typer.Argument(help="A removed account, as `footwork user list` shows it.")]
Provider = Annotated[str, typer.Option(help="Signs in there and has no password: google, github, generic and so on.")]
KnownAs = Annotated[str, typer.Option("--as", help="Their address or name at the provider, if it is not NAME.")]


@app.command()
def add(
    name: Name,
    admin: Annotated[bool, typer.Option("--admin", help="Make them an admin. The first account always is.")] = False,
    provider: Provider = "",
    known_as: KnownAs = "",
) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    with whole_store() as store:
        password_hash, identity = _way_in(store.users.check_free(name), provider, known_as)
        user = store.users.add(name, is_admin=admin, password_hash=password_hash, identity=identity)
    typer.echo(f"Added {user.name}{' as an admin' * user.is_admin}, who signs in with {_told(identity)}.")
    if user.id == FIRST:
        typer.echo("The chats so far are theirs. From now on everybody signs in, and the link's token opens nothing.")


@app.command()
def invite(name: Name, admin: Annotated[bool, typer.Option("--admin", help="Make them an admin.")] = False) -> None:
    """Print a link at which a new person chooses their password. It works once, for 7 days."""
    from footwork.app.admin import accounts

    with whole_store() as store:
        _print_link(store, accounts.invite(store.users, name, is_admin=admin))


@app.command()
def link(name: Name) -> None:
    """Print a link at which somebody chooses a new password. It works once, for a day."""
    from footwork.app.admin.accounts import password_link

    with whole_store() as store:
        _print_link(store, password_link(store.users, store.users.named(name)))


@app.command()
def withdraw(name: Name) -> None:
    """End the link that was made for somebody."""
    from footwork.app.admin import accounts

    with whole_store() as store:
        accounts.withdraw(store.users, name)
    typer.echo(f"The link for {name} no longer works.")


@app.command()
def reset(name: Name, provider: Provider = "", known_as: KnownAs = "") -> None:
    """Give an account a new password, or a provider in its place, and sign it out everywhere."""
    with whole_store() as store:
        user = store.users.named(name)
        password_hash, identity = _way_in(user.name, provider, known_as)
        store.users.reset(user, password_hash=password_hash, identity=identity)
    typer.echo(f"{user.name} is signed out everywhere, and now signs in with {_told(identity)}.")


@app.command()
def admin(name: Name, off: Annotated[bool, typer.Option("--off", help="Make them an ordinary user.")] = False) -> None:
    """Make somebody an admin."""
    with whole_store() as store:
        store.users.set_admin(user := store.users.named(name), not off)
    typer.echo(f"{user.name} is {'an ordinary user' if off else 'an admin'}.")


@app.command("list")
def list_users() -> None:
    """Print each account, how it signs in, and the links that are open."""
    with whole_store() as store:
        rows = [
            (a.user.name, "admin" if a.user.is_admin else "user", a.identity if a.can_sign_in else "no password yet")
            for a in store.users.accounts()
        ]
        rows += [(user.name, "removed", "data kept") for user in store.users.removed(erased_too=False)]
        rows += [(each.name, "link", _until(each.ends_at)) for each in store.users.invitations.all()]
    for name, role, way_in in rows:
        typer.echo(f"{name:{max(len(row[0]) for row in rows)}}  {role:7}  {way_in or 'password'}")
    if not rows:
        typer.echo("There are no accounts, so the printed link lets you in.", err=True)


@app.command()
def remove(name: Name) -> None:
    """Sign an account out for good, and stop its runs and schedules. Its data is kept."""
    with whole_store() as store:
        kept_as = store.users.remove(user := store.users.named(name))
    typer.echo(f"Removed {user.name}. Their data is kept, and passes to nobody.")
    typer.echo(f"To undo this:  footwork user restore {kept_as}\nTo delete it:  footwork user erase {kept_as}")


@app.command()
def restore(
    removed: Removed,
    name: Annotated[str, typer.Option(help="Another name, if theirs has been taken.")] = "",
    provider: Provider = "",
    known_as: KnownAs = "",
) -> None:
    """Bring a removed account back with its data, as an ordinary user. Its schedules stay paused."""
    from footwork.store.users import name_before_removal

    with whole_store() as store:
        user = _removed(store, removed)
        name = store.users.check_free(name or name_before_removal(user))
        password_hash, identity = _way_in(name, provider, known_as)
        store.users.restore(user, name, password_hash=password_hash, identity=identity)
    typer.echo(f"{name} is back, and signs in with {_told(identity)}.")


@app.command()
def erase(removed: Removed, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Delete all that a removed account typed, stored or approved."""
    from footwork.app.admin import accounts

    with whole_store() as store:
        user = _removed(store, removed)
        if not yes:
            typer.confirm(f"Delete all the data of {user.name}? This cannot be undone.", abort=True)
        accounts.erase(store, user)
    typer.echo(f"Deleted the data of {user.name}.")


def _print_link(store: "Store", made: "Link") -> None:
    from footwork.app.chat_link import app_origin

    typer.echo(f"Give this link to {made.name} and nobody else. It works once, {_until(made.ends_at)}.")
    typer.echo(app_origin(store) + made.path)


def _until(moment: datetime) -> str:
    return f"until {moment.astimezone():%Y-%m-%d %H:%M}"


def _removed(store: "Store", name: str) -> User:
    for user in store.users.removed(erased_too=False):
        if user.name == name.strip():
            return user
    raise FootworkError(f"There is no removed account {name!r}; give its name as `footwork user list` shows it.")


def _way_in(name: str, provider: str, known_as: str) -> tuple[str | None, str | None]:
    """A password's hash, or else an identity."""
    from footwork.core.password_hashes import hash_password
    from footwork.store.users import identity_at

    if provider:
        return None, identity_at(provider, known_as or name)
    if known_as:
        raise FootworkError("--as is a name at a provider; say which with --provider.")
    if sys.stdin.isatty():
        return hash_password(typer.prompt(f"Password for {name}", hide_input=True, confirmation_prompt=True)), None
    # Windows programs put a mark before what they write.
    line = sys.stdin.buffer.readline().decode("utf-8-sig", errors="surrogateescape")
    return hash_password(line.rstrip("\r\n")), None


def _told(identity: str | None) -> str:
    return identity.replace(":", " as ", 1) if identity else "that password"
