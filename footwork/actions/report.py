"""The gate's report stage: say what came of an action, to the model and in the log, and word the view of the page."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from footwork.actions import turned_away
from footwork.actions.action import ActionContext, Before, Move, Outcome, View, said
from footwork.actions.evidence_and_traces import TraceRecorder
from footwork.actions.kept_placeholders import kept_remarks
from footwork.actions.login_placeholders import login_remarks, without_passwords
from footwork.actions.named_controls import UnclearNameError
from footwork.actions.view_remarks import close_up_remark, copy_remarks, missed_remarks, pdf_remarks
from footwork.browser.errors import ActionError
from footwork.browser.observe import screenshots
from footwork.browser.observe.changes import brief_messages, compare, is_redrawn, is_same_screen, new_notices
from footwork.browser.observe.picture_need import is_told_by_text
from footwork.browser.observe.snapshot import Box, Observation
from footwork.browser.observe.view_as_text import defused, dialog_sentence, one_line, quoted, view_text, without_cards
from footwork.browser.session import BrowserSession
from footwork.core.events import ActionDone, FileSaved, Journal, Notice
from footwork.core.wording import count
from footwork.evidence.receipt_and_sources import describe_outcome
from footwork.files.previews import offer_files
from footwork.store.workspace import Workspace

_AFTER_DECLINING = "The person decided so. Do not try it again, or another way, unless they ask or correct it."


@dataclass
class Report:
    """The sentences that follow an action's own result."""

    for_model: list[str] = field(default_factory=list)
    for_person: list[str] = field(default_factory=list)
    changed: bool = False
    move: Move | None = None

    def tell(self, model: str, person: str = "") -> None:
        self.for_model.append(model)
        self.for_person.append(person)


