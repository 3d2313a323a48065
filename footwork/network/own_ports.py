"""The ports that Footwork, its database and its browser servers listen on. Every chat's filter refuses them all."""

import socket
from collections import Counter
from collections.abc import Sequence

from footwork.policy.hosts import Endpoint, IpAddress
from footwork.policy.ip_ranges import is_loopback

_listeners: Counter[int] = Counter()
_servers: dict[Endpoint, set[IpAddress]] = {}


def protect_port(port: int) -> None:
    _listeners[port] += 1


def release_port(port: int) -> None:
    _listeners.subtract([port])


def is_protected(port: int) -> bool:
    return _listeners[port] > 0


def protect_server(endpoint: Endpoint, addresses: Sequence[IpAddress]) -> None:
    # A public address's web ports may serve many other sites, so there only the name is shut.
    own = (each for each in addresses if endpoint.port not in (80, 443) or not each.is_global)
    _servers.setdefault(endpoint, set()).update(own)


def release_server(endpoint: Endpoint) -> None:
    _servers.pop(endpoint, None)


def is_protected_server(endpoint: Endpoint, address: IpAddress | None) -> bool:
    address = getattr(address, "ipv4_mapped", None) or address
    known = {each for server, addresses in _servers.items() if server.port == endpoint.port for each in addresses}
    if endpoint in _servers or address in known:
        return True
    return address is not None and any(map(is_this_machine, known)) and is_this_machine(address)


def is_this_machine(address: IpAddress) -> bool:
    if is_loopback(address):
        return True
    address = getattr(address, "ipv4_mapped", None) or address
    try:
        # Only an address of this machine can be bound. Nothing is sent.
        with socket.socket(socket.AF_INET if address.version == 4 else socket.AF_INET6, socket.SOCK_DGRAM) as probe:
            probe.bind((str(address), 0))
    except OSError:
        return False
    return True
