"""Each saved routine as a tool with typed arguments."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from pathlib import Path

from mcp import types

from footwork.core.errors import FootworkError
from footwork.core.event_wording import on_one_line
from footwork.core.wording import listed, shorten
from footwork.mcp_server.fixed_tools import hints, object_of, where_files_are
from footwork.mcp_server.results import result_schema
from footwork.mcp_server.terms import Terms
from footwork.routines.file_format import Input, Routine
from footwork.routines.library import Library
from footwork.routines.relative_dates import formats_for, readings_of
from footwork.routines.templates import key_of
from footwork.runs.inbox import check_message_size
from footwork.service.orders import RoutineOrder

_PREFIX = "routine_"
# Models take names of 64 characters, and clients put the server's name in front.
_LONGEST_NAME = 32
_LONGEST_TEXT = 80
_MOST_OPTIONS = 60
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def plain_names(names: Sequence[str], *, lower: bool = False) -> dict[str, str]:
    """Each name, by one that every client takes. Two that would be alike both get a mark, so neither is mistaken."""
    unaccented = {
        name: "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
        for name in names
    }
    plain = {name: "_".join(re.findall("[A-Za-z0-9]+", text)) for name, text in unaccented.items()}
    uses = Counter(each.lower() for each in plain.values())
    found = {}
    for name, short in plain.items():
        lost_letters = any(each.isalnum() and not each.isascii() for each in unaccented[name])
        if lost_letters or uses[short.lower()] > 1 or not 0 < len(short) <= _LONGEST_NAME:
            mark = hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:8]
            # No unmarked name has a hyphen.
            short = f"{short[: _LONGEST_NAME - len(mark) - 1] or 'x'}-{mark}"
        found[short.lower() if lower else short] = name
    return found


class RoutineTools:
    """All of it blocks."""

    def __init__(self, library: Library, terms: Terms, allowed_file: Callable[[str], Path]) -> None:
        self._library, self._terms, self._allowed_file = library, terms, allowed_file

    def stamp(self) -> list[tuple[str, int]]:
        """Changes when the list may have."""
        return [(name, (self._library.folder / f"{name}.yaml").stat().st_mtime_ns) for name in self._library.names()]

    def tools(self) -> list[types.Tool]:
        tools = []
        for tool, name in self._names().items():
            # One file that cannot be read must not hide the others.
            with suppress(FootworkError):
                tools.append(self._tool(tool, self._library.load(name)))
        return tools

    def order(self, tool: str, arguments: Mapping[str, object]) -> RoutineOrder | None:
        """None if there is no such tool."""
        if not (name := self._names().get(tool)):
            return None
        routine = self._library.load(name)
        inputs, values = _inputs_of(routine), dict[str, str | Path]()
        # Also by their own names, as the command takes them.
        known = {key_of(each.name): each for each in routine.inputs}
        for argument, value in arguments.items():
            if not (wanted := inputs.get(argument) or known.get(key_of(argument))):
                way_on = f"use {', '.join(inputs)}" if inputs else "it takes none"
                raise FootworkError(f"There is no input {shorten(argument, _LONGEST_TEXT)!r}; {way_on}.")
            if wanted.name in values:
                raise FootworkError(f"{wanted.name} is given twice; give it once.")
            if value is not None:
                text = _as_text(wanted, value, routine)
                values[wanted.name] = self._allowed_file(text) if wanted.kind == "file" and text else text
        return RoutineOrder(name, values)

    def _names(self) -> dict[str, str]:
        return {_PREFIX + plain: name for plain, name in plain_names(self._library.names(), lower=True).items()}

    def _tool(self, name: str, routine: Routine) -> types.Tool:
        inputs = _inputs_of(routine)
        only_reads = not (self._terms.approves_writes or any(step.writes or step.code for step in routine.steps))
        asking = "unasked" if self._terms.approves_writes else "once the person approves"
        outputs = [_short(each.name) for each in routine.outputs]
        parts = [
            f"Runs the person's saved routine “{_short(routine.name)}”",
            f" on {listed(routine.sites, 3)}." if routine.sites else ".",
            f" It makes a change, {asking}." * routine.writes,
            f" It reads {listed(outputs, 10)}." * bool(outputs),
        ]
        return types.Tool(
            name=name,
            title=_short(routine.name),
            description="".join(parts),
            inputSchema=object_of(
                {argument: self._property(each, routine) for argument, each in inputs.items()},
                [argument for argument, each in inputs.items() if each.default is None],
            ),
            outputSchema=result_schema([each.name for each in routine.outputs]),
            annotations=hints(only_reads=only_reads),
        )

    def _property(self, wanted: Input, routine: Routine) -> dict[str, object]:
        typed: dict[str, object] = {"type": "string"}
        hint = f"Such as: {_short(wanted.example)}" if wanted.example else ""
        if wanted.kind == "tick":
            typed, hint = {"type": "boolean"}, ""
        elif wanted.kind == "file":
            hint = f"The path of a file {where_files_are(self._terms)}"
        elif _takes_a_number(wanted):
            typed = {"type": "number"}
        elif _day_format(wanted, routine):
            typed, hint = {"type": "string", "format": "date"}, "YYYY-MM-DD"
        elif options := _options(wanted):
            typed, hint = {"type": "string", "enum": options}, "The site may offer others by now"
        notes = [hint, f"If left out: {_short(wanted.default)}" if wanted.default else ""]
        description = ". ".join(filter(None, notes))
        return typed | {"title": _short(wanted.name)} | ({"description": description} if description else {})


def _inputs_of(routine: Routine) -> dict[str, Input]:
    inputs = {each.name: each for each in routine.inputs}
    return {argument: inputs[name] for argument, name in plain_names([*inputs]).items()}


def _short(text: str) -> str:
    """Labels and examples are a page's words."""
    return shorten(on_one_line(text), _LONGEST_TEXT)


