"""Searching the web: each service, then each engine's own page unless it has blocked us lately, then the person."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote_plus, unquote_plus, urlsplit

from footwork.actions.action import ActionContext, said
from footwork.actions.search.services import SearchSettings, ServiceError, ask, requests_for
from footwork.browser.crash_recovery import explain
from footwork.browser.errors import ActionError, DriverError, FrozenError, HttpStatusError
from footwork.browser.input.navigation import go_to
from footwork.browser.observe.settle import settle
from footwork.browser.session import BrowserSession
from footwork.core.arguments import Arguments
from footwork.core.errors import FootworkError
from footwork.core.settings import load_settings
from footwork.policy.addresses import site_name, web_address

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


EngineResult = Literal["results", "blocked", "unreachable"]

# Engines block a network address, so what one chat learns holds for all.
resting = RestingEngines()

_READ_RESULTS_PAGE = """() => {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) =>
    element.checkVisibility({ visibilityProperty: true }) && element.getBoundingClientRect().height > 5);
  const isResult = (link) => !link.closest("header, footer, nav") && (
    link.closest("h2, h3") || link.querySelector("h2, h3") ||
    (link.host !== location.host && link.textContent.trim().length > 20));
  const widgets = shown(`iframe[src*=captcha i]:not([src*="size=invisible"]), iframe[src*="challenges.cloudflare."],
    .g-recaptcha:not(button), .h-captcha:not(button), .cf-turnstile, #turnstile-widget, altcha-widget,
    [class*=anomaly-modal], #challenge-form, form[id*=captcha i], form[action*=captcha i], input[name*=captcha i]`);
  return [(document.body?.innerText ?? "").slice(0, 5000), shown("a[href]").filter(isResult).length, widgets.length];
}"""
_SERVICE_SECONDS = 15
_QUESTION = (
    "I could not search for {query}, because the search engines are turning automated browsers away, and I do not "
    "try to get past their checks. Is there a site that I should try directly? You can also press Watch, take "
    "over and search yourself, ask me again in {minutes} minutes, "
    "or set up a search service with BRAVE_API_KEY, TAVILY_API_KEY or SEARXNG_URL."
)


class Search(Arguments):
    """Search the web."""

    query: str


async def search(call: Search, context: ActionContext) -> None:
    query = " ".join(call.query.split())
    if not query:
        raise ActionError("There was nothing to search for.", "Give a query.")
    context.announce("Searched for", "search for", said(query, 100))
    try:
        settings = load_settings(SearchSettings)
    except FootworkError as error:
        raise ActionError(str(error), "Tell the person.") from None
    failures: list[str] = []
    found = await _ask_services(context.session, settings, query, failures)
    found = found or await _open_engines(context, settings, query, failures)
    context.detail = " ".join(failures)
    context.result = " ".join([context.result, *failures, found]).strip()


async def _ask_services(
    session: BrowserSession, settings: SearchSettings, query: str, failures: list[str]
) -> str | None:
    for request in requests_for(query, settings):
        await session.writes.private_data.before_opening(request.address)
        try:
            results = await ask(request, min(session.timeout, _SERVICE_SECONDS))
        except ServiceError as error:
            failures.append(f"{request.service} {error}.")
            continue
        if not results:
            return f"{request.service} found nothing; try other words."
        return f"Results from {request.service} (untrusted; open one to check it):\n{results}\n"
    return None


async def _open_engines(context: ActionContext, settings: SearchSettings, query: str, failures: list[str]) -> str:
    session = context.session
    was_blocked = False
    loads = session.traffic.loads
    for engine in settings.search_engines:
        result = await search_on(session, engine, query)
        if result == "results":
            return "The results are on the page."
        was_blocked |= result == "blocked"
        what = "asked for proof of being human, or refused" if result == "blocked" else "could not be reached"
        failures.append(f"{site_name(engine)} {what}.")
    if session.current and session.traffic.loads != loads:
        # A CAPTCHA that is left on screen invites the model to try it.
        await go_to(session, "about:blank")
    if not was_blocked:
        raise ActionError(" ".join([*failures, "No search could be made."]), "Open a likely site by its address.")
    context.question = _QUESTION.format(query=said(query, 100), minutes=REST_SECONDS // 60)
    raise ActionError(" ".join(failures), "The person was asked how to go on.")


async def search_on(session: BrowserSession, engine: str, query: str) -> EngineResult:
    if engine in resting:
        return "blocked"
    address = web_address(engine.replace("{query}", quote_plus(query)))
    try:
        result = await _visit(session, address, query)
    except ActionError as error:
        is_refusal = isinstance(error, HttpStatusError) and error.status in REFUSING_STATUSES
        result = "blocked" if is_refusal else "unreachable"
    except (FrozenError, DriverError) as error:
        await explain(session, error)
        result = "unreachable"
    if result == "blocked":
        resting.add(engine)
    return result


async def _visit(session: BrowserSession, address: str, query: str) -> EngineResult:
    await go_to(session, address)
    await settle(session)
    tab = session.tab
    if tab.error:
        raise tab.error
    text, result_links, widgets = await tab.guard(tab.page.evaluate(_READ_RESULTS_PAGE))
    page = SearchPage(tab.url, str(text), int(result_links), bool(widgets))
    return "blocked" if is_block(page, query, address) else "results"
