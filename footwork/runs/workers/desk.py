"""Where a worker does the rows of one batch: a browser under that chat's guards, with nobody to ask."""

import asyncio
from collections.abc import Callable

from footwork.core.errors import FootworkError
from footwork.core.events import Event
from footwork.routines.replay import Replayer
from footwork.runs.chats import Chats
from footwork.runs.rows.briefing import Briefing, Report
from footwork.store.handovers import Given


class Desk:
    def __init__(self, chats: Chats, given: Given, is_leaving: Callable[[], bool]) -> None:
        self.briefing = briefing = Briefing.model_validate_json(given.briefing)
        self._batches = chats.store.batches
        self._is_leaving = is_leaving
        self._events: list[Event] = []
        self._chat = chat = chats.stand_in(briefing.chat, approves_writes=briefing.approves_writes)
        chat.log.divert = self._events.append
        chat.browser.lost_address = None
        # Only one browser at a time may store the chat's cookies.
        self._browser = chat.browser.beside() if briefing.side_by_side else chat.browser
        self._replayer = Replayer(self._browser, chat.log.files.workspace, chat, chats.settings, quiet=True)

    async def do(self, given: Given) -> Report:
        async def before_write() -> None:
            if self._is_leaving():
                raise FootworkError("The worker is closing.")
            await asyncio.to_thread(self._batches.mark_sending, given.batch, given.row.number)

        routine, permit = self.briefing.routine, self.briefing.permit
        with self._chat.approvals.refusing():
            replayed = await self._replayer.replay(routine, given.row.inputs, before_write=before_write, permit=permit)
        events, self._events[:] = list(self._events), []
        outcome = {"outputs": replayed.outputs, "problem": replayed.problem, "sent": replayed.sent}
        return Report.model_validate({"status": replayed.status, "events": events, **outcome})

    async def keep_cookies(self) -> None:
        if not self.briefing.side_by_side:
            await self._chat.page.keep()
            await self._chat.logins.cookies.renew()

    async def close(self) -> None:
        await self._browser.close()
