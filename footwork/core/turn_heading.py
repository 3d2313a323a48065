"""A turn's heading, which says what is being done, and then what was done."""

import re
from dataclasses import dataclass, field

from footwork.core.events import ActionDone, TurnStarted
from footwork.core.wording import capitalized, count, spoken

AUTHOR = "Footwork"
BROWSED = "Worked in the browser"
USED_TOOLS = "Worked with its tools"
TEAMED_UP = "Worked as a team"
RECORDED = "Recorded your steps"
WROTE_CODE = "Wrote code"
RAN_CODE = "Ran the code"
PLANNED = "Made a plan"
REPLIED = "Replied"
CUT_OFF = "Did not finish"
_MOST_TELLING_FIRST = (BROWSED, TEAMED_UP, RAN_CODE, USED_TOOLS, WROTE_CODE, PLANNED, CUT_OFF)
_BUILT_IN = {
    "verifier": "Checked the work",
    "footwork_checker": "Took stock",
    "footwork_orchestrator": "Led the team",
    "executor": "Ran no code",
    "web_surfer": REPLIED,
    "coder": REPLIED,
}
"""The agents whose names would say nothing to the person, and what each has done when it has left no other trace."""
_AVATARS = {"web_surfer": "Browser", "footwork_checker": "Verifier", "footwork_orchestrator": "Planner"}
_UNDER_WAY = re.compile(r"\w{2}ing\b")


@dataclass
class TurnHeading:
    """What was done comes from the turn's events. Its title in the past tense would claim a success."""

    turn: TurnStarted | None
    is_recording: bool = False
    deeds: set[str] = field(default_factory=set)
    actions: int = 0
    is_over: bool = False

    @property
    def words(self) -> str:
        return self.title + (f" · {count(self.actions, 'step')}" if self.actions else "")

    @property
    def avatar(self) -> str:
        """Chainlit finds the picture by it, and a screen reader says it."""
        agent = self.turn.agent if self.turn else AUTHOR
        return _AVATARS.get(agent) or capitalized(spoken(agent))

    def note_action(self, done: ActionDone) -> None:
        self.deeds.add(BROWSED if done.url or done.trace else USED_TOOLS)
        self.actions += 1

    @property
    def title(self) -> str:
        if not (turn := self.turn):
            return AUTHOR
        if self.is_recording:
            return RECORDED if self.is_over else turn.title
        title, is_named = turn.title, turn.agent not in _BUILT_IN and not turn.lane
        # A routine's name and a surfer's errand are no activity, however they are spelt.
        is_name = turn.lane or turn.agent == "routine"
        if self.is_over and not is_name and _UNDER_WAY.search(title):
            deeds = (each for each in _MOST_TELLING_FIRST if each in self.deeds)
            title = next(deeds, _BUILT_IN.get(turn.agent, REPLIED))
            is_named &= title != TEAMED_UP
        return f"{turn.label or capitalized(spoken(turn.agent))}: {title}" if is_named else title
