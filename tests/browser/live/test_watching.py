"""The picture, and what is shown around it."""

import asyncio
from contextlib import suppress

from playwright.async_api import CDPSession

from footwork.browser.errors import DriverError
from footwork.browser.live.screencast import Screencast
from tests.support.moves import until

RED, GREEN, BLUE = (f"<body style='background:#{colour}'>" for colour in ("f00", "0f0", "00f"))
FLICKER = """async (frames) => {
  for (let n = 0; n < frames; n++) {
    document.body.style.background = n % 2 ? "#f00" : "#00f";
    await new Promise(requestAnimationFrame);
  }
  document.body.style.background = "#0f0";
}"""


async def test_it_follows_a_late_page_a_pop_up_and_its_closing(watched):
    viewer = watched.watch()
    await viewer.sees(page="none", holder="team", tabs=[])
    await watched.open(RED)
    await viewer.shows("f00")
    await viewer.sees(page="open", address=f"{watched.site.url}/")

    await watched.page.evaluate("url => void open(url)", watched.site.page("/pop", BLUE, title="Pop-up"))
    await viewer.shows("00f")
    await until(lambda: viewer.state["tabs"][-1]["title"] == "Pop-up")
    assert [tab["current"] for tab in viewer.state["tabs"]] == [False, True]
    await watched.page.close()
    await viewer.shows("f00")


async def test_a_crashed_page_comes_back_on_taking_over(watched):
    await watched.open(RED)
    viewer = watched.watch()
    await viewer.shows("f00")
    watched.site.page("/", GREEN)
    with suppress(DriverError):
        await watched.page.goto("chrome://crash")
    await viewer.sees(page="lost", address=f"{watched.site.url}/")
    await viewer.take_over()
    await viewer.shows("0f0")


async def test_a_slow_viewer_gets_the_newest_picture_and_holds_nobody_up(watched):
    await watched.open(RED)
    slow, quick = watched.watch(), watched.watch()
    slow.draws = False
    await quick.shows("f00")
    await watched.page.evaluate(FLICKER, 20)
    await quick.shows("0f0")
    assert len(slow.frames) == 1
    slow.send("drawn")
    await until(lambda: len(slow.frames) == 2)
    assert slow.colour == "0f0"

    late = watched.watch()
    await late.shows("0f0")


async def test_the_last_picture_of_a_burst_arrives_from_a_browser_that_drops_it(watched, monkeypatch):
    send = CDPSession.send

    def as_an_older_browser(self, method, params=None):
        unknown = ("sendLastFrame", "maxFramesInFlight")
        return send(self, method, {name: value for name, value in (params or {}).items() if name not in unknown})

    monkeypatch.setattr(CDPSession, "send", as_an_older_browser)
    # So that the burst is sure to end while Chromium is waiting for answers.
    monkeypatch.setattr("footwork.browser.live.screencast._SECONDS_BETWEEN_FRAMES", 0.5)
    await watched.open(RED)
    viewer = watched.watch()
    await viewer.shows("f00")
    await watched.page.evaluate(FLICKER, 12)
    await viewer.shows("0f0")


async def test_nothing_is_captured_while_nobody_watches(watched, monkeypatch):
    captured, films = [], []
    receive, film = Screencast._receive, Screencast._capture
    monkeypatch.setattr(Screencast, "_receive", lambda self, event: (captured.append(1), receive(self, event)))

    async def noted_film(self):
        films.append(asyncio.current_task())
        await film(self)

    monkeypatch.setattr(Screencast, "_capture", noted_film)
    await watched.open(RED)
    await watched.page.evaluate(FLICKER, 5)
    assert not films

    first, second = watched.watch(), watched.watch()
    await first.shows("0f0")
    first.leave()
    await watched.page.evaluate("document.body.style.background = '#00f'")
    await second.shows("00f")
    second.leave()
    await asyncio.gather(*films)
    before = len(captured)
    await watched.page.evaluate(FLICKER, 20)
    assert len(captured) == before > 0
    assert len(films) == 1


async def test_a_start_that_is_refused_between_documents_is_tried_again(watched, monkeypatch):
    send, refusals = CDPSession.send, [DriverError("Not attached to an active page")]

    def refusing_once(self, method, params=None):
        if method == "Page.startScreencast" and refusals:
            raise refusals.pop()
        return send(self, method, params)

    monkeypatch.setattr(CDPSession, "send", refusing_once)
    await watched.open(RED)
    await watched.watch().shows("f00")
    assert not refusals
