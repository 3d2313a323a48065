"""Keeping a hub in a process that has no chat app: a command, the MCP server, or somebody's Python program."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from footwork.app.hub import Hub
from footwork.app.process_sync import ProcessSync, keep_stopping_removed
from footwork.core.errors import FootworkError

_SECONDS_BETWEEN_LOOKS = 1


@asynccontextmanager
async def serving(hub: Hub) -> AsyncIterator[None]:
    """Leaving it interrupts the runs that are under way, and closes the hub."""
    watching = [asyncio.create_task(each(hub)) for each in (keep_stopping_removed, _keep_in_step)]
    try:
        yield
    finally:
        for task in watching:
            task.cancel()
        await asyncio.wait(watching)
        await hub.close()


async def _keep_in_step(hub: Hub) -> None:
    """So that Stop in the chat app reaches a run of this process."""
    sync = ProcessSync(hub)
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        # While the database is away, the store has said so in the log.
        with suppress(FootworkError):
            await sync.look(set())
