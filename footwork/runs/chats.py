"""All the chats of one Footwork process, and what they share."""

import asyncio
import contextlib

from footwork.browser.pool import BrowserPool
from footwork.core.errors import FootworkError
from footwork.core.settings import Settings
from footwork.policy.keys import hide_keys
from footwork.runs.casting import Casting
from footwork.runs.chat import Chat
from footwork.runs.engine import Engine
from footwork.runs.recovery import close_abandoned_runs
from footwork.runs.schedules.book import ScheduleBook
from footwork.runs.services import Services
from footwork.store.chats import Store
from footwork.store.logins import SavedLogins
from footwork.team.catalog import DEFAULT_TEAM, Catalog

_MOST_IDLE_PAGES = 10


class Chats:
    def __init__(
        self, settings: Settings, *, attended: bool, approves_writes: bool = False, runs_once: bool = False
    ) -> None:
        self.settings = settings
        self.attended = attended
        self.store = Store(settings.home)
        self.teams = Catalog(settings.home)
        self.casting = Casting(settings)
        self.saved_logins = SavedLogins(settings.home)
        self.saved_logins.keep_out_of_logs()
        self.engine = Engine(settings.home, self.store, stays_up=not runs_once)
        self.schedules = ScheduleBook(settings.home, self.store, self._without_secrets)
        self._services = Services(
            settings,
            self.store,
            BrowserPool(settings),
            self.casting,
            attended,
            approves_writes,
            runs_once,
            self.saved_logins,
            self.engine,
            self.schedules,
        )
        self._open: dict[str, Chat] = {}
        close_abandoned_runs(self.store)

    def _without_secrets(self, text: str) -> str:
        return hide_keys(self.saved_logins.passwords.hide(text), self.casting.known_keys())

    def get(self, chat_id: str, team: str = DEFAULT_TEAM) -> Chat:
        """A chat is stored only once something is said in it."""
        chat = self._open.pop(chat_id) if chat_id in self._open else Chat(self._services, chat_id, team)
        # Put back at the end, so that the order is that of last use.
        self._open[chat_id] = chat
        return chat

    async def warm(self, *, browser: bool = True, models: bool = True) -> None:
        """Do the slow starts now. If one fails, the run that needs it will say why."""
        with contextlib.suppress(FootworkError):
            browsers = [self._services.browsers.warm()] if browser else []
            sdks = [self.casting.warm()] if models else []
            await asyncio.gather(*browsers, *sdks, self.saved_logins.refresh())

    async def release_idle_pages(self) -> None:
        for chat in [chat for chat in self._open.values() if chat.holds_idle_page][:-_MOST_IDLE_PAGES]:
            if chat.holds_idle_page:
                await chat.release_page()

    async def delete(self, chat_id: str) -> None:
        chat = self.get(chat_id)
        await chat.stop()
        await chat.release_page()
        self.store.delete(chat_id)

    async def close(self) -> None:
        await asyncio.gather(*(chat.stop(closing=True) for chat in self._open.values()))
        await asyncio.gather(*(chat.logins.cookies.renew() for chat in self._open.values()))
        await self.engine.close()
        await self._services.browsers.close()
        self.casting.close()
        self.store.close()
