"""Keeping every browser away from the database and from the chat app, on whichever machine they are. It all blocks."""

import socket
from ipaddress import ip_address

from footwork.network.own_ports import protect_server
from footwork.policy.hosts import Endpoint, IpAddress, normal_host
from footwork.store.chats import Store
from footwork.store.workers import ListeningServer, postgres_endpoints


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
