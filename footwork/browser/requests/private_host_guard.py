"""Stop public pages from sending requests to a private host that is open in a chat.

The proxy knows which hosts are private, but not who asks, and cannot read a secure connection. So requests to those
hosts are paused and judged inside the browser, and the proxy judges what cannot be paused, such as websockets. A page
can hide where a request comes from but cannot claim another's origin, so only what is shown to be private passes.
"""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import urldefrag, urlsplit
from weakref import WeakSet

from playwright.async_api import BrowserContext, Frame, Page, Request

from footwork.browser.errors import DriverError
from footwork.browser.tab import Tab
from footwork.network.filter import Filter
from footwork.network.relay import SeenRequest
from footwork.policy.hosts import Endpoint, endpoint_of
from footwork.policy.outgoing import Outgoing

Key = TypeVar("Key")
Value = TypeVar("Value")
_RequestKey = tuple[str, Endpoint | None, str]
"""A request's method, host and path."""

_MOST_KEPT = 2000
_REPORT_SECONDS = 2.0
_NAVIGATION_REPORT_SECONDS = 0.3
_PAUSE_SECONDS = 0.01
# A page that is being left can still send, and the browser no longer says whose request that is.
_LEAVING_SECONDS = 5
_CONNECTING = 'window[Symbol.for("footwork.connecting")]'
NOTE_SOCKETS = f"""(() => {{
  if ({_CONNECTING}) return;
  let sockets = [];
  const connecting = () => (sockets = sockets.filter((socket) => socket.readyState === 0));
  {_CONNECTING} = () => connecting().map((socket) => socket.url);
  window.WebSocket = WebSocket.prototype.constructor = new Proxy(WebSocket, {{
    construct(...args) {{
      const socket = Reflect.construct(...args);
      connecting().push(socket);
      return socket;
    }},
  }});
}})()"""


class PrivateHostGuard:
    """Judges one context's requests to private hosts. Nothing is paused until it has reached a public one."""

    def __init__(self, network: Filter, tune: Callable[[], Awaitable[None]]) -> None:
        self.network = network
        self.watched: set[Endpoint] = set()
        """Requests of every type to these are paused."""
        self.context: BrowserContext | None = None
        self._tune = tune
        self._tuning = asyncio.Lock()
        self._has_met_public = False
        self._public_left_at = -float(_LEAVING_SECONDS)
        self._showing_public: WeakSet[Frame] = WeakSet()
        self._under_way: OrderedDict[Request, tuple[_RequestKey, bool]] = OrderedDict()
        """With whether a private page made it."""
        self._released: OrderedDict[_RequestKey, None] = OrderedDict()
        self._entered: set[Endpoint | None] = set()

    def watch(self, context: BrowserContext) -> None:
        self.context = context
        context.on("page", self._on_page)
        context.on("request", self._on_request)
        context.on("requestfinished", self._on_request_over)
        context.on("requestfailed", self._on_request_over)

    # For the proxy.

    async def before_public(self) -> None:
        self._has_met_public = True
        await self._pause_all_types()

    async def admits(self, seen: SeenRequest) -> bool:
        if not self._has_met_public:
            return True
        await self._pause_all_types()
        if seen.kind == "socket":
            return await self._is_own_socket(seen)
        if seen.kind == "tunnel":
            return await self._is_own_tunnel(seen.endpoint)
        key = seen.method, seen.endpoint, seen.path.removesuffix("?")
        # Only the browser's report of a request would tell that it was redirected.
        return key in self._released or await self._is_own(key, seen.headers, needs_report=bool(self._reports(key)))

    # For paused requests.

    async def covers(self, address: str) -> bool:
        if not self._has_met_public or not await self.network.leads_inside(address):
            return False
        await self._pause_all_types()
        return True

    def note_released(self, request: Outgoing) -> None:
        keep_latest(self._released, _key_of(request.method, request.url), None)
        self._entered.add(endpoint_of(request.url))

    def note_refused(self, request: Outgoing) -> None:
        if endpoint := endpoint_of(request.url):
            self.network.note_failure(endpoint, "private")

    async def is_own_request(self, request: Outgoing, headers: dict[str, str], *, is_redirected: bool) -> bool:
        if request.is_document and self._is_public(headers.get("referer", "")):
            return False
        return await self._is_own(_key_of(request.method, request.url), headers, needs_report=is_redirected)

    async def is_own_navigation(
        self, request: Outgoing, headers: dict[str, str], tab: Tab | None, tabs: Sequence[Tab]
    ) -> bool:
        """Any frame, and the page that opened it, can lead a tab away. So what the tab shows does not tell who did."""
        if self._names_private_page(headers) or self.network.entries.take_expected(request):
            return True
        if tab and request.method == "GET":
            # A link's download is no navigation, accepts no type in particular, and belongs to the link's own frame.
            is_own_download = "accept" not in headers and self.network.is_inside(tab.page.url)
            if is_own_download or await _is_in_history(tab, request.url):
                return True
        if self._is_public(headers.get("referer", "")):
            return False
        return self._has_no_public_page() or await _soon(
            lambda: self._take_asking(request.url, tabs), _NAVIGATION_REPORT_SECONDS
        )

    async def _pause_all_types(self) -> None:
        async with self._tuning:
            if not self.watched >= self.network.inside:
                self.watched |= self.network.inside
                try:
                    await asyncio.shield(self._tune())
                except Exception as error:  # A dead driver raises a bare Exception.
                    raise ConnectionError("The browser has gone.") from error

    async def _is_own(self, key: _RequestKey, headers: dict[str, str], *, needs_report: bool) -> bool:
        if self._is_public(headers.get("origin", "")):
            return False
        if not needs_report and (self._names_private_page(headers) or self._has_no_public_page()):
            return True
        return await _soon(lambda: bool(self._reports(key)), _REPORT_SECONDS) and all(self._reports(key))

    async def _is_own_tunnel(self, endpoint: Endpoint) -> bool:
        def reports() -> list[bool]:
            return [is_own for (_, to, _), is_own in self._under_way.values() if to == endpoint]

        if endpoint in self._entered:
            return True
        if not reports() and self._has_no_public_page():
            return True
        return await _soon(lambda: bool(reports()), _REPORT_SECONDS) and all(reports())

    async def _is_own_socket(self, seen: SeenRequest) -> bool:
        if endpoint_of(origin := seen.headers.get("origin", "")):
            return self.network.is_inside(origin)
        if self._has_no_public_page(for_seconds=0):
            return True
        asking = [asyncio.create_task(_connecting_to(frame)) for frame in self._frames() if self._is_own_frame(frame)]
        try:
            for answer in asyncio.as_completed(asking):
                if seen.endpoint in await answer:
                    return True
            return False
        finally:
            for each in asking:
                each.cancel()

    def _take_asking(self, address: str, tabs: Sequence[Tab]) -> bool:
        for tab in tabs:
            for asker, wanted in tab.asked_for:
                if urldefrag(wanted).url == urldefrag(address).url and self.network.is_inside(asker):
                    tab.asked_for.remove((asker, wanted))
                    return True
        return False

    def _reports(self, key: _RequestKey) -> list[bool]:
        return [is_own for each, is_own in self._under_way.values() if each == key]

    def _names_private_page(self, headers: dict[str, str]) -> bool:
        return any(self.network.is_inside(headers.get(name, "")) for name in ("origin", "referer"))

    def _is_public(self, address: str) -> bool:
        return endpoint_of(address) is not None and not self.network.is_inside(address)

    def _frames(self) -> list[Frame]:
        return [frame for page in self.context.pages for frame in page.frames] if self.context else []

    def _has_no_public_page(self, for_seconds: float = _LEAVING_SECONDS) -> bool:
        workers = self.context.service_workers if self.context else []
        return (
            time.monotonic() - self._public_left_at >= for_seconds
            and all(self._is_own_frame(frame) for frame in self._frames())
            and all(self.network.is_inside(worker.url) for worker in workers)
        )

    def _is_own_frame(self, frame: Frame) -> bool:
        """One with no host, as at about:blank or data:, is its parent's, unless a public page has led it there."""
        if endpoint_of(frame.url):
            return self.network.is_inside(frame.url)
        parent = frame.parent_frame
        return parent is not None and frame not in self._showing_public and self._is_own_frame(parent)

    def _on_page(self, page: Page) -> None:
        page.on("framenavigated", self._on_navigated)
        page.on("framedetached", self._on_left)
        page.on("close", lambda _: self._on_left(*page.frames, page.main_frame))
        self._on_navigated(page.main_frame)

    def _on_navigated(self, frame: Frame) -> None:
        self._on_left(frame)
        if self._is_public(frame.url):
            self._showing_public.add(frame)
        elif endpoint_of(frame.url):
            self._showing_public.discard(frame)

    def _on_left(self, *frames: Frame) -> None:
        if any(frame in self._showing_public for frame in frames):
            self._public_left_at = time.monotonic()

    def _on_request(self, request: Request) -> None:
        if not self.network.inside:
            return
        try:
            worker = request.service_worker
            is_own = self.network.is_inside(worker.url) if worker else self._is_own_frame(request.frame)
        except DriverError:
            # A new tab's first request has no frame.
            is_own = False
        if earlier := request.redirected_from:
            is_own = is_own and self.network.is_inside(earlier.url)
        keep_latest(self._under_way, request, (_key_of(request.method, request.url), is_own))

    def _on_request_over(self, request: Request) -> None:
        self._under_way.pop(request, None)


