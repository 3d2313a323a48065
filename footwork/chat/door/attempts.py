"""How often a password may be got wrong. No count that a stranger can fill stops a browser that signed in before."""

import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network, ip_address

WINDOW_SECONDS = 15 * 60
Limits = dict[Hashable, int]


def limits_for(account: Hashable, address: str, known_browser: str | None) -> Limits:
    if known_browser:
        return {("browser", known_browser): 10}
    network = _network_of(address)
    # One address cannot fill the name's count, so it takes many to keep a new browser out.
    return {("both", account, network): 5, ("address", network): 30, ("name", account): 50}


class Attempts:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._made: dict[Hashable, list[float]] = {}
        """In the order of the latest attempt."""

    def take(self, limits: Limits) -> float:
        """Counts an attempt before it is checked, since many can come at once. Or else, the seconds to wait."""
        now = self._clock()
        since = now - WINDOW_SECONDS
        while self._made and max(self._made[oldest := next(iter(self._made))], default=since) <= since:
            del self._made[oldest]
        recent = {key: [at for at in self._made.get(key, []) if at > since] for key in limits}
        if waits := [times[0] - since for key, times in recent.items() if len(times) >= limits[key]]:
            return max(waits)
        for key, times in recent.items():
            self._made.pop(key, None)
            self._made[key] = [*times, now]
        return 0

    def give_back(self, limits: Limits) -> None:
        """The password was right."""
        for key in limits.keys() & self._made.keys():
            del self._made[key][-1:]


def _network_of(address: str) -> str:
    with suppress(ValueError):
        if isinstance(parsed := ip_address(address), IPv6Address):
            # One customer has a whole /64.
            return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address
