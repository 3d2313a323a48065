"""One run, from its first event to its last, and what it is given to work with."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from footwork.actions.sign_in_detection import page_need
from footwork.browser.chromium.pool import BrowserPool
from footwork.browser.session import BrowserSession
from footwork.browser.unsaved_edits import let_page_save
from footwork.core.errors import FootworkError, ModelSetupError
from footwork.core.events import Job, PersonSaid, RunEnded, RunStarted, Source, Status
from footwork.core.logs import RunLog, where_logs_go
from footwork.core.output_schema import OutputSchema
from footwork.core.settings import Settings
from footwork.core.wording import shorten
from footwork.evidence.data_check import CheckedData
from footwork.runs.browser_control import BrowserControl
from footwork.runs.crash_recovery import INTERRUPTED, Answered
from footwork.runs.event_log import ChatLog, RunJournal
from footwork.runs.inbox import Inbox
from footwork.runs.model_selection import ModelSelection
from footwork.runs.run_queue import QueuePlace, RunQueue
from footwork.sandbox.kernels import Kernels
from footwork.store.chats import Store
from footwork.store.errors import reporting_full_disk
from footwork.store.logins import SavedLogins
from footwork.store.saved_limits import with_saved_limits
from footwork.teams.catalog import Catalog
from footwork.teams.run_context import JobTool

_log = logging.getLogger(__name__)
_UNSAVED = "What was entered in {} was not seen to be saved, and is gone with the browser. The team's answer was:"
_MOST_NAMED = 5


@dataclass(frozen=True)
class Mode:
    """Who started the process, and so who answers its questions. The defaults are the chat app's."""

    attended: bool = True
    """Someone is there to answer."""
    approves_writes: bool = False
    runs_once: bool = False
    """The run's end is taken as the end of the chore, and the browser may close."""
    waits_for_cards: bool = False
    """Someone answers those, even if nobody is there for questions."""


@dataclass(frozen=True)
class Caller:
    """A program that starts a run, and its terms. They hold for that run alone, whatever the process's mode is."""

    name: str = ""
    """Empty for a person at a terminal."""
    waits: bool = True
    """A card or a question waits for its answer. Otherwise it ends the run."""
    waits_for_cards: bool = False
    """Those wait, even if questions do not."""
    approves_writes: bool = False
    schema: OutputSchema | None = None

    @property
    def mode(self) -> Mode:
        return Mode(self.waits, self.approves_writes, runs_once=True, waits_for_cards=self.waits_for_cards)


@dataclass(frozen=True)
class Services:
    """What all the chats of one user share."""

    settings: Settings
    store: Store
    browsers: BrowserPool
    model_selection: ModelSelection
    mode: Mode
    logins: SavedLogins
    run_queue: RunQueue
    jobs: "Jobs"
    teams: Catalog
    kernels: Kernels
    on_crashed: Callable[[list[tuple[str, str, str]]], None]


@dataclass(frozen=True)
class Result:
    status: Status
    answer: str
    sources: list[Source] = field(default_factory=list)
    unseen_links: list[str] = field(default_factory=list)
    outputs: dict[str, str] = field(default_factory=dict)
    then: Job | None = None
    """What the chat is to do next."""
    data: CheckedData | None = None


class Work(Protocol):
    """What a run does: a team's chore, or a job that needs no team."""

    @property
    def can_be_steered(self) -> bool:
        """If not, a message that answers no question stops it, and goes to the team."""
        ...

    def prepare(self, run: "Run") -> None:
        """Called at once, before anything else can happen in the chat."""

    async def do(self, run: "Run") -> Result:
        """A FootworkError ends the run as failed, and Stop cancels this."""
        ...


class Jobs(Protocol):
    """What a run needs of routines and schedules, which are built on runs."""

    async def work_for(self, job: Job) -> Work: ...

    async def meant_by(self, message: PersonSaid, log: ChatLog, mode: Mode) -> Job | None:
        """For a message that there is no model to understand."""
        ...

    def routine_names(self) -> list[str]: ...

    def for_every_row(self, file: str, routine: str) -> Job: ...

    def tools(self, run: "Run", team: str) -> list[JobTool]:
        """Blocks."""
        ...


