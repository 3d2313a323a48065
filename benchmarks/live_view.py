"""How fast the live view is, measured in the real chat page: `.venv/bin/python -m benchmarks.live_view`.

Times run from the person's input event to the first frame of their screen that holds the page's answer.
"""

import asyncio
import statistics
import tempfile
from pathlib import Path

from playwright.async_api import Page, async_playwright

from footwork.browser.chromium.find import find_browser
from footwork.core.settings import Settings
from tests.browser.live.panel import Panel
from tests.support.app import App
from tests.support.chat_page import ChatPage
from tests.support.model_server import ModelServer
from tests.support.moves import conclude, go
from tests.support.site import serve

INPUTS = 30
SECONDS = 5

# A screenful of text, so that a picture is as large as a real page's. Any input flips a square in the corner.
PAGE = f"""<body style="margin:0;font:15px/1.5 sans-serif">
<p style="columns:3;margin:20px">{"The quick brown fox jumps over the lazy dog, and then has a rest. " * 400}</p>
<div id=square style="position:fixed;left:950px;top:650px;width:100px;height:100px;background:#000"></div>
<script>
  let lit = false;
  onmousedown = onkeydown = () => (square.style.background = (lit = !lit) ? "#fff" : "#000");
  const roll = (now) => (scrollTo(0, (now / 10) % 1000), requestAnimationFrame(roll));
  if (location.search) requestAnimationFrame(roll);
</script>"""

WATCH_CANVAS = """(canvas) => {
  const pen = canvas.getContext("2d");
  const draw = pen.drawImage.bind(pen);
  const probe = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  let [lit, inputAt] = [false, 0];
  Object.assign(window, { drawn: 0, delays: [] });
  for (const type of ["mousedown", "keydown"]) addEventListener(type, (event) => (inputAt = event.timeStamp), true);
  pen.drawImage = (picture, ...place) => {
    draw(picture, ...place);
    drawn++;
    probe.drawImage(picture, 1000, 700, 1, 1, 0, 0, 1, 1);
    if (probe.getImageData(0, 0, 1, 1).data[0] > 127 === lit) return;
    lit = !lit;
    requestAnimationFrame(() => delays.push(performance.now() - inputAt));
  };
}"""


async def report_delays(page: Page, panel: Panel, situation: str) -> None:
    for name, act in [("click", lambda: panel.click(1000, 700)), ("key", lambda: page.keyboard.press("a"))]:
        await page.evaluate("delays = []")
        for count in range(1, INPUTS + 1):
            await act()
            await page.wait_for_function("count => delays.length >= count", arg=count, polling=50)
            await asyncio.sleep(0.1)
        delays = await page.evaluate("delays")
        median, slow = statistics.median(delays), statistics.quantiles(delays, n=10)[-1]
        print(f"{name} to picture, {situation}: median {median:.0f} ms, 90th percentile {slow:.0f} ms", flush=True)


async def report_rate(page: Page, situation: str) -> None:
    count = "seconds => new Promise(done => { drawn = 0; setTimeout(() => done(drawn / seconds), seconds * 1000) })"
    print(f"frames a second, {situation}: {await page.evaluate(count, SECONDS):.1f}", flush=True)


async def measure(app: App, model: ModelServer, url: str) -> None:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_browser(Settings()))
        page = await browser.new_page(viewport={"width": 1440, "height": 900})
        chat, panel = await ChatPage(page).open(app.link), Panel(page)
        model.answer_with(go(url), *conclude("It is open."))
        await chat.send(f"Open {url}")
        await chat.sees("It is open.")
        await page.evaluate("postMessage({footwork: 'take-over'})")
        await panel.says("You have the browser")
        await panel.shows("000")
        await panel.canvas.evaluate(WATCH_CANVAS)
        await report_delays(page, panel, "still page")
        await report_rate(page, "still page")

        await panel.address.fill(f"{url}?rolling")
        await panel.address.press("Enter")
        await page.wait_for_function("drawn > 10")
        await report_rate(page, "scrolling page")
        await report_delays(page, panel, "scrolling page")
        await browser.close()


def main() -> None:
    with tempfile.TemporaryDirectory() as home, ModelServer() as model, serve() as site:
        url = site.page("/", PAGE)
        with App(Path(home), model.env | {"FOOTWORK_SEARCH_ENGINES": f"{url}?q={{query}}"}) as app:
            asyncio.run(measure(app, model, url))


if __name__ == "__main__":
    main()
