"""The one way into the browser: validate, check, act, settle, read the result back, and log."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from footwork.actions import (
    click_hover_drag,
    dialog,
    find_wait_note,
    navigate_scroll_tabs,
    read,
    select,
    type_press,
    upload_download,
)
from footwork.actions.action import ActionContext, AnyAction, Outcome, View
from footwork.actions.approval_check import declare
from footwork.actions.evidence_recorder import EvidenceRecorder
from footwork.actions.login_placeholders import discreet_outcome, discreet_view, login_remarks
from footwork.actions.result_text import Report, downloaded, report_on_files, report_on_page, title_of
from footwork.actions.search import search_action
from footwork.actions.trace_recorder import Tracer
from footwork.browser.approvals.action_record import Record
from footwork.browser.approvals.ask_person import DeclinedError
from footwork.browser.approvals.request_shapes import Drafts
from footwork.browser.crash_recovery import explain, observe_safely, restore
from footwork.browser.errors import ActionError, DialogOpenedError
from footwork.browser.observe import screenshots
from footwork.browser.observe.changes import compare
from footwork.browser.observe.control_lines import defused, quoted, without_cards
from footwork.browser.observe.settle import begin_action
from footwork.browser.observe.snapshot import Box, Observation
from footwork.browser.observe.view_text import view_text
from footwork.browser.session import BrowserSession
from footwork.core.arguments import Arguments, MalformedCallError
from footwork.core.errors import FootworkError
from footwork.core.events import ActionDone, FileSaved, Journal, Notice
from footwork.core.settings import Settings
from footwork.core.tool_calls import ToolCall, ToolSpec
from footwork.evidence.pages_read import Evidence
from footwork.files.offer_to_person import offer_files
from footwork.policy.addresses import RefusedAddressError
from footwork.store.workspace import Workspace

_FAMILIES = (
    navigate_scroll_tabs,
    search_action,
    click_hover_drag,
    type_press,
    select,
    find_wait_note,
    read,
    upload_download,
    dialog,
)
_ACTIONS: dict[str, AnyAction] = {action.name: action for family in _FAMILIES for action in family.ACTIONS}
# A look this soon after an action shows what the action saw.
_FRESH_SECONDS = 0.5
_AFTER_DECLINING = "The person decided so. Do not try it again, or another way, unless they ask or correct it."


class Gate:
    def __init__(
        self,
        session: BrowserSession,
        workspace: Workspace,
        journal: Journal,
        settings: Settings,
        evidence: Evidence | None = None,
    ) -> None:
        self.tools: list[ToolSpec] = [action.arguments.spec(name) for name, action in _ACTIONS.items()]
        self._session = session
        self._workspace = workspace
        self._journal = journal
        self._shown: Observation | None = None
        self._fresh_until = 0.0
        self._stops_seen = 0
        self._tracer: Tracer | None = Tracer(session)
        self._evidence = EvidenceRecorder(session, evidence) if evidence else None
        session.timeout = settings.page_timeout

    async def perform(self, call: ToolCall) -> Outcome:
        async with self._after_any_card():
            with self._session.writes.writes_in_flight.step():
                return await self._perform(call)

    async def look(self) -> View | None:
        async with self._after_any_card():
            self._session.writes.writes_in_flight.settle()
            return await self._look()

    async def see_the_rest(self) -> None:
        """Keep as evidence all of an open page that was too long to keep during a step."""
        if self._evidence:
            async with self._after_any_card():
                await self._evidence.see_the_rest()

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

    async def _perform(self, call: ToolCall) -> Outcome:
        try:
            if call.name not in _ACTIONS:
                raise MalformedCallError(
                    f"There is no tool named {call.name[:40]!r}. Use one of: {', '.join(_ACTIONS)}."
                )
            action = _ACTIONS[call.name]
            arguments = action.arguments.parse(call.arguments)
        except MalformedCallError as error:
            return Outcome("Could not understand a step", str(error), ok=False, changed=False, ends_batch=True)

        action = action if action.needs_browser(arguments) else replace(action, effect="none")
        step = ActionContext(self._session, self._workspace, self._journal, attempt=action.attempt)
        try:
            return await self._carry_out(action, arguments, step)
        except asyncio.CancelledError:
            record = self._session.writes.record
            was_held_back = record.asked.is_set() and not record.approval
            if action.effect == "input" and step.title and not was_held_back:
                title = f"Stopped while trying to {step.attempt}"
                stopped = ActionDone(tool=action.name, title=title, detail="It may have happened.", ok=False)
                stopped.trace = self._tracer.cut_short(step.trace) if self._tracer else None
                self._journal.emit(stopped)
            raise

    async def _carry_out(self, action: AnyAction, arguments: Arguments, step: ActionContext) -> Outcome:
        before, loads = self._session.latest, self._session.traffic.loads
        writes = self._session.writes
        earlier, was_declined = writes.record, writes.record.declined
        problem = await self._act(action, arguments, step)
        after = None
        if action.effect != "none":
            after, later_problem = await self._observe(may_reuse=action.effect == "reads" and not problem)
            arrived = self._session.current and (self._session.traffic.loads != loads or _is_new_tab(before, after))
            problem = problem or later_problem or (self._session.tab.error if arrived else None)
        if self._evidence:
            await self._evidence.after(action, step, after)
        record = writes.record
        self._close(record, before, after, was_done=not problem or problem.may_have_acted)
        is_declined = record.declined and (record is not earlier or not was_declined)
        if is_declined:
            told = " ".join(self._take_news())
            step.ok, step.detail, step.result, problem = False, told, f"{told} {_AFTER_DECLINING}", None
        elif record is not earlier and not problem:
            step.result = f"{step.result} {record.tell_outcome()}".strip()
        outcome = await self._conclude(action, step, problem, before, after)
        return discreet_outcome(self._session, replace(outcome, is_declined=is_declined))

    def _close(self, record: Record, before: Observation | None, seen: Observation | None, *, was_done: bool) -> None:
        session = self._session
        if record.is_under_way and was_done and not record.declined:
            for tab in (each for each in session.tabs if id(each) == record.tab):
                tab.input_history.close(record.intent, wrote=bool(record.changes))
                if record.intent.kind == "edit" and before and seen:
                    tab.input_history.note_result(_text_of(before), _text_of(seen))
                elif not record.drafts and record.has_led_away(tab.url):
                    # An app of one page has opened another document.
                    tab.input_history.drafts = Drafts()
        session.writes.consent.end_action(was_done=was_done and not record.declined)
        if seen:
            session.writes.consent.receipt.hear(record, seen)

    async def _look(self) -> View | None:
        seen, problem = await self._observe(may_reuse=True)
        self._fresh_until = 0
        if seen:
            self._session.writes.consent.receipt.hear(self._session.writes.record, seen)
        if self._evidence:
            await self._evidence.see(seen)
        saved, _ = await self._take_downloads()
        news = self._take_news()
        for text in [*([problem.problem] if problem else []), *news]:
            self._journal.emit(Notice(text=text))
        if seen is None:
            return None
        remarks = [
            *news,
            *login_remarks(self._session),
            *([str(problem)] if problem else []),
            *(f"{downloaded(file, self._workspace)}." for file in saved),
        ]
        if summary := compare(self._shown, seen).summary():
            remarks.append(f"Since the last view: {summary}")
        self._shown = seen
        picture = seen.screenshot and await asyncio.to_thread(screenshots.for_model, seen.screenshot, seen.page.items)
        return discreet_view(self._session, View(seen.url, view_text(seen, remarks), picture))

    async def _act(self, action: AnyAction, arguments: Arguments, step: ActionContext) -> ActionError | None:
        try:
            await self._prepare(action)
            await declare(action, arguments, step)
            if self._tracer:
                step.trace = await self._tracer.begin(action.name, arguments, step.aimed_at)
            await action.handler(arguments, step)
        except DeclinedError as error:
            if error.args:
                self._session.writes.consent.decline(self._session.writes.record, str(error))
        except DialogOpenedError:
            if not step.title:
                return ActionError("The page opened a dialog first.")
        except RefusedAddressError as error:
            return ActionError(str(error))
        except FootworkError:
            raise
        except Exception as error:
            return await explain(self._session, error)
        finally:
            if self._evidence:
                self._evidence.acted(action, arguments, step)
        return None

    async def _prepare(self, action: AnyAction) -> None:
        session = self._session
        if action.effect == "none":
            return
        if action.effect != "reads":
            self._fresh_until = 0
        if action.effect != "opens" and await restore(session):
            if action.effect == "input":
                raise ActionError("Nothing was done.", "Check the new view, and use its refs.")
            await self._observe(may_reuse=False)
        if session.current is None:
            if action.effect != "opens":
                files = ", ".join(map(quoted, self._workspace.names()))
                or_read = f" Or use read with file, one of: {files}." if files else ""
                raise ActionError("No page is open.", f"Use navigate or search first.{or_read}")
        elif session.tab.dialog:
            if action.effect == "opens" and session.tab.dialog.type != "beforeunload":
                # The only way out of a page that raises one alert after another.
                await session.replace_tab()
            elif action is not dialog.DIALOG:
                raise ActionError("A dialog is waiting for an answer.")
        elif session.tab.shows_error and action.effect in ("input", "reads"):
            raise ActionError("The page did not load.", "Go back, or open another address.")
        elif action.effect == "opens":
            # A page that is stuck can still be left.
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await begin_action(session)
        elif action.effect != "reads":
            await begin_action(session)

    async def _observe(self, *, may_reuse: bool) -> tuple[Observation | None, ActionError | None]:
        session = self._session
        is_as_left = session.current and session.latest and bool(session.tab.dialog) == bool(session.latest.dialog)
        clock = session.traffic.clock
        if may_reuse and is_as_left and clock.stops == self._stops_seen and time.monotonic() < self._fresh_until:
            return session.latest, None
        stops = clock.stops
        session.latest, problem = await observe_safely(session)
        if clock.is_stopped or clock.stops != stops:
            # A card came in the middle of that look.
            await clock.running()
            session.latest, later_problem = await observe_safely(session)
            problem = problem or later_problem
        self._stops_seen = clock.stops
        session.writes.cards.remember(session.latest)
        if session.current and not session.tab.shows_error:
            session.writes.private_data.note_seen([frame.url for frame in session.tab.page.frames])
        self._fresh_until = time.monotonic() + _FRESH_SECONDS
        return session.latest, problem

    async def _conclude(
        self,
        action: AnyAction,
        step: ActionContext,
        problem: ActionError | None,
        before: Observation | None,
        after: Observation | None,
    ) -> Outcome:
        report = report_on_page(step, before, after) if after and action.effect != "reads" else Report()
        if report.for_model and before is self._shown:
            self._shown = after  # The next view need not repeat what this result tells.
        report_on_files(step, *await self._take_downloads(), report)
        for news in self._take_news():
            report.tell(news, news)
        ok = step.ok and not problem
        if ok and action.effect in ("input", "moves") and not report.changed and not any(report.for_model):
            report.tell("Nothing changed on the page.", "Nothing changed on the page.")
        title = title_of(step, action.effect, problem, after)
        detail = " ".join(filter(None, [problem.problem if problem else step.detail, *report.for_person]))
        result = " ".join(filter(None, [defused(str(problem)) if problem else step.result, *report.for_model]))
        # The picture is drawn in a thread while the page is asked for the trace and its cookies.
        keeping = [self._session.keep()] if after else []
        picture, *_ = await asyncio.gather(self._picture(step, after, before), self._end_trace(action, step), *keeping)
        self._journal.emit(
            ActionDone(
                tool=action.name,
                title=without_cards(title),
                detail=without_cards(detail),
                ok=ok,
                url=after.url if after else "",
                page_title=after.page.title if after else "",
                is_reloadable=not after or self._session.writes.is_reloadable(after.url),
                screenshot=self._journal.keep_screenshot(picture) if picture else None,
                trace=step.trace,
            )
        )
        ends_batch, why = report.ends_batch or not ok, "" if ok else without_cards(detail)
        return Outcome(without_cards(title), result, ok, report.changed, ends_batch, step.note, step.question, why)

    async def _end_trace(self, action: AnyAction, step: ActionContext) -> None:
        if self._tracer and step.trace:
            await self._tracer.end(step.trace, looks=action.effect != "none")

    async def _picture(
        self, step: ActionContext, after: Observation | None, before: Observation | None
    ) -> bytes | None:
        # Nothing can be pictured behind a dialog, so the page is shown as it was just before.
        seen = before if after and after.dialog else after
        if not seen or not seen.screenshot:
            return None
        box: Box | None = (*step.point, *step.point) if step.point else None
        if step.target:
            box = next((item.box for item in seen.page.items if item.ref == step.target.control.ref), None)
        return await asyncio.to_thread(screenshots.for_person, seen.screenshot, seen.page.items, box)

    async def _take_downloads(self) -> tuple[list[FileSaved], list[str]]:
        saved, failed = self._session.downloads.take()
        return await offer_files(self._journal, self._workspace, saved), failed

    def _take_news(self) -> list[str]:
        news, self._session.news = self._session.news, []
        return list(dict.fromkeys(news))


def _text_of(seen: Observation) -> str:
    return " ".join(f"{item.text} {item.value or ''}" for item in seen.page.items)


def _is_new_tab(before: Observation | None, after: Observation | None) -> bool:
    return bool(before and after and len(after.tabs) > len(before.tabs))
