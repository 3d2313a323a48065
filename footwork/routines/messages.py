"""What a site's words say of a write: that it was kept, that it was plainly refused, or neither."""

import re
from collections.abc import Mapping

from footwork.routines.templates import GAP, quick_pattern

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
