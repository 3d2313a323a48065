"""Once the team has seen something private, nothing goes to a site that the person did not name without their say."""

import ipaddress
from collections.abc import Callable
from urllib.parse import urldefrag, urlsplit

from footwork.browser.cards import Cards, DeclinedError
from footwork.core.events import PrivateSeen, SentValue
from footwork.policy.card_values import card_values
from footwork.policy.outgoing import Outgoing, origin_of
from footwork.policy.oversight import Oversight
from footwork.policy.trust import site_of


def _is_private(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return host == "localhost"


class Sharing:
    def __init__(self, oversight: Oversight, cards: Cards) -> None:
        self.is_private: Callable[[str], bool] = _is_private
        self._oversight = oversight
        self._cards = cards
        self._query: str | None = None
        self._cleared: set[str] = set()
        """The sites that the person has let this action reach."""
        self._visited: set[str] = set()

    def begin(self, query: str | None = None) -> None:
        self._query, self._cleared = query, set()

    def note_seen(self, addresses: list[str]) -> None:
        for address in addresses:
            if not self._oversight.trust.seen_private and address.startswith("http") and self.is_private(address):
                self.note_private(address)

    def note_private(self, address: str) -> None:
        if not self._oversight.trust.seen_private:
            self._oversight.journal.emit(PrivateSeen(origin=origin_of(address)))

    def note_visit(self, address: str) -> None:
        """Going back to it tells the site nothing new."""
        self._visited.add(urldefrag(address).url)

    def clear(self, address: str) -> None:
        self._cleared.add(site_of(address))

    def guards(self, address: str) -> bool:
        trust = self._oversight.trust
        is_free = self._oversight.person_has_control or trust.named(address) or trust.allows("share", address)
        return trust.seen_private and not is_free and site_of(address) not in self._cleared

    async def before_opening(self, address: str) -> None:
        """Asked before the browser hears of the address, since even looking up its host can give something away."""
        label, value = ("Address", address) if self._query is None else ("Search for", self._query)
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

    async def approves_entry(self, request: Outgoing) -> bool:
        values = [SentValue(label="Address", value=request.url), *(card_values(request, []) if request.body else [])]
        return await self._cards.ask("share", request.url, values)
