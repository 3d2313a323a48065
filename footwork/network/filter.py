"""One chat's way out: look the name up, judge each address, and connect to one that passed."""

import asyncio
import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit
from weakref import WeakKeyDictionary, WeakSet

from pydantic import AliasChoices, Field

from footwork.core.errors import FootworkError
from footwork.core.settings import PREFIX, FromEnvironment, load_settings
from footwork.network.company_proxy import CompanyProxies, CompanyProxy
from footwork.network.dns_connect import (
    Connector,
    Fault,
    NoConnectionError,
    Resolver,
    SystemResolver,
    connect_directly,
    dial,
)
from footwork.network.own_ports import is_protected, is_protected_server, is_this_machine
from footwork.network.resend_guard import UnansweredWrites
from footwork.policy.host_lists import private_host_patterns, site_patterns
from footwork.policy.hosts import Endpoint, IpAddress, Zone, as_ip, endpoint_of, is_loopback, is_under
from footwork.policy.logins import TrustedCertificate
from footwork.policy.outgoing import Outgoing
from footwork.policy.oversight import Account
from footwork.policy.practice_site import PRACTICE_ENDPOINT, PRACTICE_HOST
from footwork.policy.reachable_hosts import HostLists, ReachableHosts, Refusal, zone_at
from footwork.policy.trust import Trust

CONNECT_SECONDS = 25.0
# Behind a company's proxy, the local resolver may never answer for outside names.
_LOOK_UP_SECONDS_WITH_PROXY = 2
_MOST_FAILURES_KEPT = 500
_LOCALHOST = (ip_address("127.0.0.1"), ip_address("::1"))


class NetworkSettings(FromEnvironment):
    allow_sites: str = ""
    block_sites: str = ""
    private_hosts: str = ""
    # The web app checks this one.
    public_url: str = ""
    # Searching checks these two. Here they only open the hosts that they name.
    search_engines: str = Field("", repr=False)
    searxng_url: str = Field("", validation_alias=AliasChoices("SEARXNG_URL", "SEARXNG_BASE_URL"), repr=False)


def load_host_lists() -> HostLists:
    settings = load_settings(NetworkSettings)
    lists = []
    for name, parse in (
        ("allow_sites", site_patterns),
        ("block_sites", site_patterns),
        ("private_hosts", private_host_patterns),
    ):
        try:
            lists.append(parse(getattr(settings, name)))
        except ValueError as error:
            raise FootworkError(f"{PREFIX}{name.upper()} cannot be used: {error}.") from None
    allowed, blocked, private = lists
    search = (endpoint_of(each.strip()) for each in (*settings.search_engines.split(","), settings.searxng_url))
    return HostLists(
        allowed, blocked, private, frozenset(filter(None, search)), endpoint_of(settings.public_url.strip())
    )


class Entries:
    def __init__(self) -> None:
        self.from_outside: WeakSet[Outgoing] = WeakSet()
        """Held navigations that a public page may have started, and that the person must approve."""
        self._expected: tuple[Endpoint | None, str] | None = None

    def expect(self, address: str | None) -> None:
        self._expected = _however_spelled(address) if address else None

    def take_expected(self, request: Outgoing) -> bool:
        if request.method != "GET" or _however_spelled(request.url) != self._expected:
            return False
        self._expected = None
        return True


def _however_spelled(address: str) -> tuple[Endpoint | None, str]:
    """The browser tidies and escapes an address before it asks for it."""
    if (endpoint := endpoint_of(address)) is None:
        return None, address
    parts = urlsplit(address)
    path = posixpath.normpath("/" + unquote(parts.path).replace("\\", "/"))
    return endpoint, re.sub(r"[\s/]", "", f"{path}?{unquote(parts.query)}")


@dataclass(frozen=True)
class AllowedConnection:
    """An open connection that leads to the endpoint."""

    endpoint: Endpoint
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    company: CompanyProxy | None
    is_private: bool = False
    trusted_fingerprint: Callable[[], str] = str
    """Of the certificate that the person trusts there at this moment, if any."""


