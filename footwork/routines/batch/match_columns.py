"""Which column gives each input its value, and whether one that names the record has been overlooked."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import parse_qsl, urlsplit

from footwork.core.errors import FootworkError
from footwork.files.tables.reader import Table
from footwork.routines.batch.result_sheet import NOTE, STATUS
from footwork.routines.batch.sheet_questions import Answers
from footwork.routines.file_format import AIMED, NEAR_AND, OPENING, Routine, Step
from footwork.routines.page_addresses import page_of
from footwork.routines.templates import GAP

_REPEAT = re.compile(r" \(\d+\)$")
_MOST_WORDS = 8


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
    free = [each for each in header if each not in matches.values()]
    for name in (name for name in inputs if name not in matches):
        near = [each for each in free if _letters(name) in _letters(each) or _letters(each) in _letters(name)]
        if len(near) == 1:
            matches[name] = near[0]
            free.remove(near[0])
    return matches


def named(said: str, names: Sequence[str], noun: str) -> str:
    """The one of the names that the person means."""
    exact = [name for name in names if name.split() == said.split()]
    alike = exact or [name for name in names if _letters(name) == _letters(said)]
    if len(alike) != 1:
        raise FootworkError(f"There is no {noun} {said.strip()!r}; use one of: {', '.join(names)}.")
    return alike[0]


def _words(text: str) -> tuple[str, ...]:
    """The same for "Blue mug" and an address's "blue-mug"."""
    return tuple(re.findall(r"[^\W_]+", text.casefold()))


def _fixed_texts(step: Step) -> Iterator[str]:
    if step.do in OPENING:
        yield from page_of(step.value).split("/")[3:]
        yield from (value for _, value in parse_qsl(urlsplit(step.value).query))
    elif (step.do in AIMED or step.do in ("read", "download")) and not step.optional:
        yield from step.near.split(NEAR_AND)
        yield "" if step.do == "read" else step.label


def _fixed_phrases(routine: Routine) -> dict[tuple[str, ...], int]:
    """Each with its step's number. A cell may hold a part of a name, as 42 is of "Order 42"."""
    phrases: dict[tuple[str, ...], int] = {}
    for number, step in enumerate(routine.steps, 1):
        for words in (_words(piece) for text in _fixed_texts(step) for piece in GAP.split(text)[::2]):
            phrases.setdefault(words, number)
            for start in range(len(words)):
                for length in range(1, _MOST_WORDS):
                    phrases.setdefault(words[start : start + length], number)
    phrases.pop((), None)
    return phrases


def overlooked_column(routine: Routine, table: Table, used: Collection[str], answers: Answers) -> str:
    """Asks about each such column. Returns why the batch should not start, if the person says so."""
    phrases, left_out = _fixed_phrases(routine), {*used, *(each.name for each in routine.outputs)}
    unused = {at: name for at, name in enumerate(table.header) if name not in left_out}
    held: dict[int, str] = {}
    first: dict[int, tuple[str, ...]] = {}
    varied: set[int] = set()
    for row in table.rows() if unused else ():
        for at, name in unused.items():
            if (words := _words(row.cells[at])) and not name.startswith((STATUS, NOTE)):
                if first.setdefault(at, words) != words:
                    varied.add(at)
                if words in phrases:
                    held.setdefault(at, row.cells[at])
    for at in sorted(varied & held.keys()):
        column, cell = unused[at], held[at]
        always = f"Step {phrases[_words(cell)]} of “{routine.name}” always uses “{cell}”"
        question = f"{always}, whatever the column {column} says. Should every row use “{cell}”?"
        options = {"stop": "No, do not start", "same": "Yes, the same for every row"}
        if answers.to(f"column {column}", question, options) == "stop":
            return f"{always}, so nothing was sent; edit the routine, and put an input named {column} in its place."
    return ""
