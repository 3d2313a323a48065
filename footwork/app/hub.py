"""One Footwork process: what all its users share, and the way to each one's chats."""

import asyncio
import contextlib
from dataclasses import replace

from footwork.app.idle_chats import Idle
from footwork.app.jobs import UserJobs
from footwork.app.own_servers import protect_database
from footwork.browser.chromium.pool import BrowserPool
from footwork.core.errors import FootworkError
from footwork.core.secret_patterns import hide_keys
from footwork.core.settings import Settings
from footwork.core.users import FIRST, User
from footwork.routines.library import library_in
from footwork.runs.chat import Chat
from footwork.runs.crash_recovery import close_abandoned_runs
from footwork.runs.model_selection import ModelSelection
from footwork.runs.run import Services
from footwork.runs.run_queue import RunQueue
from footwork.schedules.manage import ScheduleBook
from footwork.store.chats import NotYoursError, Store
from footwork.store.logins import SavedLogins
from footwork.teams.catalog import DEFAULT_TEAM, Catalog


class Chats:
    def __init__(self, hub: "Hub", user_id: str) -> None:
        self.hub = hub
        self.settings, self.model_selection = hub.settings, hub.model_selection
        self.store = hub.store.of(user_id)
        self.teams = Catalog(self.store.own_folder, self.store)
        self.library = library_in(self.store.own_folder)
        self.saved_logins = SavedLogins(self.store.own_folder, self.store.browser_states)
        self.saved_logins.keep_out_of_logs()
        self.schedules = ScheduleBook(self.store, self.library, self.teams, self._without_secrets)
        self._services = Services(
            settings=hub.settings,
            store=self.store,
            browsers=hub.browsers,
            model_selection=hub.model_selection,
            attended=hub.attended,
            approves_writes=hub.approves_writes,
            runs_once=hub.runs_once,
            logins=self.saved_logins,
            line=hub.line,
            jobs=UserJobs(self.library, self.schedules),
            teams=self.teams,
        )

    @property
    def user(self) -> User:
        """As stored now, since a command may have changed the account."""
        return self.store.users.get(self.store.owner)

    def _without_secrets(self, text: str) -> str:
        return hide_keys(self.saved_logins.passwords.hide(text), self.model_selection.known_keys())

    def get(self, chat_id: str, team: str = DEFAULT_TEAM) -> Chat:
        """A chat is stored only once something is said in it. To keep one that has no run, see `Idle.viewing`."""
        opened = self.hub.open_chats
        if chat_id in opened and opened[chat_id].owner != self.store.owner:
            raise NotYoursError
        if chat_id not in opened:
            opened[chat_id] = Chat(self._services, chat_id, team)
        self.hub.idle.note_use(opened[chat_id])
        return opened[chat_id]

    def stand_in(self, chat_id: str, *, approves_writes: bool) -> Chat:
        """A second, unlisted one, for a worker that helps with a run of another process."""
        return Chat(replace(self._services, approves_writes=approves_writes), chat_id)

    async def delete(self, chat_id: str) -> None:
        chat = self.get(chat_id)
        while True:
            await chat.stop()
            await chat.page.release()
            # A schedule's time may have come while the page was closing.
            if not (chat.run or chat.lock.is_at_work):
                break
        self.store.delete(chat_id)
        chat.log.forget()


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
        self.model_selection = ModelSelection(settings)
        self.browsers = BrowserPool(settings)
        self.line = RunQueue(settings.max_runs, is_shared=lambda: len(self.store.users.all()) > 1)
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
            sdks = [self.model_selection.warm()] if models else []
            await asyncio.gather(*browsers, *sdks, self.chats_of().saved_logins.refresh())

    async def close(self) -> None:
        await asyncio.gather(*(chat.stop(closing=True) for chat in self.open_chats.values()))
        await self.idle.close()
        # The browser must be closed even if the database is away.
        await asyncio.gather(*(chat.page.keep() for chat in self.open_chats.values()), return_exceptions=True)
        await asyncio.gather(*(chat.logins.cookies.renew() for chat in self.open_chats.values()))
        await self.browsers.close()
        self.model_selection.close()
        self.store.close()
