"""Connect to a browser server, and make sure that nobody else is using its browser."""

import json
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Browser, Playwright

from footwork.browser.errors import DriverError
from footwork.browser.remote.addresses import BrowserServer, Route, UnusableError
from footwork.browser.remote.flags import server_flags
from footwork.policy.hosts import Endpoint

CLAIM = "about:blank#in-use-by-footwork"
_CONNECTING_MILLISECONDS = 20_000


class TakenError(UnusableError):
    """Holding requests is for a whole browser, so one process would stall or refuse another's."""

    def __init__(self) -> None:
        super().__init__("is in use by another Footwork process, and each needs a browser of its own")


def refuse_if_shared(targets: list[dict[str, Any]], own_claims: int = 0) -> None:
    pages = [target["url"] for target in targets if target["type"] == "page"]
    if pages.count(CLAIM) > own_claims:
        raise TakenError
    if any(address.startswith("http") for address in pages):
        raise UnusableError("has somebody else's pages open, and Footwork needs a browser of its own")


async def connect(playwright: Playwright, server: BrowserServer, route: Route, program: str | None) -> Browser:
    try:
        if server.speaks_cdp:
            browser = await _over_cdp(playwright, server, route)
        else:
            # `playwright run-server --unsafe` starts a browser for each client as it is told. Other servers ignore it.
            launch = {"args": server_flags([route.known_as])} | ({"executablePath": program} if program else {})
            headers = {"x-playwright-launch-options": json.dumps(launch)}
            browser = await playwright.chromium.connect(
                server.address, headers=headers, timeout=_CONNECTING_MILLISECONDS
            )
    except DriverError as error:
        # Its text quotes the whole address.
        if "version mismatch" in error.message:
            raise UnusableError("runs another version of Playwright than Footwork does") from None
        kind = "CDP" if server.speaks_cdp else "Playwright"
        raise UnusableError(f"gave no browser as a {kind} server (check the address, and any token in it)") from None
    return browser


async def _over_cdp(playwright: Playwright, server: BrowserServer, route: Route) -> Browser:
    parts = urlsplit(server.address)
    if parts.scheme in ("http", "ws"):
        # Chromium answers only when it is called by an IP address.
        credentials, at, _ = parts.netloc.rpartition("@")
        parts = parts._replace(netloc=f"{credentials}{at}{Endpoint(route.server_ip, server.endpoint.port)}")
    # Playwright attaches to every page as it connects, so where the server lists them, that is looked at first.
    listing = parts._replace(scheme=parts.scheme.replace("ws", "http"), path="/json/list").geturl()
    client = await playwright.request.new_context(timeout=_CONNECTING_MILLISECONDS / 4)
    with suppress(DriverError, ValueError, LookupError, TypeError):
        refuse_if_shared(await (await client.get(listing)).json())
    await client.dispose()
    browser = await playwright.chromium.connect_over_cdp(
        parts.geturl(), no_defaults=True, timeout=_CONNECTING_MILLISECONDS
    )
    for context in browser.contexts:
        # With no listener, Playwright would dismiss the dialogs of pages that are not Footwork's.
        context.on("dialog", lambda _: None)
    return browser
