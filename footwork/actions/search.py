"""Searching the web on a search engine's own page."""

from typing import Annotated
from urllib.parse import quote_plus

from pydantic import field_validator
from pydantic_settings import NoDecode

from footwork.actions.action import Action, AnyAction, Step, said
from footwork.browser.errors import ActionError
from footwork.browser.navigation import go_to
from footwork.core.arguments import Arguments
from footwork.core.errors import FootworkError
from footwork.core.settings import FromEnvironment, load_settings
from footwork.policy.addresses import web_address


class SearchSettings(FromEnvironment):
    search_engines: Annotated[tuple[str, ...], NoDecode] = (
        "https://duckduckgo.com/?q={query}",
        "https://www.bing.com/search?q={query}",
    )
    """Addresses with {query} in them, separated by commas. The next is tried when one cannot be opened."""

    @field_validator("search_engines", mode="before")
    @classmethod
    def _split(cls, given: str | tuple[str, ...]) -> tuple[str, ...]:
        engines = tuple(filter(None, map(str.strip, given.split(",")))) if isinstance(given, str) else given
        if not engines or not all(each.startswith(("http://", "https://")) and "{query}" in each for each in engines):
            raise ValueError("each must be an http(s) address with {query} in it")
        return engines


class Search(Arguments):
    """Search the web."""

    query: str


async def search(call: Search, step: Step) -> None:
    if not call.query.strip():
        raise ActionError("There was nothing to search for.", "Give a query.")
    step.announce("Searched for", "search for", said(call.query, 100))
    try:
        engines = load_settings(SearchSettings).search_engines
    except FootworkError as error:
        raise ActionError(str(error), "Tell the person.") from None
    for engine in engines:
        try:
            await go_to(step.session, web_address(engine.replace("{query}", quote_plus(call.query))))
            await step.settle()
        except ActionError:
            continue
        if not step.session.tab.error:
            return
    raise ActionError("No search engine could be reached.", "Open a likely site by its address.")


ACTIONS: list[AnyAction] = [Action("search", Search, search, "opens", "search the web")]
