"""What an admin has laid down, and what each user has spent and approved. It outlasts their chats and account."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Engine, Select, Table, delete, exists, insert, select, text

from footwork.core.events import ApprovalAnswered, ApprovalAsked, Event, ModelCalled, SentValue, new_id
from footwork.policy.prices import STAND_IN_PRICE, Price, unpriced_tokens
from footwork.store.database import fetch, fetch_values
from footwork.store.tables import approvals, budgets, events, model_prices, reachable_hosts, spend, users

EVERYBODY = "*"
"""In the place of a user's id, for the budget of those who have none of their own."""


@dataclass(frozen=True)
class Budget:
    dollars: float | None
    """For a month. None is no limit."""


class Rules:
    """What an admin has laid down. It is read each time, so a change holds at once in every process."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def budget_of(self, user_id: str) -> float | None:
        query = select(budgets).where(budgets.c.owner.in_([user_id, EVERYBODY]))
        found: dict[str, float | None] = {row.owner: row.dollars for row in fetch(self._engine, query)}
        return found.get(user_id, found.get(EVERYBODY))

    def budgets(self) -> dict[str, float | None]:
        """Only those that were set, by user or for EVERYBODY."""
        return {row.owner: row.dollars for row in fetch(self._engine, select(budgets))}

    def set_budget(self, user_id: str, budget: Budget | None) -> None:
        """With None, everybody's budget holds for the user again."""
        self._replace(budgets, user_id, {"owner": user_id, "dollars": budget.dollars} if budget else None)

    def prices(self) -> dict[str, Price]:
        return {row.model: Price(row.input, row.output) for row in fetch(self._engine, select(model_prices))}

    def set_price(self, model: str, price: Price) -> None:
        self._replace(model_prices, model, {"model": model, "input": price.input, "output": price.output})

    def reachable_hosts(self) -> list[str]:
        return sorted(fetch_values(self._engine, select(reachable_hosts.c.entry)))

    def set_reachable(self, entry: str, *, allowed: bool) -> None:
        self._replace(reachable_hosts, entry, {"entry": entry} if allowed else None)

    def _replace(self, table: Table, key: str, row: dict[str, object] | None) -> None:
        (column,) = table.primary_key
        with self._engine.begin() as connection:
            connection.execute(delete(table).where(column == key))
            if row:
                connection.execute(insert(table).values(row))


How = Literal["card", "harmless", "site", "standing", "option --yes", "program"]
"""On its own card; there, as changing nothing; by an earlier "allow for this task"; beforehand, for rows or a
schedule; by the option; or on its own card, by a program with that right."""

# These send nothing anywhere, and hold the person's own words.
_NOT_KEPT = ("remember", "schedule")
# SQLite and PostgreSQL spell this alike, and SQLAlchemy has no one way to say it for both.
_ADD_CALL = text(
    "INSERT INTO spend (owner, month, model, calls, dollars, unpriced_input, unpriced_output) "
    "VALUES (:owner, :month, :model, 1, :dollars, :i, :o) "
    "ON CONFLICT (owner, month, model) DO UPDATE SET calls = spend.calls + 1, "
    "dollars = spend.dollars + excluded.dollars, "
    "unpriced_input = spend.unpriced_input + excluded.unpriced_input, "
    "unpriced_output = spend.unpriced_output + excluded.unpriced_output"
)


@dataclass
class Spent:
    owner: str
    month: str
    calls: int = 0
    dollars: float = 0
    guessed_models: tuple[str, ...] = ()
    """Those with calls that are counted at the stand-in price."""


@dataclass(frozen=True)
class Approved:
    at: datetime
    owner: str
    how: How
    kind: str
    origin: str
    action: str
    values: list[SentValue]
    chat: str
    run: str | None
    headline: str
    details: list[SentValue]
    id: str


@dataclass(frozen=True)
class ApprovalFilter:
    owners: Collection[str] | None = None
    site: str = ""
    """A part of the name of the site or the tool."""
    since: datetime | None = None
    before: datetime | None = None

    def query(self) -> Select[Any]:
        within: list[ColumnElement[bool]] = [approvals.c.at >= self.since.astimezone(UTC)] if self.since else []
        within += [approvals.c.at < self.before.astimezone(UTC)] if self.before else []
        within += [approvals.c.origin.icontains(self.site, autoescape=True)] if self.site else []
        within += [] if self.owners is None else [approvals.c.owner.in_(self.owners)]
        return select(approvals).where(*within)


