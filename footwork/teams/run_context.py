"""What all the agents of one run share: the conversation, the browser, the tools and the limits."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Protocol

from PIL import Image

from footwork.actions.action import Outcome, View
from footwork.actions.gate import Gate
from footwork.browser.session import BrowserSession
from footwork.core.arguments import Arguments, ToolCall, ToolSpec
from footwork.core.events import Journal, PersonSaid, Source, Totals
from footwork.core.human import Human
from footwork.core.output_schema import OutputSchema
from footwork.core.settings import Settings
from footwork.core.wording import count
from footwork.evidence.data_check import CheckedData
from footwork.evidence.pages_read import Evidence
from footwork.files.images import as_jpeg, open_picture
from footwork.models.protocol import Picture
from footwork.policy.run_limits import Tally, limit_on_acting, limit_on_thinking, limit_on_turns
from footwork.sandbox.sandbox import Sandbox
from footwork.store.workspace import Workspace
from footwork.teams.agents.decision_tools import Finish, Quote
from footwork.teams.conversation import PERSON, Conversation, Plan, Said
from footwork.teams.spec import HumanInput
from footwork.tools.toolbox import RunTools

_FEWEST_STEPS_WARNED = 5
_MOST_ATTACHED_IMAGES = 8
# Providers shrink or refuse anything larger.
_LONGEST_SIDE = 1568


class JobTool(Protocol):
    """A surfer's way to the person's routines or schedules."""

    def specs(self, messages: Iterable[str]) -> list[ToolSpec]:
        """None unless the person's messages may call for it, so that other requests stay small."""
        ...

    async def perform(self, call: ToolCall) -> Outcome: ...


@dataclass
class Progress:
    """Where the run stands. Nested teams share it."""

    planning: bool = False
    """No work starts until the person has approved a plan."""
    proposed: Sequence[str] = ()
    """The plan that they were last shown."""
    is_answered: bool = False
    """The run began with the answer to a question."""
    pause: str | None = None
    """Why the run must now be summed up, as the start of a sentence to the person."""
    failure: Exception | None = None
    """Kept here because AutoGen would turn it into the text of a traceback."""
    replies: dict[str, int] = field(default_factory=dict)
    """Each agent's turns since the person last spoke."""
    answer_shown: str | None = None
    quotes: list[Quote] = field(default_factory=list)
    """A nested team's, which stand if the answer comes with none of its own."""
    is_complete: bool = True
    """A nested team's word, which stands likewise."""
    quotes_sent_back: bool = False
    data: CheckedData | None = None
    """What came with the latest `finish`, where there is a schema."""
    data_sent_back: bool = False
    sources: list[Source] = field(default_factory=list)
    unseen_links: list[str] = field(default_factory=list)
    rows: tuple[str, str] | None = None
    """The table, and the routine if one is named, that the work is handed over to."""


