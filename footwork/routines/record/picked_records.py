"""Which records a run picked because the person named them. Menus and buttons are named in requests too."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import unquote, urlsplit

from footwork.core.wording import capitalized
from footwork.routines.record.general_wording import COMMAND, PAGING, token
from footwork.routines.record.moves import Move
from footwork.routines.templates import ANYTHING, general_page, page_of

_UNNAMED = "Record"
_MAKES = re.compile(r"(add|create|new|search)\b", re.IGNORECASE)
_CODE = re.compile(r"(?:([^\W\d]+)\W+)?(\w*\d[\w-]*)")
_NUMBERED = r"s?(?: (?:number|no\.?|id))?\W*$"
_OWNS = re.compile(r"\b(of|for|called|named|titled) (the )?[\"“'‘]?$", re.IGNORECASE)
_LEADS_THERE = re.compile(
    r"(\b(to|into|in|on|at|under|from|via|then|open|click|press|choose|select)( the)? |[>→] ?)[\"“'‘]?$", re.IGNORECASE
)
_PART_OF_A_SITE = re.compile(r"[\"”'’]? (page|tab|menu|section|link|button|list|form|site|screen)\b", re.IGNORECASE)
_KINDS_OF_RECORD = re.compile(
    r"\b(product|item|customer|client|user|member|contact|order|invoice|ticket|project|account|supplier|employee)"
    r" (?:called |named )?[\"“'‘]?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Pick:
    name: str
    value: str


class PersonsRequest:
    """Finds which records the person's request named."""

    def __init__(self, asked: str, entered: Collection[str]) -> None:
        self.words = re.sub(r"https?://\S+", "", asked)
        self._entered = {each.casefold() for each in entered}

    def names(self, text: str) -> re.Match[str] | None:
        return re.search(token(text), self.words, re.IGNORECASE) if re.search(r"\w", text) else None

    def in_address(self, address: str) -> Iterator[Pick]:
        parts = page_of(address).split("/")[3:]
        for before, part in pairwise(["", *parts]):
            if re.search(r"\d", part):
                if pick := self._code(before.removesuffix("s"), part):
                    yield pick
            elif self._speaks_of_record(part):
                yield Pick(self._kind_of(part), part)

    def in_control(self, move: Move, near: str) -> Pick | None:
        """`near` is what would tell the control from others, were no record named."""
        place = move.trace.place
        if place is None or move.trace.in_consent or (place.role == "link" and _MAKES.match(place.label)):
            return None
        command = COMMAND.fullmatch(place.label)
        label = place.label[command.end(1) :].strip() if command else place.label
        is_plain_button = place.role == "button" and not command and not place.in_row
        if not (move.enters or is_plain_button or _MAKES.match(place.label) or place.role.startswith(("menu", "tab"))):
            is_record = bool(_heading(move, place.label)) or (not command and _opens_a_record(move))
            if pick := self._in_text(move, label, is_record=is_record):
                return pick
        if not (place.in_row and near):
            return None
        headings = {line.label for line in move.before.lines or () if line.row}
        own = (each for each in place.around if each not in headings and not any(each in twin for twin in place.twins))
        picks = (self._in_text(move, each, is_record=bool(place.twins or _heading(move, each))) for each in own)
        return next(filter(None, picks), None)

    def _in_text(self, move: Move, text: str, *, is_record: bool) -> Pick | None:
        heading = _heading(move, text)
        for piece in (text, *re.split(r"\s[-–—|·]\s|[(),:]", text)):
            piece = piece.strip()
            if code := _CODE.fullmatch(piece.removeprefix("#")):
                pick = self._code(code[1] or heading, code[2], is_record=is_record and not code[1])
                # A bare number may be a page's, or a day's.
                if pick and (code[1] or is_record):
                    return pick
            elif self.names(piece) and not COMMAND.fullmatch(piece) and (is_record or self._speaks_of_record(piece)):
                return Pick(heading or self._kind_of(piece), piece)
        return None

    def _code(self, kind: str, code: str, *, is_record: bool = False) -> Pick | None:
        """A number may be in a request by chance, unless it is there as "order 42"."""
        if PAGING.fullmatch(kind):
            return None
        for said in re.finditer(token(code), self.words, re.IGNORECASE):
            before = self.words[: said.start()]
            is_called = kind and re.search(rf"\b{re.escape(kind)}{_NUMBERED}", before, re.IGNORECASE)
            is_marked = _KINDS_OF_RECORD.search(before) or _OWNS.search(before) or before.endswith("#")
            if is_called or ((is_record or is_marked or not code.isdecimal()) and code.casefold() not in self._entered):
                return Pick(capitalized(kind) if is_called or is_record else self._kind_of(code), code)
        return None

    def _speaks_of_record(self, text: str) -> bool:
        """As in "the stock of Widget", and unlike "add a customer" or "go to Settings"."""
        said = self.names(text)
        if not said or COMMAND.fullmatch(text):
            return False
        before, after = self.words[: said.start()], self.words[said.end() :]
        if _PART_OF_A_SITE.match(after):
            return False
        is_name = said[0][0].isupper() and re.search(r"\w [\"“'‘]?$", before) and not _LEADS_THERE.search(before)
        is_owner = _OWNS.search(before) and not text.endswith("s")
        return bool(is_name or is_owner or after.startswith(("'s", "’s")))

    def _kind_of(self, text: str) -> str:
        said = self.names(text)
        kind = said and _KINDS_OF_RECORD.search(self.words[: said.start()])
        return kind[1].capitalize() if kind else _UNNAMED


def _heading(move: Move, text: str) -> str:
    return next((line.label for line in move.before.lines or () if line.row and line.text == text), "")


def _opens_a_record(move: Move) -> bool:
    def ids(address: str) -> int:
        in_query = re.findall(r"(?i)(?:^|&)\w*id=", unquote(urlsplit(address).query))
        return general_page(address, []).count(ANYTHING) + len(in_query)

    return move.url.startswith("http") and move.page.startswith("http") and ids(move.url) > ids(move.page)
