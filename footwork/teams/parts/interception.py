"""Sending every call of an AutoGen tool, workbench, code executor or model client through the guard in force.

An agent can keep these anywhere, or make them as it goes, so its attributes cannot be searched for them. Instead the
methods of AutoGen's base classes and of all their subclasses are wrapped, also of those that are defined later. With no
guard in the context a wrapper only calls the original, so other users of AutoGen in the process notice nothing.
"""

import asyncio
import inspect
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Mapping
from contextlib import aclosing, contextmanager
from functools import cache, partial, wraps
from typing import Any

from autogen_agentchat.agents import BaseChatAgent, UserProxyAgent
from autogen_agentchat.base import Handoff
from autogen_core.code_executor import CodeExecutor
from autogen_core.models import ChatCompletionClient
from autogen_core.tools import (
    BaseStreamTool,
    BaseTool,
    FunctionTool,
    StaticWorkbench,
    TextResultContent,
    ToolResult,
    Workbench,
)

from footwork.core.errors import FootworkError
from footwork.teams.counted_client import LimitReachedError
from footwork.teams.parts.closing import forget
from footwork.teams.parts.guard import GUARD, INSIDE, Call, Guard
from footwork.teams.parts.results import ReadableResult, told, with_texts
from footwork.tools.python_functions import on_side_loop
from footwork.tools.tool import Pictured, is_marked_read_only, read_only

Method = Callable[..., Any]
Stream = AsyncGenerator[Any, None]
_WRAPPED = "_footwork_wrapped"
# These only pass the work on to agents or to a code executor, which are held themselves.
_ONLY_PASS_ON = ("autogen_agentchat.tools.", "autogen_ext.tools.code_execution.")


def needs_no_card(tool: Any) -> bool:
    function = getattr(tool, "_func", None)
    return _only_passes_on(tool) or any(is_marked_read_only(each, tool.name) for each in (tool, function))


def _only_passes_on(tool: Any) -> bool:
    is_handoff = getattr(getattr(tool, "_func", None), "__module__", "") == Handoff.__module__
    return is_handoff or (isinstance(tool, BaseTool) and tool.run.__module__.startswith(_ONLY_PASS_ON))


def text_of(tool: Any, result: object) -> str:
    """In the tool's own words, and not yet cut."""
    guard = GUARD.set(None)
    try:
        return "Done." if result is None else str(tool.return_value_as_string(result))
    finally:
        GUARD.reset(guard)


