"""Laying down budgets, prices and private hosts, from what an admin typed."""

import math
from collections.abc import Iterable

from footwork.core.errors import FootworkError
from footwork.policy.host_lists import private_host_patterns
from footwork.policy.prices import Price
from footwork.store.ledger import EVERYBODY, Budget, Rules


def set_budget(rules: Rules, owner: str, dollars: str) -> float | None:
    """`dollars` is an amount, or none, or for one user default. Returns the budget that now holds."""
    word = dollars.strip().lower()
    wanted = None if word == "default" and owner != EVERYBODY else Budget(None if word == "none" else _amount(word))
    rules.set_budget(owner, wanted)
    return rules.budget_of(owner)


def set_price(rules: Rules, model: str, reading: str, writing: str) -> Price:
    rules.set_price(model, price := Price(_amount(reading), _amount(writing)))
    return price


def change_hosts(rules: Rules, allow: Iterable[str] = (), remove: Iterable[str] = ()) -> list[str]:
    """Makes every change or none. Returns the list."""
    added, removed = (
        [entry.strip().lower() for each in given for entry in each.split(",") if entry.strip()]
        for given in (allow, remove)
    )
    try:
        private_host_patterns(",".join(added))
    except ValueError as error:
        raise FootworkError(f"Nothing was changed: {error}.") from None
    if unknown := [entry for entry in removed if entry not in rules.reachable_hosts()]:
        raise FootworkError(f"Nothing was changed: {unknown[0]} is not on the list.")
    for entry in (*added, *removed):
        rules.set_reachable(entry, allowed=entry not in removed)
    return rules.reachable_hosts()


def _amount(text: str) -> float:
    try:
        if 0 <= (amount := float(text.strip().removeprefix("$"))) < math.inf:
            return amount
    except ValueError:
        pass
    raise FootworkError(f"{text!r} is not an amount of dollars; write it like 20 or 7.50.")