class Reporter:
    """Words outcomes and views, and logs them. It knows what the model was last shown, so that news is told once."""

    def __init__(self, session: BrowserSession, workspace: Workspace, journal: Journal, traces: TraceRecorder) -> None:
        self._session = session
        self._workspace = workspace
        self._journal = journal
        self._traces = traces
        self._shown: Observation | None = None
        self._errors: list[str] = []
        self._drawing: tuple[Observation, asyncio.Future[bytes]] | None = None
        self._pictured: tuple[Observation | None, bytes] = (None, b"")

    def step_picture_of(self, seen: Observation | None) -> bytes:
        """Empty unless the latest step shows this view."""
        return self._pictured[1] if seen is self._pictured[0] else b""

    def draw_for_model(self, seen: Observation | None) -> asyncio.Future[bytes] | None:
        """Begins at once, in a thread, so that it can go on beside the rest of a step."""
        if not seen or not seen.screenshot:
            return None
        if not self._drawing or self._drawing[0] is not seen:
            loop = asyncio.get_running_loop()
            self._drawing = seen, loop.run_in_executor(None, screenshots.for_model, seen.screenshot, seen.page.items)
        return self._drawing[1]

    async def report_action(
        self,
        context: ActionContext,
        before: Before,
        after: Observation | None,
        problem: ActionError | None,
        *,
        is_declined: bool,
    ) -> Outcome:
        session, effect = self._session, context.action.effect
        if is_declined:
            told = " ".join(session.take_news())
            context.ok, context.detail, context.result, problem = False, told, f"{told} {_AFTER_DECLINING}", None
        elif session.writes.record is not before.record and not problem:
            context.result = f"{context.result} {session.writes.record.tell_outcome()}".strip()
        is_load_error = bool(after and session.current and problem is session.tab.error)

        report = _report_on_page(context, before.seen, after) if after and effect != "reads" else Report()
        if report.for_model and before.seen is self._shown:
            self._shown = after  # The next view need not repeat what this result tells.
        for missed in missed_remarks(session, before.seen, after) if report.move == "page" else ():
            report.tell(missed)
        if (report.move == "page" or is_load_error) and turned_away.is_turned_away(session):
            report.tell(turned_away.FOR_MODEL, turned_away.FOR_PERSON)
        _report_on_files(context, *await self._take_downloads(), report)
        for copied in copy_remarks(session):
            report.tell(copied, "The page copied some text.")
            report.changed = True
        for news in session.take_news():
            report.tell(news, news)
        ok = context.ok and not problem
        if ok and effect in ("input", "moves") and not report.changed and not any(report.for_model):
            report.tell("Nothing changed on the page.", "Nothing changed on the page.")

        title = without_cards(_title(context, problem, is_load_error=is_load_error))
        detail = without_cards(_joined(problem.problem if problem else context.detail, *report.for_person))
        result = _joined(_worded(problem) if problem else context.result, *report.for_model)
        screenshot = await self._keep_records(context, before.seen, after)
        done = ActionDone(tool=context.action.name, title=title, detail=detail, ok=ok, screenshot=screenshot)
        done.trace = context.trace
        if after:
            done.url, done.page_title = after.url, after.page.title
            done.is_reloadable = session.writes.is_reloadable(after.url)
        self._journal.emit(done)
        title, result, why = (without_passwords(session, each) for each in (title, result, "" if ok else detail))
        errors_before, self._errors = self._errors, context.trace.after.errors if context.trace and after else []
        is_own_record = session.writes.record is not before.record
        return Outcome(
            title,
            result,
            ok,
            report.changed,
            ends_batch=not ok or (is_own_record and _was_rejected(context, errors_before)),
            note=context.note,
            question=context.question,
            problem=why,
            is_declined=is_declined,
            move=report.move,
            change=without_passwords(session, _change_made(session, after)) if is_own_record else "",
        )

    async def report_page(self, seen: Observation | None, problem: ActionError | None) -> View | None:
        session = self._session
        drawing = self.draw_for_model(seen)
        saved, _ = await self._take_downloads()
        news = session.take_news()
        for text in [problem.problem, *news] if problem else news:
            self._journal.emit(Notice(text=text))
        if seen is None:
            return None
        remarks = [*news, *login_remarks(session), *kept_remarks(session), *([str(problem)] if problem else [])]
        remarks += [f"{_downloaded(file, self._workspace)}." for file in saved]
        remarks += [*copy_remarks(session), *missed_remarks(session, self._shown, seen), *pdf_remarks(session)]
        if summary := compare(self._shown, seen).summary():
            remarks.append(f"Since the last view: {summary}")
        self._shown = seen
        picture = await asyncio.shield(drawing) if drawing else None
        if close_up := session.close_up:
            picture, session.close_up = close_up.picture, None
            remarks.append(close_up_remark(close_up))
        address = session.oversight.secrets.hide_in_address(seen.url)
        is_told = not close_up and is_told_by_text(seen.page)
        return View(address, without_passwords(session, view_text(seen, remarks)), picture, is_told)

    def report_stop(self, context: ActionContext) -> None:
        record = self._session.writes.record
        was_held_back = record.asked.is_set() and not record.approval
        if context.action.effect == "input" and context.title and not was_held_back:
            if context.trace:
                self._traces.note_effects(context.trace)
            title, detail = f"Stopped while trying to {context.attempt}", "It may have happened."
            stopped = ActionDone(tool=context.action.name, title=title, detail=detail, ok=False, trace=context.trace)
            self._journal.emit(stopped)

    async def _keep_records(
        self, context: ActionContext, before: Observation | None, after: Observation | None
    ) -> str | None:
        """Keep the picture, the trace and the cookies, all at once. Returns the picture's name."""
        if context.only_change and context.trace:
            self._traces.end_as_before(context.trace)
            return None
        # Nothing can be pictured behind a dialog, so the page is shown as it was just before.
        drawing = _picture(context, before if after and after.dialog else after)
        tracing = [self._traces.end(context.trace, looks=context.action.effect != "none")] if context.trace else []
        picture, *_ = await asyncio.gather(drawing, *tracing, *([self._session.keep()] if after else []))
        self._pictured = (None if after and after.dialog else after, picture or b"")
        return self._journal.keep_screenshot(picture) if picture else None

    async def _take_downloads(self) -> tuple[list[FileSaved], list[str]]:
        saved, failed = self._session.downloads.take()
        return await offer_files(self._journal, self._workspace, saved), failed


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _worded(problem: ActionError) -> str:
    return "\n".join([defused(str(problem)), *(problem.lines if isinstance(problem, UnclearNameError) else [])])


def _was_rejected(context: ActionContext, errors_before: list[str]) -> bool:
    """A press that was to change something left errors on the page, which the next call would hurry past."""
    record, errors = context.session.writes.record, context.trace.after.errors if context.trace else []
    # A banner that is on every page says nothing of this press, unless the press led nowhere.
    is_news = bool({*errors} - {*errors_before}) or (bool(errors) and context.session.url == record.page)
    return is_news and record.intent.kind == "press" and (record.intent.may_change or record.wrote)


def _change_made(session: BrowserSession, after: Observation | None) -> str:
    approval = session.writes.record.approval
    if not approval or not (reply := approval.reply):
        return ""
    values = "; ".join(f"{each.label}: {each.value}" for each in reply.values)
    arrived = after and after.url != session.writes.record.page and f"It led to {one_line(after.url, 100)}"
    confirmed = f"The site said {quoted(reply.text, 200)}." if reply.text else ""
    what = one_line(_joined(reply.headline or reply.action, values and f"({values})"), 200)
    return _joined(f"{what}.", describe_outcome(reply), confirmed, arrived or "")


