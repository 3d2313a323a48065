"""One Footwork process: what all its users share, and the way to each one's chats."""

import asyncio
import contextlib
from dataclasses import replace

from footwork.app.chat_link import chat_link
from footwork.app.idle_chats import IdleChats
from footwork.app.no_model import Guesser
from footwork.app.own_browser import OwnBrowser
from footwork.browser.chromium.pool import BrowserPool
from footwork.core.errors import FootworkError
from footwork.core.events import Job, PersonSaid
from footwork.core.secret_patterns import hide_keys
from footwork.core.settings import Settings
from footwork.core.users import FIRST, User
from footwork.network.own_ports import protect_database
from footwork.notifications.notifier import Notifier
from footwork.routines.batch.order import RowsOrder
from footwork.routines.editing.pointing import TO_A_STEP, WorkToStep
from footwork.routines.library import Library, library_in
from footwork.routines.record.recording_work import RecordingWork
from footwork.routines.replay.work import RoutineWork
from footwork.routines.routine_tool import RoutineTool
from footwork.runs.chat import Chat
from footwork.runs.crash_recovery import close_abandoned_runs
from footwork.runs.event_log import ChatLog, StoredChat, Subscriber
from footwork.runs.model_selection import ModelSelection
from footwork.runs.run import Mode, Run, Services, Work
from footwork.runs.run_queue import RunQueue
from footwork.runs.team_work import load_agents
from footwork.sandbox.kernels import Kernels
from footwork.schedules.manage import Schedules
from footwork.schedules.proposal import TO_SCHEDULE, ScheduleProposal
from footwork.schedules.schedule_tool import ScheduleTool
from footwork.schedules.work import ScheduledWork
from footwork.store.chats import NotYoursError, Store
from footwork.store.logins import SavedLogins
from footwork.teams.catalog import DEFAULT_TEAM, Catalog
from footwork.teams.run_context import JobTool


class Chats:
    """One user's chats, teams, routines, logins and schedules. Nobody else's can be reached through this."""

    def __init__(self, hub: "Hub", user_id: str) -> None:
        self.hub = hub
        self.settings, self.model_selection = hub.settings, hub.model_selection
        self.store = hub.store.of(user_id)
        self.teams = Catalog(self.store.own_folder, self.store)
        self.library = library_in(self.store.own_folder)
        self.saved_logins = SavedLogins(self.store.own_folder, self.store.browser_states)
        self.saved_logins.keep_out_of_logs()
        self.schedules = Schedules(self.store, self.library, self.teams, self._without_secrets)
        self.notifier = Notifier(self.store, chat_link, self._without_secrets)
        self.schedules.on_changes = self.notifier.note_changes
        self._services = Services(
            settings=hub.settings,
            store=self.store,
            browsers=hub.browsers,
            model_selection=hub.model_selection,
            mode=hub.mode,
            logins=self.saved_logins,
            run_queue=hub.run_queue,
            jobs=UserJobs(self.library, self.schedules, self.store),
            teams=self.teams,
            kernels=hub.kernels,
        )

    @property
    def user(self) -> User:
        """As stored now, since a command may have changed the account."""
        return self.store.users.get(self.store.owner)

    def _without_secrets(self, text: str) -> str:
        return hide_keys(self.saved_logins.passwords.hide(text), self.model_selection.known_keys())

    async def open(self, chat_id: str, team: str = DEFAULT_TEAM) -> Chat:
        """A chat is stored only once something is said in it. To keep one that has no run, see `IdleChats.viewing`."""
        if chat := self.hub.open_chats.get(chat_id):
            return self._use(chat)
        return self.take_in(await asyncio.to_thread(StoredChat.read, self.store, chat_id), team)

    def take_in(self, stored: StoredChat, team: str = DEFAULT_TEAM) -> Chat:
        if stored.id not in self.hub.open_chats:
            self.hub.open_chats[stored.id] = Chat(self._services, stored, team)
            self.notifier.follow(self.hub.open_chats[stored.id])
        return self._use(self.hub.open_chats[stored.id])

    def _use(self, chat: Chat) -> Chat:
        if chat.owner != self.store.owner:
            raise NotYoursError
        self.hub.idle.note_use(chat)
        return chat

    async def open_for_worker(self, chat_id: str, divert: Subscriber, *, approves_writes: bool) -> Chat:
        """A second, unlisted one, for a worker that helps with a run of another process."""
        services = replace(self._services, mode=Mode(attended=False, approves_writes=approves_writes))
        return Chat(services, await asyncio.to_thread(StoredChat.read, self.store, chat_id), divert=divert)

    async def delete(self, chat_id: str) -> None:
        chat = await self.open(chat_id)
        while True:
            await chat.stop()
            await chat.page.release()
            await self.hub.kernels.end(chat.log.files.workspace)
            # A schedule's time may have come while the page was closing.
            if not (await chat.lock.is_elsewhere() or chat.lock.is_here):
                break
        await chat.log.call(self.store.delete, chat_id)
        chat.log.forget()


