"""The file of results, one chore a line, and the comparison of the two sides."""

import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, computed_field

from benchmarks.chores.played.counting import Call
from benchmarks.speed.contenders import BROWSER_USE, FOOTWORK

_MOST_OF_BROWSER_USE = {"calls": 0.5, "characters": 0.25}
_ROW = "{:<30}" + "{:>8}{:>7}{:>12}" * 2


class Played(BaseModel):
    side: str
    chore: str
    is_long: bool
    is_right: bool
    """By the app's own data, whatever the status says."""
    status: str
    answer: str
    changes: str
    cards: int
    questions: int
    seconds: float
    requests: list[Call]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def calls(self) -> int:
        return len(self.requests)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def characters(self) -> int:
        return sum(call.characters for call in self.requests)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def schema_characters(self) -> int:
        return sum(call.schema_characters for call in self.requests)


def append(result: Played, file: Path) -> None:
    with file.open("a", encoding="utf-8") as lines:
        print(result.model_dump_json(), file=lines)


def read(files: Sequence[Path]) -> list[Played]:
    return [Played.model_validate_json(line) for file in files for line in file.read_bytes().splitlines()]


def compare(results: Sequence[Played]) -> bool:
    """Prints the latest play of each chore that both sides have played, and returns whether the targets are met."""
    ours, theirs = ({each.chore: each for each in results if each.side == side} for side in (FOOTWORK, BROWSER_USE))
    if alone := sorted(ours.keys() ^ theirs.keys()):
        print(f"Left out, since only one side has played them: {', '.join(alone)}")
    if not (names := sorted(ours.keys() & theirs.keys())):
        print("No chore has been played on both sides.")
        return False
    sides = [ours[name] for name in names], [theirs[name] for name in names]
    print(f"{FOOTWORK:>57}{BROWSER_USE:>27}")
    print(_ROW.format("Chore", *("Right", "Calls", "Characters") * 2))
    for name in names:
        print(_ROW.format(name + " (long)" * ours[name].is_long, *_totals([ours[name]]), *_totals([theirs[name]])))
    print(_ROW.format(f"All {len(names)}", *_totals(sides[0]), *_totals(sides[1])))
    print(_ROW.format("Median", *_medians(sides[0]), *_medians(sides[1])), end="\n\n")
    for side in sides:
        print(_profile(side))
    is_met = all(each.is_right for each in sides[0])
    for measure, most in _MOST_OF_BROWSER_USE.items():
        own, other = ([getattr(each, measure) for each in side] for side in sides)
        ratio, of_medians = sum(own) / max(sum(other), 1), statistics.median(own) / max(statistics.median(other), 1)
        print(f"Footwork's {measure}: {ratio:.2f} of browser-use's (target {most:g}); by medians, {of_medians:.2f}")
        is_met &= ratio <= most
    print("The targets are met." if is_met else "The targets are missed.")
    return is_met


def _totals(side: Sequence[Played]) -> list[str]:
    return [f"{sum(getattr(each, name) for each in side):,}" for name in ("is_right", "calls", "characters")]


def _medians(side: Sequence[Played]) -> list[str]:
    calls, characters = (statistics.median(getattr(each, name) for each in side) for name in ("calls", "characters"))
    return ["", f"{calls:g}", f"{characters:,.0f}"]


def _profile(side: Sequence[Played]) -> str:
    calls = [call for each in side for call in each.requests]
    kinds = (
        f"{count} to {kind}" if kind != "other" else f"{count} other"
        for kind, count in Counter(call.kind for call in calls).most_common()
    )
    share = sum(each.schema_characters for each in side) / max(sum(each.characters for each in side), 1)
    statuses = (f"{count} {status}" for status, count in Counter(each.status for each in side).most_common())
    return (
        f"{side[0].side}: calls: {', '.join(kinds)}; schemas are {share:.0%} of the characters; "
        f"{sum(call.images for call in calls)} pictures; {sum(each.cards for each in side)} cards; "
        f"{sum(each.questions for each in side)} questions; ended: {', '.join(statuses)}"
    )
