"""The lists of hosts in the settings."""

import re
from dataclasses import dataclass, replace
from ipaddress import IPv4Network, IPv6Network, ip_network

from footwork.policy.hosts import Endpoint, IpAddress, as_ip, canonical_host, is_under

_ENTRY = re.compile(
    r"(?:https?://)?(?P<wildcard>\*?\.)?(?P<host>\[[^\]]+\]|[^:/\[\]]+)(?P<bits>/\d{1,3})?(?::(?P<port>\d{1,5}|\*))?/?",
    re.IGNORECASE,
)
_BARE_IPV6 = re.compile(r"\A([0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*)(?=/\d+\Z|\Z)", re.IGNORECASE)


@dataclass(frozen=True)
class HostPattern:
    host: str | IPv4Network | IPv6Network
    subdomains: bool = False
    ports: tuple[int, ...] | None = None
    """None is any port."""

    def covers(self, endpoint: Endpoint, address: IpAddress | None = None) -> bool:
        """A range covers any name that leads into it, so it needs the address that was looked up."""
        if self.ports is not None and endpoint.port not in self.ports:
            return False
        if isinstance(self.host, str):
            return is_under(endpoint.host, self.host) if self.subdomains else endpoint.host == self.host
        address = address or as_ip(endpoint.host)
        return address is not None and (getattr(address, "ipv4_mapped", None) or address) in self.host


def site_patterns(text: str) -> tuple[HostPattern, ...]:
    """A site includes its subdomains, and every port unless one is given. An address includes all its names."""
    patterns = _patterns(text, usual_ports=None)
    return tuple(
        replace(each, host=ip_network(each.host)) if as_ip(str(each.host)) else replace(each, subdomains=True)
        for each in patterns
    )


def private_host_patterns(text: str) -> tuple[HostPattern, ...]:
    """These open things, so each means no more than it says: the web's two ports, and no subdomains."""
    return _patterns(text, usual_ports=(80, 443))


def _patterns(text: str, usual_ports: tuple[int, ...] | None) -> tuple[HostPattern, ...]:
    patterns = []
    for entry in filter(None, map(str.strip, text.split(","))):
        try:
            patterns.append(_pattern(entry, usual_ports))
        except ValueError:
            raise ValueError(
                f"{entry!r} is not a host; write it like example.com or 10.0.0.5:8080, with commas between hosts"
            ) from None
    if text.strip() and not patterns:
        raise ValueError("it names no host")
    return tuple(patterns)


def _pattern(entry: str, usual_ports: tuple[int, ...] | None) -> HostPattern:
    match = _ENTRY.fullmatch(_BARE_IPV6.sub(r"[\1]", entry))
    if not match:
        raise ValueError(entry)
    host, port = canonical_host(match["host"]), match["port"]
    if (match["wildcard"] and as_ip(host)) or (port not in (None, "*") and not 0 < int(port) < 65536):
        raise ValueError(entry)
    ports = usual_ports if port is None else None if port == "*" else (int(port),)
    return HostPattern(ip_network(host + match["bits"]) if match["bits"] else host, bool(match["wildcard"]), ports)