class Hub:
    """One process's store, browsers and open chats. Making one blocks."""

    def __init__(self, settings: Settings, mode: Mode) -> None:
        self.settings, self.mode = settings, mode
        self.store = Store(settings.home)
        protect_database()
        self.model_selection = ModelSelection(settings)
        self.browsers = BrowserPool(settings)
        self.kernels = Kernels(settings.max_runs)
        self.run_queue = RunQueue(settings.max_runs, is_shared=self._is_shared)
        self.open_chats: dict[str, Chat] = {}
        """Everybody's."""
        self.idle = IdleChats(self.open_chats, settings)
        self.own_browser = OwnBrowser(settings, self.idle)
        self._by_user: dict[str, Chats] = {}
        self.crashed_runs = close_abandoned_runs(self.store)
        """Those that this process has closed, and has yet to tell their owners of."""

    def tell_of_crashed_runs(self) -> None:
        while self.crashed_runs:
            owner, chat_id, run_id = self.crashed_runs.pop()
            self.chats_of(owner).notifier.tell_of_crashed(chat_id, run_id)

    def _is_shared(self) -> bool:
        return any(chat.run and chat.account.has_other_users for chat in self.open_chats.values())

    def chats_of(self, user_id: str = FIRST) -> Chats:
        if user_id not in self._by_user:
            self._by_user[user_id] = Chats(self, user_id)
        return self._by_user[user_id]

    async def warm(self, *, browser: bool = True, models: bool = True) -> None:
        """Do the slow starts now. If one fails, the run that needs it will say why."""
        with contextlib.suppress(FootworkError):
            browsers = [self.browsers.warm()] if browser else []
            sdks = [self.model_selection.warm(), load_agents()] if models else []
            await asyncio.gather(*browsers, *sdks, self.chats_of().saved_logins.refresh(), self.own_browser.tidy_up())

    async def close(self) -> None:
        await asyncio.gather(*(chat.stop(closing=True) for chat in self.open_chats.values()))
        await self.kernels.close()
        await self.own_browser.close()
        await self.idle.close()
        # The browser must be closed even if the database is away.
        await asyncio.gather(*(chat.page.keep() for chat in self.open_chats.values()), return_exceptions=True)
        await asyncio.gather(*(chat.logins.cookies.renew() for chat in self.open_chats.values()))
        await self.browsers.close()
        self.model_selection.close()
        await asyncio.gather(*(chat.log.stored() for chat in self.open_chats.values()), return_exceptions=True)
        self.tell_of_crashed_runs()
        await asyncio.gather(*(chats.notifier.close() for chats in self._by_user.values()))
        await asyncio.to_thread(self.store.close)


class UserJobs:
    """Gives one user's runs their routines, batches and schedules."""

    def __init__(self, library: Library, schedules: Schedules, store: Store) -> None:
        self._library, self._schedules, self._store = library, schedules, store

    async def work_for(self, job: Job) -> Work:
        if job.kind == "rows":
            # The readers of tables are slow to import.
            from footwork.routines.batch.work import RowsWork

            return RowsWork(job, self._library)
        if job.kind == "schedule":
            return await asyncio.to_thread(ScheduledWork, job, self._schedules)
        if job.is_recording:
            return RecordingWork()
        if job.kind == TO_SCHEDULE:
            return ScheduleProposal(job, self._schedules)
        if job.kind == TO_A_STEP:
            return WorkToStep(job, self._library)
        return RoutineWork(job, self._library)

    async def meant_by(self, message: PersonSaid, log: ChatLog, mode: Mode) -> Job | None:
        guesser = Guesser(self._library, self._store, log.events, log.files.workspace)
        return await asyncio.to_thread(guesser.job_for, message, mode)

    def routine_names(self) -> list[str]:
        return self._library.names()

    def for_every_row(self, file: str, routine: str) -> Job:
        return RowsOrder(file=file, routine=routine).as_job()

    def tools(self, run: Run, team: str) -> list[JobTool]:
        return [RoutineTool(run, self._library), ScheduleTool(run, team, self._schedules)]
