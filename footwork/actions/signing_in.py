"""Noticing that a page wants what only the person should give."""

from urllib.parse import urlsplit

from footwork.browser.session import BrowserSession
from footwork.core.events import PageNeed


def page_need(session: BrowserSession) -> PageNeed | None:
    seen = session.latest
    if seen and any(item.secret for item in seen.page.items):
        return PageNeed(kind="sign_in", origin="{0.scheme}://{0.netloc}".format(urlsplit(seen.url)))
    return None
