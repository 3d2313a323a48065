"""What the person and Footwork say to each other."""

from typing import Literal, Self

from pydantic import BaseModel, model_validator

from footwork.core.events.base import BaseEvent
from footwork.core.row_cards import Matching

MOST_PLAN_STEPS = 20


class PersonSaid(BaseEvent):
    """A task, an answer or a correction."""

    type: Literal["person_said"] = "person_said"
    text: str
    files: list[str] = []
    """Attachments, by their names in the chat's workspace."""
    pressed: bool = False
    """The person pressed a button, and the text is what that means."""
    plan: list[str] = []
    """The steps that they approved."""
    nothing_to_add: bool = False
    """The button was a question's go-on button."""

    @model_validator(mode="after")
    def _from_before_the_flag(self) -> Self:
        """Messages that were stored before `nothing_to_add` have only these words to say so."""
        self.nothing_to_add |= self.pressed and self.text == "I have nothing to add."
        return self


class PageNeed(BaseModel):
    """What the open page wants that only the person should give."""

    kind: Literal["sign_in", "code", "captcha"]
    origin: str


class QuestionAsked(BaseEvent):
    type: Literal["question_asked"] = "question_asked"
    text: str
    need: PageNeed | None = None
    plan: list[str] = []
    """The steps, when the question is whether to go ahead with them."""
    go_on: str = ""
    """The label of a button for having nothing to add, when the question allows that."""
    answer: str = ""
    """The run's answer if that button is pressed."""
    choices: list[str] = []
    """The labels of buttons, each of which answers with its words."""
    matching: Matching | None = None


class PlanUpdated(BaseEvent):
    type: Literal["plan_updated"] = "plan_updated"
    steps: list[str]
    done: list[int] = []
    """The numbers of the steps that are ticked off, from 1."""


class Notice(BaseEvent):
    """One plain sentence about a fault that the run is recovering from."""

    type: Literal["notice"] = "notice"
    text: str


class Announced(BaseEvent):
    """Plain words from Footwork itself that belong to no run, such as that a scheduled one was missed."""

    type: Literal["announced"] = "announced"
    text: str
    run_skipped: bool = False
    """It says that a scheduled run was skipped, which is said only once until the next run."""


class RepairOffered(BaseEvent):
    """A model mended a routine's steps for this run. `before` and `after` are the routine, as JSON."""

    type: Literal["repair_offered"] = "repair_offered"
    routine: str
    changes: list[str]
    before: str
    after: str
