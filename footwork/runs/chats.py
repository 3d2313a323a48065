"""One user's chats, teams, routines, logins and schedules. Nobody else's can be reached through this."""

from dataclasses import replace
from typing import TYPE_CHECKING

from footwork.core.users import User
from footwork.policy.keys import hide_keys
from footwork.routines.library import library_in
from footwork.runs.chat import Chat
from footwork.runs.schedules.book import ScheduleBook
from footwork.runs.services import Services
from footwork.store.chats import NotYoursError
from footwork.store.logins import SavedLogins
from footwork.team.catalog import DEFAULT_TEAM, Catalog

if TYPE_CHECKING:
    from footwork.runs.hub import Hub


class Chats:
    def __init__(self, hub: "Hub", user_id: str) -> None:
        self.hub = hub
        self.settings, self.casting = hub.settings, hub.casting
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
            casting=hub.casting,
            attended=hub.attended,
            approves_writes=hub.approves_writes,
            runs_once=hub.runs_once,
            logins=self.saved_logins,
            line=hub.line,
            schedules=self.schedules,
            teams=self.teams,
            library=self.library,
        )

    @property
    def user(self) -> User:
        """As stored now, since a command may have changed the account."""
        return self.store.users.get(self.store.owner)

    def _without_secrets(self, text: str) -> str:
        return hide_keys(self.saved_logins.passwords.hide(text), self.casting.known_keys())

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
            if not (chat.run or chat.elsewhere.is_at_work):
                break
        self.store.delete(chat_id)
        chat.log.forget()
