"""A part of the server that is loaded only once it is asked for, so that the page does not wait for its imports."""

import asyncio
from collections.abc import Callable
from threading import Lock

from starlette.routing import Mount
from starlette.types import Receive, Scope, Send


class LateApp:
    """Serves the app of the mount that `make` returns."""

    def __init__(self, make: Callable[[], Mount]) -> None:
        self._make, self._making = make, Lock()
        self._mount: Mount | None = None

    def load(self) -> Mount:
        """Blocks."""
        with self._making:
            self._mount = self._mount or self._make()
            return self._mount

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        mount = self._mount or await asyncio.to_thread(self.load)
        await mount.app(scope, receive, send)
