"""Searching on an engine's own page, and seeing whether it let the browser in."""

from typing import Literal
from urllib.parse import quote_plus

from footwork.browser.errors import ActionError, DriverError, FrozenError
from footwork.browser.load_errors import http_error
from footwork.browser.navigation import go_to
from footwork.browser.recovery import explain
from footwork.browser.session import BrowserSession
from footwork.browser.settle import settle
from footwork.policy.addresses import web_address
from footwork.policy.search_blocks import REFUSING_STATUSES, RestingEngines, SearchPage, is_block

Reception = Literal["results", "blocked", "unreachable"]

# Engines block a network address, so what one chat learns holds for all.
resting = RestingEngines()

_REFUSALS = {http_error(status).problem for status in REFUSING_STATUSES}
_SURVEY = """() => {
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


async def search_on(session: BrowserSession, engine: str, query: str) -> Reception:
    if engine in resting:
        return "blocked"
    address = web_address(engine.replace("{query}", quote_plus(query)))
    try:
        reception = await _visit(session, address, query)
    except ActionError as error:
        reception = "blocked" if error.problem in _REFUSALS else "unreachable"
    except (FrozenError, DriverError) as error:
        await explain(session, error)
        reception = "unreachable"
    if reception == "blocked":
        resting.add(engine)
    return reception


async def _visit(session: BrowserSession, address: str, query: str) -> Reception:
    await go_to(session, address)
    await settle(session)
    tab = session.tab
    if tab.error:
        raise tab.error
    text, result_links, widgets = await tab.guard(tab.page.evaluate(_SURVEY))
    page = SearchPage(tab.url, str(text), int(result_links), bool(widgets))
    return "blocked" if is_block(page, query, address) else "results"
