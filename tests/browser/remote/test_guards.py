"""One walk through every guard, on each kind of server."""

import asyncio
import random
from unittest.mock import AsyncMock
from urllib.parse import urlsplit

import pytest

from footwork.browser.live.screencast import Screencast
from footwork.browser.remote.files import remote_browsers
from footwork.core.errors import FootworkError
from tests.browser.remote.servers import Cable
from tests.support.moves import until
from tests.support.site import Reply, serve

PAGE = """<p>Your password is tangerine-42-kite</p>
<form method=post action=/order enctype=multipart/form-data>
  <input type=file name=cv aria-label=CV> <button>Place order</button>
</form>
<p ondragover='return false'
   ondrop='event.dataTransfer.files[0].text().then((text) => (got.textContent = `Got ${text}`)); return false'>Tray</p>
<p id=got></p> <a href=/file>File</a> <a href=/endless>Endless</a>"""
ATTACHED = {"Content-Disposition": "attachment; filename=data.bin"}
TRY_TO_FETCH = "(url) => fetch(url, { mode: 'no-cors' }).then(() => 'reached', () => 'refused')"


@pytest.mark.parametrize("kind", ["playwright", "cdp"])
async def test_every_guard_holds(kind, servers, pool_of, chat_in, site):
    own_port = f"http://127.0.0.1:{urlsplit(servers[kind]).port}/"
    async with Cable(servers[kind]) as cable:
        server_port = f"http://localhost:{cable.port}/"
        chat = chat_in(pool := pool_of(cable.address), server_port)
        chat.session.oversight.secrets.add("tangerine-42-kite")
        await chat.open(PAGE)
        assert "Your password is" in chat.view
        assert "tangerine" not in chat.view

        with pytest.raises(FootworkError, match="in use by another Footwork"):
            await pool_of(servers[kind]).warm()
        await _nothing_else_is_in_reach(chat, own_port, server_port)
        await _the_live_view_shows_it(chat)
        await _files_come_and_go(chat, site)
        await _a_write_waits(chat, site)
        await _a_held_write_dies_with_the_connection(chat, site, cable)
    await pool.close()


async def test_a_write_that_the_browser_lets_go_by_itself_stops_at_the_proxy(servers, pool_of, chat_in, site):
    """After a cut, the end of the hold races the closing of the page. Here it wins for certain."""
    chat = chat_in(pool_of(servers["cdp"]))
    await chat.open(PAGE)
    chat.person.decide = lambda _: asyncio.Future()
    clicking = asyncio.create_task(chat.perform("click", ref=chat.ref("Place order")))
    await until(lambda: chat.person.asked)
    devtools = chat.session.writes._interceptor._devtools
    await devtools._page_session.send("Target.detachFromTarget", {"sessionId": devtools._session_id})
    await until(lambda: site.requests_to("/order") or not chat.session.tabs)
    clicking.cancel()
    await asyncio.gather(clicking, return_exceptions=True)
    assert not site.requests_to("/order")


async def _nothing_else_is_in_reach(chat, *server_ports):
    with serve() as inside:
        for address in (inside.url, *server_ports, "file:///etc/passwd"):
            assert await chat.session.tab.page.evaluate(TRY_TO_FETCH, address) == "refused", address
        assert not inside.received
    assert await chat.session.tab.page.evaluate(TRY_TO_FETCH, chat.site.url) == "reached"
    assert "never opened" in (await chat.perform("navigate", url=server_ports[-1])).result
    assert not (await chat.perform("navigate", url="file:///etc/passwd")).ok


async def _the_live_view_shows_it(chat):
    frames = []
    screencast = Screencast(chat.session.tab, frames.append)
    await until(lambda: frames)
    screencast.stop()
    assert frames[0].startswith(b"\xff\xd8")


def _endless():
    while True:
        yield b"x" * 65536


async def _files_come_and_go(chat, site):
    content = random.Random(1).randbytes(1_500_000)
    site.add("/file", Reply(content, headers=ATTACHED))
    site.add("/endless", Reply(_endless(), headers=ATTACHED))
    if collector := remote_browsers[chat.session.tab.page.context.browser]:
        collector._read = AsyncMock(wraps=collector._read)
    await chat.click("File")
    await until(chat.workspace.names)
    assert chat.workspace.path("data.bin").read_bytes() == content
    if collector:
        name, left = collector._read.call_args.args[0], chat.workspace.folder.parent / "left on the server"
        await collector._read(name, left)
        assert left.read_bytes() == b""
    chat.session.downloads.largest = 10**5
    assert "larger than" in (await chat.attempt("click", ref=chat.ref("Endless"))).result
    assert chat.workspace.names() == ["data.bin"]

    chat.workspace.reserve("cv.txt").write_text("my life")
    await chat.do("upload", ref=chat.ref("Tray"), file="cv.txt")
    await chat.do("wait", text="Got my life")
    await chat.do("upload", ref=chat.ref("CV"), file="cv.txt")


async def _a_write_waits(chat, site):
    site.add("/order", Reply(status=204))
    chat.person.decide = lambda _: "declined"
    await chat.attempt("click", ref=chat.ref("Place order"))
    assert [card.kind for card in chat.person.asked] == ["write"]
    assert not site.requests_to("/order")
    chat.person.decide = lambda _: "approved"
    await chat.click("Place order")
    [order] = site.requests_to("/order")
    assert b"my life" in order.body


async def _a_held_write_dies_with_the_connection(chat, site, cable):
    """Footwork's proxy is still open, and has not heard."""
    chat.person.asked.clear()
    chat.person.decide = lambda _: asyncio.Future()
    clicking = asyncio.create_task(chat.perform("click", ref=chat.ref("Place order")))
    await until(lambda: chat.person.asked)
    cable.cut_far_end()
    await asyncio.sleep(0.5)
    cable.unplug()
    await until(lambda: not chat.session.tabs)
    clicking.cancel()
    await asyncio.gather(clicking, return_exceptions=True)
    assert len(site.requests_to("/order")) == 1
