"""The fault suite: python -m tests.faults [--cases N] [--seed S] [--only K]"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor

from tests.faults.plan import KINDS, plan

COUNTS = ("lost", "doubled", "leaked", "stuck")
_HEADINGS = ("Cases", "Lost events", "Doubled writes", "Leaked processes", "Left stuck", "Warning cards")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.faults", description="Break Footwork in mid-chore.")
    parser.add_argument("--cases", type=int, default=15 * len(KINDS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", action="append", help=f"a case's number, or one of: {', '.join(KINDS)}")
    parser.add_argument("--at-once", type=int, default=2)
    asked = parser.parse_args()
    if sys.platform != "linux":
        sys.exit("The fault suite runs only on Linux.")
    cases = [plan(asked.seed, number) for number in range(asked.cases)]
    cases = [each for each in cases if not asked.only or {each.kind, str(each.number)} & {*asked.only}]
    if not (apart := _namespaces()):
        print("No mount namespace can be made here, so the cases with a full disk are skipped.")
        cases = [each for each in cases if each.kind != "fill-disk"]
    if not cases:
        parser.error("there is no such case")

    began, waiting = time.monotonic(), deque(cases)
    with ThreadPoolExecutor() as threads:
        lanes = [threads.submit(_lane, apart, asked.seed, waiting) for _ in range(min(asked.at_once, len(cases)))]
    results = [result for lane in lanes for result in lane.result()]
    _print_table(results)
    print(f"Seed {asked.seed}, {time.monotonic() - began:.0f} s. Run one case again with --only NUMBER.")
    sys.exit(any(found.get(name) for _, found in results for name in COUNTS))


def _namespaces():
    """A disk of its own that can be filled, and a network with nothing but loopback."""
    command = ["unshare", "--mount", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    trying = [*command, "mount", "-t", "tmpfs", "tmpfs", "/tmp"]
    return command if shutil.which("unshare") and not subprocess.run(trying, capture_output=True).returncode else []


def _lane(apart, seed, waiting):
    own = ("FOOTWORK_BROWSER",)
    env = {name: value for name, value in os.environ.items() if name in own or not name.startswith("FOOTWORK_")}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [*apart, sys.executable, "-m", "tests.faults.lane", str(seed), "apart" if apart else "together"]
    results = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env) as lane:
        for case in _taken_from(waiting):
            print(case.number, file=lane.stdin, flush=True)
            found = json.loads(lane.stdout.readline() or "{}")
            if "seconds" not in found:
                raise RuntimeError(f"The suite itself failed in case {case}")
            results.append((case.kind, found))
            _tell(f"{case} ({found['seconds']:.1f} s)", found)
        lane.stdin.close()
        results.append((None, found := json.loads(lane.stdout.readline())))
        _tell("    Footwork was closed", found)
    return results


def _taken_from(waiting):
    try:
        while True:
            yield waiting.popleft()
    except IndexError:
        return


def _tell(heading, found):
    problems = [f"      {name.upper()}: {each}" for name in COUNTS for each in found.get(name, ())]
    print("\n".join([heading, *problems, *[found.get("log", "")[-1200:]] * bool(problems)]), flush=True)


def _print_table(results):
    print(f"\n{'Fault':14}", *_HEADINGS, sep="  ")
    for kind in (*KINDS, "all"):
        own = [found for its_kind, found in results if kind in (its_kind, "all")]
        numbers = [sum("seconds" in found for found in own)]
        numbers += [sum(len(found.get(name, ())) for found in own) for name in COUNTS]
        numbers += [sum(found.get("warned", 0) for found in own)]
        print(f"{kind:14}", *(f"{each:{len(head)}}" for each, head in zip(numbers, _HEADINGS, strict=True)), sep="  ")


main()
