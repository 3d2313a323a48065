"""Late content is waited for, and what never ends is not."""

import itertools
from collections.abc import Iterator

import pytest

from tests.support.site import Reply, Site
from tests.support.surfing import Surfer

SHOW = "<p id=out></p><script>const show = (text = 'Arrived') => out.innerText = text;</script>"
LATE = {
    "timer": "setTimeout(show, 800)",
    "timer given code": "setTimeout('show()', 800)",
    "timers in a row": "setTimeout(() => setTimeout(show, 400), 400)",
    "interval": "const t = setInterval(() => { show(); clearInterval(t) }, 800)",
    "fetch": "fetch('/slow').then((reply) => reply.text()).then(show)",
    "slow body": "fetch('/trickle').then((reply) => reply.text()).then(show)",
    "fetch then timer": "fetch('/slow').then(() => setTimeout(show, 300))",
    "XMLHttpRequest": "const r = new XMLHttpRequest(); r.open('GET', '/slow'); r.onload = () => show(); r.send()",
    "calls to one address": "(async () => { for (const body of ['view', 'fields', 'record']) "
    "await fetch('/slow', {method: 'POST', body: JSON.stringify({method: `read_${body}`})}); show() })()",
    "script": "import('/slow.js')",
    "fade": "show(); out.animate({opacity: [0, 0, 0, 1]}, 600)",
    "redirect": "setTimeout(() => location = '/slow', 300)",
}
ENDLESS = {
    "clock": "setInterval(() => show(Date.now()), 30)",
    "timer loop": "(function tick() { show(Date.now()); setTimeout(tick, 30) })()",
    "polling": "setInterval(() => fetch('/count').then((reply) => reply.text()).then(show), 50)",
    "long polling": "(async () => { for (;;) show(await (await fetch('/count?wait')).text()) })()",
    "events": "new EventSource('/events').onmessage = ({data}) => show(data)",
    "frames": "(function draw(time) { show(time); requestAnimationFrame(draw) })()",
    "spinner": "out.animate({opacity: [0.5, 1]}, {duration: 300, iterations: Infinity}); setInterval(show, 30)",
    "carousel": "let n = 0; setInterval(() => out.innerHTML = `<a href=/${++n}>Offer ${'abcdefg'[n % 7]}</a>`, 90)",
}
FIVE_CHANGES = """new Promise((done) => { let seen = 0;
    new MutationObserver(() => ++seen === 5 && done()).observe(out, {childList: true}) })"""


@pytest.fixture(autouse=True)
def slow_routes(site: Site) -> None:
    numbers = itertools.count()

    def trickle() -> Iterator[bytes]:
        yield b"Arr"
        site.closing.wait(0.8)
        yield b"ived"

    def events() -> Iterator[bytes]:
        while not site.closing.wait(0.03):
            yield f"data: {next(numbers)}\n\n".encode()

    site.add("/slow", Reply("Arrived", delay=0.8))
    site.add("/slow.js", Reply("show()", headers={"Content-Type": "text/javascript"}, delay=0.8))
    site.add("/trickle", lambda _: Reply(trickle(), headers={"X-Content-Type-Options": "nosniff"}))
    site.add("/count", lambda request: Reply(str(next(numbers)), delay=0.1 * ("wait" in request.path)))
    site.add("/events", lambda _: Reply(events(), headers={"Content-Type": "text/event-stream"}))


@pytest.mark.parametrize("code", LATE.values(), ids=LATE)
async def test_late_content_is_in_the_next_view(surfer: Surfer, code: str) -> None:
    await surfer.open(f'{SHOW}<button onclick="{code}">Load</button>')
    assert (await surfer.click("Load")).changed
    assert "Arrived" in surfer.screen


@pytest.mark.parametrize("kind", ["timer", "fetch"])
async def test_content_that_follows_the_page_s_own_load(surfer: Surfer, kind: str) -> None:
    assert "Arrived" in await surfer.open(f"{SHOW}<script>{LATE[kind]}</script>")


@pytest.mark.parametrize("code", ENDLESS.values(), ids=ENDLESS)
async def test_what_never_ends_is_neither_waited_for_nor_a_change(surfer: Surfer, code: str) -> None:
    await surfer.open(f"""<button>Dead</button><button onclick="setTimeout(() => this.after('Done'), 300)">Live</button>
        {SHOW}<script>{code}</script>""")
    # The page runs on while a model thinks.
    await surfer.session.tab.page.evaluate(FIVE_CHANGES)
    await surfer.look()
    assert not (await surfer.click("Dead")).changed
    assert "still loading" not in surfer.view
    assert "Appeared: 'Done'" in (await surfer.click("Live")).result


async def test_a_request_that_hangs_is_reported_once(surfer: Surfer, site: Site) -> None:
    site.add("/hang", Reply(delay=600))
    await surfer.open("<button onclick=\"fetch('/hang')\">Load</button><button>Other</button>")
    assert "still loading" in (await surfer.click("Load")).result
    assert "still loading" not in (await surfer.click("Other")).result