def pattern_for(endpoint: Endpoint) -> str:
    """A DevTools pattern for every spelling of the host: with a user's name before it, or a dot after it."""
    host = "[*]" if ":" in endpoint.host else endpoint.host
    return f"*{host}*" if endpoint.port in (80, 443) else f"*{host}*:{endpoint.port}/*"


def keep_latest(kept: OrderedDict[Key, Value], key: Key, value: Value) -> None:
    kept[key] = value
    kept.move_to_end(key)
    if len(kept) > _MOST_KEPT:
        kept.popitem(last=False)


def _key_of(method: str, address: str) -> _RequestKey:
    if (endpoint := endpoint_of(address)) is None:
        return method, None, ""
    parts = urlsplit(address)
    return method, endpoint, f"{parts.path}?{parts.query}".removesuffix("?")


async def _soon(holds: Callable[[], bool], seconds: float) -> bool:
    """The browser's report of who made a request comes a moment before the request, or after it."""
    give_up_at = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > give_up_at:
            return False
        await asyncio.sleep(_PAUSE_SECONDS)
    return True


async def _is_in_history(tab: Tab, address: str) -> bool:
    """While a tab goes back, forward or reloads, the entry that it is going to is already the current one."""
    with suppress(Exception):  # A tab that cannot say has not gone back.
        async with asyncio.timeout(_REPORT_SECONDS):
            history = await tab.send("Page.getNavigationHistory")
        return bool(urldefrag(history["entries"][history["currentIndex"]]["url"]).url == urldefrag(address).url)
    return False


async def _connecting_to(frame: Frame) -> list[Endpoint | None]:
    with suppress(DriverError, TimeoutError, TypeError):
        async with asyncio.timeout(5 * _REPORT_SECONDS):
            addresses: Any = await frame.evaluate(f"{_CONNECTING}()")
        return [endpoint_of(str(each)) for each in addresses]
    return []
