"""Noticing that the surfer is getting nowhere."""

from collections import Counter
from collections.abc import Hashable
from typing import Literal

Verdict = Literal["fine", "warn", "stop"]
_LONGEST_CIRCLE = 4
_WARN_AT = 2
_STOP_AT = 3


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
