"""`footwork admin`: budgets, private hosts, and the ledger as a table for a person, a program or a spreadsheet."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from footwork.cli.current_user import whole_store
from footwork.core.errors import FootworkError

if TYPE_CHECKING:
    from footwork.app.admin.reports import Row
    from footwork.core.events import SentValue

app = typer.Typer(help="Set budgets and private hosts; see what was spent and approved.", no_args_is_help=True)

OnlyUser = Annotated[str | None, typer.Option("--user", help="Only this user.")]
_DAY = ["%Y-%m-%d"]
AsJsonLines = Annotated[bool, typer.Option("--json", help="Print one row a line, as JSON.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")]


@app.command()
def budget(
    dollars: Annotated[str, typer.Argument(help="For each month; or none; or, with --user, default.")],
    user: Annotated[str | None, typer.Option(help="Without it, for everybody who has no budget of their own.")] = None,
) -> None:
    """Set a monthly budget for AI models. It holds at once."""
    from footwork.app.admin.rules import set_budget
    from footwork.runs.budget import in_dollars
    from footwork.store.ledger import EVERYBODY

    with whole_store() as store:
        now = set_budget(store.rules, EVERYBODY if user is None else store.users.named(user).id, dollars)
    who = user or "Everybody with no budget of their own"
    typer.echo(f"{who} may spend {'any amount' if now is None else in_dollars(now)} a month.")


@app.command()
def price(
    model: Annotated[str, typer.Argument(help="As `footwork admin spend` names it.")],
    reading: Annotated[str, typer.Argument(help="Dollars for a million input tokens.")],
    writing: Annotated[str, typer.Argument(help="Dollars for a million output tokens.")],
) -> None:
    """Give the price of a model whose calls come with none. Its earlier calls are counted at this price too."""
    from footwork.app.admin.rules import set_price

    with whole_store() as store:
        wanted = set_price(store.rules, model, reading, writing)
    typer.echo(f"{model} is counted at ${wanted.input:g} for a million tokens in, and ${wanted.output:g} out.")


@app.command()
def hosts(
    allow: Annotated[list[str] | None, typer.Option(help="Such as wiki.corp, 10.0.0.5:8080 or 10.1.0.0/16.")] = None,
    remove: Annotated[list[str] | None, typer.Option(help="An entry to take off the list.")] = None,
) -> None:
    """List or change the private hosts that users who are not admins may open."""
    from footwork.app.admin.rules import change_hosts

    with whole_store() as store:
        listed = change_hosts(store.rules, allow or (), remove or ())
    typer.echo("\n".join(listed) or "Only admins can open private hosts, but for those in FOOTWORK_PRIVATE_HOSTS.")


@app.command()
def spend(
    month: Annotated[datetime | None, typer.Option(formats=["%Y-%m"], help="Only this month.")] = None,
    user: OnlyUser = None,
    as_json: AsJsonLines = False,
    as_csv: AsCsv = False,
) -> None:
    """What each user has spent on AI models in each month (UTC), beside today's budget."""
    from footwork.app.admin.accounts import names_by_id
    from footwork.app.admin.reports import SPEND_COLUMNS, spend_rows, spending
    from footwork.policy.prices import STAND_IN_PRICE

    with whole_store() as store:
        names = names_by_id(store, user)
        spent = spending(store, names, f"{month:%Y-%m}" if month else None)
        rows = spend_rows(store, names, spent)
    print_report(SPEND_COLUMNS, rows, as_json=as_json, as_csv=as_csv)
    for model in sorted({model for each in spent for model in each.guessed_models}):
        typer.echo(
            f"Calls to {model} that came with no price are counted at ${STAND_IN_PRICE.input} for a million tokens in "
            f"and ${STAND_IN_PRICE.output} out; give the real price with `footwork admin price`.",
            err=True,
        )


@app.command()
def approvals(
    user: OnlyUser = None,
    site: Annotated[str, typer.Option(help="Only where the site or the tool has this in its name.")] = "",
    since: Annotated[datetime | None, typer.Option(formats=_DAY, help="The first day.")] = None,
    until: Annotated[datetime | None, typer.Option(formats=_DAY, help="The last day.")] = None,
    as_json: AsJsonLines = False,
    as_csv: AsCsv = False,
) -> None:
    """Who approved what, when, where, and with which values."""
    from footwork.app.admin.accounts import names_by_id
    from footwork.app.admin.reports import APPROVAL_COLUMNS, approval_rows
    from footwork.store.ledger import ApprovalFilter

    with whole_store() as store:
        names = names_by_id(store, user)
        rows = approval_rows(
            store, names, ApprovalFilter(list(names), site, since, until and until + timedelta(days=1))
        )
        shown = ("at", "user", "how", "kind", "where", "headline", "action", "values")
        print_report(APPROVAL_COLUMNS, rows, as_json=as_json, as_csv=as_csv, shown=shown)


def print_report(
    columns: Sequence[str], rows: Iterable["Row"], *, as_json: bool, as_csv: bool, shown: Sequence[str] = ()
) -> None:
    """A person is shown only the columns in `shown`, if any are named."""
    from footwork.app.admin import reports

    if as_json and as_csv:
        raise FootworkError("Give either --json or --csv.")
    if as_json:
        for row in rows:
            typer.echo(json.dumps(dict(zip(columns, row, strict=True)), default=_as_fields))
    elif as_csv:
        typer.echo(reports.as_csv(columns, rows), nl=False)
    else:
        _print_table([[row[columns.index(name)] for name in shown or columns] for row in (columns, *rows)])


def _as_fields(value: "SentValue") -> dict[str, object]:
    return value.model_dump(exclude_defaults=True)


def _print_table(rows: list["Row"]) -> None:
    if len(rows) == 1:
        typer.echo("There is nothing to list.", err=True)
        return
    lines = [[_on_one_line(f"{cell:,.2f}" if isinstance(cell, float) else cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        typer.echo("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def _on_one_line(cell: object) -> str:
    from footwork.app.admin.reports import in_words

    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in in_words(cell))
