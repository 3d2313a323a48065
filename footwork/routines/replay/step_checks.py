"""Whether a step did what it did when it was taught."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from footwork.browser.input.markdown_input import RichText, lines_of
from footwork.browser.input.target import Target
from footwork.browser.observe.locators import locate, page_state
from footwork.browser.observe.view_as_text import one_line
from footwork.browser.session import BrowserSession
from footwork.core.traces import PageState
from footwork.policy.outgoing import SOCKET, Outgoing
from footwork.routines.file_format import Step
from footwork.routines.templates import GAP, SAME_PAGE, filled, is_page, page_of, pattern, quick_pattern

# With these, a site says that it did not carry the request out.
_REFUSALS = (400, 401, 403, 404, 405, 409, 410, 413, 415, 422, 429)
TROUBLE = r"\b(error|failed|sorry|invalid|already (exists|taken|in use)|could not|couldn.t|unable to|not saved)\b"
"""Read alike by Python and JavaScript."""

_NEGATION = re.compile(
    r"\b(?:not|no(?!\.|\W*\d)|never|nothing|none|cannot|\w+n['’]t|fail\w*|unable|unsuccessful\w*|errors?|rejected"
    r"|refused|denied|declined|already|partly|partially|nicht|kein\w*|pas|non|niet|não)\b",
    re.IGNORECASE,
)
_FAULTY_VALUE = re.compile(
    r"\b(required|invalid|incorrect|taken|already|exists|in use|duplicate|must|blank|empty|missing|not (a |an )?valid"
    r"|not allowed|too (long|short|large|small|many)|at (least|most)|(not|n.t) match"
    r"|please (correct|fix|enter|fill|choose|select)|(enter|select) a)\b",
    re.IGNORECASE,
)
_KEPT = r"saved|added|created|updated|stored|recorded|received|sent|submitted|placed|booked|deleted|removed|changed"
_NOT_KEPT = re.compile(rf"(\b(not|already|cannot|be)|n['’]t)( yet| been| be)* ({_KEPT})\b", re.IGNORECASE)
_PARTLY_KEPT = re.compile(rf"\b({_KEPT}|success\w*|thanks?|but|however|although|partly|partial\w*)\b", re.IGNORECASE)
_UNEXPLAINED = re.compile(r"went wrong|unexpected|internal|unknown|timed? ?out|later|network|server|occurred", re.I)


class StepError(Exception):
    def __init__(self, why: str, *, refused: bool = False) -> None:
        super().__init__(why)
        self.refused = refused
        """The site plainly turned down what this step sent."""


@dataclass(frozen=True)
class FilledField:
    """A value that was put into a field."""

    field: Target
    wanted: str
    label: str

    def check(self, held: str | None) -> None:
        if held is not None and not is_same_value(self.wanted, held):
            raise StepError(f"'{self.label}' holds '{one_line(held, 80)}' and not '{one_line(self.wanted, 80)}'.")


def is_same_value(wanted: str, held: str) -> bool:
    """A field may dress a value up, as a phone number's does, but may not lose a character or change a number."""
    if (rich := RichText.of(held)).formats and lines_of(rich.words) == lines_of(RichText.of(wanted).words):
        return True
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
    return [session.traffic.status_of(each.method, each.url) for each in requests if each.method not in ("GET", SOCKET)]


@dataclass
class StepCheck:
    error: StepError | None = None
    may_change: bool = False
    """The page may just be slow."""
    reply: str = ""


async def state_before(session: BrowserSession, step: Step) -> PageState:
    """With the lines that could later be taken for the site's reply."""
    return await page_state(session, 0, _sought(step)) if step.says or step.writes else await page_state(session)


