"""The answers that amount to an approval, and so need a token with that right, as a card does."""

import asyncio

from footwork.core.errors import FootworkError
from footwork.core.events import Job, QuestionAsked
from footwork.web.http_api.access import Program
from footwork.web.http_api.shapes import Start

_WHAT_IS_SENT = "decide what a routine that changes something sends, or sends again"


def check_choices(program: Program, start: Start) -> None:
    """Blocks."""
    if start.choices and not _only_reads(program, start.routine):
        program.must_have_right(f"give `choices`, which {_WHAT_IS_SENT}")


async def check_reply(program: Program, question: QuestionAsked, job: Job | None, link: str, *, is_own: bool) -> None:
    """`is_own` if this token has started the run."""
    if not is_own:
        # Its words would steer a run that has `yes`, or that a person has allowed more.
        program.must_have_right("answer in a run that it did not start", link)
    if question.plan:
        program.must_have_right("answer whether to go ahead with a plan", link)
    if job and not await asyncio.to_thread(_only_reads, program, str(job.given.get("routine", ""))):
        program.must_have_right(_WHAT_IS_SENT, link)


def _only_reads(program: Program, routine: str) -> bool:
    try:
        return not program.chats.library.load(routine).writes
    except FootworkError:
        return False
