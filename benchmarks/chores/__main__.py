"""python -m benchmarks.chores [APP or CHORE...]. Needs Debian 12, and root the first time, for PHP and Ruby."""

import asyncio
import sys
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.chores import report
from benchmarks.chores.choosing import chosen
from benchmarks.chores.chore import App, Chore
from benchmarks.chores.installing import CACHE, prepare, started
from benchmarks.chores.judge import Judge
from benchmarks.chores.running import forget_own_settings
from benchmarks.chores.serving import SetUpError
from benchmarks.chores.trial import Options, Result, attempt


def main(
    names: Annotated[list[str] | None, typer.Argument(help="Apps or chores, such as nicegui or nicegui-pay.")] = None,
    judge: Annotated[Judge, typer.Option(help="No use, calls everything a read, or is at --judge-url.")] = Judge.NONE,
    judge_url: Annotated[str, typer.Option(help="The base address of a Chat Completions server.")] = "",
    verbose: Annotated[bool, typer.Option(help="Print every step and every card.")] = False,
    json: Annotated[Path | None, typer.Option(help="Write the cards here, and their pictures beside it.")] = None,
    cache: Annotated[Path, typer.Option(help="Where the apps are installed.")] = CACHE,
    install_only: Annotated[bool, typer.Option(help="Afterwards, the chores need no network.")] = False,
) -> None:
    if judge is Judge.PLAYED and not judge_url:
        raise typer.BadParameter("--judge played needs --judge-url.")
    wanted, cache = chosen(names or []), cache.resolve()
    forget_own_settings()
    results: list[Result] = []
    try:
        for app, _ in wanted:
            prepare(app, cache)
        if install_only:
            return
        print(report.HEADER)
        for app, chores in wanted:
            # A long chore changes much that others count on, so it has a copy of the app to itself.
            groups = [[each for each in chores if not each.is_long], *([each] for each in chores if each.is_long)]
            for group in filter(None, groups):
                results += _run(app, group, cache, Options(judge, judge_url, verbose))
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
                print(f"\n{app.name_of(chore)}: {chore.task}")
            results.append(result := asyncio.run(attempt(app, site, chore, options)))
            print(report.row(result.name, [result]), *report.faults(result), sep="\n    ", flush=True)
    return results


if __name__ == "__main__":
    typer.run(main)