def _given(method: Method, part: object, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> list[Any]:
    """The values of a call in the method's order, whatever a subclass has named them."""
    bound = inspect.signature(method).bind(part, *args, **kwargs)
    bound.apply_defaults()
    values = [*bound.args[1:], *bound.kwargs.values()]
    return [*values, None, None]


# Tools.


async def _use_tool(
    guard: Guard, tool: Any, given: Any, make: Callable[[], Awaitable[Any]], *, is_stream: bool = False
) -> Any:
    async def tell(result: Any) -> str:
        return text_of(tool, result[-1] if is_stream else result)

    arguments = dict(given) if isinstance(given, Mapping) else given.model_dump(exclude_unset=True, by_alias=True)
    call = Call(tool, tool.name, arguments, tool.description, needs_no_card(tool))
    return with_texts(await guard.use(call, make, tell), guard.hide)


async def _run_tool(guard: Guard, method: Method, tool: Any, /, *args: Any, **kwargs: Any) -> Any:
    guard.enter()
    run = partial(method, tool, *args, **kwargs)
    if _only_passes_on(tool):
        guard.seen[tool.name] += 1
        return await run()
    # A plain function gets a thread there that knows the workspace, and that exit does not wait for.
    is_plain = isinstance(tool, FunctionTool) and not inspect.iscoroutinefunction(vars(tool)["_func"])
    make = (lambda: on_side_loop(run())) if is_plain and not INSIDE.get() else run
    return await _use_tool(guard, tool, _given(method, tool, args, kwargs)[0], make)


async def _stream_tool(guard: Guard, method: Method, tool: Any, /, *args: Any, **kwargs: Any) -> Stream:
    guard.enter()
    stream = partial(method, tool, *args, **kwargs)
    if _only_passes_on(tool):
        async with aclosing(stream()) as items:
            async for item in items:
                yield item
        return
    given = _given(method, tool, args, kwargs)[0]
    for item in await _use_tool(guard, tool, given, lambda: _all_of(stream()), is_stream=True):
        yield item


async def _all_of(stream: Stream) -> list[Any]:
    return [item async for item in stream]


def _word_result(guard: Guard, method: Method, tool: Any, /, *args: Any, **kwargs: Any) -> str:
    return guard.fit_to_read(method(tool, *args, **kwargs))


# Workbenches.


def tools_in(workbench: Workbench) -> list[Any]:
    """Those of a static workbench, which are held one by one. They need not have AutoGen's base class."""
    tools: list[Any] = vars(workbench)["_tools"] if isinstance(workbench, StaticWorkbench) else []
    for tool in tools:
        _wrap_methods(type(tool), _HELD[BaseTool])
        if is_marked_read_only(workbench, tool.name):
            read_only(tool)
    return tools


def _is_static(method: Method) -> bool:
    return method.__module__ == StaticWorkbench.__module__


async def _list_tools(guard: Guard, method: Method, workbench: Workbench, /, *args: Any, **kwargs: Any) -> Any:
    guard.opened.join(workbench)
    schemas = await method(workbench, *args, **kwargs)
    guard.descriptions |= {(id(workbench), each["name"]): each.get("description") or "" for each in schemas}
    return schemas


async def _use_workbench(
    guard: Guard, workbench: Workbench, given: list[Any], make: Callable[[], Awaitable[list[Any]]]
) -> list[Any]:
    """What the call yields, which ends with its result."""

    async def tell(items: list[Any]) -> str | Pictured:
        return await told(items[-1])

    guard.opened.join(workbench)
    name, arguments = given[:2]
    description = guard.descriptions.get((id(workbench), name), "")
    inner = [tool for tool in tools_in(workbench) if tool.name == name]
    is_read_only = is_marked_read_only(workbench, name) or any(map(needs_no_card, inner))
    try:
        call = Call(workbench, name, dict(arguments or {}), description, is_read_only)
        *events, result = await guard.use(call, make, tell)
    except Exception as error:
        # An AssistantAgent waits for ever if its workbench raises.
        return [ToolResult(name=name, result=[TextResultContent(content=guard.describe(error))], is_error=True)]
    return [*events, ReadableResult.of(result, guard.hide, guard.fit_to_read)]


async def _call_workbench(guard: Guard, method: Method, workbench: Workbench, /, *args: Any, **kwargs: Any) -> Any:
    async def make() -> list[Any]:
        return [await method(workbench, *args, **kwargs)]

    guard.enter()
    if _is_static(method):
        tools_in(workbench)
        return (await make())[-1]
    return (await _use_workbench(guard, workbench, _given(method, workbench, args, kwargs), make))[-1]


async def _stream_workbench(guard: Guard, method: Method, workbench: Workbench, /, *args: Any, **kwargs: Any) -> Stream:
    guard.enter()
    stream = partial(method, workbench, *args, **kwargs)
    if _is_static(method):
        tools_in(workbench)
        async with aclosing(stream()) as items:
            async for item in items:
                yield item
        return
    given = _given(method, workbench, args, kwargs)
    for item in await _use_workbench(guard, workbench, given, lambda: _all_of(stream())):
        yield item


# Code executors and model clients.


async def _execute(guard: Guard, method: Method, executor: CodeExecutor, /, *args: Any, **kwargs: Any) -> Any:
    guard.enter()
    guard.opened.join(executor)
    blocks = list(_given(method, executor, args, kwargs)[0])
    return await guard.run_code(executor, blocks, partial(method, executor, *args, **kwargs))


@contextmanager
def _thinking(guard: Guard) -> Iterator[None]:
    guard.enter()
    guard.failure = None
    if call := INSIDE.get():
        call.has_asked_a_model = True
    try:
        yield
    except LimitReachedError:
        guard.give_up()
    except FootworkError as error:
        guard.failure = error
        raise


async def _create(guard: Guard, method: Method, client: ChatCompletionClient, /, *args: Any, **kwargs: Any) -> Any:
    with _thinking(guard):
        await guard.until_unpaused()
        messages, call = _split(method, client, args, kwargs)
        return await guard.counter.create(client, call, messages, **kwargs)


async def _create_stream(
    guard: Guard, method: Method, client: ChatCompletionClient, /, *args: Any, **kwargs: Any
) -> Stream:
    with _thinking(guard):
        await guard.until_unpaused()
        messages, call = _split(method, client, args, kwargs)
        async with aclosing(guard.counter.create_stream(client, call, messages, **kwargs)) as chunks:
            async for chunk in chunks:
                yield chunk


def _split(method: Method, client: object, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Method]:
    """The messages, which are taken out of `kwargs`, and the call that still wants them."""
    messages = args[0] if args else kwargs.pop("messages")
    return messages, lambda sent, **options: method(client, sent, *args[1:], **options)


# Agents, and the life of every part.


async def _take_turn(guard: Guard, method: Method, agent: object, /, *args: Any, **kwargs: Any) -> Any:
    guard.enter()
    return await method(agent, *args, **kwargs)


def _stream_turn(guard: Guard, method: Method, agent: object, /, *args: Any, **kwargs: Any) -> Any:
    guard.enter()
    return method(agent, *args, **kwargs)


async def _get_input(guard: Guard, method: Method, agent: UserProxyAgent, /, *args: Any, **kwargs: Any) -> Any:
    """The terminal, which it would read, is not where the person is."""
    if agent.input_func is input or agent.input_func.__module__ == UserProxyAgent.__module__:
        return await guard.ask_person("The team is waiting for your reply.")
    return await method(agent, *args, **kwargs)


def _make(guard: Guard, method: Method, part: object, /, *args: Any, **kwargs: Any) -> None:
    method(part, *args, **kwargs)
    if guard.made is not None:
        guard.made.append(part)


async def _start(guard: Guard, method: Method, part: Any, /, *args: Any, **kwargs: Any) -> Any:
    guard.opened.add(part, partial(_stop, part))
    return await method(part, *args, **kwargs)


async def _stop(part: Any) -> None:
    """An McpWorkbench would first wait for a server that has not yet answered its greeting."""
    actor = getattr(part, "_actor", None)
    if (task := getattr(actor, "_actor_task", None)) and getattr(actor, "initialize_result", True) is None:
        task.cancel()
        await asyncio.wait([task])
    await part.stop()


async def _close(_: Guard, method: Method, part: object, /, *args: Any, **kwargs: Any) -> Any:
    forget(part)
    return await method(part, *args, **kwargs)


_HELD: dict[type, dict[str, Method]] = {
    BaseTool: {
        "run": _run_tool,
        "run_json": _run_tool,
        "run_stream": _stream_tool,
        "run_json_stream": _stream_tool,
        "return_value_as_string": _word_result,
    },
    Workbench: {
        "list_tools": _list_tools,
        "call_tool": _call_workbench,
        "call_tool_stream": _stream_workbench,
        "start": _start,
        "stop": _close,
    },
    CodeExecutor: {"execute_code_blocks": _execute, "start": _start, "stop": _close},
    ChatCompletionClient: {"create": _create, "create_stream": _create_stream, "__init__": _make, "close": _close},
    BaseChatAgent: {
        "on_messages": _take_turn,
        "on_messages_stream": _stream_turn,
        "__init__": _make,
        "close": _close,
    },
    UserProxyAgent: {"_get_input": _get_input},
}
# They check the arguments and then call `run`, so a call that does not fit gets no card.
_LEFT_ALONE = (BaseTool.run_json, BaseStreamTool.run_json_stream)


def _wrapper(method: Method, held: Method) -> Method:
    def call(part: object, /, *args: Any, **kwargs: Any) -> Any:
        guard = GUARD.get()
        return held(guard, method, part, *args, **kwargs) if guard else method(part, *args, **kwargs)

    async def call_async(part: object, /, *args: Any, **kwargs: Any) -> Any:
        return await call(part, *args, **kwargs)

    wrapper = wraps(method)(call_async if inspect.iscoroutinefunction(method) else call)
    setattr(wrapper, _WRAPPED, wrapper)
    return wrapper


def _wrap_methods(owner: type, methods: Mapping[str, Method]) -> None:
    if getattr(owner, "holds_itself", False):
        return
    for name, held in methods.items():
        method = inspect.getattr_static(owner, name, None)
        is_done = getattr(method, _WRAPPED, None) is method or method in _LEFT_ALONE
        if inspect.isfunction(method) and not is_done and not getattr(method, "__isabstractmethod__", False):
            setattr(owner, name, _wrapper(method, held))


def _wrap_family(base: Any, methods: Mapping[str, Method]) -> None:
    def on_subclass(owner: Any, /, **kwargs: Any) -> None:
        super(base, owner).__init_subclass__(**kwargs)
        _wrap_methods(owner, methods)

    base.__init_subclass__ = classmethod(on_subclass)
    family = [base]
    for owner in family:
        _wrap_methods(owner, methods)
        family += owner.__subclasses__()


@cache
def intercept_autogen() -> None:
    """Before any of the author's code is loaded."""
    for base, methods in _HELD.items():
        _wrap_family(base, methods)
