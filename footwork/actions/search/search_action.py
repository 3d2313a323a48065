"""Searching the web: each configured service, then each engine's own page, and then the person."""

from typing import Literal
from urllib.parse import quote_plus

from footwork.actions.action import ActionContext, said
from footwork.actions.search.services import SearchSettings, ServiceError, ask, requests_for
from footwork.browser.crash_recovery import explain
from footwork.browser.errors import ActionError, DriverError, FrozenError
from footwork.browser.input.navigation import go_to
from footwork.browser.observe.settle import settle
from footwork.browser.requests.load_errors import HttpStatusError
from footwork.browser.session import BrowserSession
from footwork.core.arguments import Arguments
from footwork.core.errors import FootworkError
from footwork.core.settings import load_settings
from footwork.policy.addresses import site_name, web_address
from footwork.policy.search_blocks import REFUSING_STATUSES, REST_SECONDS, RestingEngines, SearchPage, is_block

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