def _takes_a_number(wanted: Input) -> bool:
    """Not if it was taught with 007 or 1,50, which no JSON number could give."""
    return wanted.kind == "number" and (not wanted.example or bool(_NUMBER.fullmatch(wanted.example)))


def _day_format(wanted: Input, routine: Routine) -> str:
    """How the site writes it, if it is a day with no time and that is known."""
    formats = formats_for(wanted, routine.inputs) if wanted.kind == "date" else []
    is_known = wanted.written or not wanted.example or readings_of(wanted.example)
    return formats[0] if is_known and len(formats) == 1 and "%d" in formats[0] and "%M" not in formats[0] else ""


def _options(wanted: Input) -> list[str]:
    """A call is not held to them, since the site's list of today decides. One alone is what a search had left."""
    fit = 1 < len(wanted.options) <= _MOST_OPTIONS and all(len(each) <= _LONGEST_TEXT for each in wanted.options)
    return [*dict.fromkeys(wanted.options)] if wanted.kind == "choice" and fit else []


def _as_text(wanted: Input, value: object, routine: Routine) -> str:
    if isinstance(value, bool) and wanted.kind == "tick":
        return "yes" if value else "no"
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        kind = "true or false" if wanted.kind == "tick" else "a number" if _takes_a_number(wanted) else "text"
        raise FootworkError(f"{wanted.name} takes {kind}.")
    text = f"{Decimal(str(value)):f}".removesuffix(".0") if isinstance(value, float) else str(value)
    check_message_size(len(text), 0)
    if not text or text == wanted.default:
        return text
    if _takes_a_number(wanted) and not re.fullmatch(r"-?\d+(\.\d+)?", text):
        raise FootworkError(f"{wanted.name} takes a number.")
    if (written := _day_format(wanted, routine)) and _DAY.fullmatch(text):
        try:
            return date.fromisoformat(text).strftime(written)
        except ValueError:
            raise FootworkError(f"{wanted.name} takes a date, and there is no day {text}.") from None
    return text
