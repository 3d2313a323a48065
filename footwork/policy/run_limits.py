"""When a run must pause: what it has used, and whether the surfer keeps repeating itself."""

from collections import Counter
from collections.abc import Hashable, Mapping
from datetime import datetime
from typing import Literal

from footwork.core.events import (
    ActionDone,
    ApprovalAnswered,
    ApprovalAsked,
    CodeRan,
    ControlChanged,
    Event,
    LineChanged,
    ModelCalled,
    PersonSaid,
    QuestionAsked,
    Totals,
    TurnStarted,
)
from footwork.core.settings import Settings
from footwork.core.wording import count, money
from footwork.policy.prices import STAND_IN_PRICE, Price, unpriced_tokens

Verdict = Literal["fine", "warn", "stop"]
_LONGEST_CIRCLE = 4
_WARN_AT = 2
_STOP_AT = 3


class Tally:
    """Adds up one run's events, so a run that a crash cut off can be added up too."""

    def __init__(self) -> None:
        self.turns = 0
        self.approvals = 0
        self.prices: Mapping[str, Price] = {}
        """Those that were given for models whose calls come with none."""
        self._totals = Totals()
        self._working_since: datetime | None = None
        self._waits: set[str] = set()

    @property
    def steps(self) -> int:
        return self._totals.steps

    @property
    def waits_for_person(self) -> bool:
        return bool(self._waits - {"line_changed"})

    def add(self, event: Event) -> None:
        totals = self._totals
        totals.seconds = self._seconds(event.at)
        self.approvals += isinstance(event, ApprovalAsked)
        match event:
            case QuestionAsked():
                self._waits.add("question")
            case PersonSaid():
                self._waits.discard("question")
            case ApprovalAsked() | ControlChanged(holder="person" | "nobody") | LineChanged(waiting=True):
                self._waits.add(event.type)
            case ApprovalAnswered():
                self._waits.discard("approval_asked")
            case ControlChanged() | LineChanged():
                self._waits.discard(event.type)
            case TurnStarted(lane=None):
                self.turns += 1
            case ActionDone(by_person=False) | CodeRan():
                totals.steps += 1
            case ModelCalled():
                totals.model_calls += 1
                totals.tokens += event.input_tokens + event.output_tokens
                if event.dollars is None:
                    totals.unpriced_calls += 1
                    price = self.prices.get(event.model, STAND_IN_PRICE)
                    totals.estimated_dollars += price.of(*unpriced_tokens(event))
                else:
                    totals.dollars = (totals.dollars or 0) + event.dollars
        self._working_since = None if self._waits else event.at

    def totals(self, now: datetime) -> Totals:
        return self._totals.model_copy(update={"seconds": self._seconds(now)})

    def _seconds(self, now: datetime) -> float:
        since = self._working_since or now
        return self._totals.seconds + max(0, (now - since).total_seconds())


def limit_on_thinking(totals: Totals, settings: Settings) -> str | None:
    """The limit that forbids another model call, in words that follow "reached"."""
    if totals.seconds >= settings.max_minutes * 60:
        return f"the time limit of {count(settings.max_minutes, 'minute')}"
    if (totals.dollars or 0) + totals.estimated_dollars < settings.max_dollars:
        return None
    limit = f"the spending limit of ${settings.max_dollars:,g}"
    if not totals.estimated_dollars:
        return limit
    return (
        f"{limit}, by an estimate: {count(totals.unpriced_calls, 'call')} came with no price and counted as "
        f"{money(totals.estimated_dollars)}. The real cost may be far lower, since a model is counted at a high price "
        "until an admin gives it its own in Settings, under Budgets and spend"
    )


def limit_on_acting(totals: Totals, settings: Settings) -> str | None:
    """The last allowed step may finish the chore, so this limit stops actions but not the report."""
    if totals.steps >= settings.max_steps:
        return f"the limit of {count(settings.max_steps, 'step')}"
    return limit_on_thinking(totals, settings)


def limit_on_turns(turns: int, settings: Settings) -> str | None:
    return f"the limit of {count(settings.max_turns, 'turn')}" if turns >= settings.max_turns else None


class RepetitionWatch:
    """Counts repeated actions in one turn, and says when to warn or stop."""

    def __init__(self) -> None:
        self._fruitless: Counter[Hashable] = Counter()
        self._trail: list[Hashable] = []

    def after_action(self, action: Hashable, changed: bool) -> Verdict:
        """Counts the same action for as long as nothing changes, whatever else is tried in between."""
        if changed:
            self._fruitless.clear()
            return "fine"
        self._fruitless[action] += 1
        return _verdict(self._fruitless[action])

    def after_reply(self, page_and_actions: Hashable) -> Verdict:
        """Counts laps of a short circle, such as opening and closing a menu, where every action changes something."""
        trail = self._trail
        trail.append(page_and_actions)
        laps = max(
            (
                laps
                for length in range(1, _LONGEST_CIRCLE + 1)
                for laps in range(2, _STOP_AT + 2)
                if trail[-length * laps :] == trail[-length:] * laps and len(trail) >= length * laps
            ),
            default=1,
        )
        # Doing something twice from the same page is often honest work, so a circle gets one more lap.
        return _verdict(laps - 1)


def _verdict(times: int) -> Verdict:
    return "stop" if times >= _STOP_AT else "warn" if times >= _WARN_AT else "fine"
