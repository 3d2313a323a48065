"""Sending a search to a service, and writing its results for the model."""

import asyncio
import json

from footwork.actions.search.service_formats import MOST_RESULTS, Hit, SearchRequest, ServiceError
from footwork.browser.observe.control_lines import one_line
from footwork.core.secret_patterns import hide_keys
from footwork.policy.addresses import scheme_of

_LARGEST_ANSWER_BYTES = 2_000_000
_LONGEST_ADDRESS = 600


async def ask(request: SearchRequest, seconds: float) -> str:
    """The results as a numbered list, which is empty when nothing was found."""
    if not (request.key.isascii() and request.key.isprintable()):
        raise ServiceError("was not asked, because its key holds a character that no key has")
    try:
        async with asyncio.timeout(seconds):
            answer = await _send(request)
    except TimeoutError:
        raise ServiceError("took too long to answer") from None
    return listing(answer, request)


def listing(answer: bytes, request: SearchRequest) -> str:
    try:
        hits = request.read_hits(json.loads(answer))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ServiceError(f"answered with something other than results; check {request.address_variable}") from None
    usable: dict[str, Hit] = {}
    for hit in hits:
        # An address that had to be shortened would lead nowhere.
        if scheme_of(hit.address) in ("http", "https") and len(hit.address) <= _LONGEST_ADDRESS:
            usable.setdefault(hit.address, hit)
    best = list(usable.values())[:MOST_RESULTS]
    return "\n".join(f"{number}. {_entry(hit, request.key)}" for number, hit in enumerate(best, start=1))


def _entry(hit: Hit, key: str) -> str:
    fields = ((hit.title, 150), (hit.address, _LONGEST_ADDRESS), (hit.snippet, 300))
    return "\n   ".join(one_line(hide_keys(text, [key]), longest) for text, longest in fields).rstrip()


async def _send(request: SearchRequest) -> bytes:
    import httpx2

    try:
        address = httpx2.URL(request.address)
        # A password is taken out of the address, which the HTTP library logs.
        sign_in = (address.username, address.password) if address.userinfo else None
        # A redirect is never followed: it would carry the key to wherever it leads.
        async with (
            httpx2.AsyncClient(auth=sign_in, follow_redirects=False, timeout=None) as client,
            client.stream(
                "POST" if request.body else "GET",
                address.copy_with(userinfo=b""),
                params=request.parameters,
                headers=request.headers,
                json=request.body,
            ) as response,
        ):
            _check_status(response.status_code, request)
            answer = bytearray()
            async for chunk in response.aiter_bytes():
                answer += chunk
                if len(answer) > _LARGEST_ANSWER_BYTES:
                    raise ServiceError("sent far more than a list of results")
            return bytes(answer)
    except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, ValueError):
        raise ServiceError(f"was not asked, because {request.address_variable} is not an http(s) address") from None
    except httpx2.HTTPError:
        raise ServiceError("could not be reached") from None


def _check_status(status: int, request: SearchRequest) -> None:
    if 300 <= status < 400:
        raise ServiceError(f"pointed to another address, which was not followed; check {request.address_variable}")
    if status >= 400:
        raise ServiceError(request.refusals.get(status, f"answered with error {status}"))
