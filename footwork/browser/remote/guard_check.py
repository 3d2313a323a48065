"""Try a browser's guards on a page of Footwork's own, before any chat is given to it."""

import asyncio
from contextlib import suppress

from playwright.async_api import BrowserContext

from footwork.browser.errors import DriverError
from footwork.browser.remote.addresses import UnusableError
from footwork.network.failures import Fault
from footwork.network.filter import AllowedConnection
from footwork.network.resend_guard import UnansweredWrites
from footwork.policy.hosts import Endpoint
from footwork.policy.reachable_hosts import Refusal

_HOME = "canary.footwork.invalid"
_LOADING_MILLISECONDS = 15_000
_PAGE = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 6\r\nConnection: close\r\n\r\nCanary"
_TRIALS = """async (loopback) => {
  const peer = new RTCPeerConnection();
  let usesUdp = false;
  const gathered = new Promise((done) => {
    peer.onicecandidate = ({ candidate }) => (candidate ? (usesUdp ||= candidate.protocol === "udp") : done());
    // With no network to gather from, the end is never announced.
    setTimeout(done, 500);
  });
  peer.createDataChannel("");
  await peer.setLocalDescription();
  const requests = [fetch("/", { method: "POST" }), fetch(loopback, { mode: "no-cors" })];
  await Promise.allSettled([gathered, ...requests]);
  peer.close();
  return usesUdp;
}"""


class GuardCheck:
    """Tries the guards from a filter's place, and answers for every site itself."""

    def __init__(self) -> None:
        self.unanswered = UnansweredWrites()
        self._asked_for: set[Endpoint] = set()
        self._methods: set[bytes] = set()
        self._port = 0

    async def open(self, endpoint: Endpoint, *, tunnel: bool) -> AllowedConnection:
        self._asked_for.add(endpoint)
        return AllowedConnection(endpoint, *await asyncio.open_connection("127.0.0.1", self._port), None)

    def note_failure(self, endpoint: Endpoint, reason: Refusal | Fault) -> None:
        """Nothing is refused here."""

    async def try_out(self, context: BrowserContext, footwork_at: str) -> None:
        """The context is behind this check's proxy and belongs to no chat, so its writes must be stopped."""
        site = await asyncio.start_server(self._answer, "127.0.0.1", 0)
        self._port = site.sockets[0].getsockname()[1]
        loopback = Endpoint("127.0.0.1", self._port)
        try:
            page = await context.new_page()
            with suppress(DriverError):
                await page.goto(f"http://{_HOME}/", timeout=_LOADING_MILLISECONDS)
            if Endpoint(_HOME, 80) not in self._asked_for:
                raise UnusableError(
                    f"cannot reach Footwork's proxy at {footwork_at} (let its machine connect to any port there, "
                    "or set FOOTWORK_BROWSER_RETURN_HOST to an address that it can reach)"
                )
            uses_udp = await page.evaluate(_TRIALS, f"http://{loopback}/")
        finally:
            site.close()
        found = {
            "it reaches its own machine without the proxy": loopback not in self._asked_for,
            "it sends writes that were not let go": b"POST" in self._methods,
            "its WebRTC uses UDP, which goes round the proxy": uses_udp,
        }
        if faults := [fault for fault, is_so in found.items() if is_so]:
            raise UnusableError(f"cannot be guarded: {', and '.join(faults)}")

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, asyncio.LimitOverrunError):
            self._methods.add((await reader.readuntil(b"\r\n\r\n")).partition(b" ")[0])
            writer.write(_PAGE)
        writer.close()
