"""The surfer of AutoGen's tutorials. It has the stock prompt and tools, and each of its actions passes the gate."""

import asyncio
import json
import re
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from autogen_core.models import LLMMessage, SystemMessage, UserMessage

from footwork.actions.action import Outcome, View
from footwork.actions.dialog import AnswerDialog
from footwork.actions.login_placeholders import without_passwords
from footwork.browser.errors import ActionError, DialogOpenedError, DriverError, FrozenError
from footwork.browser.input.target import Target
from footwork.browser.observe.snapshot import Item, Snapshot
from footwork.browser.observe.view_as_text import defused, one_line
from footwork.browser.observe.whole_page import visible_text
from footwork.core.arguments import Arguments, ToolCall, ToolSpec
from footwork.core.events import new_id
from footwork.models.protocol import Picture
from footwork.policy.addresses import scheme_of
from footwork.teams.agents.surfer import Surfer
from footwork.teams.agents.tool_calls import ToolCallingAgent
from footwork.teams.conversation import FOOTWORK
from footwork.teams.fences import disarm, untrusted
from footwork.teams.model_client import EncodedImage

if TYPE_CHECKING:
    from footwork.teams.agents.stock_surfer import Request

_REF_PREFIX = re.compile(r"(?<=\[ref=)e")
_SUMMARIES = ("answer_question", "summarize_page")
_LONGEST_SUMMARIZED = 100_000
_NEXT = "Take the next step of what the person asked for, or report."
_WITHOUT_ARGUMENTS: dict[str, tuple[str, dict[str, object]]] = {
    "history_back": ("back", {}),
    "scroll_up": ("scroll", {"direction": "up"}),
    "scroll_down": ("scroll", {"direction": "down"}),
    "sleep": ("wait", {"seconds": 3}),
}


class _Reasoned(Arguments):
    reasoning: str | None = None
    question: str | None = None


class _Visit(Arguments):
    url: str


class _Target(Arguments):
    target_id: int


class _Input(Arguments):
    input_field_id: int
    text_value: str
    press_enter: bool = True


