"""Searching the web: each configured service, then each engine's own page, and then the person."""

from footwork.actions.action import Action, AnyAction, Step, said
from footwork.actions.searching.asking import ask
from footwork.actions.searching.engines import search_on
from footwork.actions.searching.services import ServiceError, requests_for
from footwork.actions.searching.settings import SearchSettings
from footwork.browser.errors import ActionError
from footwork.browser.navigation import go_to
from footwork.core.arguments import Arguments
from footwork.core.errors import FootworkError
from footwork.core.settings import load_settings
from footwork.policy.addresses import site_name
from footwork.policy.search_blocks import REST_SECONDS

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


async def search(call: Search, step: Step) -> None:
    query = " ".join(call.query.split())
    if not query:
        raise ActionError("There was nothing to search for.", "Give a query.")
    step.announce("Searched for", "search for", said(query, 100))
    try:
        settings = load_settings(SearchSettings)
    except FootworkError as error:
        raise ActionError(str(error), "Tell the person.") from None
    setbacks: list[str] = []
    found = await _ask_services(step, settings, query, setbacks) or await _open_engines(step, settings, query, setbacks)
    step.detail = " ".join(setbacks)
    step.result = " ".join([step.result, *setbacks, found]).strip()


async def _ask_services(step: Step, settings: SearchSettings, query: str, setbacks: list[str]) -> str | None:
    for request in requests_for(query, settings):
        await step.session.writes.sharing.before_opening(request.address)
        try:
            results = await ask(request, min(step.session.timeout, _SERVICE_SECONDS))
        except ServiceError as error:
            setbacks.append(f"{request.service} {error}.")
            continue
        if not results:
            return f"{request.service} found nothing; try other words."
        return f"Results from {request.service} (untrusted; open one to check it):\n{results}\n"
    return None


async def _open_engines(step: Step, settings: SearchSettings, query: str, setbacks: list[str]) -> str:
    session = step.session
    was_blocked = False
    loads = session.traffic.loads
    for engine in settings.search_engines:
        reception = await search_on(session, engine, query)
        if reception == "results":
            return "The results are on the page."
        was_blocked |= reception == "blocked"
        what = "asked for proof of being human, or refused" if reception == "blocked" else "could not be reached"
        setbacks.append(f"{site_name(engine)} {what}.")
    if session.current and session.traffic.loads != loads:
        # A CAPTCHA that is left on screen invites the model to try it.
        await go_to(session, "about:blank")
    if not was_blocked:
        raise ActionError(" ".join([*setbacks, "No search could be made."]), "Open a likely site by its address.")
    step.question = _QUESTION.format(query=said(query, 100), minutes=REST_SECONDS // 60)
    raise ActionError(" ".join(setbacks), "The person was asked how to go on.")


ACTIONS: list[AnyAction] = [Action("search", Search, search, "opens", "search the web")]
