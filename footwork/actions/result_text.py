"""Say what came of an action, from what the browser showed before and after it."""

from contextlib import suppress
from dataclasses import dataclass, field

from footwork.actions.action import ActionContext, Effect, said
from footwork.browser.errors import ActionError
from footwork.browser.observe.changes import brief_messages, compare, is_redrawn, is_same_screen, new_notices
from footwork.browser.observe.control_lines import one_line, quoted
from footwork.browser.observe.snapshot import Observation
from footwork.browser.observe.view_text import dialog_sentence
from footwork.core.events import FileSaved
from footwork.core.wording import count
from footwork.store.workspace import Workspace


@dataclass
class Report:
    for_model: list[str] = field(default_factory=list)
    for_person: list[str] = field(default_factory=list)
    changed: bool = False
    ends_batch: bool = False

    def tell(self, model: str, person: str = "") -> None:
        self.for_model.append(model)
        self.for_person.append(person)


def title_of(step: ActionContext, effect: Effect, problem: ActionError | None, after: Observation | None) -> str:
    """Never "could not" for a click that the site may have acted on: the person might then order twice."""
    if problem is None:
        return step.title if step.ok else f"Tried to {step.attempt}"
    if effect == "input" and after and after.problem == problem.problem:
        return step.title
    return f"{'Tried to' if effect == 'input' and problem.may_have_acted else 'Could not'} {step.attempt}"


def report_on_page(step: ActionContext, before: Observation | None, after: Observation) -> Report:
    changes = compare(before, after)
    messages = brief_messages(after)
    reloaded = changes.new_page and is_same_screen(before, after)
    report = Report(
        changed=step.changed or bool(messages) or (bool(changes) and not reloaded),
        ends_batch=changes.new_page or any(item.kind == "dialog" for item in changes.appeared),
    )
    if after.dialog:
        report.ends_batch = True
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
        report.tell(changes.summary(ignoring=step.target.control.ref if step.target else ""))
    told = len(report.for_model)
    # A second "Saved" after a button is news. A banner that follows the reader from link to link is not.
    may_repeat = step.target is not None and step.target.control.role == "button"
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


def downloaded(file: FileSaved, workspace: Workspace) -> str:
    """With its size and rows, by which an export that was cut off can be told."""
    facts = []
    with suppress(OSError):
        facts.append(count((workspace.folder / file.name).stat().st_size, "byte"))
    if file.table:
        facts.append(f"a table with {count(file.table.total_rows, 'row')} of data")
    return f"Downloaded {quoted(file.name)}" + (f" ({', '.join(facts)})" if facts else "")


def report_on_files(step: ActionContext, saved: list[FileSaved], failed: list[str], report: Report) -> None:
    for file in saved:
        report.tell(
            f"{downloaded(file, step.workspace)}; the person has it, and read can open it by name.",
            f"Downloaded {said(file.name, 150)}.",
        )
    for name in failed:
        report.tell(f"The download of {quoted(name)} failed.", f"The download of {said(name, 150)} failed.")
    for name in step.session.downloads.unfinished:
        report.tell(f"{quoted(name)} is still downloading.", f"{said(name, 150)} is still downloading.")
    report.changed |= bool(saved)
    if step.trace:
        step.trace.saved_file = bool(saved)
    step.ok &= bool(saved) or not failed
    tab = step.session.current
    if tab and tab.chooser:
        tab.chooser = None
        report.tell("It asks for a file: use upload with this ref.")
