"""Which chores are run, and in what order."""

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from benchmarks.speed.arena import Arena
from benchmarks.speed.chores import Chore, fill_form, follow_links, scroll_huge_page, see_late_content
from benchmarks.speed.contenders import FOOTWORK
from benchmarks.speed.player import Record
from benchmarks.speed.site import Site

TIMED: dict[str, Callable[[Site], Chore]] = {
    "click": partial(follow_links, count=3),
    "form": fill_form,
    "late": see_late_content,
    "scroll": scroll_huge_page,
}
TASKS = (*TIMED, "links", "growth")
Records = dict[tuple[str, str], list[Record]]
"""By task and contender."""


def measure(arena: Arena, contenders: Sequence[str], tasks: Sequence[str], rounds: int) -> Records:
    records: Records = defaultdict(list)

    def run(task: str, name: str, plan: Callable[[Site], Chore], **options: bool) -> None:
        record = arena.run(name, plan, **options)
        records[task, name].append(record)
        if not record.failure:
            print(f"{task:7}{name:12}{sum(record.seconds):6.2f} s of work", file=sys.stderr)

    def run_timed(task: str, name: str) -> None:
        # One failure spoils the figure, and each can take minutes.
        if any(record.failure for record in records[task, name]):
            return
        if not arena.is_running(name):
            # The first chore of a process pays for late imports, and Footwork's for starting its browser.
            arena.run(name, partial(follow_links, count=1))
        run(task, name, TIMED[task])

    if "links" in tasks:
        # Each alone, since browsers that run side by side share memory. Footwork is last and so can stay up:
        # the others close their browsers when a chore ends.
        for name in sorted(contenders, key=lambda name: name == FOOTWORK):
            run("links", name, partial(follow_links, count=10), flash=True, weigh=True)

    for number in range(rounds):
        first = number % len(contenders)
        for task in (task for task in TIMED if task in tasks):
            # The order turns, so that nobody always follows the same rival.
            for name in (*contenders[first:], *contenders[:first]):
                run_timed(task, name)

    if "growth" in tasks and FOOTWORK in contenders:
        # Opening the first page is a step too.
        run("growth", FOOTWORK, partial(follow_links, count=99))
    return records
