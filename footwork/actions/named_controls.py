"""Controls that a model names in words, as `button "Save"`, because it has not been shown them yet."""

import asyncio
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from difflib import SequenceMatcher
from typing import Self

from pydantic import BaseModel

from footwork.browser.errors import ActionError, DriverError
from footwork.browser.observe.snapshot import Item
from footwork.browser.observe.view_as_text import line_of, one_line
from footwork.browser.session import BrowserSession
from footwork.core.arguments import Arguments

REF_FIELDS = ("ref", "start", "end")
_QUOTED = r"""(?:"(?P<{0}>[^"]*)"|“(?P<{0}_curled>[^”]*)”|'(?P<{0}_single>.*?)'(?=\s|$))"""
_NAME = re.compile(rf"(?P<role>[a-z]*)\s*{_QUOTED.format('words')}(?P<rest>.*)", re.IGNORECASE | re.DOTALL)
_ROLE = re.compile("[a-z]{3,}")
_DETAIL = re.compile(rf"\b(?P<key>\w+)\s*=?\s*{_QUOTED.format('words')}")
_INNER_QUOTES = re.compile(r'\\"([^"]*)\\"')
_OWN_REF = re.compile(r"\[ref=(\w+)\]\s*$")
_MOST_OFFERED = 10
_PATIENCE_SECONDS = 1.5
_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class ControlName:
    role: str
    name: str | None
    """None for the page's only control of that role."""
    hint: str = ""
    context: str = ""

    @classmethod
    def parse(cls, written: str) -> Self | None:
        """None for a ref or a point. The states of a line that was copied from a view are passed over."""
        if _ROLE.fullmatch(written.strip()):
            return cls(written.strip(), None)
        # A view writes the quotation marks in a name as single ones.
        if not (match := _NAME.fullmatch(_INNER_QUOTES.sub(r"'\1'", written.strip()))) or _OWN_REF.search(written):
            return None
        details = {each["key"]: _words_of(each) for each in _DETAIL.finditer(match["rest"])}
        name = _words_of(match)
        if match["role"] in ("", "ref") and re.fullmatch(r"e\d+", name):
            return None
        hint = "" if name else details.get("hint", details.get("to", ""))
        return cls(match["role"].lower(), name, hint, details.get("in", ""))

    def nearness(self, control: Item) -> tuple[bool, bool, float]:
        wanted, own = (self.name or "").casefold(), control.name.casefold()
        return wanted in own, control.role == self.role, SequenceMatcher(None, wanted, own).ratio()


def _words_of(match: re.Match[str]) -> str:
    return match["words"] or match["words_curled"] or match["words_single"] or ""


class UnclearNameError(ActionError):
    def __init__(self, problem: str, advice: str, candidates: list[Item]) -> None:
        super().__init__(problem, advice)
        self.lines = [line_of(each) for each in candidates[:_MOST_OFFERED]]
        """Apart from the advice, in which a ref would be defused."""


class _Matches(BaseModel):
    count: int
    items: list[Item]


async def with_refs(session: BrowserSession, call: Arguments) -> Arguments:
    """Each name becomes a ref once, so that what is approved is what is pressed."""
    refs = {}
    for field in REF_FIELDS:
        written = getattr(call, field, None) or ""
        if own := _OWN_REF.search(written):
            refs[field] = own[1]
        elif name := ControlName.parse(written):
            refs[field] = await _ref_of(session, name, one_line(written, 150))
    return call.model_copy(update=refs) if refs else call


async def _ref_of(session: BrowserSession, name: ControlName, written: str) -> str:
    clock = session.traffic.clock
    give_up_at = clock.now() + _PATIENCE_SECONDS
    # A moment's wait for a slow dialog costs far less than another model call.
    while not (found := await _look_for(session, name)).count and clock.now() < give_up_at:  # noqa: ASYNC110
        await asyncio.sleep(_POLL_SECONDS)
    if found.count == 1:
        return found.items[0].ref
    if found.count:
        advice = f"{found.count} controls are {written}. Use a ref, or add in=:"
        raise UnclearNameError("Several controls have that name, so nothing was done.", advice, found.items)
    found.items.sort(key=name.nearness, reverse=True)
    advice = f"No control is {written}." + " The nearest:" * bool(found.items)
    raise UnclearNameError("The page has no control of that name, so nothing was done.", advice, found.items)


async def _look_for(session: BrowserSession, name: ControlName) -> _Matches:
    replies = [_Matches.model_validate(await session.call("named", **asdict(name)))]
    for frame in session.tab.child_frames:
        with suppress(ActionError, DriverError, ValueError):
            replies.append(_Matches.model_validate(await session.call("named", frame, **asdict(name))))
    count = sum(each.count for each in replies)
    return _Matches(count=count, items=[item for each in replies if each.count or not count for item in each.items])
