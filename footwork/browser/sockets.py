"""Hold the websocket messages that follow a committing press. DevTools cannot, so the page's script does."""

import asyncio
import re
from collections.abc import Awaitable, Callable

from playwright.async_api import Frame
from pydantic import TypeAdapter

from footwork.browser.aiming import call_intent
from footwork.browser.tab import MOST_FRAMES, Tab
from footwork.policy.outgoing import Outgoing

_MESSAGES = TypeAdapter(list[tuple[str, str | None]])
# Socket.IO puts a number before its JSON.
_PACKET_TYPE = re.compile(r"\A\d+(?=[\[{])")


class Sockets:
    def __init__(self) -> None:
        self._frames: list[Frame] = []
        self._listeners: list[asyncio.Task[None]] = []
        self._calls: set[asyncio.Task[object]] = set()

    async def hold(self, tab: Tab, frame: Frame, approves: Callable[[list[Outgoing]], Awaitable[bool]]) -> str:
        """Returns the address of a socket that cannot be held because a worker has it, if there is one."""
        self._stop_listening()
        unheld = []
        if tab.dialog:
            # The page begins this hold by itself, in whichever frame has the dialog.
            self._frames = tab.page.frames[:MOST_FRAMES]
        else:
            self._frames = list({frame, tab.page.main_frame})
            replies = await tab.guard(asyncio.gather(*(call_intent(each, "beginHold") for each in self._frames)))
            own = [url for reply in replies if isinstance(reply, list) for url in reply]
            unheld = [each.url for each in tab.sockets if not each.is_closed() and each.url not in own]
        self._listeners = [asyncio.create_task(_listen(each, approves)) for each in self._frames]
        return unheld[0] if unheld and tab.page.workers else ""

    def end(self) -> None:
        """Drops what is still held. It is not waited for, since the page may be stuck."""
        self._stop_listening()
        frames, self._frames = self._frames, []
        for frame in frames:
            call = asyncio.create_task(call_intent(frame, "endHold"))
            self._calls.add(call)
            call.add_done_callback(self._calls.discard)

    def _stop_listening(self) -> None:
        for listener in self._listeners:
            listener.cancel()
        self._listeners = []


async def _listen(frame: Frame, approves: Callable[[list[Outgoing]], Awaitable[bool]]) -> None:
    while messages := await _held_in(frame):
        await call_intent(frame, "answerHeld", [len(messages), await approves(messages)])


async def _held_in(frame: Frame) -> list[Outgoing]:
    try:
        messages = _MESSAGES.validate_python(await call_intent(frame, "heldMessages"))
    except ValueError:
        return []
    return [
        Outgoing("SEND", url, body=_PACKET_TYPE.sub("", text or "").encode(errors="replace"), is_whole=text is not None)
        for url, text in messages
    ]
