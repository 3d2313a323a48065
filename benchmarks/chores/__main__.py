"""python -m benchmarks.chores [APP or CHORE...]. Needs Debian 12, and root the first time, for PHP and Ruby."""

import asyncio
import os
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.chores import report
from benchmarks.chores.apps import APPS
from benchmarks.chores.chore import App, Chore
from benchmarks.chores.installing import prepare, started
from benchmarks.chores.judge import Judge
from benchmarks.chores.serving import SetUpError
from benchmarks.chores.trial import Options, Result, attempt

_CACHE = Path(tempfile.gettempdir()) / "footwork-chores"


def main(
    names: Annotated[list[str] | None, typer.Argument(help="Apps or chores, such as nicegui or nicegui-pay.")] = None,
    judge: Annotated[Judge, typer.Option(help="No use, calls everything a read, or is at --judge-url.")] = Judge.NONE,
    judge_url: Annotated[str, typer.Option(help="The base address of a Chat Completions server.")] = "",
    verbose: Annotated[bool, typer.Option(help="Print every step and every card.")] = False,
    json: Annotated[Path | None, typer.Option(help="Write the cards here, and their pictures beside it.")] = None,
    cache: Annotated[Path, typer.Option(help="Where the apps are installed.")] = _CACHE,
    install_only: Annotated[bool, typer.Option(help="Afterwards, the chores need no network.")] = False,
) -> None:
    if judge is Judge.PLAYED and not judge_url:
        raise typer.BadParameter("--judge played needs --judge-url.")
    chosen, cache = _chosen(names or []), cache.resolve()
    _forget_own_settings()
    results: list[Result] = []
    try:
        for app, _ in chosen:
            prepare(app, cache)
        if install_only:
            return
        print(report.HEADER)
        for app, chores in chosen:
            results += _run(app, chores, cache, Options(judge, judge_url, verbose))
            if json:
                report.write_json(results, json)
    except SetUpError as error:
        sys.exit(str(error))
    sys.exit(not report.conclude(results, judge))


def _run(app: App, chores: list[Chore], cache: Path, options: Options) -> list[Result]:
    results = []
    with started(app, cache) as site:
        for chore in chores:
            if options.verbose:
                print(f"\n{app.name}-{chore.name}: {chore.task}")
            results.append(result := asyncio.run(attempt(app, site, chore, options)))
            print(report.row(result.name, [result]), *report.faults(result), sep="\n    ", flush=True)
    return results


def _chosen(names: list[str]) -> list[tuple[App, list[Chore]]]:
    known = [name for app in APPS for name in (app.name, *(f"{app.name}-{chore.name}" for chore in app.chores))]
    if unknown := set(names) - set(known):
        raise typer.BadParameter(f"There is no {', '.join(sorted(unknown))}. Choose from: {', '.join(known)}.")
    wanted = set(names or known)
    chosen = [(app, [each for each in app.chores if {app.name, f"{app.name}-{each.name}"} & wanted]) for app in APPS]
    return [(app, chores) for app, chores in chosen if chores]


def _forget_own_settings() -> None:
    """No real model, search service or keyring of the developer's may be reached."""
    for name in list(os.environ):
        if (name.startswith("FOOTWORK_") and name != "FOOTWORK_BROWSER") or name.endswith("_API_KEY"):
            del os.environ[name]
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"


if __name__ == "__main__":
    typer.run(main)
