"""What a crash or a restart has left open: runs, cards, a question, or a message with no run."""

import threading
from collections.abc import Iterable

from footwork.core.events import (
    ActionDone,
    ApprovalAnswered,
    ApprovalAsked,
    ControlChanged,
    Event,
    PersonSaid,
    QuestionAsked,
    RowsCounted,
    RunEnded,
    RunStarted,
    SendBegun,
    WriteBegun,
)
from footwork.demo.old_tours import OldTours
from footwork.policy.run_limits import Tally
from footwork.runs.event_log import ChatLog
from footwork.store.chats import Store
from footwork.store.errors import reporting_full_disk

Answered = tuple[QuestionAsked, PersonSaid]
TAKING_A_LOCK = threading.RLock()
"""A chat's lock names only the process, so two of its threads must not both take one for their own."""
INTERRUPTED = "This run was interrupted because Footwork was closed. Everything up to here is saved."


class Unfinished:
    """Hears a chat's events, and keeps the question or message that still needs a run."""

    def __init__(self) -> None:
        self.started: RunStarted | None = None
        """With `ended`, of the latest run."""
        self.ended: RunEnded | None = None
        self.question: QuestionAsked | None = None
        """It has no answer yet."""
        self.answers: list[Answered] = []
        """Since anything was last done. A job that starts over is given them again."""
        self.is_answered = False
        """The question that outlived its run has its answer, and no run has taken that up yet."""
        self.untaken: PersonSaid | None = None
        """A message that should have started a run."""
        self._asked: QuestionAsked | None = None

    def hear(self, event: Event) -> None:
        match event:
            case RunStarted():
                self.answers = self.answers if event.answered else []
                self.started, self.ended, self.untaken, self.is_answered = event, None, None, False
                self.question = self._asked = None
            case QuestionAsked():
                self.question = self._asked = event
            case PersonSaid() if self._asked and (self.question or self.is_answered):
                # Handing the browser back and writing make two messages, of which the last counts.
                self.answers = [*self.answers[: -1 if self.is_answered else None], (self._asked, event)]
                self.question, self.is_answered = None, self.ended is not None
            case PersonSaid(run=None, pressed=False):
                self.untaken = event
            case ActionDone() | WriteBegun() | SendBegun() | RowsCounted() if not self.question:
                self.answers = []
            case RunEnded():
                self.ended, self.is_answered = event, False
                self.question = self.question if event.keeps_question else None

    @property
    def question_outlives_run(self) -> bool:
        """A tour's script can only start again from its beginning."""
        return self.question is not None and not (self.started and self.started.tour)


@reporting_full_disk()
def close_abandoned_runs(store: Store) -> list[tuple[str, str, str]]:
    """Of several processes that notice one, the first to hold its chat closes it. Returns those closed here."""
    closed = []
    for abandoned in store.abandoned_runs():
        with TAKING_A_LOCK:
            if store.chat_locks.take(chat_id := abandoned[1]):
                try:
                    if abandoned in store.abandoned_runs():
                        _close(store, *abandoned)
                        closed.append(abandoned)
                finally:
                    store.chat_locks.release(chat_id)
    return closed


def _close(store: Store, owner: str, chat_id: str, run_id: str) -> None:
    tally, unfinished = Tally(), Unfinished()
    events = [event for event in store.of(owner).events(chat_id) if event.run == run_id]
    for event in events:
        tally.add(event)
        unfinished.hear(event)
    job = unfinished.started.job if unfinished.started else None
    if job and (counts := store.batches.counts_of(run_id, job.title)):
        store.append(chat_id, RowsCounted(run=run_id, counts=counts))
    totals = tally.totals(events[-1].at)
    ended = RunEnded(run=run_id, status="interrupted", answer=INTERRUPTED, totals=totals)
    ended.keeps_question = unfinished.question_outlives_run
    store.append(chat_id, ended)


def last_address(history: list[Event]) -> str | None:
    named = list(map(OldTours().named, history))
    steps = (event for event in reversed(named) if isinstance(event, ActionDone) and not event.lane)
    return next((step.url for step in steps if step.url.startswith("http") and step.is_reloadable), None)


def unanswered_approval(history: list[Event]) -> ApprovalAsked | None:
    """The card that was open when the last run was cut off."""
    ended = next((event for event in reversed(history) if isinstance(event, RunEnded)), None)
    asked = next((event for event in reversed(history) if isinstance(event, ApprovalAsked)), None)
    if not (ended and asked and asked.run == ended.run and ended.status in ("interrupted", "failed")):
        return None
    answers = (event for event in history if isinstance(event, ApprovalAnswered) and event.approval == asked.id)
    return None if any(each.by_person or each.by_program or each.decision != "declined" for each in answers) else asked


def open_cards(history: list[Event]) -> list[ApprovalAsked]:
    answered = {event.approval for event in history if isinstance(event, ApprovalAnswered)}
    return [event for event in history if isinstance(event, ApprovalAsked) and event.id not in answered]


def withdraw_cards(log: ChatLog, cards: Iterable[ApprovalAsked]) -> None:
    """A held request ended with its process."""
    for card in cards:
        log.append(ApprovalAnswered(approval=card.id, decision="declined", by_person=False))


def withdraw_cards_and_control(log: ChatLog, history: list[Event]) -> None:
    """Declines open cards and gives the browser back to the team."""
    withdraw_cards(log, open_cards(history))
    holders = [event.holder for event in history if isinstance(event, ControlChanged)]
    if holders and holders[-1] != "team":
        log.append(ControlChanged(holder="team"))
