"""Events as lines in a terminal."""

import json
import os
import sys
from functools import cache
from typing import TextIO

from footwork.core.events import (
    ActionDone,
    AgentSaid,
    ApprovalAnswered,
    ApprovalAsked,
    Event,
    FileSaved,
    Notice,
    QuestionAsked,
    RunEnded,
    RunStarted,
)
from footwork.core.wording import describe_approval, describe_totals, with_steps


@cache
def claim_output() -> TextIO:
    """Standard output, for results alone. What a team's own code and its programs print goes to standard error."""
    results = os.fdopen(os.dup(1), "w", encoding=sys.stdout.encoding, errors="backslashreplace")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return results


def print_json(event: Event) -> None:
    if event.stored:
        # ASCII, so that it is the same bytes whatever the terminal's encoding.
        print(json.dumps(event.model_dump(mode="json")), file=claim_output(), flush=True)


def print_plain(event: Event) -> None:
    """Only the answer goes to standard output, so that it can be piped."""
    match event:
        case RunStarted(tour=str()):
            _progress("This is a scripted tour: no AI model is involved.")
        case AgentSaid(text=text) | Notice(text=text):
            _progress(text)
        case ActionDone():
            _progress(f"{'-' if event.ok else '!'} {event.title}" + (f": {event.detail}" if event.detail else ""))
        case FileSaved(name=name):
            _progress(f"Saved {name}")
        case QuestionAsked():
            _progress(f"\n{with_steps(event.text, event.plan)}")
        case ApprovalAsked():
            _progress(f"\n{describe_approval(event)}")
        case ApprovalAnswered(decision=decision):
            _progress("Not approved." if decision == "declined" else "Approved.")
        case RunEnded():
            _progress("")
            print(_harmless(event.answer), file=sys.stderr if event.status == "failed" else claim_output(), flush=True)
            for line in (*event.files, describe_totals(event.totals) if event.totals.model_calls else ""):
                _progress(line)


def _progress(text: str) -> None:
    print(_harmless(text), file=sys.stderr, flush=True)


def _harmless(text: str) -> str:
    """Pages and models must not be able to send the terminal commands."""
    return "".join(each for each in text if each in "\n\t" or not (each < " " or "\x7f" <= each <= "\x9f"))
