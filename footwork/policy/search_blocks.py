"""Telling a search engine's CAPTCHA or refusal from its results, and leaving such an engine alone for a while."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote_plus, urlsplit

REFUSING_STATUSES = (401, 403, 418, 429, 503)
REST_SECONDS = 600

_BLOCK_PATH = re.compile(r"captcha|/(sorry|challenge|blocked|turing|anomaly)\b|/static-pages/418", re.IGNORECASE)
_BLOCK_WORDING = re.compile(
    r"(unusual|suspicious|automated) (traffic|activity|queries|requests)|bots use duckduckgo"
    r"|(solve|complete) (the|this) (following )?(challenge|captcha|puzzle|security check)"
    r"|(verify|verifying|confirm|prove) (that )?you( a|['’])re (a )?human|not a (ro)?bot|are you a (robot|human)"
    r"|made by a human|checking your browser|enter the characters you see"
    r"|(have|has) been (blocked|flagged)|access denied|too many requests"
)
# A page that only turns the visitor away says little and leads nowhere, but for a link to help or to its terms.
_LONGEST_NOTICE = 2000
_FEWEST_RESULTS = 2


@dataclass(frozen=True)
class SearchPage:
    address: str
    text: str = ""
    result_links: int = 0
    shows_challenge: bool = False
    """A CAPTCHA's own widget is visible, which holds in any language."""


def is_block(page: SearchPage, query: str, asked_address: str) -> bool:
    if page.result_links >= _FEWEST_RESULTS:
        return False
    path = _path(page.address)
    if page.shows_challenge or (path != _path(asked_address) and _matches_beyond(_BLOCK_PATH, path, query)):
        return True
    return len(page.text) <= _LONGEST_NOTICE and _matches_beyond(_BLOCK_WORDING, page.text, query)


def _path(address: str) -> str:
    return unquote_plus(urlsplit(address).path)


def _matches_beyond(pattern: re.Pattern[str], text: str, query: str) -> bool:
    """Engines repeat the query, as in "Nothing found for …", so its own words are no sign of a block."""
    text, query = (" ".join(each.lower().split()) for each in (text, query))
    return any(not (query in text and found[0].strip("/") in query) for found in pattern.finditer(text))


class RestingEngines:
    """The search engines that refused lately. Asking again at once would only lengthen a block."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._until: dict[str, float] = {}

    def add(self, engine: str) -> None:
        self._until[engine] = self._clock() + REST_SECONDS

    def __contains__(self, engine: str) -> bool:
        return engine in self._until and self._clock() < self._until[engine]
