"""Closing the runs that a crash left open."""

from footwork.core.events import RunEnded
from footwork.policy.limits import Tally
from footwork.store.chats import Store

INTERRUPTED = "This run was interrupted because Footwork was closed. Everything up to here is saved."


def close_abandoned_runs(store: Store) -> None:
    for chat_id, run_id in store.abandoned_runs():
        tally = Tally()
        events = [event for event in store.events(chat_id) if event.run == run_id]
        for event in events:
            tally.add(event)
        totals = tally.totals(events[-1].at)
        store.append(chat_id, RunEnded(run=run_id, status="interrupted", answer=INTERRUPTED, totals=totals))
