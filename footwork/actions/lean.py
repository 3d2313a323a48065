"""The gate for work that nobody watches step by step: every guard, but no view, picture or trace of each action."""

from footwork.actions.gate import Gate
from footwork.actions.outcome import Outcome
from footwork.browser.errors import ActionError, DialogOpenedError
from footwork.browser.recovery import explain
from footwork.browser.session import BrowserSession
from footwork.browser.settle import settle
from footwork.browser.snapshot import Observation
from footwork.core.errors import FootworkError
from footwork.core.events import ActionDone, ActionStarted, Event, Journal
from footwork.core.settings import Settings
from footwork.core.tools import ToolCall
from footwork.store.workspace import Workspace


class QuietJournal:
    """Leaves out the steps, and passes on the rest, such as a download."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def emit(self, event: Event) -> None:
        if not isinstance(event, ActionStarted | ActionDone):
            self._journal.emit(event)

    def keep_screenshot(self, jpeg: bytes) -> str:
        return ""


class LeanGate(Gate):
    def __init__(self, session: BrowserSession, workspace: Workspace, journal: Journal, settings: Settings) -> None:
        super().__init__(session, workspace, QuietJournal(journal), settings)
        self._tracer = None

    async def perform(self, call: ToolCall) -> Outcome:
        self._session.is_hurried = True
        try:
            return await super().perform(call)
        finally:
            self._session.is_hurried = False

    async def _observe(self, *, may_reuse: bool) -> tuple[Observation | None, ActionError | None]:
        session, problem = self._session, None
        try:
            await settle(session)
        except DialogOpenedError:
            pass
        except FootworkError:
            raise
        except Exception as error:
            problem = await explain(session, error)
        await session.traffic.clock.running()
        # What was seen earlier may be another record's page, which no card must show.
        session.latest = None
        session.writes.cards.forget()
        if session.current and not session.tab.shows_error:
            session.writes.sharing.note_seen([frame.url for frame in session.tab.page.frames])
        return None, problem