async def judge(
    session: BrowserSession,
    step: Step,
    values: Mapping[str, str],
    before: PageState,
    requests: list[Outgoing],
    page: str,
) -> StepCheck:
    """Says whether a step did what it should.

    `before` and `page` are from before the step, and `requests` are what it has sent.
    """
    if session.current is None:
        return StepCheck(StepError("The page was closed."))
    statuses, now = statuses_of(session, requests), await page_state(session)
    is_held_back = step.writes and not requests and not session.traffic.posts
    errors = [each for each in now.errors if is_held_back or each not in before.errors]
    told = f" It says: {' '.join(errors)}" if errors else ""
    if bad := [each for each in statuses if each is not None and not 0 < each < 400]:
        why = f"The site answered with error {bad[0]}." if bad[0] else "The connection broke before the site answered."
        refused = all(each in _REFUSALS for each in statuses) and not may_be_kept(told)
        return StepCheck(StepError(why + told, refused=refused))
    if None in statuses:
        return StepCheck(StepError("The site did not answer."), may_change=True)
    if session.tab.dialog:
        # The next step answers it, and checks its words.
        return StepCheck()
    stayed = page_of(session.tab.url) == page_of(page)
    arrived = (
        stayed if step.leads_to == SAME_PAGE else not step.leads_to or is_page(step.leads_to, values, session.tab.url)
    )
    notices = [each for each in now.notices if each not in before.notices]
    confirmed = await _reply(session, step, values, before, now) if arrived and step.says else ""
    if errors and (stayed or await _remains(session, step, values)):
        # An error beside other news does not prove that nothing was kept.
        refused = len(statuses) <= 1 and is_plain_refusal(" ".join(errors)) and not notices and not confirmed
        return StepCheck(StepError(f"The page says: {' '.join(errors)}", refused=refused))
    if not arrived:
        why = f"It led to {one_line(session.tab.url, 150)} and not to {filled(step.leads_to, values)}."
        return StepCheck(StepError(why + told), may_change=True)
    if step.says and not confirmed:
        told = told or (f" It says: {' '.join(now.notices)}" if now.notices else "")
        return StepCheck(StepError(f"The page does not say '{filled(step.says, values)}'.{told}"), may_change=True)
    if errors and (step.writes or step.says):
        return StepCheck(StepError(f"The page says: {' '.join(errors)}"))
    if step.writes and not step.says:
        # A site that is silent when all is well may not mark its errors as such.
        trouble = [each for each in await _new_lines(session, step, before) if tells_of_trouble(each, values)]
        if trouble and (stayed or await _remains(session, step, values)):
            return StepCheck(StepError(f"The page says: {trouble[0]}"))
    return StepCheck(reply=confirmed or " ".join(notices))


async def _remains(session: BrowserSession, step: Step, values: Mapping[str, str]) -> bool:
    """A form that was refused is often shown again at the address that it was sent to."""
    return step.writes and (await locate(session, step.role, pattern(step.label, values), [], None))[0] > 0


async def _reply(
    session: BrowserSession, step: Step, values: Mapping[str, str], before: PageState, now: PageState
) -> str:
    """What stood there before, such as the heading "Saved contacts", confirms nothing."""
    if notice := next(
        (each for each in now.notices if each not in before.notices and confirms(step.says, values, each)), ""
    ):
        return notice
    texts = (text for text in await _new_lines(session, step, before) if not any(text in each for each in now.errors))
    return next((each for each in texts if confirms(step.says, values, each)), "")


async def _new_lines(session: BrowserSession, step: Step, before: PageState) -> list[str]:
    now = await page_state(session, 0, _sought(step))
    # A table's cells are records, which may hold any word.
    texts = Counter(line.text for line in now.lines or () if step.says or not line.row)
    return list(texts - Counter(line.text for line in before.lines or ()))


def _sought(step: Step) -> str:
    return max(re.findall(r"\w+", GAP.sub(" ", step.says)), key=len, default="") if step.says else TROUBLE


def confirms(says: str, values: Mapping[str, str], text: str) -> bool:
    """From the start, since "Not saved" holds the word "saved", and to the end of that sentence."""
    found = re.match(rf"\W*{quick_pattern(says, values)}(?:(?<=[.!?])|[^.!?]*.?)", text, re.IGNORECASE)
    if not found:
        return False
    taught = {each.casefold() for each in _NEGATION.findall(GAP.sub(" ", says))}
    return {each.casefold() for each in _NEGATION.findall(_sites_own(found[0], values))} <= taught


def tells_of_trouble(text: str, values: Mapping[str, str]) -> bool:
    return re.search(TROUBLE, _sites_own(text, values), re.IGNORECASE) is not None


def may_be_kept(text: str) -> bool:
    return _PARTLY_KEPT.search(_NOT_KEPT.sub(" ", text)) is not None


def is_plain_refusal(text: str) -> bool:
    """It finds fault with a value. That something else failed, such as an email, says nothing of the record."""
    return bool(_FAULTY_VALUE.search(text)) and not _UNEXPLAINED.search(text) and not may_be_kept(text)


def _sites_own(text: str, values: Mapping[str, str]) -> str:
    """A customer may be called "No Limits"."""
    for value in sorted((each.strip() for each in values.values()), key=len, reverse=True):
        if value and not _NEGATION.fullmatch(value):
            text = re.sub(rf"(?<!\w){re.escape(value)}(?![\w'’])", " ", text, flags=re.IGNORECASE)
    return text
