"""What programs send and get. The descriptions here are the text of the OpenAPI document."""

import csv
import hmac
import json
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import quote

from pydantic import BaseModel, Field, SkipValidation

from footwork.core.errors import FootworkError
from footwork.routines.file_format import Kind
from footwork.runs.inbox import Attachment
from footwork.service.orders import Order, RoutineOrder, TaskOrder
from footwork.service.run_state import RunState
from footwork.store.errors import reporting_full_disk
from footwork.store.kept_files import name_in_workspace
from footwork.store.workspace import Workspace
from footwork.teams.catalog import DEFAULT_TEAM
from footwork.web.http_api.bodies import FILES, Body, Received, Upload

_INPUT = "inputs."
_MOST_CELLS = 500_000
Value = str | bool | int | float


class Start(Body):
    """Give either `task` or `routine`."""

    file_parts: ClassVar[dict[str, str]] = {
        FILES: "With `task`: the files to attach.",
        "rows": "With `routine`: a sheet, for each of whose rows it is done.",
        _INPUT: "",
    }

    task: str = Field(default="", description="The chore, in plain words.")
    team: str = Field(default=DEFAULT_TEAM, description="With `task`: the team that does it.")
    routine: str = Field(default="", description="The name of a saved routine.")
    inputs: dict[str, Value] = Field(
        default={},
        description="With `routine`: its inputs, by name. In a form, `inputs.NAME` gives one, and may be a file.",
    )
    rows: list[dict[str, Value | None]] | None = Field(
        default=None,
        description="With `routine`: it is done for each of these, whose keys are the headings of the columns.",
    )
    columns: dict[str, str] = Field(default={}, description="With `rows`: by input, a column of another name.")
    choices: dict[str, str] = Field(
        default={}, description="With `rows`: by topic, the answers to questions about the sheet."
    )
    output_schema: SkipValidation[dict[str, Any] | None] = Field(
        None, alias="schema", description="A JSON Schema that the result's `data` must fit."
    )
    yes: bool = Field(
        default=False,
        description="Approves changes with no card, as `--yes` does. The token needs the right to approve.",
    )


class Reply(Body):
    file_parts: ClassVar[dict[str, str]] = {FILES: "The files to attach."}

    text: str = Field(default="", description="The answer. It may be empty for a question that has `go_on`.")


class Decision(Body):
    approve: bool = Field(description="True approves, and false declines.")


class Download(BaseModel):
    name: str
    url: str = Field(description="Fetch it with the same token.")


class Run(RunState):
    """Where a run stands. Once it has ended, this is its result."""

    downloads: list[Download] = Field(default=[], description="Where to fetch each of `files`.")


class RoutineInput(BaseModel):
    name: str
    kind: Kind
    example: str = Field(description="What was entered when the routine was taught.")
    default: str | None = Field(description="With none, the input must be given.")
    options: list[str] = Field(description="What the site's list offered.")


class Routine(BaseModel):
    name: str
    inputs: list[RoutineInput] = []
    outputs: list[str] = []
    writes: bool = Field(default=False, description="Whether it changes something on a site.")
    mistake: str = Field(default="", description="Why it cannot be run, if it cannot.")


class Routines(BaseModel):
    routines: list[Routine]


class Team(BaseModel):
    name: str
    title: str = ""
    description: str = ""
    mistake: str = Field(default="", description="Why it cannot be used, if it cannot.")


class Teams(BaseModel):
    teams: list[Team]


def with_downloads(state: RunState, chat_id: str, address: str) -> Run:
    """`address` is the run's own."""
    names = (name_in_workspace(path, chat_id) for path in state.files)
    downloads = [Download(name=name, url=f"{address}/files/{quote(name)}") for name in names if name]
    return Run(**dict(state), downloads=downloads)


def attachments(uploads: list[Upload]) -> list[Attachment]:
    return [Attachment(each.path.name, each.path) for each in uploads if each.part == FILES]


def fingerprint(start: Received[Start], key: str) -> str:
    """Signed with the key, which is not stored, so that a password in the task cannot be guessed from it."""
    files = [(each.part, each.path.name, each.digest) for each in start.uploads]
    text = json.dumps([start.fields.model_dump(warnings=False), files], sort_keys=True)
    return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()


def order_in(start: Received[Start]) -> Order:
    """Its only paths are those of the request's own files. Blocks."""
    given = start.fields
    if bool(given.task.strip()) == bool(given.routine):
        raise FootworkError("Give either `task`, with the chore in plain words, or `routine`, with a routine's name.")
    parts = {each.part: each.path for each in start.uploads}
    used = {*given.model_dump(exclude_defaults=True, warnings=False), *(part.partition(".")[0] for part in parts)}
    if stray := used & ({"team", FILES} if given.routine else {"inputs", "rows", "columns", "choices"}):
        raise FootworkError(f"`{min(stray)}` does not go with `{'routine' if given.routine else 'task'}`.")
    if not given.routine:
        return TaskOrder(given.task, given.team, attachments(start.uploads))
    inputs: dict[str, str | Path] = {name: _as_text(value) for name, value in given.inputs.items()}
    inputs |= {part.removeprefix(_INPUT): path for part, path in parts.items() if part.startswith(_INPUT)}
    rows = parts.get("rows") if given.rows is None else _as_sheet(given.rows, start.folder)
    return RoutineOrder(given.routine, inputs, rows, given.columns, given.choices)


def _as_text(value: Value | None) -> str:
    return "" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _as_sheet(rows: list[dict[str, Value | None]], folder: Path) -> Path:
    if not any(rows):
        raise FootworkError("`rows` is empty; give at least one.")
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    if len(headings) * len(rows) > _MOST_CELLS:
        raise FootworkError(f"`rows` comes to over {_MOST_CELLS:,} cells; give every row the same keys.")
    with reporting_full_disk():
        path = Workspace(folder).reserve("rows.csv")
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            cells = ([_as_text(row.get(heading)) for heading in headings] for row in rows)
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([headings, *cells])
    return path
