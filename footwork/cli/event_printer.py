"""Events as lines in a terminal."""

import json
import os
import sys
from datetime import UTC, datetime
from functools import cache
from textwrap import indent
from typing import TextIO

from footwork.core.event_wording import describe_answer, describe_approval, describe_code, readable_code, with_margin
from footwork.core.events import (
    ActionDone,
    AgentSaid,
    ApprovalAnswered,
    ApprovalAsked,
    CodeRan,
    Event,
    FileSaved,
    Notice,
    QuestionAsked,
    RepairOffered,
    RowsCounting,
    RunEnded,
    RunStarted,
    TurnResumed,
    TurnStarted,
)
from footwork.core.events.messages import Matching
from footwork.core.wording import count, describe_totals, with_steps
from footwork.evidence.receipt_and_sources import describe_checks, describe_receipt
from footwork.teams.code_blocks import code_in

_HOW_TO_MATCH = 'Type start, or change one with INPUT = COLUMN or INPUT = "a value for all rows".'
_SECONDS_BETWEEN_COUNTS = 5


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


class PlainPrinter:
    """Prints a run for a person. Only the answer goes to standard output, so that it can be piped."""

    def __init__(self) -> None:
        self._depths: dict[str, int] = {}
        self._depth = 0
        self._counted_at = datetime.min.replace(tzinfo=UTC)
        self._code_shown: set[str] = set()
        self._waiting: dict[str, ApprovalAsked] = {}

    def __call__(self, event: Event) -> None:
        match event:
            case RunStarted(tour=str()):
                _progress("This is a scripted tour: no AI model is involved.")
            case TurnStarted():
                self._depth = self._depths[event.id] = self._depths.get(event.inside or "", -1) + 1
                self._in_turn(f"[{event.agent}] {event.title}")
            case TurnResumed():
                self._depth = self._depths[event.turn]
            case AgentSaid(text=text):
                self._code_shown |= {code.source.strip() for code in code_in(text)}
                self._in_turn(text)
            case Notice(text=text, table=table):
                self._in_turn(f"{text}\n{table.describe()}" if table else text)
            case ActionDone():
                self._step(event.title + (f": {event.detail}" if event.detail else ""), ok=event.ok)
            case CodeRan():
                self._code_ran(event)
            case FileSaved(name=name, table=table):
                self._in_turn(f"Saved {name}" + (f" ({count(table.total_rows, 'row')})" if table else ""))
            case QuestionAsked(matching=Matching() as matching):
                _progress(f"\n{event.text}\n{matching.describe()}\n{_HOW_TO_MATCH}")
            case QuestionAsked():
                _progress(f"\n{with_steps(event.text, event.plan or event.choices)}")
            case RowsCounting() if (event.at - self._counted_at).total_seconds() >= _SECONDS_BETWEEN_COUNTS:
                self._counted_at = event.at
                self._in_turn(event.counts.describe())
            case ApprovalAsked():
                self._waiting[event.id] = event
                _progress(f"\n{describe_approval(event)}")
            case ApprovalAnswered() if asked := self._waiting.pop(event.approval, None):
                way_back = " To take that back: footwork rules list" if event.decision == "harmless" else ""
                _progress(describe_answer(asked, event) + way_back)
            case RepairOffered(changes=changes):
                _progress("\n".join(["", *changes, f"To keep this repair: footwork routine update {event.run}"]))
            case RunEnded():
                _ended(event)

    def _code_ran(self, event: CodeRan) -> None:
        if event.code.strip() not in self._code_shown:
            self._in_turn(with_margin(readable_code(event.code)))
        self._step(describe_code(event), ok=event.ok)
        if event.output.strip():
            self._in_turn(with_margin(event.output.rstrip()))

    def _step(self, text: str, *, ok: bool) -> None:
        self._in_turn(f"{'-' if ok else '!'} {text}")

    def _in_turn(self, text: str) -> None:
        _progress(indent(text, "    " * self._depth))


def _ended(event: RunEnded) -> None:
    _progress("")
    print(harmless(event.answer), file=sys.stderr if event.status == "failed" else claim_output(), flush=True)
    for line in (
        *describe_receipt(event),
        *describe_checks(event),
        *event.files,
        describe_totals(event.totals) if event.totals.model_calls else "",
    ):
        _progress(line)


def _progress(text: str) -> None:
    print(harmless(text), file=sys.stderr, flush=True)


def harmless(text: str) -> str:
    """Pages and models must not be able to send the terminal commands."""
    return "".join(each for each in text if each in "\n\t" or not (each < " " or "\x7f" <= each <= "\x9f"))
