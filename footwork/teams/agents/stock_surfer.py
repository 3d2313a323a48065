"""autogen-ext's `MultimodalWebSurfer`, at work on a still of Footwork's page. Importing this takes seconds.

On a live page it would picture card numbers, open files, go to Bing, press with no card first, and close the chat's
context. So its page, its controller and its client are replaced, and what it would ask a model is handed back.
This rests on the class's private names. Both functions block.
"""

import asyncio
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any, cast

from autogen_agentchat.messages import TextMessage
from autogen_core import CancellationToken, Image
from autogen_core.models import ChatCompletionClient, CreateResult, LLMMessage, ModelFamily, RequestUsage, SystemMessage
from autogen_core.tools import ToolSchema
from autogen_ext.agents.web_surfer import MultimodalWebSurfer
from PIL import Image as PillowImage

from footwork.browser.observe.screenshots import for_person
from footwork.browser.observe.snapshot import Box, Item, Snapshot
from footwork.browser.observe.view_as_text import quoted
from footwork.browser.tab import SCREEN
from footwork.core.arguments import ToolSpec
from footwork.core.errors import FootworkError
from footwork.files.images import as_jpeg

_WIDTH, _HEIGHT = SCREEN
_OFF_SCREEN: Box = (0, _HEIGHT, 1, _HEIGHT + 1)
_ROOM_IN_TOKENS = 128_000


@dataclass(frozen=True)
class Still:
    """A page at one moment. Its words have no secrets in them, and those in the screenshot are covered here."""

    url: str
    text: str
    page: Snapshot
    screenshot: bytes | None


@dataclass(frozen=True)
class Request:
    instructions: str
    text: str
    picture: bytes
    tools: list[ToolSpec]


def request_for_step(still: Still) -> Request:
    """Its prompt, its picture with numbered boxes, and the tools that it offers on this page."""
    surfer = _Surfer(still)
    return surfer.request_made_by(surfer.take_turn())


def request_for_summary(still: Still, question: str | None) -> Request:
    surfer = _Surfer(still)
    return surfer.request_made_by(surfer._summarize_page(question))


class _Surfer(MultimodalWebSurfer):
    MLM_WIDTH, MLM_HEIGHT = SCREEN

    def __init__(self, still: Still) -> None:
        self._client = _Client()
        super().__init__("web_surfer", cast("ChatCompletionClient", self._client), start_page="about:blank")
        page: Any = _Page(still)
        self._page = self._playwright_controller = page
        self.did_lazy_init = True
        self.model_usage = []

    async def take_turn(self) -> None:
        # `on_messages` would leave this generator open, and it cannot be closed, as it swallows every exception.
        async for _ in self.on_messages_stream([TextMessage(source="user", content="")], CancellationToken()):
            pass

    def request_made_by(self, work: Coroutine[Any, Any, object]) -> Request:
        asyncio.run(work)
        # It turns any error into a reply.
        if not isinstance(request := self._client.request, Request):
            raise FootworkError("AutoGen's web surfer could not describe the page; try again, or use the Web team.")
        return request


class _Client:
    """Keeps the request. It counts no tokens, for which AutoGen's own clients download data."""

    model_info = {"function_calling": True, "vision": True, "family": ModelFamily.UNKNOWN}
    request: Request | None = None

    async def create(self, messages: Sequence[LLMMessage], tools: Sequence[ToolSchema] = (), **_: Any) -> CreateResult:
        instructions = "".join(each.content for each in messages if isinstance(each, SystemMessage))
        parts = [part for each in messages if isinstance(each.content, list) for part in each.content]
        self.request = Request(
            instructions.strip(),
            "".join(part for part in parts if isinstance(part, str)),
            next(as_jpeg(part.image, _WIDTH, quality=80) for part in parts if isinstance(part, Image)),
            [ToolSpec(tool["name"], tool["description"], dict(tool["parameters"])) for tool in tools],
        )
        return CreateResult(finish_reason="stop", content="", usage=RequestUsage(0, 0), cached=False)

    def remaining_tokens(self, _: Sequence[LLMMessage]) -> int:
        return _ROOM_IN_TOKENS


class _Page:
    """What the surfer asks of Playwright's page and of its own controller."""

    def __init__(self, still: Still) -> None:
        self.url = still.url
        self._still = still
        self._controls = {item.ref.removeprefix("e"): item for item in still.page.items if _is_target(item)}

    async def title(self) -> str:
        return self._still.page.title

    async def screenshot(self) -> bytes:
        if self._still.screenshot:
            return for_person(self._still.screenshot, self._still.page.items, None)
        PillowImage.new("RGB", SCREEN, "white").save(blank := BytesIO(), "JPEG")
        return blank.getvalue()

    async def get_interactive_rects(self, _: object) -> dict[str, dict[str, object]]:
        return {number: _region(control) for number, control in self._controls.items()}

    async def get_focused_rect_id(self, _: object) -> str | None:
        return next((number for number, control in self._controls.items() if control.focused), None)

    async def get_visual_viewport(self, _: object) -> dict[str, int]:
        room = self._still.page.room
        return {"pageTop": room.above, "height": _HEIGHT, "scrollHeight": room.above + _HEIGHT + room.below}

    async def get_visible_text(self, _: object) -> str:
        return self._still.text

    async def get_page_markdown(self, _: object) -> str:
        # The surfer joins the lines with nothing between them.
        return self._still.text.replace("\n", " \n")


def _is_target(item: Item) -> bool:
    return item.ref.removeprefix("e").isdecimal() and not item.is_behind


def _region(control: Item) -> dict[str, object]:
    left, top, right, bottom = control.box or _OFF_SCREEN
    box = {"left": left, "top": top, "right": right, "bottom": bottom, "width": right - left, "height": bottom - top}
    return {"role": control.role, "aria_name": quoted(control.name or control.hint)[1:-1], "rects": [box]}
