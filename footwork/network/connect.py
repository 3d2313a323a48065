"""Connecting to the first of a host's addresses that answers."""

import asyncio
import errno
from collections.abc import Awaitable, Callable, Sequence
from itertools import chain, zip_longest

from footwork.network.failures import NoConnectionError
from footwork.policy.hosts import IpAddress

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Connector = Callable[[IpAddress, int], Awaitable[Streams]]

_HEAD_START_SECONDS = 0.25


async def connect_directly(address: IpAddress, port: int) -> Streams:
    return await asyncio.open_connection(str(address), port)


async def dial(connect: Connector, addresses: Sequence[IpAddress], port: int) -> tuple[IpAddress, Streams]:
    """Connect to any address. The next is tried as soon as one fails, or alongside a slow one, as browsers do."""
    waiting = _families_in_turn(addresses)
    attempts: dict[asyncio.Future[Streams], IpAddress] = {}
    errors: list[OSError] = []
    try:
        while waiting or attempts:
            if waiting:
                address = waiting.pop(0)
                attempts[asyncio.ensure_future(connect(address, port))] = address
            patience = _HEAD_START_SECONDS if waiting else None
            ended, _ = await asyncio.wait(attempts, timeout=patience, return_when=asyncio.FIRST_COMPLETED)
            for attempt in ended:
                try:
                    return attempts.pop(attempt), attempt.result()
                except OSError as error:
                    errors.append(error)
    finally:
        for attempt in attempts:
            attempt.cancel()
            attempt.add_done_callback(_hang_up)
    # Many connected computers have no route for IPv6.
    has_ipv4 = any(each.version == 4 for each in addresses)
    if has_ipv4 and all(error.errno in (errno.ENETDOWN, errno.ENETUNREACH) for error in errors):
        raise NoConnectionError("offline")
    raise NoConnectionError("timed_out" if any(isinstance(error, TimeoutError) for error in errors) else "unreachable")


def _families_in_turn(addresses: Sequence[IpAddress]) -> list[IpAddress]:
    preferred = [each for each in addresses if each.version == addresses[0].version]
    others = [each for each in addresses if each not in preferred]
    return [each for each in chain.from_iterable(zip_longest(preferred, others)) if each is not None]


def _hang_up(attempt: asyncio.Future[Streams]) -> None:
    if not attempt.cancelled() and not attempt.exception():
        attempt.result()[1].close()
