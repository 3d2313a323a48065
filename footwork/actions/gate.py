"""The one way into the browser, in six stages: validate, approve, act, settle, observe, report."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import replace

from footwork.actions.action import Action, ActionContext, AnyAction, Before, Move, Outcome, View
from footwork.actions.approval_check import approve, close_record
from footwork.actions.click_hover_drag import Click, ClickAt, Drag, Hover, click, click_at, drag, hover
from footwork.actions.collect import Collect, collect
from footwork.actions.dialog import AnswerDialog, answer_dialog
from footwork.actions.edit import Edit, edit
from footwork.actions.evidence_and_traces import EvidenceRecorder, TraceRecorder
from footwork.actions.find_wait_note import Find, Note, Wait, find, note, wait
from footwork.actions.named_controls import REF_FIELDS, ControlName, with_refs
from footwork.actions.navigate_scroll_tabs import Back, Navigate, Scroll, SwitchTab, back, navigate, scroll, switch_tab
from footwork.actions.rare_actions import RARE, as_one_tool, unwrapped
from footwork.actions.read import Read, read
from footwork.actions.report import Reporter
from footwork.actions.search.search_action import Search, search
from footwork.actions.search_means import SearchMeans
from footwork.actions.select import Select, select
from footwork.actions.type_press import Press, Type, press, type_text
from footwork.actions.upload_download import Download, SavePdf, Upload, download, save_pdf, upload
from footwork.actions.zoom import Zoom, zoom
from footwork.browser.approvals.ask_person import DeclinedError
from footwork.browser.crash_recovery import explain, observe_safely, restore, settle_safely
from footwork.browser.errors import ActionError, DialogOpenedError
from footwork.browser.observe.settle import begin_action
from footwork.browser.observe.snapshot import Item, Observation
from footwork.browser.observe.view_as_text import quoted
from footwork.browser.session import BrowserSession
from footwork.core.arguments import MalformedCallError, ToolCall, ToolSpec
from footwork.core.errors import FootworkError
from footwork.core.events import Journal
from footwork.evidence.pages_read import Evidence
from footwork.policy.addresses import RefusedAddressError
from footwork.store.workspace import Workspace

# The model reaches it through `click`, which spares a schema in every request.
_CLICK_AT: AnyAction = Action("click_at", ClickAt, click_at, "input", "click")
_TOOLS: list[AnyAction] = [
    Action("navigate", Navigate, navigate, "opens", "open that address"),
    Action("back", Back, back, "moves", "go back"),
    Action("scroll", Scroll, scroll, "moves", "scroll"),
    Action("tab", SwitchTab, switch_tab, "moves", "switch tabs"),
    Action("search", Search, search, "opens", "search the web"),
    Action("click", Click, click, "input", "click"),
    _CLICK_AT,
    Action("hover", Hover, hover, "input", "point at something"),
    Action("drag", Drag, drag, "input", "drag"),
    Action("type", Type, type_text, "input", "type into a field"),
    Action("edit", Edit, edit, "input", "change a field's text"),
    Action("press", Press, press, "input", "press that key"),
    Action("select", Select, select, "input", "choose from a list"),
    Action("find", Find, find, "reads", "search the page"),
    Action("wait", Wait, wait, "moves", "wait"),
    Action("note", Note, note, "none", "make a note"),
    Action("read", Read, read, "reads", "read the page", needs_browser=lambda call: not call.file),
    Action("upload", Upload, upload, "input", "attach a file"),
    Action("download", Download, download, "moves", "save a file"),
    Action("collect", Collect, collect, "moves", "collect the rows"),
    Action("save_pdf", SavePdf, save_pdf, "moves", "save the page as a PDF"),
    Action("zoom", Zoom, zoom, "reads", "look closer"),
    Action("dialog", AnswerDialog, answer_dialog, "input", "answer a dialog"),
]
_ACTIONS = {action.name: action for action in _TOOLS}
# A look this soon after an action shows what the action saw.
_FRESH_SECONDS = 0.5


def offered_tools() -> list[ToolSpec]:
    specs = [each.arguments.spec(each.name) for each in _TOOLS if each is not _CLICK_AT]
    rare = [each for each in specs if each.name in RARE]
    return [*(each for each in specs if each not in rare), as_one_tool(rare)]


def expects(call: ToolCall, move: Move) -> bool:
    """Whether a call that was written before the page moved on makes sense afterwards."""
    with suppress(MalformedCallError):
        if (action := _ACTIONS.get(unwrapped(call).name)) is None:
            return move == "page"
        arguments = action.arguments.parse(call.arguments)
        if refs := [written for field in REF_FIELDS if (written := getattr(arguments, field, None))]:
            return all(map(ControlName.parse, refs))
        # Going elsewhere would leave a dialog's question unanswered.
        stays = action.effect in ("reads", "none") or isinstance(arguments, AnswerDialog | Wait)
        return stays or (move == "page" and action.effect != "input")
    return False


def _without_looking(context: ActionContext, before: Before) -> Observation | None:
    """The page after a field of a form was filled in and did nothing else. One look then serves a run of fields."""
    session, record = context.session, context.session.writes.record
    is_in_a_run = context.is_followed_by_typing and record.intent.has_own_button
    if not (is_in_a_run and context.only_change and before.seen and session.current):
        return None
    is_same_page = session.traffic.loads == before.loads and before.seen.tab_id == id(session.tab)
    is_same_page &= before.seen.url == session.url and not session.traffic.is_navigating(session.tab.page)
    is_quiet = is_same_page and not record.wrote and not record.asked.is_set()
    return before.seen.with_field(context.only_change) if is_quiet else None


class Gate:
    """Performs one agent's or one replay's actions in a chat's browser, and shows it the page."""

    def __init__(
        self,
        session: BrowserSession,
        workspace: Workspace,
        journal: Journal,
        evidence: Evidence | None = None,
        *,
        is_hurried: bool = False,
        chooses_exactly: bool = False,
        search: SearchMeans | None = None,
    ) -> None:
        """A hurried gate lets the page settle, but neither looks at it nor keeps a trace."""
        self.tools: list[ToolSpec] = offered_tools()
        self.search = search or SearchMeans()
        self._session = session
        self._workspace = workspace
        self._journal = journal
        self._is_hurried, self._chooses_exactly = is_hurried, chooses_exactly
        self._fresh_until = 0.0
        self._stops_seen = 0
        self._traces = TraceRecorder(session)
        self._reporter = Reporter(session, workspace, journal, self._traces)
        self._evidence = EvidenceRecorder(session, evidence) if evidence else None
        self._recording: asyncio.Task[None] | None = None

    async def perform(self, call: ToolCall, inspected: Item | None = None, *, then: ToolCall | None = None) -> Outcome:
        """`then` is the call that follows in the same reply."""
        try:
            context = self._validate(call, inspected, then)
        except MalformedCallError as error:
            return Outcome("Could not understand a step", str(error), ok=False, changed=False, ends_batch=True)
        await self.evidence_kept()
        async with self._after_any_card():
            with self._session.writes.writes_in_flight.step(), self._reporting_a_stop(context):
                before, problem = Before.of(self._session), None
                try:
                    await self._prepare(context.action)
                    if context.action.effect != "none":
                        context.arguments = await with_refs(self._session, context.arguments)
                    await approve(context)
                    await self._act(context)
                except Exception as error:
                    problem = await self._problem_from(error, context)
                finally:
                    if self._evidence:
                        self._evidence.record_input(context)
                after, problem = await self._settle_and_observe(context, before, problem)
                if then is None or then.name not in _ACTIONS:
                    self._reporter.draw_for_model(after)
                is_declined = close_record(self._session, before, after, problem)
                outcome = await self._reporter.report_action(context, before, after, problem, is_declined=is_declined)
        if not context.only_change:
            self._record_meanwhile(after, thorough=context.action.effect == "reads")
        return outcome

    async def look(self) -> View | None:
        async with self._after_any_card():
            writes = self._session.writes
            writes.writes_in_flight.settle()
            seen, problem = await self._observe_page(may_reuse=True)
            self._fresh_until = 0
            if seen:
                writes.consent.receipt.hear(writes.record, seen)
            view = await self._reporter.report_page(seen, problem)
        self._record_meanwhile(seen)
        return view

    async def evidence_kept(self) -> None:
        """Waits until the text of every page that was shown is among the evidence."""
        if self._recording:
            await asyncio.shield(self._recording)

    async def record_whole_page(self) -> None:
        """Keep as evidence all of an open page that was too long to keep during a step."""
        if self._evidence:
            await self.evidence_kept()
            async with self._after_any_card():
                await self._evidence.record_whole_page()

    def _record_meanwhile(self, seen: Observation | None, *, thorough: bool = False) -> None:
        """The page's text is read while the model thinks. The next action waits for that."""
        picture = self._reporter.step_picture_of(seen)

        async def record(evidence: EvidenceRecorder, earlier: asyncio.Task[None] | None) -> None:
            if earlier:
                await earlier
            await evidence.record_page(seen, picture, thorough=thorough)

        if self._evidence:
            self._recording = asyncio.create_task(record(self._evidence, self._recording))

    def _validate(self, call: ToolCall, inspected: Item | None, then: ToolCall | None) -> ActionContext:
        call = unwrapped(call)
        if (action := _ACTIONS.get(call.name)) is None:
            names = ", ".join(tool.name for tool in self.tools)
            raise MalformedCallError(f"There is no tool named {call.name[:40]!r}. Use one of: {names}.")
        arguments = action.arguments.parse(call.arguments)
        if isinstance(arguments, Click) and (at_point := arguments.at_point()):
            action, arguments = _CLICK_AT, at_point
        return ActionContext(
            self._session,
            self._workspace,
            self._journal,
            action if action.needs_browser(arguments) else replace(action, effect="none"),
            arguments,
            action.attempt,
            self._is_hurried,
            self._chooses_exactly,
            inspected,
            is_followed_by_typing=call.name == "type" and then is not None and then.name == "type",
            search=self.search,
        )

    async def _prepare(self, action: AnyAction) -> None:
        """Bring back a lost page, and refuse what the page's state does not allow."""
        session = self._session
        if action.effect == "none":
            return
        if action.effect != "reads":
            self._fresh_until = 0
        if action.effect != "opens" and await restore(session):
            if action.effect == "input":
                raise ActionError("Nothing was done.", "Check the new view, and use its refs.")
            await self._observe_page(may_reuse=False)
        if session.current is None:
            if action.effect != "opens":
                files = ", ".join(map(quoted, self._workspace.names()))
                or_read = f" Or use read with file, one of: {files}." if files else ""
                raise ActionError("No page is open.", f"Use navigate or search first.{or_read}")
        elif session.tab.dialog:
            if action.effect == "opens" and session.tab.dialog.type != "beforeunload":
                # The only way out of a page that raises one alert after another.
                await session.replace_tab()
            elif action.arguments is not AnswerDialog:
                raise ActionError("A dialog is waiting for an answer.")
        elif session.tab.shows_error and action.effect in ("input", "reads"):
            raise ActionError("The page did not load.", "Go back, or open another address.")
        elif action.effect == "opens":
            # A page that is stuck can still be left.
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await begin_action(session, with_aim=self._is_hurried)
        elif action.effect != "reads":
            await begin_action(session, with_aim=self._is_hurried and action.effect == "input")

    async def _act(self, context: ActionContext) -> None:
        if not self._is_hurried:
            context.trace = await self._traces.begin(context.action.name, context.arguments, context.aimed_at)
        await context.action.handler(context.arguments, context)

    async def _problem_from(self, error: Exception, context: ActionContext) -> ActionError | None:
        """None when the action only ended early: at a Decline, or at a dialog that it opened."""
        match error:
            case DeclinedError():
                if error.args:
                    self._session.writes.consent.decline(self._session.writes.record, str(error))
                return None
            case DialogOpenedError():
                return None if context.title else ActionError("The page opened a dialog first.")
            case RefusedAddressError():
                return ActionError(str(error))
            case FootworkError():
                raise error
        return await explain(self._session, error)

    async def _settle_and_observe(
        self, context: ActionContext, before: Before, problem: ActionError | None
    ) -> tuple[Observation | None, ActionError | None]:
        session, effect, after = self._session, context.action.effect, None
        if not problem and (after := _without_looking(context, before)):
            session.latest = after
        elif effect != "none":
            context.only_change = None
            after, later_problem = await self._observe_page(may_reuse=effect == "reads" and not problem)
            is_new_tab = before.seen and after and len(after.tabs) > len(before.seen.tabs)
            has_arrived = session.current and (session.traffic.loads != before.loads or is_new_tab)
            problem = problem or later_problem or (session.tab.error if has_arrived else None)
        if self._evidence and context.document:
            await self._evidence.record_document(*context.document)
        return after, problem

    async def _observe_page(self, *, may_reuse: bool) -> tuple[Observation | None, ActionError | None]:
        """The page once it has settled, and what had to be repaired."""
        session, clock = self._session, self._session.traffic.clock
        is_as_left = session.current and session.latest and bool(session.tab.dialog) == bool(session.latest.dialog)
        if may_reuse and is_as_left and clock.stops == self._stops_seen and time.monotonic() < self._fresh_until:
            return session.latest, None
        await self.evidence_kept()
        if self._is_hurried:
            problem = await settle_safely(session)
            await clock.running()
            # What was seen earlier may be another record's page, which no card must show.
            session.latest = None
            session.writes.cards.forget()
        else:
            stops = clock.stops
            session.latest, problem = await observe_safely(session)
            if clock.is_stopped or clock.stops != stops:
                # A card came in the middle of that look.
                await clock.running()
                session.latest, later_problem = await observe_safely(session)
                problem = problem or later_problem
            session.writes.cards.remember(session.latest)
            self._stops_seen, self._fresh_until = clock.stops, time.monotonic() + _FRESH_SECONDS
        if session.current and not session.tab.shows_error:
            session.writes.private_data.note_seen([frame.url for frame in session.tab.page.frames])
        return session.latest, problem

    @asynccontextmanager
    async def _after_any_card(self) -> AsyncIterator[None]:
        try:
            await self._session.traffic.clock.running()
            yield
        except asyncio.CancelledError:
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await self._session.writes.refuse_held()
            raise

    @contextmanager
    def _reporting_a_stop(self, context: ActionContext) -> Iterator[None]:
        try:
            yield
        except asyncio.CancelledError:
            self._reporter.report_stop(context)
            raise
