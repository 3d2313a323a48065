"""python -m benchmarks.speed"""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer

from benchmarks.installing import RESULTS
from benchmarks.speed.arena import Arena
from benchmarks.speed.contenders import CONTENDERS, python_for, shared_browser
from benchmarks.speed.dialects import BrowserUseDialect
from benchmarks.speed.report import print_report
from benchmarks.speed.schedule import TASKS, measure
from benchmarks.speed.site import INDEX_PAGE, PYTHON_DOCS

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def main(
    rounds: Annotated[int, typer.Option(min=1, help="How often each timed task is run.")] = 2,
    contenders: Annotated[str, typer.Option(help="Whom to measure, with commas between.")] = ",".join(CONTENDERS),
    tasks: Annotated[str, typer.Option(help="What to measure, with commas between.")] = ",".join(TASKS),
    wait: Annotated[
        int, typer.Option(min=1, help="The seconds that browser-use is asked to wait for late content.")
    ] = 1,
    install: Annotated[bool, typer.Option("--install", help="Only install the rivals afresh.")] = False,
) -> None:
    """Measure Footwork and its rivals on loopback, with a scripted model. Exits with 1 if a target is missed."""
    names, chosen = _some_of(CONTENDERS, contenders, "--contenders"), _some_of(TASKS, tasks, "--tasks")
    if sys.platform != "linux":
        sys.exit("This benchmark needs Linux.")
    for name in names:
        python_for(name, afresh=install)
    if install:
        return
    if "scroll" in chosen and not (PYTHON_DOCS / INDEX_PAGE).exists():
        sys.exit(f"The scroll task needs {PYTHON_DOCS / INDEX_PAGE}; install python3-doc, or leave the task out.")
    BrowserUseDialect.wait_seconds = wait
    browser, load = shared_browser(), os.getloadavg()[0]
    folder = RESULTS / f"speed-{datetime.now():%Y%m%d-%H%M%S}"
    folder.mkdir(parents=True, exist_ok=True)

    # So that a time limit from outside also stops the contenders and their browsers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    arena = Arena(browser, folder)
    with arena.opened():
        records = measure(arena, names, chosen, rounds)
    lines = ({"task": task, "contender": name, **asdict(run)} for (task, name), runs in records.items() for run in runs)
    (folder / "records.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))

    browser_version = subprocess.run([browser, "--version"], capture_output=True, text=True).stdout.strip()
    print(f"\n{browser_version}; {os.cpu_count()} cores; load {load:.1f} at the start; rounds: {rounds}")
    print("; ".join(f"{name} {version}" for name, version in arena.versions.items()), end="\n\n")
    all_hold = print_report(records, names)
    print(f"\nEvery sample and the contenders' logs are in {folder}")
    sys.exit(0 if all_hold else 1)


def _some_of(known: Sequence[str], listed: str, option: str) -> list[str]:
    names = list(dict.fromkeys(name.strip() for name in listed.split(",")))
    if not set(names) <= set(known):
        raise typer.BadParameter(f"Choose from {','.join(known)}.", param_hint=option)
    return names


if __name__ == "__main__":
    app()
