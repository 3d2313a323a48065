"""The tools that decide what happens next: finishing, asking, handing over and planning."""

from pydantic import Field, JsonValue
from pydantic.json_schema import SkipJsonSchema

from footwork.core.arguments import Arguments
from footwork.core.events import MOST_PLAN_STEPS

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
        description="A page's own exact words for each key fact, not what the team typed. They are checked. "
        "Cite them in order as [1], [2].",
    )
    complete: bool = Field(True, description="False if any part that was asked for was not done.")
    data: SkipJsonSchema[JsonValue] = None
    """Offered only in a run that has a schema, which then describes it."""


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


class ProposePlan(Arguments):
    """Show the person a short plan, which they can edit, approve or redirect."""

    steps: list[str] = Field(min_length=1, max_length=MOST_PLAN_STEPS, description="Two to six, in plain words.")


class StartPlan(Arguments):
    """Start on the plan that you proposed, because the person's latest message agrees to it as it stands."""


class Tick(Arguments):
    """Tick off a step of the plan once it is done. Send it together with your next action."""

    step: int
