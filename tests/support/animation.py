"""Films a page, for the animation at the top of the README."""

import asyncio
import io
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import pairwise
from pathlib import Path

from PIL import Image
from playwright.async_api import Locator, Page

MOST_BYTES = 1_500_000
_SECONDS_BETWEEN_FRAMES = 0.15
_LONGEST_FRAME_SECONDS = 0.5
_WIDTH = 1280
_QUALITIES = (85, 75, 60, 45, 30)


class Film:
    """A slow machine makes the same film, since no frame lasts long unless it is held."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._frames: list[tuple[bytes, float, float]] = []
        """Each with when it was taken, and how long it is held."""
        self._camera = asyncio.Lock()

    async def hold(self, seconds: float) -> None:
        async with self._camera:
            jpeg = await self._page.screenshot(type="jpeg", quality=95, caret="initial")
            self._frames.append((jpeg, time.monotonic(), seconds))

    async def press(self, button: Locator) -> None:
        """A screenshot has no pointer, so a ring shows what is pressed."""
        await button.evaluate("button => button.style.cssText += 'outline: 3px solid #f59e0b; outline-offset: 3px'")
        await self.hold(0.9)
        await button.click()

    async def keep_filming(self) -> None:
        while True:
            await self.hold(0)
            await asyncio.sleep(_SECONDS_BETWEEN_FRAMES)

    def save(self, path: Path) -> None:
        gaps = [min(after[1] - before[1], _LONGEST_FRAME_SECONDS) for before, after in pairwise(self._frames)]
        durations = [round(1000 * (held or gap)) for (*_, held), gap in zip(self._frames, [*gaps, 0], strict=True)]
        first, *rest = (_shrunk(jpeg) for jpeg, *_ in self._frames)
        for quality in _QUALITIES:
            # With no key frames, each frame holds only what has changed.
            first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, quality=quality, kmax=0)
            if path.stat().st_size <= MOST_BYTES:
                return
        raise AssertionError(f"{path.name} is larger than {MOST_BYTES:,} bytes; film less.")


def _shrunk(jpeg: bytes) -> Image.Image:
    picture = Image.open(io.BytesIO(jpeg)).convert("RGB")
    picture.thumbnail((_WIDTH, _WIDTH), Image.Resampling.LANCZOS)
    return picture


@asynccontextmanager
async def filming(page: Page, path: Path, *, last_seconds: float = 4) -> AsyncIterator[Film]:
    film = Film(page)
    camera = asyncio.create_task(film.keep_filming())
    try:
        yield film
    finally:
        camera.cancel()
    await film.hold(last_seconds)
    film.save(path)
