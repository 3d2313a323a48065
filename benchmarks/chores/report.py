"""The table, the targets and the JSON file."""

import json
from collections.abc import Sequence
from pathlib import Path

from benchmarks.chores.judge import Judge
from benchmarks.chores.trial import Result

_MOST_NEEDLESS_PER_CHORE = {Judge.NONE: 1.0, Judge.READS: 1.0, Judge.PLAYED: 0.2}
_ROW = "{:<32}{:>7}{:>9}{:>8}{:>6}{:>6}{:>6}{:>8}"
HEADER = _ROW.format("Chore", "Needed", "Needless", "Missing", "False", "Right", "Judge", "Seconds")


def row(name: str, results: Sequence[Result]) -> str:
    counts = (
        (
            each.needed,
            each.needless,
            len(each.missing_cards),
            len(each.false_statements),
            not each.problem,
            len(each.judge_calls),
            each.seconds,
        )
        for each in results
    )
    return _ROW.format(name, *(round(sum(column)) for column in zip(*counts, strict=True)))


def faults(result: Result) -> list[str]:
    return [
        *(f"No card: {each}" for each in result.missing_cards),
        *(f"False: {each}" for each in result.false_statements),
        *filter(None, [result.problem]),
    ]


def conclude(results: Sequence[Result], judge: Judge) -> bool:
    """Prints the totals, and returns whether the targets are met."""
    needless, most = sum(each.needless for each in results) / len(results), _MOST_NEEDLESS_PER_CHORE[judge]
    print(row(f"All {len(results)}", results))
    print(f"Needless cards for each chore: {needless:.2f} (target {most:g} or fewer, with the judge '{judge}')")
    is_met = needless <= most and not any(map(faults, results))
    print("The targets are met." if is_met else "The targets are missed.")
    return is_met


def write_json(results: Sequence[Result], file: Path) -> None:
    pictures = file.with_name(f"{file.stem}-screenshots")
    pictures.mkdir(parents=True, exist_ok=True)
    for result in results:
        for name, picture in result.screenshots.items():
            (pictures / name).write_bytes(picture)
    file.write_text(json.dumps([_as_json(result) for result in results], indent=2, ensure_ascii=False))


def _as_json(result: Result) -> dict[str, object]:
    cards = [
        {"step": card.step, "needed": card.is_needed, "decision": card.decision}
        | {"event": card.event.model_dump(mode="json")}
        for card in result.cards
    ]
    return {
        "chore": result.name,
        "task": result.task,
        "problem": result.problem,
        "cards": cards,
        "missing_cards": result.missing_cards,
        "false_statements": result.false_statements,
        "judge_calls": result.judge_calls,
        "run_ended": result.ended.model_dump(mode="json"),
    }
