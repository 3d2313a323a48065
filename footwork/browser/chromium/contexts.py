"""A browser context whose only way out is its proxy."""

import asyncio
from collections.abc import Callable

from playwright.async_api import Browser, BrowserContext, ProxySettings

from footwork.browser.page_script import page_script
from footwork.browser.requests.interception import interceptor_of
from footwork.browser.requests.private_host_guard import NOTE_SOCKETS, PrivateHostGuard
from footwork.browser.tab import SCREEN
from footwork.network.filter import Filter
from footwork.network.proxy import Proxy


async def guarded_context(
    browser: Browser, proxy: Proxy, page_timeout: float, close_proxy: Callable[[Proxy], None]
) -> BrowserContext:
    try:
        await proxy.start()
        # Given the proxy's password, Playwright would pause every request and turn the cache off.
        interceptor = await interceptor_of(browser)
        interceptor.proxies[proxy.url] = proxy
        async with asyncio.timeout(max(page_timeout, 30)):
            context = await browser.new_context(
                viewport={"width": SCREEN[0], "height": SCREEN[1]},
                # Left to itself, Chromium goes straight to loopback and link-local addresses.
                proxy=ProxySettings(server=proxy.url, bypass="<-loopback>"),
            )
            context.on("close", lambda _: close_proxy(proxy))
            # The trial of a remote browser has no filter, and no pages but Footwork's own.
            if isinstance(proxy.way_out, Filter):
                proxy.door = door = PrivateHostGuard(proxy.way_out, interceptor.tune)
                door.watch(context)
                interceptor.doors.add(door)
                context.on("close", lambda _: interceptor.doors.discard(door))
            await context.add_init_script(f"{page_script()};\n{NOTE_SOCKETS}")
    except BaseException:
        close_proxy(proxy)
        raise
    return context
