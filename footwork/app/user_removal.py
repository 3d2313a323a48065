"""What follows when an account is removed: its work stops at once, and its data goes only if that is asked for."""

import asyncio
import logging
from contextlib import suppress

from footwork.app.hub import Hub
from footwork.core.errors import FootworkError

_SECONDS_BETWEEN_LOOKS = 2
_log = logging.getLogger(__name__)


async def keep_stopping_removed(hub: Hub) -> None:
    """The command that removes an account is another process. It has paused the schedules itself."""
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        try:
            # While the database is away, the store has said so in the log.
            with suppress(FootworkError):
                await _stop_removed(hub)
        except Exception:
            _log.exception("The work of removed accounts could not be stopped")


async def _stop_removed(hub: Hub) -> None:
    if not hub.open_chats:
        return
    removed = {user.id for user in await asyncio.to_thread(hub.store.users.removed)}
    theirs = [chat for chat in hub.open_chats.values() if chat.owner in removed]
    await asyncio.gather(*(chat.stop() for chat in theirs if chat.run or chat.approvals.pending))
    await asyncio.gather(*(chat.page.release() for chat in theirs if chat.holds_idle_page))
