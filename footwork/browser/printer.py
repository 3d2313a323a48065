"""PDFs of pages: of a tab as it stands, or of a copy that js/printing.js made, with its secrets hidden."""

import asyncio
import base64
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import IO, Any

from playwright.async_api import BrowserContext, Frame, Page, Route

from footwork.browser.errors import ActionError, DriverError
from footwork.browser.observe.view_as_text import without_cards
from footwork.browser.tab import Tab
from footwork.policy.addresses import origin_of
from footwork.policy.known_passwords import Secrets

Send = Callable[..., Awaitable[dict[str, Any]]]

_PRINTING = 'window[Symbol.for("footwork.printing")]'
_A4 = {"paperWidth": 8.27, "paperHeight": 11.69}
# As js/printing.js writes it.
_MASKED_FIELD = json.dumps({"value": "••••••••"})[1:-1]
_PIECE = 2**20
_LONGEST_SECONDS = 60
_PICTURES_MILLISECONDS = 5000
# The copy may fetch what it takes to draw it. It runs no script, and opens no frame.
_POLICY = "default-src 'none'; connect-src 'self'; style-src * data: 'unsafe-inline'; img-src * data:; font-src * data:"
# A new context is given the proxy's password only for the kinds of request that are paused, which a picture's is not.
_MEET_PROXY = "fetch('/favicon.ico', { redirect: 'manual', signal: AbortSignal.timeout(3000) }).then(String, String)"
# Hiding a word in these would spoil the layout, and they are not shown.
_NOT_SHOWN = {"tag", "space", "base", "sheets", "pixels", "class", "id", "style", "src", "d", "points", "type", "rel"}


def pdf_name(title: str) -> str:
    stem = " ".join(without_cards(title).replace("/", "-").replace("\\", "-").split()) or "page"
    return stem if stem.lower().endswith(".pdf") else f"{stem}.pdf"


async def write_pdf(send: Send, file: IO[bytes]) -> None:
    """`send` gives DevTools commands to the page."""
    options = {"printBackground": True, "preferCSSPageSize": True, "transferMode": "ReturnAsStream"}
    handle = (await send("Page.printToPDF", **_A4, **options))["stream"]
    piece: dict[str, Any] = {}
    while not piece.get("eof"):
        piece = await send("IO.read", handle=handle, size=_PIECE)
        data = base64.b64decode(piece["data"]) if piece.get("base64Encoded") else piece["data"].encode()
        await asyncio.to_thread(file.write, data)
    await send("IO.close", handle=handle)


async def copy_to_print(tab: Tab) -> dict[str, Any]:
    return dict(json.loads(await tab.guard(tab.page.evaluate(f"{_PRINTING}.copy()"))))


async def _site_of(frame: Frame) -> str:
    """By the browser's word. A frame or a pop-up that a script wrote has no address, and belongs to its maker."""
    if (address := frame.url.removeprefix("blob:")).startswith("http"):
        return origin_of(address)
    opener = await frame.page.opener()
    maker = frame.parent_frame or (opener.main_frame if opener else None)
    return await _site_of(maker) if maker else ""


class Printer:
    """Draws copies, one at a time, each in a guarded context of its own that is no tab of the chat's."""

    def __init__(
        self, new_context: Callable[[], Awaitable[BrowserContext]], secrets: Secrets, tell: Callable[[str], None]
    ) -> None:
        self._new_context = new_context
        self._secrets = secrets
        self._tell = tell
        self._turn = asyncio.Lock()

    async def write_copy(self, copy: dict[str, Any], source: Frame, name: str, file: IO[bytes]) -> str:
        """The copy stands at the site that it came from, with its cookies, so that its pictures and styles load."""
        if not (origin := await _site_of(source)):
            raise ActionError("Only a page from the web can be printed.")
        hidden = await asyncio.to_thread(self._without_secrets, copy)
        async with self._turn:
            context = await self._new_context()
            try:
                async with asyncio.timeout(_LONGEST_SECONDS):
                    cookies: Any = await source.page.context.cookies()
                    await context.add_cookies(cookies)
                    await self._draw_and_write(await context.new_page(), f"{origin}/", hidden, file)
            except TimeoutError:
                raise ActionError(f"The page could not be printed in {_LONGEST_SECONDS} seconds.") from None
            finally:
                with suppress(DriverError):
                    await context.close()
        if hidden != copy or _MASKED_FIELD in json.dumps(copy):
            self._tell("A password or a secret field's value is hidden in the PDF.")
        return name

    async def _draw_and_write(self, page: Page, address: str, copy: dict[str, Any], file: IO[bytes]) -> None:
        async def answer(route: Route) -> None:
            await route.fulfill(content_type="text/html", headers={"Content-Security-Policy": _POLICY}, body="")

        await page.route("**/*", answer)
        await page.goto(address)
        await page.unroute_all()
        await page.evaluate(_MEET_PROXY)
        await page.emulate_media(media="print")
        given = json.dumps({"copy": copy, "milliseconds": _PICTURES_MILLISECONDS})
        # As text, it crosses the driver much faster.
        await page.evaluate(f"(given) => {_PRINTING}.drawCopy(JSON.parse(given))", given)
        for frame in page.frames:
            shown = await frame.evaluate("document.documentElement.innerText ?? ''")
            if self._secrets.hide(shown) != shown:
                # It is spread over several elements.
                raise ActionError("The page shows a password that could not be hidden in a PDF.")
        devtools = await page.context.new_cdp_session(page)
        await write_pdf(lambda method, **parameters: devtools.send(method, parameters), file)

    def _without_secrets(self, part: Any) -> Any:
        if isinstance(part, list):
            return list(map(self._without_secrets, part))
        if isinstance(part, dict) and part.get("tag") != "link":
            return {name: each if name in _NOT_SHOWN else self._without_secrets(each) for name, each in part.items()}
        return self._secrets.hide(part) if isinstance(part, str) else part
