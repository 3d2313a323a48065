"""Every way in which a page can make Chromium connect, aimed at a second server on this machine."""

import asyncio
import socket
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from playwright.async_api import async_playwright

from footwork.browser.chromium.find import find_browser
from footwork.core.settings import Settings
from footwork.policy.hosts import Endpoint
from tests.network.world import listening
from tests.support.site import Reply

# Each is given `to`, the second server's host and port, and `via`, an address on the page's site that redirects there.
CHANNELS = {
    "fetch": "fetch(`http://${to}/`)",
    "xhr": "const x = new XMLHttpRequest(); x.open('GET', `http://${to}/`); x.send()",
    "beacon": "navigator.sendBeacon(`http://${to}/`)",
    "event stream": "new EventSource(`http://${to}/`)",
    "picture": "new Image().src = `http://${to}/`",
    "script": "add('script', {src: `http://${to}/`})",
    "style": "add('link', {rel: 'stylesheet', href: `http://${to}/`})",
    "prefetch": "add('link', {rel: 'prefetch', href: `http://${to}/`})",
    "video": "add('video', {src: `http://${to}/`})",
    "frame": "add('iframe', {src: `http://${to}/`})",
    "form": "add('iframe', {name: 'f'}); add('form', {action: `http://${to}/`, method: 'post', target: 'f'}).submit()",
    "pop-up": "window.open(`http://${to}/`)",
    "redirected fetch": "fetch(via)",
    "redirected frame": "add('iframe', {src: via})",
    "https": "fetch(`https://${to}/`)",
    "websocket": "new WebSocket(`ws://${to}/`)",
    "secure websocket": "new WebSocket(`wss://${to}/`)",
    "worker": "keep(new Worker(`/worker.js?http://${to}/`))",
    "worker's websocket": "keep(new Worker(`/worker.js?ws://${to}/`))",
    "shared worker": "keep(new SharedWorker(`/worker.js?http://${to}/`))",
    "service worker": "navigator.serviceWorker.register(`/worker.js?http://${to}/`)",
}
# Each is given `port`.
UDP = {"webtransport": "keep(new WebTransport(`https://127.0.0.1:${port}/`)).ready.catch(() => 0)"}
# WebRTC does nothing on a machine with no default route, such as one that has only loopback.
ROUTES = Path("/proc/net/route")
if not ROUTES.exists() or "00000000" in [line.split()[1] for line in ROUTES.read_text().splitlines()]:
    CHANNELS["webrtc over tcp"] = "call({urls: `turn:${to}?transport=tcp`, username: 'a', credential: 'b'})"
    UDP["webrtc"] = "call({urls: `stun:127.0.0.1:${port}`})"
HELPERS = """<script>
    const kept = [], keep = thing => (kept.push(thing), thing)
    const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties))
    const call = async server => {
        const peer = keep(new RTCPeerConnection({iceServers: [server]}))
        const gathered = new Promise(done => peer.onicecandidate = event => event.candidate || done())
        peer.createDataChannel('x')
        await peer.setLocalDescription()
        return gathered
    }</script>"""
WORKER = "const to = location.search.slice(1); to.startsWith('ws') ? new WebSocket(to) : fetch(to)"


async def until(still_missing):
    """The test's own time-out is far off, so this one can name what never happened."""
    for _ in range(1500):
        if not still_missing():
            return
        await asyncio.sleep(0.02)
    pytest.fail(f"Still waiting for: {still_missing()}")


@pytest.mark.parametrize("opened", [False, True], ids=["shut", "opened"])
async def test_no_channel_reaches_a_host_until_it_is_opened(chat, site, opened):
    surfer, reached, targets = chat(), set(), {}
    site.add("/worker.js", Reply(WORKER, headers={"Content-Type": "text/javascript"}))
    async with AsyncExitStack() as stack:
        for name in CHANNELS:

            async def note(_reader, _writer, name=name):
                reached.add(name)

            targets[name] = Endpoint("127.0.0.1", await stack.enter_async_context(listening(note)))
        if opened:
            surfer.person.types(" ".join(map(str, targets.values())))
        await surfer.open(HELPERS)
        # So that only the filter stands in the way, and not the holding of writes.
        surfer.session.oversight.person_has_control = surfer.session.oversight.person_has_acted = True
        page = surfer.session.tab.page
        for name, to in targets.items():
            via = site.add(f"/via/{to.port}", Reply(status=302, headers={"Location": f"http://{to}/"}))
            await page.evaluate(f"([to, via]) => {{ {CHANNELS[name]} }}", [str(to), via])
        if opened:
            await until(lambda: set(CHANNELS) - reached)
        else:
            failure_at = surfer.session.network.failure_at
            await until(lambda: [name for name, to in targets.items() if failure_at(to) != "private"])
            assert not reached
    assert not surfer.person.asked


async def test_no_udp_leaves_the_browser(chat, site):
    """A plain Chromium on the same page is the control."""
    surfer = chat()
    await surfer.open(HELPERS)
    async with async_playwright() as playwright:
        plain = await playwright.chromium.launch(
            executable_path=find_browser(Settings()),
            args=[
                "--disable-features=WebRtcHideLocalIpsWithMdns",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            ],
        )
        control = await plain.new_page()
        await control.goto(site.url)
        for script in UDP.values():
            with socket.socket(type=socket.SOCK_DGRAM) as listener:
                listener.bind(("127.0.0.1", 0))
                listener.setblocking(False)
                port = listener.getsockname()[1]
                await asyncio.wait_for(surfer.session.tab.page.evaluate(f"port => {script}", port), 30)
                with pytest.raises(BlockingIOError):
                    listener.recv(2000)
                await control.evaluate(f"port => {{ {script} }}", port)
                assert await asyncio.wait_for(asyncio.get_running_loop().sock_recv(listener, 2000), 30)
        await plain.close()
