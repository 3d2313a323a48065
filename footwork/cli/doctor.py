"""`footwork doctor`: tries each thing that Footwork needs, and says how to mend what is missing."""

import asyncio
import logging

from footwork.app.admin.health import Checkup, Finding

_VERDICTS = {"ok": "ok", "note": "note", "problem": "PROBLEM"}


def doctor() -> int:
    """Print a line for each check, and return the exit code."""
    problems: list[Finding] = []

    def show(finding: Finding) -> None:
        print(f"{_VERDICTS[finding.verdict]:<8} {finding.text}", flush=True)
        if finding.verdict == "problem":
            problems.append(finding)

    # With no handler at all, Python would print the libraries' warnings and tracebacks between the lines.
    quiet = logging.NullHandler()
    logging.root.addHandler(quiet)
    try:
        asyncio.run(Checkup(show).everything())
    finally:
        logging.root.removeHandler(quiet)
    print("\nMend what is marked PROBLEM, then run this again." if problems else "\nFootwork is ready.")
    return 1 if problems else 0