async def test_a_message_that_comes_and_goes_is_reported(surfer: Surfer) -> None:
    await surfer.open("""<p role=status id=out></p>
        <button onclick="out.innerText = 'Saved'; setTimeout(() => out.innerText = '', 700)">Save</button>""")
    assert 'Shown for a moment: "Saved"' in (await surfer.click("Save")).result


async def test_an_infinite_list_grows_with_each_scroll(surfer: Surfer) -> None:
    await surfer.open("""<div id=list></div><p id=end>Loading</p><script>let n = 0;
        new IntersectionObserver(async ([{isIntersecting}]) => { if (!isIntersecting) return;
          await fetch("/count?wait");
          for (let i = 0; i < 10; i++) list.innerHTML += `<p style="height:70px">Post ${n++}</p>` }).observe(end)
        </script>""")
    for post in ["Post 10", "Post 20"]:
        await surfer.do("scroll", direction="bottom")
        assert post in surfer.screen


async def test_waiting_for_text_to_come_and_go(surfer: Surfer) -> None:
    await surfer.open(f'{SHOW}<button onclick="show(`Working`); setTimeout(show, 1700)">Start</button>')
    await surfer.click("Start")
    await surfer.do("wait", text="working", gone=True)
    await surfer.do("wait", text="arrived")
    assert "Arrived" in surfer.screen
    assert "had not appeared" in (await surfer.attempt("wait", text="Never", seconds=0.2)).result


async def test_a_message_that_comes_and_goes_between_steps_is_told_once(surfer: Surfer, site: Site) -> None:
    site.page("/next", "Next page")
    await surfer.open("""<a href=/next>Next</a><p role=status id=line>Ready</p><p aria-live=polite id=clock>0</p>
        <script>const pause = (time) => new Promise((done) => setTimeout(done, time));
        async function toast(html) { document.body.className = "toast-shown";
          document.body.insertAdjacentHTML("beforeend", html);
          const shown = document.body.lastChild;
          await shown.animate({opacity: [0, 0, 1]}, 100).finished; await pause(500); shown.remove() }
        async function say(text) { line.innerText = text; await pause(400); line.innerText = "" }</script>""")
    page = surfer.session.tab.page
    await page.evaluate("setInterval(() => clock.innerText = Date.now(), 50)")
    await page.evaluate("""Promise.all([toast('<div><p role=alert>Export failed</p></div>'), say('Offline'),
        toast('<div style="position: fixed; top: 0">Session ends soon</div>'),
        toast('<p>No seats left</p>'), toast('<p hidden role=alert>No</p>')])""")
    told = next(line for line in (await surfer.look()).splitlines() if line.startswith("Shown meanwhile"))
    assert sorted(told.split('"')[1::2]) == ["Export failed", "No seats left", "Offline", "Session ends soon"]
    assert "meanwhile" not in await surfer.look()

    await page.evaluate("toast('<div class=toast>Order 7 was refused</div>')")
    assert "Order 7 was refused" in (await surfer.click("Next")).result


SHELLS = {
    "late timer": "<script>setTimeout(show, 2200)</script>",
    "one address for everything": """<script>(async () => {
        for (let n = 0; n < 3; n++) await (await fetch('/slow')).text(); show() })()</script>""",
    "worker": """<nav><a href=/>Home</a></nav><main></main><script>
        new Worker('data:text/javascript,setTimeout(() => postMessage(1), 300)').onmessage = () => show()</script>""",
    "spinner": """<h1>Orders</h1><p id=spin style="width: 20px; height: 20px"></p><script>
        spin.animate({rotate: '1turn'}, {duration: 500, iterations: Infinity});
        setTimeout(() => { spin.remove(); show() }, 2200)</script>""",
    "words": "<h1>Orders</h1><p id=w>Wird geladen…</p><script>setTimeout(() => { w.remove(); show() }, 2200)</script>",
}


@pytest.mark.parametrize("shell", SHELLS.values(), ids=SHELLS)
async def test_the_first_view_of_an_app_is_not_its_shell(surfer: Surfer, shell: str) -> None:
    assert "Arrived" in await surfer.open(SHOW + shell)


async def test_a_page_with_content_is_not_waited_for_as_a_shell(surfer: Surfer) -> None:
    assert "Arrived" not in await surfer.open(f"{SHOW}<h1>Thank you</h1><script>setTimeout(show, 7000)</script>")


@pytest.mark.parametrize("leaving", ["location = '/next'", "setTimeout(() => location = '/next', 200)"])
async def test_a_page_s_last_word_before_it_moves_on_is_told(surfer: Surfer, site: Site, leaving: str) -> None:
    site.page("/next", "<p>Inbox")
    await surfer.open(f"<p role=status id=out></p><button onclick=\"out.innerText = 'It went'; {leaving}\">Go</button>")
    assert '"It went"' in (await surfer.click("Go")).result
