"""Whether a step did what it did when it was taught."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from footwork.browser.lines import one_line
from footwork.browser.places import locate, standing
from footwork.browser.session import BrowserSession
from footwork.browser.target import Target
from footwork.core.traces import Standing
from footwork.policy.outgoing import Outgoing
from footwork.routines.pages import is_page, page_of
from footwork.routines.routine import Step
from footwork.routines.templates import filled, pattern

# With these, a site says that it did not carry the request out.
_REFUSALS = (400, 401, 403, 404, 405, 409, 410, 413, 415, 422, 429)
_UNEXPLAINED = re.compile(r"went wrong|unexpected|internal|unknown|timed? ?out|later|network|server|occurred", re.I)


class StepError(Exception):
    def __init__(self, why: str, *, refused: bool = False) -> None:
        super().__init__(why)
        self.refused = refused
        """The site plainly turned down what this step sent."""


@dataclass(frozen=True)
class Entry:
    """A value that was put into a field."""

    field: Target
    wanted: str
    label: str

    def check(self, held: str | None) -> None:
        if held is not None and not is_same_value(self.wanted, held):
            raise StepError(f"'{self.label}' holds '{one_line(held, 80)}' and not '{one_line(self.wanted, 80)}'.")


def is_same_value(wanted: str, held: str) -> bool:
    """A field may dress a value up, as a phone number's does, but may not lose a character or change a number."""
    wanted, held = (" ".join(each.split()).casefold() for each in (wanted, held))
    if wanted == held:
        return True
    number = r"-?\d+(\.\d+)?"
    if re.fullmatch(number, wanted) and "." in held and re.fullmatch(number, bare := re.sub(r"[$€£, ]", "", held)):
        return float(wanted) == float(bare)
    is_dressed = re.fullmatch(r"[\s()/-]*".join(["", *map(re.escape, wanted.replace(" ", "")), ""]), held)
    return bool(wanted and is_dressed) and wanted.startswith("-") == held.startswith("-")


def statuses_of(session: BrowserSession, requests: list[Outgoing]) -> list[int | None]:
    """None while there is no answer, and 0 when none will come."""
    return [session.traffic.status_of(each.method, each.url) for each in requests if each.method not in ("GET", "SEND")]


@dataclass
class Verdict:
    error: StepError | None = None
    may_change: bool = False
    """The page may just be slow."""
    reply: str = ""


async def judge(
    session: BrowserSession,
    step: Step,
    values: Mapping[str, str],
    before: Standing,
    requests: list[Outgoing],
    page: str,
) -> Verdict:
    """`before` and `page` are from before the step, and `requests` are what it has sent."""
    if session.current is None:
        return Verdict(StepError("The page was closed."))
    statuses, now = statuses_of(session, requests), await standing(session)
    is_held_back = step.writes and not requests and not session.traffic.posts
    errors = [each for each in now.errors if is_held_back or each not in before.errors]
    told = f" It says: {' '.join(errors)}" if errors else ""
    if bad := [each for each in statuses if each is not None and not 0 < each < 400]:
        why = f"The site answered with error {bad[0]}." if bad[0] else "The connection broke before the site answered."
        return Verdict(StepError(why + told, refused=all(each in _REFUSALS for each in statuses)))
    if None in statuses:
        return Verdict(StepError("The site did not answer."), may_change=True)
    if session.tab.dialog:
        # The next step answers it, and checks its words.
        return Verdict()
    arrived = not step.leads_to or is_page(step.leads_to, values, session.tab.url)
    confirmed = await _reply(session, step, values, now) if arrived and step.says else ""
    if (
        errors
        and not confirmed
        and (page_of(session.tab.url) == page_of(page) or await _remains(session, step, values))
    ):
        # An error beside other news, or one that the site cannot explain, does not prove that nothing was kept.
        refused = len(statuses) <= 1 and not _UNEXPLAINED.search(told) and set(now.notices) <= set(before.notices)
        return Verdict(StepError(f"The page says: {' '.join(errors)}", refused=refused))
    if not arrived:
        why = f"It led to {one_line(session.tab.url, 150)} and not to {filled(step.leads_to, values)}."
        return Verdict(StepError(why + told), may_change=True)
    if step.says and not confirmed:
        told = told or (f" It says: {' '.join(now.notices)}" if now.notices else "")
        return Verdict(StepError(f"The page does not say '{filled(step.says, values)}'.{told}"), may_change=True)
    if errors and step.writes and not confirmed:
        return Verdict(StepError(f"The page says: {' '.join(errors)}"))
    return Verdict(reply=confirmed or " ".join(each for each in now.notices if each not in before.notices))


async def _remains(session: BrowserSession, step: Step, values: Mapping[str, str]) -> bool:
    """A form that was refused is often shown again at the address that it was sent to."""
    return step.writes and (await locate(session, step.role, pattern(step.label, values), [], None))[0] > 0


async def _reply(session: BrowserSession, step: Step, values: Mapping[str, str], now: Standing) -> str:
    # From the start, since "Not saved" holds the word "saved".
    words = re.compile(rf"\W*{pattern(step.says, values)}", re.IGNORECASE)
    if notice := next((each for each in now.notices if words.match(each)), ""):
        return notice
    lines = (await standing(session, lines=0)).lines or ()
    texts = (line.text for line in lines if not any(line.text in each for each in now.errors))
    return next((each for each in texts if words.match(each)), "")