class Network:
    """What the chats of a process share. Making one checks the settings."""

    def __init__(self, resolve: Resolver | None = None, connect: Connector = connect_directly) -> None:
        load_host_lists()
        self._resolve = resolve or SystemResolver()
        self._connect = connect
        self._public_names: WeakKeyDictionary[Trust, set[str]] = WeakKeyDictionary()

    def filter_for(self, trust: Trust, account: Account | None = None) -> "Filter":
        # A chat outlives its browser session, and so must what it has learnt about names.
        reach = ReachableHosts(
            trust, load_host_lists(), self._public_names.setdefault(trust, set()), account=account or Account()
        )
        return Filter(reach, self._resolve, self._connect)


class Filter:
    def __init__(self, reach: ReachableHosts, resolve: Resolver, connect: Connector) -> None:
        self.unanswered = UnansweredWrites()
        self.hang_ups = 0
        """How often a site has left a write without an answer."""
        self.entries = Entries()
        self.inside: set[Endpoint] = set()
        """The private hosts that have been found open."""
        self.certificates: Mapping[str, TrustedCertificate] | None = None
        """By host and port. None unless the client takes the proxy's stand-ins for them."""
        self._reach = reach
        self._resolve = resolve
        self._connect = connect
        self._companies = CompanyProxies()
        self._start_practice_site: Callable[[], str] | None = None
        self._private: set[Endpoint] = set()
        self._failures: dict[Endpoint, Refusal | Fault] = {}

    def is_private(self, address: str) -> bool:
        """Whether the page or frame at this web address came from the person's own computer or private network."""
        return endpoint_of(address) in self._private

    def is_inside(self, address: str) -> bool:
        """Whether a page at this web address can only have come from a private host."""
        endpoint = endpoint_of(address)
        return endpoint is not None and endpoint in self.inside and self._reach.is_trusted_name(endpoint)

    async def leads_inside(self, address: str) -> bool:
        """Whether it is on a private host that is open. No name is looked up that the person has not given."""
        if (endpoint := endpoint_of(address)) is None:
            return False
        if endpoint not in self.inside and (as_ip(endpoint.host) or self._reach.may_be_inside(endpoint)):
            await self.obstacle(address)
        return endpoint in self.inside

    def open_practice_site(self, start: Callable[[], str]) -> None:
        """`start` is called for each connection to the site's name, and gives the address that it listens at."""
        self._start_practice_site = start

    def refuses_unseen(self, endpoint: Endpoint) -> Refusal | None:
        """What no approval could lift, as far as that is known without looking the name up."""
        literal = as_ip(endpoint.host)
        refusal = self._refuses(endpoint, literal, None) if literal else self._reach.refuses_name(endpoint)
        return None if refusal == "private" else refusal

    def refuses_address(self, endpoint: Endpoint, address: IpAddress) -> Refusal | None:
        """For a client that has looked the name up itself, and is about to connect to this address."""
        self._reach.learn(endpoint.host, [address])
        return self._refuses(endpoint, address, None)

    async def obstacle(self, address: str) -> Refusal | Fault | None:
        """What stands in the way of a web address. It looks the name up, and sends the host nothing."""
        try:
            if endpoint := endpoint_of(address):
                async with asyncio.timeout(CONNECT_SECONDS):
                    await self._route(endpoint, tunnel=address.startswith("https:"))
        except NoConnectionError as error:
            return error.reason
        except TimeoutError:
            return "timed_out"
        return None

    def failure_at(self, endpoint: Endpoint) -> Refusal | Fault | None:
        """Why the latest connection there was not made. A browser passes on nothing that its proxy says."""
        return self._failures.get(endpoint)

    def note_failure(self, endpoint: Endpoint, reason: Refusal | Fault) -> None:
        self.hang_ups += reason == "hung_up"
        self._failures.pop(endpoint, None)
        self._failures[endpoint] = reason
        if len(self._failures) > _MOST_FAILURES_KEPT:
            del self._failures[next(iter(self._failures))]

    async def open(self, endpoint: Endpoint, *, tunnel: bool) -> AllowedConnection:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                addresses, company = await self._route(endpoint, tunnel=tunnel)
                if company:
                    streams = await company.connect(endpoint if tunnel else None)
                else:
                    address, streams = await dial(self._connect, list(filter(None, addresses)), self._port(endpoint))
                    addresses = [address]
        except TimeoutError:
            raise NoConnectionError("timed_out") from None
        self._failures.pop(endpoint, None)
        if any(self._reach.holds_private_things(endpoint, each) for each in addresses):
            self._private.add(endpoint)
        is_private = _has_private(endpoint, addresses)
        return AllowedConnection(endpoint, *streams, company, is_private, lambda: self._trusted_fingerprint(endpoint))

    def _port(self, endpoint: Endpoint) -> int:
        if endpoint == PRACTICE_ENDPOINT and self._start_practice_site:
            return urlsplit(self._start_practice_site()).port or 0
        return endpoint.port

    def _trusted_fingerprint(self, endpoint: Endpoint) -> str:
        trusted = (self.certificates or {}).get(str(endpoint))
        return trusted.fingerprint if trusted else ""

    async def _route(self, endpoint: Endpoint, *, tunnel: bool) -> tuple[list[IpAddress | None], CompanyProxy | None]:
        """The addresses that passed, and the company's proxy if the way leads through it."""
        if refusal := self._reach.refuses_name(endpoint):
            raise NoConnectionError(refusal)
        if is_under(endpoint.host, PRACTICE_HOST):
            # No resolver or company's proxy may say where this name leads.
            if endpoint != PRACTICE_ENDPOINT or not self._start_practice_site:
                raise NoConnectionError("unknown_host")
            self.inside.add(endpoint)
            return [_LOCALHOST[0]], None
        found, company = await self._locate(endpoint, tunnel=tunnel)
        self._reach.learn(endpoint.host, found)
        if _has_private(endpoint, found) or any(self._refuses(endpoint, each, company) for each in found):
            await self._reach.account.refresh()
        refusals = {each: self._refuses(endpoint, each, company) for each in found}
        passed = [address for address, refusal in refusals.items() if not refusal]
        reasons = [refusal for refusal in refusals.values() if refusal]
        # A company's proxy picks the address itself, so there all of them must pass.
        if reasons and (company or not passed):
            can_ask = all(each == "private" for each in reasons) if company else "private" in reasons
            raise NoConnectionError("private" if can_ask else next(each for each in reasons if each != "private"))
        if _has_private(endpoint, passed):
            self.inside.add(endpoint)
        return passed, company

    async def _locate(
        self, endpoint: Endpoint, *, tunnel: bool
    ) -> tuple[Sequence[IpAddress | None], CompanyProxy | None]:
        literal = as_ip(endpoint.host)
        found: Sequence[IpAddress] = (
            [literal] if literal else _LOCALHOST if is_under(endpoint.host, "localhost") else []
        )
        if found and is_loopback(found[0]):
            return found, None
        company = await self._companies.choose(endpoint, tunnel=tunnel)
        try:
            async with asyncio.timeout(_LOOK_UP_SECONDS_WITH_PROXY if company else None):
                found = found or await self._resolve(endpoint.host)
        except TimeoutError:
            found = []
        if not found and not company:
            raise NoConnectionError("unknown_host")
        # To a company's proxy, loopback would mean its own machine.
        return found or [None], None if found and all(map(is_loopback, found)) else company

    def _refuses(self, endpoint: Endpoint, address: IpAddress | None, company: CompanyProxy | None) -> Refusal | None:
        # A company's proxy may run on this machine, and may find that a name leads back here.
        may_lead_here = company is not None and as_ip(endpoint.host) is None
        is_own_port = is_protected(endpoint.port) and (may_lead_here or address is None or is_this_machine(address))
        is_own_port = is_own_port or is_protected_server(endpoint, address)
        # A firewall does not keep a machine from its own public address. The web's ports there are meant for all.
        is_inside = endpoint.port not in (80, 443) and address is not None and is_this_machine(address)
        return self._reach.refuses(endpoint, address, is_own_port=is_own_port, is_inside=is_inside)


def _has_private(endpoint: Endpoint, addresses: Sequence[IpAddress | None]) -> bool:
    return any(zone_at(endpoint.host, each) is not Zone.PUBLIC for each in addresses)
