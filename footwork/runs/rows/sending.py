"""One row's replay, with the record of whether it may have been sent."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAnswered, ApprovalAsked, Event
from footwork.routines.escort import BeforeWrite, Escort
from footwork.routines.replay import Replayed
from footwork.runs.run import Run

_SECONDS_TO_FINISH = 5


class Sending:
    def __init__(self, run: Run, batch: str, number: int) -> None:
        self._run, self._batches = run, run.services.store.batches
        self._row = batch, number
        self._is_marked = self._is_held = False

    async def see_through(
        self, replay: Callable[[BeforeWrite], Awaitable[Replayed]], keep: Callable[[Replayed], None]
    ) -> Replayed:
        """After Stop, a row that is on its way gets a moment to arrive, so that its outcome is known."""

        async def replay_and_keep() -> Replayed:
            keep(replayed := await replay(self._before_write))
            return replayed

        self._run.log.subscribers.append(self._hear)
        replaying = asyncio.create_task(replay_and_keep())
        try:
            return await asyncio.shield(replaying)
        except asyncio.CancelledError:
            if self._is_on_its_way():
                await asyncio.wait([replaying], timeout=_SECONDS_TO_FINISH)
            if self._is_on_its_way():
                # The page may still send it, when nobody is left to record that.
                with suppress(FootworkError):
                    self._batches.mark_sending(*self._row)
            replaying.cancel()
            with suppress(asyncio.CancelledError):
                await replaying
            raise
        finally:
            self._run.log.subscribers.remove(self._hear)

    @property
    def _escort(self) -> Escort | None:
        escort = self._run.browser.writes.consent.escort
        return escort if isinstance(escort, Escort) else None

    def _is_on_its_way(self) -> bool:
        return self._escort is not None and not self._is_held and (self._is_marked or self._escort.step.writes)

    async def _before_write(self) -> None:
        self._is_marked = True
        await asyncio.to_thread(self._batches.mark_sending, *self._row)

    def _hear(self, event: Event) -> None:
        """While its first write waits for the person, a row has sent nothing. An answer is heard before it acts."""
        escort = self._escort
        if isinstance(event, ApprovalAsked) and escort and not (escort.sent or escort.sent_earlier):
            self._is_held = True
            self._batches.mark_unsent(*self._row)
        elif isinstance(event, ApprovalAnswered) and self._is_held and event.decision != "declined":
            if self._is_marked:
                self._batches.mark_sending(*self._row)
            self._is_held = False
