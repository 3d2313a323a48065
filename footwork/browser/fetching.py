"""Fetch a file with the chat's cookies, for files that the browser would show and not save."""

import mimetypes
from dataclasses import dataclass
from email.message import EmailMessage
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from footwork.browser.errors import DriverError, connection_error, http_error, network_error
from footwork.browser.session import BrowserSession
from footwork.policy.hosts import endpoint_of


@dataclass(frozen=True)
class Fetched:
    name: str
    """As the site gave it, so not yet safe."""
    content_type: str
    content: bytes


async def fetch(session: BrowserSession, address: str) -> Fetched:
    tab = session.tab
    try:
        response = await tab.page.request.get(address, timeout=session.timeout * 1000)
    except DriverError as error:
        raise network_error("net::ERR_TIMED_OUT" if "Timeout" in error.message else error.message) from None
    try:
        # The filter's "no" arrives as a reply from the last address that a redirect led to.
        endpoint = endpoint_of(response.url)
        if response.status == 502 and endpoint and (reason := session.network.failure_at(endpoint)):
            raise connection_error(reason, endpoint)
        if not response.ok:
            raise http_error(response.status)
        content = await tab.guard(response.body())
    finally:
        await response.dispose()
    headers = EmailMessage()
    for header in ("content-disposition", "content-type"):
        if header in response.headers:
            headers[header] = response.headers[header]
    name = headers.get_filename() or unquote(PurePosixPath(urlsplit(response.url).path).name) or "download"
    if "." not in name:
        name += mimetypes.guess_extension(headers.get_content_type()) or ""
    return Fetched(name, headers.get_content_type(), content)
