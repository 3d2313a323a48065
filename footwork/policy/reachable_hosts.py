"""Where one chat may connect."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from publicsuffixlist import PublicSuffixList

from footwork.policy.host_lists import HostPattern
from footwork.policy.hosts import Endpoint, IpAddress, Zone, is_under, zone_of
from footwork.policy.oversight import Account
from footwork.policy.practice_site import PRACTICE_ENDPOINT
from footwork.policy.trust import Trust

Refusal = Literal["blocked", "not_allowed", "forbidden", "own_port", "needs_admin", "private"]
"""Only the last can be lifted by asking the person."""

_METADATA_NAMES = (
    "metadata",
    "metadata.google.internal",
    "metadata.goog",
    "instance-data",
    "instance-data.ec2.internal",
)


@dataclass(frozen=True)
class HostLists:
    allowed: Sequence[HostPattern] = ()
    blocked: Sequence[HostPattern] = ()
    private: Sequence[HostPattern] = ()
    search: frozenset[Endpoint] = frozenset()
    own: Endpoint | None = None
    """Where people open Footwork, if that is through a reverse proxy."""


@dataclass
class ReachableHosts:
    """Decides whether one chat may connect to a host."""

    trust: Trust
    lists: HostLists = field(default_factory=HostLists)
    public_names: set[str] = field(default_factory=set)
    """Whoever runs such a name can point it inwards at any moment, so having typed it opens nothing private."""
    account: Account = field(default_factory=Account)

    def refuses_name(self, endpoint: Endpoint) -> Refusal | None:
        """What can be told before a look-up, which would itself tell the name's owner something."""
        if endpoint.host in _METADATA_NAMES:
            return "forbidden"
        if endpoint == self.lists.own:
            return "own_port"
        if _covers(self.lists.blocked, endpoint):
            return "blocked"
        if self.lists.allowed and not _covers(self.lists.allowed, endpoint) and not self._is_listed(endpoint):
            return "not_allowed"
        return None

    def learn(self, host: str, addresses: Sequence[IpAddress | None]) -> None:
        """Called with a whole answer before any of it is judged, since one answer can mix public and private."""
        if any(zone_at(host, each) is Zone.PUBLIC for each in addresses):
            self.public_names.add(host)

    def refuses(
        self, endpoint: Endpoint, address: IpAddress | None, *, is_own_port: bool = False, is_inside: bool = False
    ) -> Refusal | None:
        """The address is None for a name that only a company's proxy can look up.

        `is_inside` is for a public address that Footwork reaches from behind its firewall.
        """
        zone = zone_at(endpoint.host, address)
        if zone is Zone.FORBIDDEN:
            return "forbidden"
        if is_own_port:
            return "own_port"
        if _covers(self.lists.blocked, endpoint, address):
            return "blocked"
        if refusal := self.refuses_name(endpoint):
            return refusal
        if (zone is Zone.PUBLIC and not is_inside) or self._is_listed(endpoint, address):
            return None
        if (reachable := self.account.reachable_hosts) is not None and not _covers(reachable, endpoint, address):
            return "needs_admin"
        return None if zone is Zone.PUBLIC or self._is_named(endpoint) else "private"

    def holds_private_things(self, endpoint: Endpoint, address: IpAddress | None) -> bool:
        """The practice site, and a search engine that is open for no other reason, show nothing of the person's."""
        if zone_at(endpoint.host, address) is Zone.PUBLIC or endpoint == PRACTICE_ENDPOINT:
            return False
        is_named = self._is_named(endpoint) or _covers(self.lists.private, endpoint, address)
        return is_named or endpoint not in self.lists.search

    def may_be_inside(self, endpoint: Endpoint) -> bool:
        """Whether it is open by its name, and not known to be public."""
        return self._is_named(endpoint) or (self._is_listed(endpoint) and endpoint.host not in self.public_names)

    def is_trusted_name(self, endpoint: Endpoint) -> bool:
        """A public site could pose as a private one by giving its name a private address too."""
        return endpoint.host not in self.public_names or self.trust.approved(*endpoint) or self._is_listed(endpoint)

    def _is_listed(self, endpoint: Endpoint, address: IpAddress | None = None) -> bool:
        is_service = endpoint == PRACTICE_ENDPOINT or endpoint in self.lists.search
        return is_service or _covers(self.lists.private, endpoint, address)

    def _is_named(self, endpoint: Endpoint) -> bool:
        return self.trust.approved(*endpoint) or (
            self.trust.typed(*endpoint) and endpoint.host not in self.public_names
        )


def zone_at(host: str, address: IpAddress | None) -> Zone:
    """With no address to go by, a name is public when anyone could register it: not wiki, nas.local or hr.corp."""
    if address is not None:
        return zone_of(address)
    return Zone.PUBLIC if _suffixes().privatesuffix(host) and not is_under(host, "arpa") else Zone.PRIVATE


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList(accept_unknown=False, only_icann=True)


def _covers(patterns: Sequence[HostPattern], endpoint: Endpoint, address: IpAddress | None = None) -> bool:
    return any(pattern.covers(endpoint, address) for pattern in patterns)
