"""The ledger as rows, for a person, a program or a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from footwork.core.event_wording import value_rows
from footwork.store.chats import Store
from footwork.store.ledger import ApprovalFilter, Spent, month_of

Row = Sequence[object]
SPEND_COLUMNS = ("month", "user", "calls", "dollars", "budget")
APPROVAL_COLUMNS = ("at", "user", "how", "kind", "where", "action", "values", "chat", "run", "headline", "details")


def spending(store: Store, names: dict[str, str], month: str | None = None) -> list[Spent]:
    """Of those in `names`. This month lists every account, even one that has spent nothing."""
    now, spent = month_of(datetime.now(UTC)), store.ledger.spent(month=month)
    if month in (None, now):
        spenders = {each.owner for each in spent if each.month == now}
        spent += [Spent(each.id, now) for each in store.users.all() if each.id not in spenders]
    return sorted((each for each in spent if each.owner in names), key=lambda each: (each.month, names[each.owner]))


def spend_rows(store: Store, names: dict[str, str], spent: list[Spent]) -> list[Row]:
    budgets = {owner: store.rules.budget_of(owner) for owner in names}
    return [(each.month, names[each.owner], each.calls, round(each.dollars, 6), budgets[each.owner]) for each in spent]


def approval_rows(store: Store, names: dict[str, str], wanted: ApprovalFilter) -> Iterator[Row]:
    for each in store.ledger.approved(wanted):
        yield (
            each.at.astimezone().isoformat(timespec="seconds"),
            *(names[each.owner], each.how, each.kind, each.origin, each.action),
            *(each.values, each.chat, each.run, each.headline, each.details),
        )


def as_csv(columns: Row, rows: Iterable[Row]) -> bytes:
    from footwork.files.tables.formula_escape import as_text

    text = io.StringIO()
    # Quoted throughout, since a spreadsheet may also split at a semicolon.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(columns)
    writer.writerows([as_text(in_words(cell)) for cell in row] for row in rows)
    # Without the mark at the start, Excel misreads all but ASCII.
    return text.getvalue().encode("utf-8-sig", "replace")


def in_words(cell: object) -> str:
    if isinstance(cell, list):
        return "; ".join(f"{label}: {text}" for label, text in value_rows(cell))
    return "" if cell is None else str(cell)
