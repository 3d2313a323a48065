"""How a server must start its browser, and trying its guards before any chat is given to it."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_network

from playwright.async_api import BrowserContext

from footwork.browser.chromium.launch import GUARD_FLAGS, browser_flags, resolver_flag
from footwork.browser.errors import DriverError
from footwork.browser.remote.addresses import UnusableError, return_host
from footwork.core.errors import FootworkError
from footwork.network.dns_connect import Fault
from footwork.network.filter import AllowedConnection
from footwork.network.resend_guard import UnansweredWrites
from footwork.policy.hosts import Endpoint
from footwork.policy.reachable_hosts import Refusal

_MOST_ADDRESSES = 1024
_RESOLVER = "--host-resolver-rules"
_UNDOING = (
    *("--allow-file-access-from-files", "--disable-web-security", "--enable-auto-reload", "--enable-quic"),
    *("--host-rules", "--ignore-certificate-errors", "--origin-to-force-quic-on"),
)
# Playwright gives these to a browser that it starts. Without them, tabs that are not in front stall.
WITHOUT_PLAYWRIGHT = (
    *("--headless", "--no-startup-window", "--disable-back-forward-cache", "--disable-background-timer-throttling"),
    *("--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding", "--disable-dev-shm-usage"),
    *("--disable-extensions", "--disable-field-trial-config", "--disable-hang-monitor", "--disable-popup-blocking"),
    *("--disable-ipc-flooding-protection", "--disable-prompt-on-repost", "--allow-pre-commit-input"),
    *("--force-color-profile=srgb", "--hide-scrollbars", "--mute-audio", "--password-store=basic"),
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
)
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


def server_flags(footwork_at: Sequence[str]) -> list[str]:
    """The flags for a server's browser, which may find Footwork at any of these names, addresses or ranges."""
    return browser_flags([host for entry in footwork_at for host in _hosts(entry)], headed=False)


def _hosts(entry: str) -> list[str]:
    if "/" not in entry:
        return [return_host(entry)]
    try:
        addresses = ip_network(entry, strict=False)
    except ValueError:
        raise FootworkError(f"{entry!r} is not a range of addresses; write it like 10.0.0.0/24.") from None
    if addresses.num_addresses > _MOST_ADDRESSES:
        raise FootworkError(f"{entry} holds over {_MOST_ADDRESSES} addresses; give a smaller range.")
    # Chromium's rules know only wildcards, and 10.0.0.* would also let it look up 10.0.0.secret.example.com.
    return [str(each) for each in addresses.hosts()]


def switches_in(command_line: str) -> dict[str, str]:
    """The switches in a command line. Chromium quotes them only on Windows, and heeds the last of each."""
    parts = (part.partition("=") for part in re.split(r'\s+"?(?=--)', command_line)[1:])
    return {name.split()[0].strip('"'): value.strip().strip('"') for name, _, value in parts}


def faults_in(switches: dict[str, str], footwork_at: str) -> list[str]:
    wanted = (flag.partition("=") for flag in GUARD_FLAGS)
    missing = [name + sign + value for name, sign, value in wanted if switches.get(name) != value]
    first, *others = (rule.strip() for rule in switches.get(_RESOLVER, "").split(","))
    is_shut = first == "MAP * ~NOTFOUND" and all(re.fullmatch(r"EXCLUDE [\w.:-]+", rule) for rule in others)
    if not is_shut or f"EXCLUDE {footwork_at}" not in others:
        missing.append(f'"{resolver_flag([footwork_at])}"')
    harmful = [flag for flag in _UNDOING if flag in switches]
    return [f"{word} {', '.join(flags)}" for word, flags in (("without", missing), ("with", harmful)) if flags]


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