def month_of(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m}"


def enter(connection: Connection, owner: str, chat_id: str, event: Event) -> None:
    """In the transaction that stores the event."""
    if isinstance(event, ModelCalled):
        call = {"owner": owner, "month": month_of(event.at), "model": event.model, "dollars": event.dollars or 0.0}
        tokens = unpriced_tokens(event)
        connection.execute(_ADD_CALL, call | {"i": tokens[0], "o": tokens[1]})
    elif isinstance(event, ApprovalAnswered) and event.decision != "declined":
        is_its_card = events.c.data.startswith(f'{{"id":"{event.approval}"', autoescape=True)
        query = select(events.c.data).where(events.c.chat_id == chat_id, is_its_card)
        if card := connection.scalar(query.order_by(events.c.position.desc()).limit(1)):
            request = ApprovalAsked.model_validate_json(card).model_copy(update={"at": event.at})
            how: How = "harmless" if event.decision == "harmless" else "card"
            otherwise: How = "program" if event.by_program else "option --yes"
            _enter_approval(connection, owner, chat_id, request, how if event.by_person else otherwise)


def forget_without_accounts(connection: Connection, chat_id: str) -> None:
    """Someone on their own answers to nobody, and is promised that a deleted chat leaves none of its text."""
    connection.execute(delete(approvals).where(approvals.c.chat_id == chat_id, ~exists(select(users.c.id))))


def _enter_approval(connection: Connection, owner: str, chat_id: str, request: ApprovalAsked, how: How) -> None:
    if request.kind not in _NOT_KEPT:
        row = request.model_dump(include={"at", "run", "kind", "origin", "action", "headline"})
        row |= {"id": new_id(), "owner": owner, "chat_id": chat_id, "how": how}
        connection.execute(
            insert(approvals), row | {"sent": _as_json(request.values), "details": _as_json(request.details)}
        )


def _as_json(values: list[SentValue]) -> str:
    return json.dumps([each.model_dump(exclude_defaults=True) for each in values])


class Ledger:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def enter_unasked(self, owner: str, chat_id: str, request: ApprovalAsked, how: How) -> None:
        """What an earlier answer covers has no card, and so no event."""
        with self._engine.begin() as connection:
            _enter_approval(connection, owner, chat_id, request, how)

    def spent(self, *, month: str | None = None, owner: str | None = None) -> list[Spent]:
        """For each month and user."""
        query = select(spend).order_by(spend.c.month, spend.c.model)
        query = query.where(*([spend.c.month == month] if month else []))
        query = query.where(*([] if owner is None else [spend.c.owner == owner]))
        rows = fetch(self._engine, query)
        prices = Rules(self._engine).prices() if any(row.unpriced_input for row in rows) else {}
        totals: dict[tuple[str, str], Spent] = {}
        for row in rows:
            total = totals.setdefault((row.month, row.owner), Spent(row.owner, row.month))
            price = prices.get(row.model, STAND_IN_PRICE)
            total.calls += row.calls
            total.dollars += row.dollars + price.of(row.unpriced_input, row.unpriced_output)
            if row.unpriced_input and row.model not in prices:
                total.guessed_models += (row.model,)
        return list(totals.values())

    def approved(self, wanted: ApprovalFilter | None = None) -> Iterator[Approved]:
        """Oldest first."""
        with self._engine.connect() as connection:
            yield from map(_approved, connection.execute((wanted or ApprovalFilter()).query().order_by(approvals.c.at)))

    def latest_approved(self, wanted: ApprovalFilter, count: int, older_than: str | None = None) -> list[Approved]:
        """Newest first. A page begins after an entry's id, so that a late page is as quick as the first."""
        query = wanted.query().order_by(approvals.c.at.desc(), approvals.c.id.desc()).limit(count)
        if older_than:
            last = approvals.alias()
            at = select(last.c.at).where(last.c.id == older_than).scalar_subquery()
            query = query.where(approvals.c.at <= at, (approvals.c.at < at) | (approvals.c.id < older_than))
        return [_approved(row) for row in fetch(self._engine, query)]


def _approved(row: Any) -> Approved:
    at = row.at if row.at.tzinfo else row.at.replace(tzinfo=UTC)
    values, details = ([SentValue(**each) for each in json.loads(kept)] for kept in (row.sent, row.details))
    what = (row.how, row.kind, row.origin, row.action, values)
    return Approved(at, row.owner, *what, row.chat_id, row.run, row.headline, details, row.id)
