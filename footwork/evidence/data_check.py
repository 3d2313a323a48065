"""Checking the data of an answer against the caller's schema."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakValueDictionary

from pydantic import JsonValue
from pydantic_core import from_json

from footwork.core.output_schema import OutputSchema
from footwork.files.file_kind import UnreadableError
from footwork.files.worker_client import schema_problems

MOST_AT_ONCE = 4
"""Each check is a process of its own."""
_places: WeakValueDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakValueDictionary()


@dataclass(frozen=True)
class CheckedData:
    value: JsonValue = None
    problem: str = ""
    """Empty when it fits."""


async def check_data(data: JsonValue, schema: OutputSchema) -> CheckedData:
    """Models often write an object as a string of JSON, which is then taken for that object."""
    problem = await _problem(data, schema)
    if problem and isinstance(data, str):
        with suppress(ValueError):
            inner = from_json(data, allow_inf_nan=False)
            if isinstance(inner, dict | list):
                return await check_data(inner, schema)
    if problem and data is None:
        return CheckedData(problem="no data was given")
    return CheckedData(problem=problem) if problem else CheckedData(data)


async def _problem(data: JsonValue, schema: OutputSchema) -> str:
    try:
        async with _places.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(MOST_AT_ONCE)):
            problem = await schema_problems(json.dumps([data, schema.document], allow_nan=False))
    except ValueError:
        return "it holds a number that JSON does not have"
    except UnreadableError:
        return "checking it took too long or too much memory"
    return problem or (await asyncio.to_thread(schema.further_check, data) if schema.further_check else "")
