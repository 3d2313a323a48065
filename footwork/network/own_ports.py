"""The ports of Footwork, its database and its browser servers, on any machine. Every chat's filter refuses them."""

import socket
from collections import Counter
from collections.abc import Sequence
from ipaddress import ip_address

from footwork.policy.hosts import Endpoint, IpAddress, is_loopback, normal_host
from footwork.store.chats import Store
from footwork.store.workers import ListeningServer, postgres_endpoints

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


def protect_database() -> None:
    for host, port in postgres_endpoints():
        protect_server(Endpoint(normal_host(host), port), _addresses_of(host))


def announce_app(store: Store, port: int) -> None:
    host = socket.gethostname()
    addresses = {"127.0.0.1", *map(str, _addresses_of(host))}
    store.workers.announce(ListeningServer(normal_host(host), port, " ".join(sorted(addresses))))


def protect_apps(store: Store) -> None:
    for host, port, addresses in store.workers.listeners():
        protect_server(Endpoint(host, port), [ip_address(each) for each in addresses.split()])


def _addresses_of(host: str) -> list[IpAddress]:
    try:
        return [ip_address(str(each[4][0]).partition("%")[0]) for each in socket.getaddrinfo(host, None)]
    except OSError:
        return []
