"""The tools that are always there, and their arguments."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from mcp import types
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from footwork.core.errors import FootworkError
from footwork.core.wording import shorten
from footwork.mcp_server.results import result_schema
from footwork.mcp_server.terms import Terms
from footwork.runs.inbox import MOST_ATTACHMENTS
from footwork.teams.catalog import DEFAULT_TEAM


class _Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @classmethod
    def checked(cls, given: Mapping[str, object]) -> Self:
        try:
            return cls.model_validate({name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            raise FootworkError(f"The argument {shorten(str(first['loc'][0]), 60)} is wrong: {first['msg']}.") from None


class DoChore(_Arguments):
    task: str
    team: str = DEFAULT_TEAM
    data_schema: dict[str, Any] | None = Field(None, alias="schema")
    files: list[str] = Field([], max_length=MOST_ATTACHMENTS)


class AboutRun(_Arguments):
    run: str = Field(max_length=100)


class AnswerQuestion(AboutRun):
    answer: str


def object_of(properties: Mapping[str, object], required: Sequence[str]) -> dict[str, Any]:
    return {"type": "object", "properties": {**properties}, "required": [*required], "additionalProperties": False}


def hints(*, only_reads: bool) -> types.ToolAnnotations:
    """For a tool that sets the browser to work."""
    return types.ToolAnnotations(
        readOnlyHint=only_reads, destructiveHint=not only_reads, idempotentHint=only_reads, openWorldHint=True
    )


def where_files_are(terms: Terms) -> str:
    return f"in {' or '.join(map(str, terms.folders))}" if terms.folders else "in a folder that the person must allow"


def fixed_tools(teams: Sequence[str], terms: Terms) -> list[types.Tool]:
    chore: dict[str, object] = {
        "task": {"type": "string", "description": "The whole chore in plain words, with addresses and values."},
        "team": {"type": "string", "description": f"One of {', '.join(teams)}. Usually {DEFAULT_TEAM}."},
        "schema": {"type": "object", "description": "A JSON Schema that the result's `data` must fit."},
    }
    if terms.folders:
        paths = f"Paths of files to attach, {where_files_are(terms)}."
        chore["files"] = {"type": "array", "items": {"type": "string"}, "description": paths}
    run = {"run": {"type": "string"}}
    asking = "Changes are made unasked." if terms.approves_writes else "The person is asked before any change."
    tools = [
        types.Tool(
            name="do_chore",
            title="Do a chore",
            description=f"Does a chore in a real browser: looks things up, fills in forms, fetches files. {asking}",
            inputSchema=object_of(chore, ["task"]),
            annotations=hints(only_reads=False),
        ),
        types.Tool(
            name="get_result",
            title="Wait for a chore",
            description="Waits for a run that was `running` or `needs_user`, and gives its result.",
            inputSchema=object_of(run, ["run"]),
            annotations=hints(only_reads=True),
        ),
        types.Tool(
            name="answer_question",
            title="Answer a chore's question",
            description="Answers the question that a run waits on, and waits for its result. It approves nothing.",
            inputSchema=object_of(run | {"answer": {"type": "string"}}, ["run", "answer"]),
            annotations=hints(only_reads=False),
        ),
        types.Tool(
            name="stop_run",
            title="Stop a chore",
            description="Stops a run. What it has sent stays sent.",
            inputSchema=object_of(run, ["run"]),
            annotations=types.ToolAnnotations(
                readOnlyHint=False, destructiveHint=False, idempotentHint=True, openWorldHint=False
            ),
        ),
    ]
    return [each.model_copy(update={"outputSchema": result_schema()}) for each in tools]
