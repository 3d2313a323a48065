"""The ports that Footwork itself listens on. They belong to the process, so every chat's filter refuses them all."""

import socket
from collections import Counter

from footwork.policy.hosts import IpAddress
from footwork.policy.ip_ranges import is_loopback

_listeners: Counter[int] = Counter()


def protect_port(port: int) -> None:
    _listeners[port] += 1


def release_port(port: int) -> None:
    _listeners.subtract([port])


def is_protected(port: int) -> bool:
    return _listeners[port] > 0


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
