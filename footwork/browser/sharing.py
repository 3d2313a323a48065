"""Once the team has seen something private, nothing goes to a site that the person did not name without their say."""

from collections import deque
from typing import get_args
from urllib.parse import urldefrag

from footwork.browser.cards import Cards, DeclinedError
from footwork.core.events import PrivateSeen, SentValue
from footwork.network.filter import Filter
from footwork.policy.addresses import origin_as_written
from footwork.policy.card_values import card_values, masked_address
from footwork.policy.hosts import as_ip, endpoint_of, site_of
from footwork.policy.intent import FormField
from footwork.policy.ip_ranges import Zone
from footwork.policy.outgoing import Outgoing
from footwork.policy.oversight import Oversight
from footwork.policy.reach import Refusal, zone_at

_VISITS_KEPT = 1000


class Sharing:
    def __init__(self, oversight: Oversight, cards: Cards, network: Filter) -> None:
        self._network = network
        self._oversight = oversight
        self._cards = cards
        self._query: str | None = None
        self._cleared: set[str] = set()
        """The sites that the person has let this action reach."""
        self._visited: deque[str] = deque(maxlen=_VISITS_KEPT)

    def begin(self, query: str | None = None) -> None:
        self._query, self._cleared = query, set()

    def note_seen(self, addresses: list[str]) -> None:
        for address in addresses:
            if (
                not self._oversight.trust.seen_private
                and address.startswith("http")
                and self._network.is_private(address)
            ):
                self.note_private(address)

    def note_private(self, address: str) -> None:
        if not self._oversight.trust.seen_private:
            self._oversight.journal.emit(PrivateSeen(origin=origin_as_written(address)))

    def note_visit(self, address: str) -> None:
        """Going back to it tells the site nothing new."""
        if (page := urldefrag(address).url) not in self._visited:
            self._visited.append(page)

    def clear(self, address: str) -> None:
        self._cleared.add(site_of(address))

    def guards(self, address: str) -> bool:
        trust = self._oversight.trust
        is_free = self._oversight.person_has_control or trust.named(address) or trust.allows("share", address)
        return trust.seen_private and not is_free and site_of(address) not in self._cleared

    async def before_looking_up(self, address: str) -> None:
        """Any other host is left to the network filter first, whose own card may make this one needless."""
        if _has_public_name(address):
            await self.before_opening(address)

    async def before_opening(self, address: str) -> None:
        label, value = ("Address", address) if self._query is None else ("Search for", self._query)
        if address != "about:blank":
            await self.before_giving(address, label, value, pictured=False)

    async def before_giving(self, address: str, label: str, value: str, *, pictured: bool = True) -> None:
        if not self.guards(address):
            return
        if not await self._cards.ask("share", address, [SentValue(label=label, value=value)], pictured=pictured):
            raise DeclinedError(address)
        self.clear(address)

    def must_ask_to_enter(self, request: Outgoing, source: str) -> bool:
        is_return = not request.is_write and request.url in self._visited
        return self.guards(request.url) and site_of(request.url) != site_of(source) and not is_return

    async def approves_entry(self, request: Outgoing, fields: list[FormField]) -> bool:
        if not _has_public_name(request.url) and await self._network.obstacle(request.url) in get_args(Refusal):
            # The filter will refuse it whatever the person says, and explains why.
            return True
        values = [SentValue(label="Address", value=masked_address(request.url, fields))]
        values += card_values(request, fields) if request.body else []
        return await self._cards.ask("share", request.url, values)


def _has_public_name(address: str) -> bool:
    """Its owner hears of each look-up, and the name itself can hold a message."""
    endpoint = endpoint_of(address)
    return endpoint is not None and as_ip(endpoint.host) is None and zone_at(endpoint.host, None) is Zone.PUBLIC
