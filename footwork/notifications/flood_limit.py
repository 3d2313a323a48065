"""How much one target may be sent."""

from datetime import timedelta
from typing import Literal

from footwork.store.notification_targets import History, Told

MOST_OF_A_SUBJECT = 5
MOST_OF_AN_OCCASION = 20
_PERIOD = timedelta(hours=1)
# Under a day, so that a daily schedule is told of each time.
_REMINDER_AFTER = timedelta(hours=20)


def admit(history: History, new: Told) -> Literal["no", "yes", "last"]:
    """Enters it, unless that is too much. After the last, the next one like it would be held back."""
    # What lies far ahead is from a clock that was wrong.
    history.told = [
        each for each in history.told if abs(new.at - each.at) < (_REMINDER_AFTER if each.is_standing else _PERIOD)
    ]
    alike = [each for each in history.told if each.occasion == new.occasion]
    if new.is_standing and any(each.is_standing and each.subject == new.subject for each in alike):
        return "no"
    recent = [each.subject for each in alike if abs(new.at - each.at) < _PERIOD]
    room = min(MOST_OF_AN_OCCASION - len(recent), MOST_OF_A_SUBJECT - recent.count(new.subject))
    if room <= 0:
        return "no"
    history.told.append(new)
    return "last" if room == 1 or new.is_standing else "yes"


def end_trouble(history: History, subject: str) -> None:
    """The next trouble of that schedule is news again."""
    for each in history.told:
        each.is_standing &= each.subject != subject
