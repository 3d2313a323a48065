"""What a sheet leaves open: asking the person, or saying how a command can answer."""

import asyncio
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from footwork.core.errors import FootworkError
from footwork.core.row_cards import Matching
from footwork.routines.batch.match_columns import named
from footwork.routines.templates import key_of
from footwork.runs.run import Run

T = TypeVar("T")
_START = ("start", "yes", "y", "ok", "go")


@dataclass
class Unsettled(Exception):  # noqa: N818  (it is a question, and no fault)
    """A question about the sheet, which is raised until the person has answered it."""

    topic: str
    question: str
    options: dict[str, str]
    """For each answer that a command can give, the words on its button."""

    def pick(self, said: str) -> str | None:
        """By the option, its words or its number."""
        for number, (option, words) in enumerate(self.options.items(), 1):
            if key_of(said) in (key_of(option), key_of(words)) or (
                said.strip() == str(number) and said.strip() not in self.options
            ):
                return option
        return None


@dataclass
class Answers:
    given: dict[str, str] = field(default_factory=dict)

    def to(self, topic: str, question: str, options: Mapping[str, str]) -> str:
        """Raises the question until it has an answer."""
        asked = Unsettled(topic, question, dict(options))
        said = next((said for about, said in self.given.items() if key_of(about) == key_of(topic)), None)
        if said is None:
            raise asked
        if (option := asked.pick(said)) is None:
            raise FootworkError(f"{said!r} is no choice for {topic!r}; use {' or '.join(options)}.")
        return option


class PausedError(Exception):
    """The batch needs the person before it can go on. The text tells them why."""


async def choose(run: Run, asked: Unsettled) -> str:
    if not run.inbox.present:
        flags = (f'\n  --choose "{asked.topic}={option}"   {words}' for option, words in asked.options.items())
        raise PausedError(f"{asked.question} Run the command again with one of these:{''.join(flags)}")
    question = asked.question
    while True:
        await run.inbox.ask(question, choices=list(asked.options.values()))
        if option := asked.pick(run.inbox.take_messages()[-1].text):
            return option
        question = f"Please pick one of these, or press Stop. {asked.question}"


async def settled(run: Run, answers: Answers, attempt: Callable[[], T]) -> T:
    """Tries, in a thread, until every question that it raises has its answer."""
    while True:
        try:
            return await asyncio.to_thread(attempt)
        except Unsettled as asked:
            answers.given[asked.topic] = await choose(run, asked)


async def confirm(run: Run, question: str, matching: Matching) -> None:
    """Changes the matching as the person says, until they say Start."""
    asked = question
    while True:
        await run.inbox.ask(asked, matching=matching.model_copy(deep=True))
        try:
            starts = [_take(line, matching) for line in run.inbox.take_messages()[-1].text.splitlines() if line.strip()]
            if any(starts) and (missing := matching.unmatched):
                raise FootworkError(f"{missing[0]} still needs a column, or one value for all rows.")
            if any(starts) and not matching.columns:
                raise FootworkError("No column is used, so every row would be the same.")
        except FootworkError as error:
            asked = f"{error} {question}"
            continue
        if any(starts):
            return
        asked = question


def _take(line: str, matching: Matching) -> bool:
    """Start; Input = Column; or Input = "a value". Returns whether it was Start."""
    if line.strip(" .!").casefold() in _START:
        return True
    said, has_sign, source = (part.strip() for part in line.partition(" = " if " = " in line else "="))
    if not has_sign:
        raise FootworkError("I did not understand that.")
    name = named(said, matching.inputs, "input")
    if source.startswith('"') and source.endswith('"') and source not in matching.first_row:
        try:
            matching.fixed[name] = json.loads(source)
        except ValueError:
            matching.fixed[name] = source[1:-1]
        matching.columns.pop(name, None)
    else:
        matching.columns[name] = named(source, list(matching.first_row), "column")
        matching.fixed.pop(name, None)
    return False
