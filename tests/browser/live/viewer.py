"""A viewer of a chat's live view, with no page and no socket between the test and the view."""

import asyncio
import io
import json

from PIL import Image

from tests.support.moves import until


class LiveViewer:
    def __init__(self, live_view):
        self.state = {}
        self.frames = []
        self.notices = []
        self.copied = []
        self.draws = True
        self._live_view = live_view
        self._watching = live_view.watched()
        self._watcher = self._watching.__enter__()
        self._receiving = asyncio.create_task(self._receive())

    def leave(self):
        if self._receiving.cancel():
            self._watching.__exit__(None, None, None)

    def send(self, kind, /, **more):
        self._live_view.receive(json.dumps({"type": kind, **more}), self._watcher)

    def click(self, x, y, **how):
        for down in (True, False):
            self.send("press", x=x, y=y, down=down, **how)

    def press(self, key, *modifiers):
        for down in (True, False):
            self.send("key", key=key, down=down, modifiers=modifiers)

    async def take_over(self):
        self.send("take_over")
        await self.sees(holder="person")

    async def sees(self, **wanted):
        await until(lambda: all(self.state.get(name) == value for name, value in wanted.items()))

    async def gets(self, name):
        await until(lambda: self.state.get(name))
        return self.state[name]

    @property
    def colour(self):
        """Of the newest picture's far corner, rounded to three digits that are each 0 or f."""
        pixel = Image.open(io.BytesIO(self.frames[-1])).getpixel((1000, 700)) if self.frames else ()
        return "".join("f" if part > 127 else "0" for part in pixel)

    async def shows(self, colour):
        await until(lambda: self.colour == colour)

    async def _receive(self):
        while True:
            message = await self._watcher.next_message()
            if isinstance(message, bytes):
                self.frames.append(message)
                if self.draws:
                    self.send("drawn")
            elif (content := json.loads(message))["type"] == "state":
                self.state = content
            else:
                (self.notices if content["type"] == "notice" else self.copied).append(content["text"])