def _title(context: ActionContext, problem: ActionError | None, *, is_load_error: bool) -> str:
    """Never "could not" for a click that the site may have acted on: the person might then order twice."""
    is_input = context.action.effect == "input"
    if problem is None:
        return context.title if context.ok else f"Tried to {context.attempt}"
    if is_input and is_load_error:
        return context.title
    return f"{'Tried to' if is_input and problem.may_have_acted else 'Could not'} {context.attempt}"


async def _picture(context: ActionContext, seen: Observation | None) -> bytes | None:
    if not seen or not seen.screenshot:
        return None
    box: Box | None = (*context.point, *context.point) if context.point else None
    if context.target:
        box = next((item.box for item in seen.page.items if item.ref == context.target.control.ref), None)
    return await asyncio.to_thread(screenshots.for_person, seen.screenshot, seen.page.items, box)


def _report_on_page(context: ActionContext, before: Observation | None, after: Observation) -> Report:
    changes = compare(before, after)
    messages = brief_messages(after)
    reloaded = changes.new_page and is_same_screen(before, after)
    has_new_dialog = any(item.kind == "dialog" for item in changes.appeared)
    report = Report(
        changed=context.changed or bool(messages) or (bool(changes) and not reloaded),
        move="page" if changes.new_page else "dialog" if has_new_dialog else None,
    )
    if after.dialog:
        report.move = "dialog"
        asks = _page_says(said(after.dialog.message, 200)) if after.dialog.message else "The page asks before leaving."
        report.tell(dialog_sentence(after.dialog), asks)
        return report
    if before and len(after.tabs) > len(before.tabs):
        report.tell("A new tab opened, and you are in it.", "It opened in a new tab.")
    ends_in_address = False
    if reloaded:
        report.tell("The page loaded again and looks the same.")
    elif changes.new_page and after.url != "about:blank":
        arrived = f"Now on {said(after.page.title, 80)}." if after.page.title else ""
        title = f"{quoted(after.page.title, 80)} at " if after.page.title else ""
        report.tell(f"Now on {title}{one_line(after.url, 150)}", arrived)
        ends_in_address = True
    else:
        report.tell(changes.summary(ignoring=context.target.control.ref if context.target else ""))
    told = len(report.for_model)
    # A second "Saved" after a button is news. A banner that follows the reader from link to link is not.
    may_repeat = context.target is not None and context.target.control.role == "button"
    if notices := new_notices(before, after, changes, may_repeat=may_repeat):
        report.tell(_page_says(", ".join(map(quoted, notices))), _page_says(said(" ".join(notices), 200)))
    if messages:
        report.tell(f"Shown for a moment: {', '.join(messages)}.")
    if before and not report.changed and not changes.new_page and is_redrawn(before, after):
        report.changed = True
        report.tell("Only the picture changed; see the screenshot.")
    if after.page.loading:
        report.tell("The page is still loading something.")
    if ends_in_address and len(report.for_model) > told:
        # A full stop would pass for a part of the address.
        report.for_model[told - 1] += f"\n{report.for_model.pop(told)}"
    return report


def _page_says(quotation: str) -> str:
    return f"The page says {quotation}{'' if quotation[-2] in '.!?…' else '.'}"


def _report_on_files(context: ActionContext, saved: list[FileSaved], failed: list[str], report: Report) -> None:
    for file in saved:
        report.tell(
            f"{_downloaded(file, context.workspace)}; the person has it, and read can open it by name.",
            f"Downloaded {said(file.name, 150)}.",
        )
    for name in failed:
        report.tell(f"The download of {quoted(name)} failed.", f"The download of {said(name, 150)} failed.")
    for name in context.session.downloads.unfinished:
        report.tell(f"{quoted(name)} is still downloading.", f"{said(name, 150)} is still downloading.")
    report.changed |= bool(saved)
    if context.trace:
        context.trace.saved_file = bool(saved)
    context.ok &= bool(saved) or not failed
    tab = context.session.current
    if tab and tab.chooser:
        tab.chooser = None
        report.tell("It asks for a file: use upload with this ref.")


def _downloaded(file: FileSaved, workspace: Workspace) -> str:
    """With its size and rows, by which an export that was cut off can be told."""
    facts = []
    with suppress(OSError):
        facts.append(count((workspace.folder / file.name).stat().st_size, "byte"))
    if file.table:
        facts.append(f"a table with {count(file.table.total_rows, 'row')} of data")
    return f"Downloaded {quoted(file.name)}" + (f" ({', '.join(facts)})" if facts else "")
