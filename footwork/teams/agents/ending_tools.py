"""The tools that decide what happens next, rather than do something."""

from pydantic import Field

from footwork.core.arguments import Arguments

_NOT_BLANK = r"\S"
_MOST_QUOTES = 30


class Quote(Arguments):
    url: str = Field(description="Or a file's name.")
    text: str


class Finish(Arguments):
    """End the work and give the person the answer."""

    answer: str = Field(pattern=_NOT_BLANK, description="Markdown.")
    quotes: list[Quote] | None = Field(
        default=None,
        max_length=_MOST_QUOTES,
        description="A page's exact words for each key fact, which are checked. Cite them in order as [1], [2].",
    )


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
