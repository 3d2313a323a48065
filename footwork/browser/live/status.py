"""What the live view shows around the picture: the address, the tabs and a waiting dialog."""

import asyncio
import time
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from footwork.browser.session import BrowserSession
from footwork.browser.tab import Tab
from footwork.core.events import new_id
from footwork.policy.addresses import may_show, site_name

_LONGEST_TEXT = 2000
_MOST_TABS = 50
_TITLE_SECONDS = 0.5

_ids: WeakKeyDictionary[object, str] = WeakKeyDictionary()


def id_of(thing: object) -> str:
    """How the live view refers to a tab or a dialog. No id is used twice."""
    return _ids.setdefault(thing, new_id())


class BrowserStatus:
    def __init__(self) -> None:
        self._titles: WeakKeyDictionary[Tab, str] = WeakKeyDictionary()
        self._has_past: WeakKeyDictionary[Tab, bool] = WeakKeyDictionary()
        self._asking: asyncio.Task[None] | None = None
        self._ask_at = 0.0

    def describe(self, session: BrowserSession) -> dict[str, Any]:
        """The status as the live view is sent it. Never waits for the page, which may be stuck."""
        tab = session.current
        if tab and time.monotonic() > self._ask_at and (not self._asking or self._asking.done()):
            self._ask_at = time.monotonic() + _TITLE_SECONDS
            self._asking = asyncio.create_task(self._ask_history(tab))
        dialog = tab.dialog if tab else None
        return {
            "page": "open" if tab else "lost" if session.lost_address else "none",
            "address": (tab.url if tab else session.lost_address or "")[:_LONGEST_TEXT],
            "loading": bool(tab and session.traffic.is_navigating(tab.page)),
            "canGoBack": bool(tab and self._has_past.get(tab)),
            "tabs": [
                {"id": id_of(each), "title": self._title(each), "current": each is tab}
                for each in session.tabs[-_MOST_TABS:]
            ],
            "dialog": dialog
            and {
                "id": id_of(dialog),
                "kind": dialog.type,
                "message": dialog.message[:_LONGEST_TEXT],
                "text": dialog.default_value[:_LONGEST_TEXT],
            },
        }

    def _title(self, tab: Tab) -> str:
        title = self._titles.get(tab, tab.title)
        return (title or ("New tab" if tab.url == "about:blank" else site_name(tab.url)))[:200]

    async def _ask_history(self, tab: Tab) -> None:
        # The tab may be blocked or gone, and a dead driver raises a bare Exception.
        with suppress(Exception):
            history = await tab.send("Page.getNavigationHistory")
            entries, now = history["entries"], history["currentIndex"]
            self._titles[tab] = entries[now]["title"]
            earlier = entries[now - 1]["url"] if now else "about:blank"
            self._has_past[tab] = earlier != "about:blank" and may_show(earlier)
