"""The Magentic-One orchestrator's ledgers, as Footwork reads them."""

from markdown_it import MarkdownIt
from pydantic import BaseModel

from footwork.core.events import MOST_PLAN_STEPS
from footwork.core.wording import shorten

_LONGEST_STEP = 200


class _Whether(BaseModel):
    reason: str = ""
    answer: bool


class _Words(BaseModel):
    reason: str = ""
    answer: str | None = None


class ProgressLedger(BaseModel):
    """AutoGen's, with two more fields. AutoGen itself would take the text "false" for a yes."""

    is_request_satisfied: _Whether
    is_in_loop: _Whether
    is_progress_being_made: _Whether
    next_speaker: _Words = _Words()
    instruction_or_question: _Words = _Words()
    steps_done: list[int] = []
    give_up: bool = False

    @property
    def is_over(self) -> bool:
        return self.is_request_satisfied.answer or self.give_up


def steps_in(plan: str) -> list[str]:
    """The outermost items of its lists, or else its lines, as plain text."""
    tokens = MarkdownIt().parse(plan)
    items = [
        text
        for item, text in zip(tokens, tokens[2:], strict=False)
        if (item.type, item.level, text.type) == ("list_item_open", 1, "inline")
    ]
    listed = [
        "".join(" " if each.type.endswith("break") else each.content for each in item.children or ()) for item in items
    ]
    steps = (shorten(step, _LONGEST_STEP) for step in listed or plan.splitlines())
    return list(filter(None, steps))[:MOST_PLAN_STEPS]
