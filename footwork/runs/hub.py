"""One Footwork process: what all its users share, and the way to each one's chats."""

import asyncio
import contextlib

from footwork.browser.pool import BrowserPool
from footwork.core.errors import FootworkError
from footwork.core.settings import Settings
from footwork.core.users import FIRST
from footwork.runs.casting import Casting
from footwork.runs.chat import Chat
from footwork.runs.chats import Chats
from footwork.runs.idle import Idle
from footwork.runs.line import Line
from footwork.runs.own_servers import protect_database
from footwork.runs.recovery import close_abandoned_runs
from footwork.store.chats import Store


class Hub:
    def __init__(
        self, settings: Settings, *, attended: bool, approves_writes: bool = False, runs_once: bool = False
    ) -> None:
        self.settings = settings
        self.attended = attended
        self.approves_writes = approves_writes
        self.runs_once = runs_once
        self.store = Store(settings.home)
        protect_database()
        self.casting = Casting(settings)
        self.browsers = BrowserPool(settings)
        self.line = Line(settings.max_runs, is_shared=lambda: len(self.store.users.all()) > 1)
        self.open_chats: dict[str, Chat] = {}
        """Everybody's."""
        self.idle = Idle(self.open_chats, settings)
        self._by_user: dict[str, Chats] = {}
        close_abandoned_runs(self.store)

    def chats_of(self, user_id: str = FIRST) -> Chats:
        if user_id not in self._by_user:
            self._by_user[user_id] = Chats(self, user_id)
        return self._by_user[user_id]

    async def warm(self, *, browser: bool = True, models: bool = True) -> None:
        """Do the slow starts now. If one fails, the run that needs it will say why."""
        with contextlib.suppress(FootworkError):
            browsers = [self.browsers.warm()] if browser else []
            sdks = [self.casting.warm()] if models else []
            await asyncio.gather(*browsers, *sdks, self.chats_of().saved_logins.refresh())

    async def close(self) -> None:
        await asyncio.gather(*(chat.stop(closing=True) for chat in self.open_chats.values()))
        await self.idle.close()
        # The browser must be closed even if the database is away.
        await asyncio.gather(*(chat.page.keep() for chat in self.open_chats.values()), return_exceptions=True)
        await asyncio.gather(*(chat.logins.cookies.renew() for chat in self.open_chats.values()))
        await self.browsers.close()
        self.casting.close()
        self.store.close()
