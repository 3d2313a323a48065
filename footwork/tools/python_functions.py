"""A typed Python function as a tool."""

import inspect
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Annotated, Any

from pydantic import ConfigDict, Field, create_model
from pydantic_core import to_jsonable_python

from footwork.core.arguments import Arguments
from footwork.core.errors import FootworkError
from footwork.tools.declared import ToolSource
from footwork.tools.list_tools import ListedTool
from footwork.tools.load_python import describe_failure, load_object
from footwork.tools.threads import RaisedError, in_thread, on_side_loop
from footwork.tools.tool import Tool, ToolError


class _Exact(Arguments):
    # A misspelt argument would otherwise leave its default in force without a word.
    model_config = ConfigDict(extra="forbid")


def function_tool(source: ToolSource, listed: ListedTool) -> Tool:
    """Runs tools.py, and makes a tool of one of its functions."""
    function: Any = load_object(source.folder, f"{source.file.name}:{listed.name}")
    try:
        signature = inspect.signature(function, eval_str=True)
        model = _arguments_of(signature)
        spec = replace(model.spec(listed.name), description=listed.description)
    except Exception as error:
        raise FootworkError(
            f"{source.file}: a model cannot fill in the arguments of {listed.name} ({str(error).split('. ')[0]}); "
            "use types such as str, int, float, bool, date, list, dict, Literal or a pydantic model."
        ) from error

    def parse(text: str) -> dict[str, Any]:
        return dict(zip(signature.parameters, vars(model.parse(text)).values(), strict=True))

    async def run(arguments: dict[str, Any]) -> str:
        bound = signature.bind_partial()
        bound.arguments.update(arguments)
        try:
            return await _call(lambda: function(*bound.args, **bound.kwargs))
        except RaisedError as error:
            is_worded = isinstance(error.raised, ToolError | FootworkError)
            raise ToolError(error.raised if is_worded else describe_failure(error.raised, source.folder)) from None

    return Tool(spec, listed.read_only, parse, run)


def _arguments_of(signature: inspect.Signature) -> type[Arguments]:
    # By alias, because pydantic keeps names such as json, copy and schema for itself.
    fields: dict[str, Any] = {
        f"argument_{number}": (
            Annotated[each.annotation, Field(alias=each.name)],
            ... if each.default is each.empty else each.default,
        )
        for number, each in enumerate(signature.parameters.values())
    }
    return create_model("Call", __base__=_Exact, **fields)


async def _call(function: Callable[[], object]) -> str:
    started = await in_thread(function)
    result = await on_side_loop(started) if inspect.isawaitable(started) else started
    return await in_thread(lambda: "Done." if result is None else as_text(result))


def as_text(value: object) -> str:
    plain = to_jsonable_python(list(value) if isinstance(value, Iterator) else value, bytes_mode="hex", fallback=_plain)
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def _plain(value: Any) -> object:
    """pandas and NumPy leave out the middle of a long value when they print it."""
    if hasattr(value, "to_csv"):
        return value.to_csv()
    return value.tolist() if hasattr(value, "tolist") else str(value)
