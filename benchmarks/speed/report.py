"""The table of medians, and whether each target holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from benchmarks.speed.contenders import BROWSER_USE, FOOTWORK, PLAYWRIGHT, STOCK
from benchmarks.speed.player import Record
from benchmarks.speed.schedule import Records


@dataclass(frozen=True)
class Row:
    title: str
    task: str
    values: Callable[[Record], Sequence[float]]
    form: str
    limit: float | None = None
    rival: str | None = None
    """Whose figure the limit is a multiple of. With none, the limit is on Footwork's own figure."""
    summary: Callable[[Sequence[float]], float] = median


def _seconds(record: Record) -> Sequence[float]:
    return record.seconds


# Footwork opens the address by itself, so its first request shows the result of step 1.
ROWS = (
    Row("One link click", "click", _seconds, "{:.2f} s", 1.2, PLAYWRIGHT),
    Row("Six-field form", "form", _seconds, "{:.2f} s", 1.8, PLAYWRIGHT),
    Row("Content that arrives after 800 ms", "late", _seconds, "{:.2f} s"),
    Row("Extra calls to see it, at most", "late", lambda each: [each.waits], "{:.0f}", 0, summary=max),
    Row("One scroll on genindex-all.html", "scroll", _seconds, "{:.2f} s", 2, PLAYWRIGHT),
    Row("Input characters for 10 links", "links", lambda each: [sum(each.characters)], "{:,.0f}", 0.6, BROWSER_USE),
    Row("Model calls for 10 links", "links", lambda each: [len(each.characters)], "{:.0f}", 12),
    Row("Memory with one chat", "links", lambda each: [each.megabytes or 0], "{:,.0f} MB", 1, STOCK),
    Row("Characters at step 10", "growth", lambda each: [each.characters[9]], "{:,.0f}"),
    Row("Characters at step 100", "growth", lambda each: [each.characters[99]], "{:,.0f}"),
    Row("Step 100 against step 10", "growth", lambda each: [each.characters[99] / each.characters[9]], "{:.2f} ×", 2),
    Row("Characters at any step, at most", "growth", lambda each: each.characters[:100], "{:,.0f}", summary=max),
    Row("Images in a request, at most", "growth", lambda each: each.images, "{:.0f}", 1, summary=max),
)


def print_report(records: Records, contenders: Sequence[str]) -> bool:
    """Returns whether nobody failed and no target was missed."""
    table = [["Work", *contenders, "Ratio", "Target", "Holds"]]
    for row in ROWS:
        if any((row.task, name) in records for name in contenders):
            table.append([row.title, *(_cell(row, records, name) for name in contenders), *_verdict(row, records)])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["-" * width for width in widths])
    for line in table:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)), "|")
    failures = [(task, name, each.failure) for (task, name), runs in records.items() for each in runs if each.failure]
    for task, name, failure in failures:
        print(f"{name} failed at {task}: {failure}")
    return not failures and all(line[-1] != "NO" for line in table)


def _figure(row: Row, records: Records, name: str) -> float | None:
    """None after any failure, since the rounds that are left would flatter it."""
    runs = records.get((row.task, name), [])
    if not runs or any(run.failure for run in runs):
        return None
    return row.summary([value for run in runs for value in row.values(run)])


def _cell(row: Row, records: Records, name: str) -> str:
    if (row.task, name) not in records:
        return ""
    figure = _figure(row, records, name)
    return "failed" if figure is None else row.form.format(figure)


def _verdict(row: Row, records: Records) -> tuple[str, str, str]:
    if row.limit is None:
        return "", "", ""
    target = f"≤ {row.limit:g}" + (f" × {row.rival}" if row.rival else "")
    own, base = _figure(row, records, FOOTWORK), _figure(row, records, row.rival) if row.rival else 1
    if own is None:
        return "", target, "NO" if (row.task, FOOTWORK) in records else "not measured"
    if not base:
        return "", target, "not measured"
    return f"{own / base:.3f}" if row.rival else "", target, "yes" if own / base <= row.limit else "NO"