class Run:
    def __init__(
        self,
        services: Services,
        log: ChatLog,
        browser: BrowserSession,
        control: BrowserControl,
        work: Work,
        started: RunStarted,
        on_end: Callable[[RunEnded], Awaitable[None]],
        answers: Sequence[Answered] = (),
    ) -> None:
        self.services = services
        self._settings_at_start = services.settings
        self.log = log
        self.browser = browser
        self.control = control
        self.work = work
        self.journal = RunJournal(log)
        self.queue_place = QueuePlace(services.run_queue, services.store.owner, log, self.journal)
        self.inbox = Inbox(
            self.journal, control, lambda: page_need(browser), self.queue_place.wait, present=services.mode.attended
        )
        self.then: Job | None = None
        self._receipt = browser.oversight.begin_receipt()
        self._on_end = on_end
        self._cancelled_as: tuple[Status, str] = ("interrupted", INTERRUPTED)

        self.inbox.earlier = list(answers)
        work.prepare(self)
        started.continued &= not self.inbox.has_spoken()
        self.journal.emit(started)
        self._logged = RunLog(self.journal.run, log.chat_id, services.store.owner)
        self._working = asyncio.create_task(self._do(), context=self._logged.context())
        self.ended = asyncio.create_task(self._see_through(), context=self._logged.context())

    @property
    def stopping(self) -> bool:
        return self._working.cancelling() > 0

    def cancel(self, status: Status, answer: str) -> None:
        if not self.stopping:
            self._cancelled_as = (status, answer)
            self._working.cancel()

    async def refresh_limits(self) -> None:
        """They can be changed in Settings at any time, also by another process."""
        settings = await asyncio.to_thread(with_saved_limits, self._settings_at_start)
        self.services = replace(self.services, settings=settings)

    async def _do(self) -> Result:
        async with self.queue_place.taken():
            await self.log.stored()
            await self.browser.oversight.account.refresh()
            await self.refresh_limits()
            await self.journal.keep_earlier_files()
            result = await self.work.do(self)
        await self.log.stored()
        # A routine checks each of its own steps.
        if self.services.mode.runs_once and result.status in ("done", "incomplete") and self.work.can_be_steered:
            unsaved = await let_page_save(self.browser)
            if self.stopping:
                # A wait in there may have swallowed the cancel, and a save that was refused is not done.
                raise asyncio.CancelledError
            if unsaved:
                told = _UNSAVED.format(", ".join(f"'{shorten(each, 60)}'" for each in unsaved[:_MOST_NAMED]))
                return replace(result, status="incomplete", answer=f"{told}\n\n{result.answer}")
        return result

    async def _see_through(self) -> RunEnded:
        """Apart from the work, so that a second Stop cannot cut the tidying up short."""
        needs_model = False
        try:
            with reporting_full_disk():
                result = await self._working
        except asyncio.CancelledError:
            await self.browser.halt()
            result = Result(*self._cancelled_as)
        except FootworkError as error:
            result, needs_model = Result("failed", str(error)), isinstance(error, ModelSetupError)
        except Exception:
            _log.exception("Run %s failed", self.journal.run)
            result = Result(
                "failed",
                "Something went wrong inside Footwork; try again, and if it keeps happening, "
                f"report it with {where_logs_go(self.services.settings.home)}.",
            )
        self.browser.writes.writes_in_flight.settle()
        await self.journal.tidy_files()
        ended = self.journal.ending(result.status, result.answer, needs_model=needs_model)
        ended.sources, ended.unseen_links = result.sources, result.unseen_links
        ended.replies = list(self._receipt)
        ended.outputs = result.outputs
        ended.data = self.log.secrets.hide_in_data(result.data.value) if result.data else None
        self.then = result.then
        self._logged.end(ended.status)
        await self._on_end(ended)
        return ended
