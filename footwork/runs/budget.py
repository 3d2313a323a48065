"""Holding a user to their monthly budget."""

import asyncio
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from footwork.store.chats import Store
from footwork.store.ledger import Spent, month_of

if TYPE_CHECKING:
    from footwork.runs.run import Run


def in_dollars(amount: float) -> str:
    """Half a cent goes up, as on the page of budgets, also where its float is a hair below."""
    return f"${amount + 1e-9:,.2f}"


def describe_spend(store: Store) -> str | None:
    """None for someone with no account and no budget."""
    budget = store.rules.budget_of(store.owner)
    if budget is None and not store.users.exist():
        return None
    out_of = "" if budget is None else f" of {in_dollars(budget)}"
    return f"{in_dollars(_this_month(store).dollars)}{out_of} this month"


def why_not_to_call(store: Store) -> str | None:
    budget = store.rules.budget_of(store.owner)
    if budget is None or (spent := _this_month(store)).dollars < budget:
        return None
    told = (
        f"I paused because you have reached your budget of {in_dollars(budget)} for this month. "
        "An admin can raise it; then press Continue. It starts afresh on the 1st."
    )
    if guessed := ", ".join(spent.guessed_models):
        told += f" Calls to {guessed} came with no price and were counted at a high one; an admin can set the real one."
    return told


async def keep_to_budget(run: "Run") -> None:
    """Before each request to a model. Ends the run as Stop does, since an error could be caught on its way up."""
    # So the team is never far ahead of what the person can see, and its last call is counted.
    await run.log.stored()
    await run.refresh_limits()
    store = run.services.store
    why, run.journal.tally.prices = await asyncio.to_thread(lambda: (why_not_to_call(store), store.rules.prices()))
    if why:
        run.cancel("limit", why)
        await asyncio.Event().wait()


def _this_month(store: Store) -> Spent:
    month = month_of(datetime.now(UTC))
    return next(iter(store.ledger.spent(month=month, owner=store.owner)), Spent(store.owner, month))
