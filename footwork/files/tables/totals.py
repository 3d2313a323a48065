"""Rows that add up other rows, and would be counted twice."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from footwork.files.tables.values import number_in, sort_of

_WORDS = (
    r"(?:grand |sub-? ?|sous-)?tota(?:l|ls|le|al|ux)|sum|summe|gesamt(?:summe|betrag|ergebnis)?|zwischensumme|"
    r"insgesamt|somme|suma|summa|soma|razem|celkem|toplam|yhteensä|i alt|итого|всего|разом|σύνολο|"
    r"合計|合计|總計|总计|総計|小計|小计|합계|المجموع"
)
# As in "Total", "Total 2024:" and "North total".
_LABEL = re.compile(rf"(?:{_WORDS})(?!\w).{{0,30}}|.{{1,30}} (?:{_WORDS}):?")
# Dim Sum is a dish.
_PLAIN_LABEL = re.compile(rf"(?:.{{1,30}} (?!sum\b))?(?:{_WORDS})[\W\d]*")
_HINT = re.compile(r"tota|sum|som|gesamt|razem|celkem|toplam|yhteensä|i alt|итого|всего|разом|σύνολο|計|计|계|المجموع")
_MOST_COLUMNS = 4
# A sum of fewer figures may be chance, as in 10, 20, 30.
_ENOUGH_TERMS = 5


def may_hold_totals(text: str) -> bool:
    """Quick enough for many rows at once."""
    return bool(_HINT.search(text.lower()))


def is_labelled_total(cells: Sequence[str]) -> bool:
    words = _words(cells)
    has_figures = 0 < len(words) < sum(bool(cell.strip()) for cell in cells)
    return has_figures and (is_plain_total(words[:1]) or has_only_labels(cells))


def has_only_labels(cells: Sequence[str]) -> bool:
    return all(map(_LABEL.fullmatch, _words(cells)))


def _words(cells: Sequence[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells if sort_of(cell) in ("text", "date") and not lacks_value(cell)]


def is_plain_total(cells: Sequence[str]) -> bool:
    """Its label cannot be a name, as Total Oil can."""
    return any(_PLAIN_LABEL.fullmatch(cell.strip().lower()) for cell in cells)


def lacks_value(cell: str) -> bool:
    return getattr(cell, "value", "") is None


def rows_that_add_up(rows: Iterable[tuple[int, list[str]]], suspects: dict[int, list[str]]) -> dict[int, bool]:
    """Those with a figure that is the sum of the rows above, or since the last such row, and whether that is sure."""
    places = sorted({place for row in suspects.values() for place, cell in enumerate(row) if sort_of(cell) == "number"})
    # The decimal mark is not known yet, so there is a sum for each.
    ways = [(place, mark) for place in places[-_MOST_COLUMNS:] for mark in ".,"]
    overall, recent = _Sums(), _Sums()
    found: dict[int, bool] = {}
    unsure: list[int] = []
    run = 0
    for number, cells in rows:
        values = {(place, mark): _value(cells[place], mark) for place, mark in ways if place < len(cells)}
        if number in suspects:
            of_all = overall.matched_by(values)
            matches = recent.matched_by(values) | of_all
            # Without a plain label, a figure that repeats the row above, or one of several that fits, may be chance.
            figures = {place for (place, _), value in values.items() if value}
            is_likely = run != 1 and (is_labelled_total(cells) or matches.keys() == figures)
            if matches and (is_plain_total(cells) or is_likely):
                found[number] = is_plain_total(cells) or sum(matches.values()) >= _ENOUGH_TERMS
                if found[number] and of_all:
                    # It adds up only without the earlier ones, so they are subtotals.
                    found.update(dict.fromkeys(unsure, True))
                    unsure.clear()
                elif not found[number]:
                    unsure.append(number)
                recent, run = _Sums(), 0
                continue
        run += 1
        overall.add(values)
        recent.add(values)
    return found


class _Sums:
    def __init__(self) -> None:
        self._sums: dict[tuple[int, str], float] = {}
        self._terms: Counter[tuple[int, str]] = Counter()

    def add(self, values: dict[tuple[int, str], float]) -> None:
        for way, value in values.items():
            if value:
                self._sums[way] = self._sums.get(way, 0) + value
                self._terms[way] += 1

    def matched_by(self, values: dict[tuple[int, str], float]) -> dict[int, int]:
        """The columns whose sum is among the values, each with how many figures went into it."""
        return {
            way[0]: self._terms[way]
            for way, value in values.items()
            if value and math.isclose(value, self._sums.get(way, 0), abs_tol=0.011)
        }


def _value(cell: str, mark: str) -> float:
    stored = getattr(cell, "value", None)
    if isinstance(stored, int | float):
        return stored
    number = number_in(cell.strip(), mark)
    return number.value if number else 0
