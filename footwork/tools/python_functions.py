"""Loading a team's Python, and its functions as tools. They run off the event loop, so they cannot hold up Stop."""

import asyncio
import contextvars
import hashlib
import importlib
import inspect
import json
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial, reduce
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Annotated, Any, TypeVar

from pydantic import ConfigDict, Field, create_model
from pydantic_core import to_jsonable_python

from footwork.core.arguments import Arguments
from footwork.core.errors import FootworkError
from footwork.core.yaml_files import read_text
from footwork.tools.list_tools import ListedTool, ToolSource
from footwork.tools.tool import Tool, ToolError

T = TypeVar("T")


def load_object(folder: Path, reference: str) -> object:
    """What a reference like my_agents.py:Greeter names. This runs the file, so call it off the event loop."""
    file, _, name = reference.partition(":")
    path = folder / file
    if path.parent != folder or path.suffix != ".py":
        raise FootworkError(f"{reference!r} should name a Python file in {folder}, like my_agents.py:Greeter.")
    module = _load(path)
    if not hasattr(module, name):
        own = [key for key, value in vars(module).items() if getattr(value, "__module__", None) == module.__name__]
        raise FootworkError(f"{path} has nothing named {name!r}; it has {', '.join(own) or 'no function or class'}.")
    return getattr(module, name)


def load_dotted(folder: Path, reference: str) -> object:
    """What package.module.Name or package.module:Name names. The team's own files come first. Runs code, and blocks."""
    module, _, names = reference.partition(":") if ":" in reference else reference.rpartition(".")
    file = folder / f"{module}.py"
    is_own = (folder / module.partition(".")[0] / "__init__.py").is_file()
    loaded = _load(file) if file.is_file() else None
    try:
        found = loaded or importlib.import_module(f"{_package_for(folder)}.{module}" if is_own else module)
        return reduce(getattr, names.split("."), found)
    except (Exception, SystemExit) as error:
        cause = describe_failure(error, folder)
        raise FootworkError(f"{reference} could not be loaded: {cause}{advice_on(error, folder)}.") from error


def describe_failure(error: BaseException, folder: Path) -> str:
    """An error and where it arose, such as: KeyError: 'total' (tools.py, line 12)"""
    said = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, SystemExit):
        said = f"it called sys.exit({'' if error.code is None else repr(error.code)})"
    frames = [each for each in traceback.extract_tb(error.__traceback__) if Path(each.filename).parent == folder]
    return f"{said} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else said


def _load(path: Path) -> ModuleType:
    source = read_text(path)
    package = _package_for(path.parent)
    name = f"{package}.{path.stem}"
    # Another chat may be half way through loading it, and then this one loads its own.
    if getattr(sys.modules.get(name), "__loaded__", False):
        return sys.modules[name]
    module = module_from_spec(ModuleSpec(name, None))
    module.__file__ = str(path)
    sys.modules[name] = module
    try:
        # Not imported, since Python's cached bytecode can miss an edit made within the same second.
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        sys.modules.pop(name, None)
        cause = describe_failure(error, path.parent)
        raise FootworkError(f"{path} could not be loaded: {cause}{advice_on(error, path.parent)}.") from error
    vars(module)["__loaded__"] = True
    return module


class _Uncached(SourceFileLoader):
    """For the files that a team's files import in turn."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


def _package_for(folder: Path) -> str:
    """Named after the folder and its code, so that no two teams share a module and an edit gives a fresh one."""
    files = [(str(path), path.read_bytes()) for path in sorted(folder.glob("*.py")) if path.is_file()]
    name = f"footwork_team_{hashlib.sha256(repr(files).encode()).hexdigest()[:16]}"
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.path_importer_cache[str(folder)] = FileFinder(str(folder), (_Uncached, [".py"]))
    sys.modules.setdefault(name, module_from_spec(spec))
    return name


def advice_on(error: BaseException, folder: Path) -> str:
    if not isinstance(error, ModuleNotFoundError):
        return ""
    if (folder / f"{error.name}.py").exists():
        return f"; write `from . import {error.name}` for a file in the team's folder"
    return f"; install it with `{sys.executable} -m pip install` and the name of its package"


class RaisedError(Exception):
    """Carries whatever the code raised, since asyncio takes SystemExit as an order to stop."""

    def __init__(self, raised: BaseException) -> None:
        self.raised = raised


async def in_thread(work: Callable[[], T]) -> T:
    """Runs it in a daemon thread, which a cancel leaves to finish. Exit would wait for those of to_thread."""
    return await asyncio.wrap_future(_start_thread(work, RaisedError))


def _start_thread(work: Callable[[], T], carried: Callable[[BaseException], BaseException]) -> Future[T]:
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(carried(error))

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return future


class _DaemonThreads(ThreadPoolExecutor):
    """For `run_in_executor`, whose usual threads know nothing of `workspace()`, and are waited for at exit."""

    def submit(self, work: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return _start_thread(
            partial(work, *args, **kwargs), lambda error: error if isinstance(error, Exception) else RaisedError(error)
        )


async def on_loop(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    """Awaits it on that event loop, which may be another thread's."""
    if loop is asyncio.get_running_loop():
        return await work
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


async def on_side_loop(work: Awaitable[T]) -> T:
    """Awaits it on an event loop in another thread."""

    async def run() -> T:
        try:
            return await work
        except RaisedError:
            raise
        except BaseException as error:
            raise RaisedError(error) from None

    return await on_loop(_side_loop(), run())


@cache
def _side_loop() -> asyncio.AbstractEventLoop:
    """One for all calls, because a client that a tools.py keeps between them is bound to its loop."""
    loop = asyncio.new_event_loop()
    loop.set_default_executor(_DaemonThreads())
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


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
