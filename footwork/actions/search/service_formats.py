"""What SearXNG, Brave and Tavily are asked, and how their answers are read."""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from footwork.actions.search.settings import SearchSettings

MOST_RESULTS = 8

_RATE_LIMIT = {429: "says there were too many searches"}
_USED_UP = "says that its plan's searches are used up"


class ServiceError(Exception):
    """The text follows the service's name in a sentence. It never quotes the service, which may repeat a key."""


@dataclass(frozen=True)
class Hit:
    title: str
    address: str
    snippet: str


@dataclass(frozen=True, repr=False)
class SearchRequest:
    """One search, ready to send."""

    service: str
    address: str
    address_variable: str
    read_hits: Callable[[Any], list[Hit]]
    refusals: Mapping[int, str]
    key: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    parameters: Mapping[str, str | int] | None = None
    body: Mapping[str, str | int] | None = None


def requests_for(query: str, settings: SearchSettings) -> list[SearchRequest]:
    """One for each configured service, in the order to try them: the person's own server costs nothing."""
    requests = []
    if address := settings.searxng_url.strip():
        requests.append(_searxng(query, address))
    if key := settings.brave_key.get_secret_value().strip():
        requests.append(_brave(query, settings.brave_url, key))
    if key := settings.tavily_key.get_secret_value().strip():
        requests.append(_tavily(query, settings.tavily_url, key))
    return requests


def _searxng(query: str, base: str) -> SearchRequest:
    return SearchRequest(
        "SearXNG",
        _endpoint(base, "/search"),
        "SEARXNG_URL",
        _searxng_hits,
        _RATE_LIMIT | {401: "asks for a sign-in", 403: "refused; its settings.yml must list json under search.formats"},
        parameters={"q": query, "format": "json"},
    )


def _brave(query: str, base: str, key: str) -> SearchRequest:
    return SearchRequest(
        "Brave Search",
        _endpoint(base, "/res/v1/web/search"),
        "FOOTWORK_BRAVE_URL",
        _brave_hits,
        _RATE_LIMIT
        | dict.fromkeys((401, 403), "refused the key in BRAVE_API_KEY")
        # Brave answers 422 both to a wrong key and to a query that is too long.
        | {402: _USED_UP, 422: "refused the key in BRAVE_API_KEY, or the query"},
        key,
        headers={"X-Subscription-Token": key, "Accept": "application/json"},
        parameters={"q": query, "count": MOST_RESULTS, "text_decorations": "false"},
    )


def _tavily(query: str, base: str, key: str) -> SearchRequest:
    return SearchRequest(
        "Tavily",
        _endpoint(base, "/search"),
        "FOOTWORK_TAVILY_URL",
        _tavily_hits,
        _RATE_LIMIT
        | dict.fromkeys((401, 403), "refused the key in TAVILY_API_KEY")
        | dict.fromkeys((432, 433), _USED_UP),
        key,
        headers={"Authorization": f"Bearer {key}"},
        body={"query": query, "max_results": MOST_RESULTS},
    )


def _endpoint(base: str, path: str) -> str:
    return base.strip().rstrip("/").removesuffix(path) + path


def _searxng_hits(answer: Any) -> list[Hit]:
    if not answer["results"] and answer.get("unresponsive_engines"):
        raise ServiceError("got no answer from its own engines")
    return _hits(answer["results"], "content")


def _brave_hits(answer: Any) -> list[Hit]:
    # With nothing found, the list is left out.
    found = [] if answer.get("type") == "search" and not answer.get("web") else answer["web"]["results"]
    return [Hit(_plain(hit.title), hit.address, _plain(hit.snippet)) for hit in _hits(found, "description")]


def _tavily_hits(answer: Any) -> list[Hit]:
    return _hits(answer["results"], "content")


def _hits(results: Any, snippet_field: str) -> list[Hit]:
    return [
        Hit(str(each.get("title") or ""), str(each.get("url") or ""), str(each.get(snippet_field) or ""))
        for each in results
    ]


def _plain(marked_up: str) -> str:
    return html.unescape(re.sub(r"</?strong>", "", marked_up))
