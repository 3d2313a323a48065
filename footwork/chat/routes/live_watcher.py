"""What one viewer has yet to be sent. Only the newest picture and state are kept, so a slow one builds no queue."""

import asyncio
import json
from typing import Any


class Watcher:
    def __init__(self) -> None:
        self._messages: dict[str, dict[str, Any]] = {}
        self._frame: bytes | None = None
        self._is_drawing = False
        self._woken = asyncio.Event()

    def show(self, frame: bytes | None) -> None:
        self._frame = frame
        self._woken.set()

    def has_drawn(self) -> None:
        self._is_drawing = False
        self._woken.set()

    def tell(self, kind: str, **content: Any) -> None:
        self._messages[kind] = {"type": kind, **content}
        self._woken.set()

    def notify(self, sentence: str) -> None:
        self.tell("notice", text=sentence)

    def copy(self, text: str) -> None:
        self.tell("copied", text=text)

    async def next_message(self) -> str | bytes:
        while True:
            if self._messages:
                return json.dumps(self._messages.pop(next(iter(self._messages))))
            if self._frame and not self._is_drawing:
                frame, self._frame, self._is_drawing = self._frame, None, True
                return frame
            self._woken.clear()
            await self._woken.wait()
