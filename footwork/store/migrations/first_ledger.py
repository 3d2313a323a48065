"""Filling the ledger from the events that were stored before it. Part of migration 005, and as fixed as that."""

import json
from collections import Counter, defaultdict
from datetime import datetime
from typing import Any

import sqlalchemy as sa

_TYPES = ("model_called", "approval_asked", "approval_answered")
_EVENTS = sa.table("events", sa.column("position"), sa.column("chat_id"), sa.column("data", sa.Text))


def fill(connection: sa.Connection, spend: sa.Table, approvals: sa.Table) -> None:
    wanted = sa.or_(*(_EVENTS.c.data.contains(f'"{each}"') for each in _TYPES))
    totals: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    cards: dict[str, dict[str, Any]] = {}
    approved = []
    for row in connection.execute(sa.select(_EVENTS).where(wanted).order_by(_EVENTS.c.position)):
        event = json.loads(row.data)
        if event["type"] == "model_called":
            total = totals[event["at"][:7], event["model"]]
            total.update(calls=1, dollars=event["dollars"] or 0)
            if event["dollars"] is None:
                total.update(unpriced_input=event["input_tokens"] or 4_000, unpriced_output=event["output_tokens"])
        elif event["type"] == "approval_asked" and event["kind"] not in ("remember", "schedule"):
            cards[event["id"]] = event
        elif (card := cards.pop(event.get("approval"), None)) and event["decision"] != "declined":
            approved.append(
                {field: card.get(field) for field in ("run", "kind", "origin", "action")}
                | {"id": event["id"], "at": datetime.fromisoformat(event["at"]), "chat_id": row.chat_id}
                | {
                    "how": "card" if event.get("by_person", True) else "option --yes",
                    "sent": json.dumps(card["values"]),
                }
            )
    amounts = ("calls", "dollars", "unpriced_input", "unpriced_output")
    spent = [
        {"month": month, "model": model} | {name: total[name] for name in amounts}
        for (month, model), total in totals.items()
    ]
    for table, rows in ((spend, spent), (approvals, approved)):
        if rows:
            connection.execute(sa.insert(table), [row | {"owner": ""} for row in rows])
