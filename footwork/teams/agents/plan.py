"""The plan that the person can ask to see first, and its tools."""

from pydantic import BaseModel, Field

from footwork.core.arguments import Arguments
from footwork.core.events import MOST_PLAN_STEPS, PlanUpdated


class Plan(BaseModel):
    steps: list[str]
    done: list[int] = []

    def tick(self, numbers: list[int]) -> None:
        self.done = sorted({*self.done, *numbers} & set(range(1, len(self.steps) + 1)))

    def as_text(self) -> str:
        steps = enumerate(self.steps, 1)
        return "\n".join(f"{number}. {step}{' (done)' if number in self.done else ''}" for number, step in steps)

    def as_event(self) -> PlanUpdated:
        return PlanUpdated(steps=self.steps, done=self.done)


class ProposePlan(Arguments):
    """Show the person a short plan, which they can edit, approve or redirect."""

    steps: list[str] = Field(min_length=1, max_length=MOST_PLAN_STEPS, description="Two to six, in plain words.")


class StartPlan(Arguments):
    """Start on the plan that you proposed, because the person's latest message agrees to it as it stands."""


class Tick(Arguments):
    """Tick off a step of the plan once it is done. Send it together with your next action."""

    step: int