class ClassicSurfer(Surfer):
    _stock_tools: tuple[ToolSpec, ...] = ()

    async def _present_page(self, view: View | None) -> tuple[list[str], bytes | None]:
        request = await self._stock_request(_REF_PREFIX.sub("", view.text) if view else "No page is open.")
        self._stock_tools = tuple(map(_with_choice_of_enter, request.tools))
        # The stock prompt mingles its own words with the page's.
        return [untrusted(request.text), _NEXT], request.picture

    def _built_in_tools(self) -> list[ToolSpec]:
        """The stock tools have no answer to a dialog, which would bar the page for good."""
        seen = self._context.browser.latest
        dialog = [AnswerDialog.spec("dialog")] if seen and seen.dialog else []
        return [*self._stock_tools, *dialog, *ToolCallingAgent._built_in_tools(self)]

    def _at_work(self, call: ToolCall) -> AbstractAsyncContextManager[None]:
        # The person can take over while a model sums a page up.
        return nullcontext() if call.name in _SUMMARIES else super()._at_work(call)

    async def _call_built_in(self, call: ToolCall, then: ToolCall | None) -> Outcome:
        given = _Reasoned.parse(call.arguments)
        self._show(given.reasoning or "")
        if call.name in _SUMMARIES:
            return await self._summarize(given.question)
        if call.name == "input_text":
            return await self._input(_Input.parse(call.arguments))
        if own := _as_own_action(call):
            return await super()._call_built_in(own, None)
        return await ToolCallingAgent._call_built_in(self, call, then)

    async def _input(self, call: _Input) -> Outcome:
        """Enter is an action of its own, so that its card shows the form as it was filled in."""
        context, ref = self._context, f"e{call.input_field_id}"
        if await self._is_list(ref):
            return await context.gate.perform(_action("select", ref=ref, option=call.text_value))
        typed = await context.gate.perform(_action("type", ref=ref, text=call.text_value))
        if not call.press_enter:
            return typed
        # Wherever the focus has gone, Enter would press something that nobody chose.
        is_in_field = typed.ok and typed.move != "page" and (field := self._control(ref)) and field.focused
        if not is_in_field or context.human.has_spoken() or not context.may_act():
            return replace(typed, result=f"{typed.result} Enter was not pressed.")
        pressed = await context.gate.perform(_action("press", key="Enter"))
        return replace(
            pressed,
            title=f"{typed.title}. {pressed.title}",
            result=f"{typed.result}\n{pressed.result}",
            changed=typed.changed or pressed.changed,
            change=f"{typed.change} {pressed.change}".strip(),
        )

    async def _is_list(self, ref: str) -> bool:
        """A view also gives options to a text field that only suggests them."""
        if (field := self._control(ref)) and field.options:
            with suppress(ActionError, DialogOpenedError, DriverError, FrozenError, ValueError):
                return (await Target.find(self._context.browser, ref)).control.entry == "options"
        return False

    def _control(self, ref: str) -> Item | None:
        seen = self._context.browser.latest
        return next((item for item in seen.page.items if item.ref == ref), None) if seen else None

    async def _summarize(self, question: str | None) -> Outcome:
        context = self._context
        async with context.human.team_at_work():
            read = await context.gate.perform(_action("read"))
            if not read.ok or not context.may_think():
                return read
            await context.gate.evidence_kept()
            whole = await visible_text(context.browser, thorough=True)
        # `read` gives only the first part of a long page, and it alone can open a PDF.
        text = max(read.result, without_passwords(context.browser, defused(whole.text)) if whole else "", key=len)
        request = await self._stock_request(untrusted(text[:_LONGEST_SUMMARIZED]), sums_up=True, question=question)
        messages: list[LLMMessage] = [
            SystemMessage(content=request.instructions),
            UserMessage(content=[request.text, EncodedImage(Picture(request.picture))], source=FOOTWORK),
        ]
        summary = await self._role.client.beside(context.journal).create(messages)
        cut = "\n(The page is too long, so this covers only its start.)" if len(text) > _LONGEST_SUMMARIZED else ""
        return replace(read, result=f"{summary.content}{cut}")

    async def _stock_request(self, text: str, *, sums_up: bool = False, question: str | None = None) -> "Request":
        session = self._context.browser
        seen = session.latest if session.current else None
        page = seen.page if seen else Snapshot()
        page = page.model_copy(update={"title": disarm(one_line(page.title, 200))})
        url = without_passwords(session, session.oversight.secrets.hide_in_address(seen.url)) if seen else "about:blank"

        def make() -> "Request":
            from footwork.teams.agents import stock_surfer

            still = stock_surfer.Still(one_line(url, 300), text, page, seen.screenshot if seen else None)
            return (
                stock_surfer.request_for_summary(still, question) if sums_up else stock_surfer.request_for_step(still)
            )

        return await asyncio.to_thread(make)


def _action(name: str, **arguments: object) -> ToolCall:
    return ToolCall(new_id(), name, json.dumps(arguments))


def _as_own_action(call: ToolCall) -> ToolCall | None:
    match call.name:
        case "visit_url":
            url = _Visit.parse(call.arguments).url.strip()
            return _action("search", query=url) if " " in url and not scheme_of(url) else _action("navigate", url=url)
        case "web_search":
            return replace(call, name="search")
        case "click" | "hover":
            return _action(call.name, ref=f"e{_Target.parse(call.arguments).target_id}")
        case "navigate" | "dialog":
            # Footwork itself opens the address that a request names.
            return call
        case name if name in _WITHOUT_ARGUMENTS:
            own, arguments = _WITHOUT_ARGUMENTS[name]
            return _action(own, **arguments)
    return None


def _with_choice_of_enter(tool: ToolSpec) -> ToolSpec:
    """The stock tool always presses Enter, which sends a form after its first field."""
    if tool.name != "input_text":
        return tool
    properties = tool.parameters["properties"] | {"press_enter": {"type": "boolean", "default": True}}
    return replace(tool, parameters=tool.parameters | {"properties": properties})
