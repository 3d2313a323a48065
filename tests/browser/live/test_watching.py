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


async def test_it_follows_a_late_page_a_pop_up_and_its_closing(scene):
    seat = scene.watch()
    await seat.sees(page="none", holder="team", tabs=[])
    await scene.open(RED)
    await seat.shows("f00")
    await seat.sees(page="open", address=f"{scene.site.url}/")

    await scene.page.evaluate("url => void open(url)", scene.site.page("/pop", BLUE, title="Pop-up"))
    await seat.shows("00f")
    await until(lambda: seat.state["tabs"][-1]["title"] == "Pop-up")
    assert [tab["current"] for tab in seat.state["tabs"]] == [False, True]
    await scene.page.close()
    await seat.shows("f00")


async def test_a_crashed_page_comes_back_on_taking_over(scene):
    await scene.open(RED)
    seat = scene.watch()
    await seat.shows("f00")
    scene.site.page("/", GREEN)
    with suppress(DriverError):
        await scene.page.goto("chrome://crash")
    await seat.sees(page="lost", address=f"{scene.site.url}/")
    await seat.take_over()
    await seat.shows("0f0")


async def test_a_slow_viewer_gets_the_newest_picture_and_holds_nobody_up(scene):
    await scene.open(RED)
    slow, quick = scene.watch(), scene.watch()
    slow.draws = False
    await quick.shows("f00")
    await scene.page.evaluate(FLICKER, 20)
    await quick.shows("0f0")
    assert len(slow.frames) == 1
    slow.send("drawn")
    await until(lambda: len(slow.frames) == 2)
    assert slow.colour == "0f0"

    late = scene.watch()
    await late.shows("0f0")


async def test_the_last_picture_of_a_burst_arrives_from_a_browser_that_drops_it(scene, monkeypatch):
    send = CDPSession.send

    def as_an_older_browser(self, method, params=None):
        unknown = ("sendLastFrame", "maxFramesInFlight")
        return send(self, method, {name: value for name, value in (params or {}).items() if name not in unknown})

    monkeypatch.setattr(CDPSession, "send", as_an_older_browser)
    # So that the burst is sure to end while Chromium is waiting for answers.
    monkeypatch.setattr("footwork.browser.live.screencast._SECONDS_BETWEEN_FRAMES", 0.5)
    await scene.open(RED)
    seat = scene.watch()
    await seat.shows("f00")
    await scene.page.evaluate(FLICKER, 12)
    await seat.shows("0f0")


async def test_nothing_is_captured_while_nobody_watches(scene, monkeypatch):
    captured, films = [], []
    receive, film = Screencast._receive, Screencast._film
    monkeypatch.setattr(Screencast, "_receive", lambda self, event: (captured.append(1), receive(self, event)))

    async def noted_film(self):
        films.append(asyncio.current_task())
        await film(self)

    monkeypatch.setattr(Screencast, "_film", noted_film)
    await scene.open(RED)
    await scene.page.evaluate(FLICKER, 5)
    assert not films

    first, second = scene.watch(), scene.watch()
    await first.shows("0f0")
    first.leave()
    await scene.page.evaluate("document.body.style.background = '#00f'")
    await second.shows("00f")
    second.leave()
    await asyncio.gather(*films)
    before = len(captured)
    await scene.page.evaluate(FLICKER, 20)
    assert len(captured) == before > 0
    assert len(films) == 1


async def test_a_start_that_is_refused_between_documents_is_tried_again(scene, monkeypatch):
    send, refusals = CDPSession.send, [DriverError("Not attached to an active page")]

    def refusing_once(self, method, params=None):
        if method == "Page.startScreencast" and refusals:
            raise refusals.pop()
        return send(self, method, params)

    monkeypatch.setattr(CDPSession, "send", refusing_once)
    await scene.open(RED)
    await scene.watch().shows("f00")
    assert not refusals
