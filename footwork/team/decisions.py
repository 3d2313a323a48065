"""The tools that decide what happens next, rather than do something."""

from pydantic import Field

from footwork.core.arguments import Arguments

_NOT_BLANK = r"\S"


class Finish(Arguments):
    """End the work and give the person the answer."""

    answer: str = Field(pattern=_NOT_BLANK, description="Markdown.")


class FinishPlan(Finish):
    steps_done: list[int] = Field(default_factory=list, description="The numbers of the plan's steps that are done.")


class SendBack(Arguments):
    """Send unfinished work back."""

    todo: str = Field(pattern=_NOT_BLANK, description="What is left to do, in plain words.")


class SendBackTo(SendBack):
    agent: str | None = None


class AskUser(Arguments):
    """Ask the person for something that the work cannot go on without."""

    question: str = Field(pattern=_NOT_BLANK)


class Transfer(Arguments):
    todo: str = Field(pattern=_NOT_BLANK)