@dataclass
class RunContext:
    settings: Callable[[], Settings]
    """As they are now, since the limits can be changed during a run."""
    journal: Journal
    tally: Tally
    human: Human
    human_input: HumanInput
    browser: BrowserSession
    gate: Gate
    evidence: Evidence
    sandbox: Sandbox
    run_tools: RunTools
    workspace: Workspace
    routine_names: Callable[[], list[str]]
    conversation: Conversation
    save_conversation: Callable[[], None]
    progress: Progress
    job_tools: Sequence[JobTool] = ()
    may_start_rows: bool = False
    output_schema: OutputSchema | None = None
    is_scripted: bool = False
    """A tour's script stands in for the model."""
    outer: "RunContext | None" = None
    inside: str | None = None
    """For a nested team, the id of the turn that it is taking."""
    unrun_code: dict[str, Said] = field(default_factory=dict)
    """By author, the latest reply whose code waits for an executor."""
    _pictures: dict[tuple[str, int], Picture | None] = field(default_factory=dict)

    def nested(self, team: str, turn: str) -> "RunContext":
        """A nested team has a conversation of its own, so those outside hear only what it concludes."""
        conversation = self.conversation.teams.setdefault(team, Conversation())
        conversation.plan = self.conversation.plan
        return replace(self, conversation=conversation, outer=self, inside=turn, unrun_code={}, output_schema=None)

    @property
    def may_ask(self) -> bool:
        return self.human_input in ("always", "when_needed")

    def offered(self, name: str, decision: type[Arguments]) -> ToolSpec:
        spec, schema = decision.spec(name), self.output_schema
        return schema.added_to(spec) if schema and issubclass(decision, Finish) else spec

    def remember(self, source: str, text: str, *, output_for: str | None = None) -> Said:
        self.conversation.entries.append(said := Said(source=source, text=text, output_for=output_for))
        self.save_conversation()
        return said

    def take_in(self, outside: Iterable[Said]) -> None:
        new = [said for said in outside if said.id not in self.conversation.taken_in]
        if new:
            self.conversation.at_work = None
        self.conversation.entries += new
        self.conversation.taken_in += [said.id for said in new]
        self.save_conversation()

    def hear_person(self) -> list[PersonSaid]:
        messages = self.outer.hear_person() if self.outer else self.human.take_messages()
        for message in messages:
            self.conversation.last_heard = message.id
            self.conversation.entries.append(Said(id=message.id, source=PERSON, text=message.text, files=message.files))
            if self.outer:
                self.conversation.taken_in.append(message.id)
            elif message.plan:
                self.adopt_plan(message.plan)
        if messages:
            self.progress.replies.clear()
            self.progress.data = self.progress.data if all(each.nothing_to_add for each in messages) else None
            self.save_conversation()
        return messages

    def adopt_plan(self, steps: list[str]) -> None:
        self.progress.planning = False
        self.conversation.plan = Plan(steps=steps)
        self.tick([])

    def tick(self, numbers: list[int]) -> None:
        if plan := self.conversation.plan:
            plan.tick(numbers)
            self.journal.emit(plan.as_event())

    async def look(self) -> View | None:
        async with self.human.team_at_work():
            return await self.gate.look()

    async def until_unpaused(self) -> None:
        async with self.human.team_at_work():
            return

    async def attached_images(self, conversation: Conversation) -> dict[str, Picture]:
        """The newest of those that the person attached or code drew."""
        names = [name for said in conversation.said() for name in said.files]
        present = self.workspace.names() if names else []
        images: list[tuple[str, Picture]] = []
        for name in dict.fromkeys(reversed(names)):
            if name in present and len(images) < _MOST_ATTACHED_IMAGES:
                path = self.workspace.folder / name
                version = (name, path.stat().st_mtime_ns)
                if version not in self._pictures:
                    self._pictures[version] = await asyncio.to_thread(as_picture, path)
                if picture := self._pictures[version]:
                    images.append((name, picture))
        return dict(reversed(images))

    def may_think(self) -> bool:
        return self.within(limit_on_thinking(self._totals(), self.settings()))

    def has_room_to_think(self) -> bool:
        """For a call that can be done without, so a limit is no cause to pause."""
        return not self.progress.pause and not limit_on_thinking(self._totals(), self.settings())

    def may_act(self) -> bool:
        return self.within(limit_on_acting(self._totals(), self.settings()))

    def steps_left(self) -> str:
        """A warning for the model, once the limit is near."""
        most = self.settings().max_steps
        left = most - self.tally.steps
        is_near = self.tally.steps and left <= max(_FEWEST_STEPS_WARNED, most // 10)
        return f"Only {count(max(left, 0), 'step')} left before the step limit pauses the work." if is_near else ""

    def may_take_turn(self) -> bool:
        return self.within(limit_on_turns(self.tally.turns, self.settings())) and self.may_think()

    def within(self, limit: str | None) -> bool:
        if limit and not self.progress.pause:
            self.progress.pause = f"I paused because I reached {limit}."
        return self.progress.pause is None

    def _totals(self) -> Totals:
        return self.tally.totals(datetime.now(UTC))


def as_picture(path: Path) -> Picture | None:
    """None for a file that is not an image."""
    try:
        with open_picture(path) as opened:
            return Picture(as_jpeg(opened, _LONGEST_SIDE, quality=88))
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
