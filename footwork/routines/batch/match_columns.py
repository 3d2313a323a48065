"""Which column gives each input its value, and asking the person what a sheet leaves open."""

import asyncio
import json
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from footwork.core.errors import FootworkError
from footwork.core.events.messages import Matching
from footwork.files.tables.reader import Table
from footwork.routines.batch.fixed_records import overlooked_columns
from footwork.routines.batch.status_column import OWN_COLUMNS
from footwork.routines.file_format import Routine
from footwork.routines.templates import key_of
from footwork.runs.approvals import only_agrees
from footwork.runs.run import Run

_REPEAT = re.compile(r" \(\d+\)$")
T = TypeVar("T")


def _letters(name: str) -> str:
    """The same for "E-mail:", "e_mail" and "É MAIL"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold())) or name


def match_columns(inputs: Sequence[str], header: Sequence[str]) -> dict[str, str]:
    """Only where exactly one column has the input's name."""
    matches = {}
    for name in inputs:
        alike = [each for each in header if _letters(name) in (_letters(each), _letters(_REPEAT.sub("", each)))]
        if len(alike) == 1:
            matches[name] = alike[0]
    return matches


def suggest_columns(inputs: Sequence[str], header: Sequence[str]) -> dict[str, str]:
    """Also "Email address" for Email, which is only good enough for a person to confirm."""
    matches = match_columns(inputs, header)
    free = [each for each in header if each not in (*matches.values(), *OWN_COLUMNS)]
    for name in (name for name in inputs if name not in matches):
        near = [each for each in free if _letters(name) in _letters(each) or _letters(each) in _letters(name)]
        if len(near) == 1:
            matches[name] = near[0]
            free.remove(near[0])
    return matches


def columns_for(routine: Routine, header: Sequence[str], *, suggests: bool = False) -> dict[str, str]:
    """By an input's other names too."""
    matches = match_columns(list(routine.examples), header)
    for each in routine.inputs:
        free = [column for column in header if column not in matches.values()]
        if each.name not in matches and (found := match_columns(each.also_called, free)):
            matches[each.name] = next(iter(found.values()))
    rest = [name for name in routine.examples if name not in matches]
    return matches | (
        suggest_columns(rest, [each for each in header if each not in matches.values()]) if suggests else {}
    )


def named(said: str, names: Sequence[str], noun: str) -> str:
    """The one of the names that the person means."""
    exact = [name for name in names if name.split() == said.split()]
    alike = exact or [name for name in names if _letters(name) == _letters(said)]
    if len(alike) != 1:
        raise FootworkError(f"There is no {noun} {said.strip()!r}; use one of: {', '.join(names)}.")
    return alike[0]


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

    def said(self, topic: str) -> str | None:
        """A script may answer a question that would not have been asked."""
        return next((said for about, said in self.given.items() if key_of(about) == key_of(topic)), None)

    def to(self, topic: str, question: str, options: Mapping[str, str]) -> str:
        """Raises the question until it has an answer."""
        asked = Unsettled(topic, question, dict(options))
        if (said := self.said(topic)) is None:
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
    if line.strip(" .!").casefold() == "start" or only_agrees(line):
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


def overlooked_column(routine: Routine, table: Table, used: Collection[str], answers: Answers) -> str:
    """Asks about each such column. Returns why the batch should not start, if the person says so."""
    for each in overlooked_columns(routine, table, used):
        always = f"Step {each.step} of “{routine.name}” always uses “{each.fixed}”"
        question = f"{always}, whatever the column {each.column} says. Should every row use “{each.fixed}”?"
        options = {"stop": "No, do not start", "same": "Yes, the same for every row"}
        if answers.to(f"column {each.column}", question, options) == "stop":
            way_on = f"teach it again and name the record, or put an input named {each.column} in its place"
            return f"{always}, so nothing was sent; {way_on}."
    return ""
