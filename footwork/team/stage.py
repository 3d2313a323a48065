"""What all the agents of one run share."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from footwork.actions.gate import Gate
from footwork.actions.outcome import View
from footwork.core.events import Journal, PersonSaid, Totals
from footwork.core.human import Human
from footwork.core.settings import Settings
from footwork.models.protocol import Picture
from footwork.policy.limits import Tally, limit_on_acting, limit_on_thinking, limit_on_turns
from footwork.store.workspace import Workspace
from footwork.team.attachments import as_picture
from footwork.team.memory import PERSON, Memory, Said
from footwork.team.plan import Plan

_MOST_ATTACHED_IMAGES = 8


@dataclass
class Stage:
    settings: Settings
    journal: Journal
    tally: Tally
    human: Human
    gate: Gate
    workspace: Workspace
    memory: Memory
    save_memory: Callable[[], None]
    planning: bool = False
    """No work starts until the person has approved a plan."""
    pause: str | None = None
    """Why the run must now be summed up, as the start of a sentence to the person."""
    failure: Exception | None = None
    """Kept here because AutoGen would turn it into the text of a traceback."""
    _pictures: dict[str, Picture | None] = field(default_factory=dict)

    def remember(self, source: str, text: str) -> None:
        self.memory.entries.append(Said(source=source, text=text))
        self.save_memory()

    def hear_person(self) -> list[PersonSaid]:
        messages = self.human.take_messages()
        for message in messages:
            self.memory.entries.append(Said(source=PERSON, text=message.text, files=message.files))
            self.memory.last_heard = message.id
            if message.plan:
                self.adopt_plan(message.plan)
        if messages:
            self.save_memory()
        return messages

    def adopt_plan(self, steps: list[str]) -> None:
        self.planning = False
        self.memory.plan = Plan(steps=steps)
        self.tick([])

    def tick(self, numbers: list[int]) -> None:
        if plan := self.memory.plan:
            plan.tick(numbers)
            self.journal.emit(plan.as_event())

    async def look(self) -> View | None:
        async with self.human.team_at_work():
            return await self.gate.look()

    async def attached_images(self) -> dict[str, Picture]:
        present = self.workspace.names()
        names = [name for entry in self.memory.entries if isinstance(entry, Said) for name in entry.files]
        for name in names:
            if name not in self._pictures and name in present:
                self._pictures[name] = await asyncio.to_thread(as_picture, self.workspace.path(name))
        images = [(name, picture) for name, picture in self._pictures.items() if picture]
        return dict(images[-_MOST_ATTACHED_IMAGES:])

    def may_think(self) -> bool:
        return self._within(limit_on_thinking(self._totals(), self.settings))

    def may_act(self) -> bool:
        return self._within(limit_on_acting(self._totals(), self.settings))

    def may_take_turn(self) -> bool:
        return self._within(limit_on_turns(self.tally.turns, self.settings)) and self.may_think()

    def _totals(self) -> Totals:
        return self.tally.totals(datetime.now(UTC))

    def _within(self, limit: str | None) -> bool:
        if limit and not self.pause:
            self.pause = f"I paused because I reached {limit}."
        return self.pause is None
