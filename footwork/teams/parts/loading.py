"""From a reference in team.yaml to the AutoGen part: an object, a class, a factory, or a component's JSON file."""

import inspect
import json
import sys
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from autogen_core import ComponentLoader
from autogen_core.models import ChatCompletionClient

from footwork.core.errors import FootworkError
from footwork.core.yaml_files import read_text
from footwork.teams.parts.closing import kept_by
from footwork.teams.parts.guard import Guard
from footwork.teams.parts.interception import intercept_autogen
from footwork.teams.parts.own_secrets import MASKED
from footwork.teams.parts.results import with_texts
from footwork.tools.list_tools import COMPONENT_FILE, OWN_CODE
from footwork.tools.python_functions import RaisedError, in_thread, load_dotted, load_object
from footwork.tools.tool import filled_in


async def find(folder: Path, reference: str, guard: Guard) -> Any:
    """What it names; for a JSON file, a factory. Call it outside the guard: what a module makes is no run's."""
    intercept_autogen()
    if COMPONENT_FILE.fullmatch(reference):
        return partial(_load_component, folder / reference, guard.keep_secret)
    return await _off_the_loop(
        partial(load_object if OWN_CODE.fullmatch(reference) else load_dotted, folder, reference)
    )


async def make(maker: Callable[..., Any], offered: Mapping[str, object], guard: Guard) -> Any:
    """Calls it with those of the offered arguments that it names. What it makes is closed at the run's end."""
    wanted = inspect.signature(maker).parameters
    call = partial(maker, **{name: value for name, value in offered.items() if name in wanted})
    made: list[Any] = []
    guard.made = made
    try:
        # A class may start tasks of its own, and a plain function may block.
        part = call() if isinstance(maker, type) else await _off_the_loop(call)
        return await part if inspect.isawaitable(part) else part
    finally:
        guard.made = None
        kept = kept_by(sys.modules.get(getattr(maker, "__module__", "")))
        for each in made:
            if not (isinstance(each, ChatCompletionClient) and id(each) in kept):
                guard.opened.add(each, each.close)


async def _off_the_loop(work: Callable[[], Any]) -> Any:
    try:
        return await in_thread(work)
    except RaisedError as error:
        if isinstance(error.raised, Exception):
            raise error.raised from None
        raise


def _load_component(path: Path, keep_secret: Callable[[list[str]], None]) -> object:
    try:
        written = json.loads(read_text(path), object_hook=lambda part: {k: v for k, v in part.items() if v != MASKED})
    except json.JSONDecodeError as error:
        raise FootworkError(f"{path} is not valid JSON (line {error.lineno}).") from None
    if not (isinstance(written, dict) and {"provider", "config"} <= written.keys()):
        raise FootworkError(f"{path} is not an AutoGen component; write it with dump_component().model_dump_json().")
    secrets: list[str] = []
    component = with_texts(written, lambda text: filled_in(text, path.name, secrets))
    keep_secret(secrets)
    # An admin put the file there, as they would a tools.py.
    warnings.filterwarnings("ignore", message=r"\s*\S*\s*SECURITY WARNING", module=r"autogen_core\.")
    return ComponentLoader.load_component(component, object)
