"""One run, from its first event to its last."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass

from footwork.actions.gate import Gate
from footwork.actions.signing_in import page_need
from footwork.browser.parting import let_page_save
from footwork.browser.pool import BrowserPool
from footwork.browser.session import BrowserSession
from footwork.core.errors import FootworkError, ModelSetupError
from footwork.core.events import Event, PersonSaid, RunEnded, RunStarted, Status
from footwork.core.logs import log_path
from footwork.core.settings import Settings
from footwork.models.tours import Tour
from footwork.runs.casting import Casting
from footwork.runs.control import Control
from footwork.runs.inbox import Inbox
from footwork.runs.journal import ChatLog, RunJournal
from footwork.runs.recovery import INTERRUPTED
from footwork.sandbox.sandbox import Sandbox
from footwork.store.chats import Store
from footwork.store.logins import SavedLogins
from footwork.team.catalog import BUILT_IN, DEFAULT_TEAM, Catalog
from footwork.team.folder import TeamFolder
from footwork.team.memory import FOOTWORK, Memory, Said
from footwork.team.messages import Ending
from footwork.team.play import play
from footwork.team.stage import Progress, Stage
from footwork.tools.toolbox import Toolshed

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    browsers: BrowserPool
    casting: Casting
    attended: bool
    """Whether someone is there to answer questions."""
    approves_writes: bool
    runs_once: bool
    """The browser closes when the run ends."""
    logins: SavedLogins


def recall(store: Store, chat_id: str) -> Memory:
    saved = store.memory(chat_id)
    return Memory.model_validate_json(saved) if saved else Memory()


def unheard(history: list[Event], memory: Memory) -> list[PersonSaid]:
    """Taken from the log, so that no stop, crash or missing model can lose a message."""
    messages = [event for event in history if isinstance(event, PersonSaid)]
    heard = next((number for number, each in enumerate(messages, 1) if each.id == memory.last_heard), 0)
    return messages[heard:]


class Run:
    def __init__(
        self,
        services: Services,
        log: ChatLog,
        browser: BrowserSession,
        control: Control,
        team: str,
        tour: Tour | None,
        on_end: Callable[[RunEnded], None],
        *,
        plan_first: bool,
    ) -> None:
        self.tour = tour
        self._services = services
        self._log = log
        self._browser = browser
        self._team = team
        self._on_end = on_end
        self._cancelled_as: tuple[Status, str] = ("interrupted", INTERRUPTED)

        history = services.store.events(log.chat_id)
        self._memory = recall(services.store, log.chat_id)
        self.journal = RunJournal(log)
        waiting = unheard(history, self._memory)
        # Continue goes on with the plan that there is; and a script has none to show.
        self._planning = plan_first and not tour and (not self._memory.plan or any(not m.pressed for m in waiting))
        if self._planning:
            self._memory.plan = None
        self.inbox = Inbox(self.journal, waiting, control, lambda: page_need(browser), present=services.attended)
        self._explain_gap(history)
        self.journal.emit(
            RunStarted(team=team, tour=tour.name if tour else None, continued=not self.inbox.has_spoken())
        )
        self._work = asyncio.create_task(self._play())
        self.ended = asyncio.create_task(self._see_through())

    @property
    def stopping(self) -> bool:
        return self._work.cancelling() > 0

    def cancel(self, status: Status, answer: str) -> None:
        if not self.stopping:
            self._cancelled_as = (status, answer)
            self._work.cancel()

    def _explain_gap(self, history: list[Event]) -> None:
        last = next((event for event in reversed(history) if isinstance(event, RunEnded)), None)
        if not last or not self._memory.entries:
            return
        if not self.inbox.has_spoken():
            self._memory.entries.append(Said(source=FOOTWORK, text="The person pressed Continue: carry on."))
        elif last.status in ("stopped", "interrupted"):
            gap = "The work was stopped here. Take it up again only if the person's next message calls for that."
            self._memory.entries.append(Said(source=FOOTWORK, text=gap))

    async def _play(self) -> Ending:
        services, browser, chat_id = self._services, self._browser, self._log.chat_id
        settings, workspace = services.settings, self._log.files.workspace
        teams = Catalog(settings.home)
        # A script knows only the team that it was written for.
        team = TeamFolder(BUILT_IN / DEFAULT_TEAM) if self.tour else teams.load(self._team)
        if self.tour:
            browser.network.open_practice_site(services.casting.practice.start())
        never_asks = team.spec.human_input == "never"
        self.inbox.present &= not never_asks
        most_turns = min(settings.max_turns, team.spec.max_turns or settings.max_turns)
        async with (
            services.casting.models(self.tour, team.spec) as models,
            Toolshed(team.tools, teams.tools_of, workspace, browser.oversight, services.store, chat_id) as toolshed,
        ):
            stage = Stage(
                settings=settings.model_copy(update={"max_turns": most_turns}),
                journal=self.journal,
                tally=self.journal.tally,
                human=self.inbox,
                human_input=team.spec.human_input,
                gate=Gate(browser, workspace, self.journal, settings),
                sandbox=Sandbox(settings, workspace, browser.oversight, browser.network),
                toolshed=toolshed,
                workspace=workspace,
                memory=self._memory,
                save_memory=lambda: services.store.save_memory(chat_id, self._memory.model_dump_json()),
                progress=Progress(planning=self._planning and not never_asks),
            )
            ending = await play(team, stage, models)
        if services.runs_once and ending.status == "done":
            await let_page_save(self._browser)
        return ending

    async def _see_through(self) -> RunEnded:
        """Apart from the work, so that a second Stop cannot cut the tidying up short."""
        status: Status = "failed"
        needs_model = False
        try:
            ending = await self._work
            status, answer = ending.status, ending.content
        except asyncio.CancelledError:
            await self._browser.halt()
            status, answer = self._cancelled_as
        except FootworkError as error:
            answer, needs_model = str(error), isinstance(error, ModelSetupError)
        except Exception:
            _log.exception("Run %s failed", self.journal.run)
            answer = (
                "Something went wrong inside Footwork; try again, and if it keeps happening, "
                f"report it with the file {log_path(self._services.settings.home)}."
            )
        ended = self.journal.ending(status, answer, needs_model=needs_model)
        self._on_end(ended)
        return ended
