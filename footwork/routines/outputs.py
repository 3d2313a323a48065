"""Which values a run read: those of its pages that it went on to tell the person."""

import re
from collections.abc import Iterable

from footwork.routines.moves import Move
from footwork.routines.readings import Reading, readings

_MOST = 12
_COMMON = re.compile(r"[^\W\d]{1,3}|add|edit|change|save|home|view|none|name|done|added|saved", re.IGNORECASE)


def values_read(moves: list[Move], told: str, known: Iterable[str], asked: str) -> dict[Move, list[Reading]]:
    """`known` is what was entered, and `asked` is the person's own words. Neither was learnt from a page."""
    entered = [each.casefold() for each in known if each.strip()]
    found: dict[Move, list[Reading]] = {}
    taken: list[str] = []
    # An answer repeats labels too, and the block before a label is not its name.
    labels = {each.label for move in moves for each in readings(move.lines) if each.is_labelled}
    labels |= {move.label for move in moves if move.enters}
    # The latest page that shows a value is the one that it was read from.
    for move in reversed(moves):
        shown = list(dict.fromkeys(readings(move.lines)))
        notices = " ".join(move.trace.after.notices)
        fitting = [
            each
            for each in shown
            if _holds(told, each.value)
            and not _holds(asked, each.value)
            and (each.is_labelled or each.value not in labels)
            and not any(_holds(each.value, value) or _holds(value, each.value) for value in entered)
            and _is_telling(each, told, f"{told} {asked}", notices)
            and sum((other.role, other.label, other.near) == (each.role, each.label, each.near) for other in shown) == 1
        ]
        # A value's own row is the one that the person named, and its own label is one that the answer uses.
        fitting.sort(key=lambda each: (each.near.casefold() not in ("", *entered), not _shares_word(each.label, told)))
        for reading in fitting:
            if len(taken) < _MOST and not any(
                _holds(each, reading.value) or _holds(reading.value, each) for each in taken
            ):
                taken.append(reading.value)
                found.setdefault(move, []).append(reading)
        found.get(move, []).sort(key=shown.index)
    return found


def _holds(text: str, value: str) -> bool:
    words = r"\s+".join(map(re.escape, value.split()))
    return re.search(rf"(?<!\w)(?<!\d[.,:/-]){words}(?!\w|[.,:/-]\d)", text, re.IGNORECASE) is not None


def _shares_word(label: str, text: str) -> bool:
    return any(_holds(text, word) for word in re.findall(r"[^\W\d]{2,}", label) if word.lower() not in ("the", "of"))


def _is_telling(reading: Reading, told: str, all_said: str, notices: str) -> bool:
    """A plain word, or a small number, is in an answer by chance unless its label is too."""
    value = reading.value
    if not re.search(r"\w", value):
        return False
    if re.search(r"\d", value):
        is_small = len(value) < 3
        return (
            not is_small
            or (reading.role != "count" and _shares_word(reading.label, all_said))
            or _holds(told, f"{value} {reading.label}")
        )
    is_label_said = _holds(all_said, reading.label) or (reading.is_labelled and value in told and " " in value)
    return (
        is_label_said
        and value not in notices
        and (reading.is_labelled or not _COMMON.fullmatch(value))
        and (reading.is_labelled or " " in value)
    )
