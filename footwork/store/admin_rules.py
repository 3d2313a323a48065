"""What an admin has laid down. It is read each time, so a change holds at once in every process."""

from dataclasses import dataclass

from sqlalchemy import Engine, Table, delete, insert, select

from footwork.store.database import fetch, fetch_values
from footwork.store.tables import budgets, model_prices, reachable_hosts

EVERYBODY = "*"
"""In the place of a user's id, for the budget of those who have none of their own."""


@dataclass(frozen=True)
class Budget:
    dollars: float | None
    """For a month. None is no limit."""


@dataclass(frozen=True)
class Price:
    """A model's price, in dollars for a million tokens."""

    input: float
    output: float


class Rules:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def budget_of(self, user_id: str) -> float | None:
        query = select(budgets).where(budgets.c.owner.in_([user_id, EVERYBODY]))
        found: dict[str, float | None] = {row.owner: row.dollars for row in fetch(self._engine, query)}
        return found.get(user_id, found.get(EVERYBODY))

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
