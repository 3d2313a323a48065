"""A site that the person did not name gets nothing private without their say.

A memory is known by its words. Once the team has seen anything else that is private, whatever it gives could hold that.
"""

from collections import defaultdict, deque
from typing import get_args
from urllib.parse import urldefrag

from footwork.browser.approvals.ask_person import FROM_OUTSIDE, Cards, DeclinedError
from footwork.browser.approvals.intent import FormField
from footwork.browser.approvals.request_values import masked_address, request_values
from footwork.core.events import PrivateSeen, SentValue
from footwork.core.secret_patterns import MASK
from footwork.network.filter import Filter
from footwork.policy.addresses import origin_as_written
from footwork.policy.hosts import Zone, as_ip, endpoint_of, site_of
from footwork.policy.memory_words import told_by
from footwork.policy.outgoing import Outgoing
from footwork.policy.oversight import Oversight
from footwork.policy.reachable_hosts import Refusal, zone_at

_VISITS_KEPT = 1000
_CHARACTERS_KEPT = 100


class PrivateDataGuard:
    def __init__(self, oversight: Oversight, cards: Cards, network: Filter) -> None:
        self._network = network
        self._oversight = oversight
        self._cards = cards
        self._query: str | None = None
        self._cleared: set[str] = set()
        """The sites that the person has let this action reach."""
        self._visited: deque[str] = deque(maxlen=_VISITS_KEPT)
        self._told: defaultdict[str, set[str]] = defaultdict(set)
        """By site, the words of memories that the person has let it have."""
        self._last_given: defaultdict[str, str] = defaultdict(str)
        """By site, since a word can be typed a key at a time."""

    def begin(self, query: str | None = None) -> None:
        self._query, self._cleared = query, set()
        self._network.entries.expect(None)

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
        return self._oversight.trust.seen_private and not self._is_free(address)

    def _is_free(self, address: str) -> bool:
        trust = self._oversight.trust
        is_open = self._oversight.person_has_control or trust.named(address) or trust.allows("share", address)
        return is_open or site_of(address) in self._cleared

    def _remembered(self, address: str, text: str) -> set[str]:
        """The words of memories in the text that this site may not have yet."""
        memories = self._oversight.trust.memories
        if not memories or self._is_free(address):
            return set()
        return memories.found_in(text) - self._told[site_of(address)]

    def _remembered_in(self, request: Outgoing) -> set[str]:
        values = (f"{name} {value}" for name, value in request.values)
        return self._remembered(request.url, " ".join([told_by(request.url), *values]))

    async def before_looking_up(self, address: str) -> None:
        """Any other host is left to the network filter first, whose own card may make this one needless."""
        if _has_public_name(address):
            await self.before_opening(address)

    async def before_opening(self, address: str) -> None:
        label, value = ("Address", address) if self._query is None else ("Search for", self._query)
        if address != "about:blank":
            words = self._remembered(address, f"{told_by(address)} {self._query or ''}")
            await self._before_sharing(address, SentValue(label=label, value=value), words, pictured=False)
            self._network.entries.expect(address)

    async def before_giving(self, address: str, label: str, value: str, *, pictured: bool = True) -> None:
        earlier = self._last_given[site_of(address)]
        text = told_by(value) if value == address else value
        words = self._remembered(address, text)
        words |= self._remembered(address, earlier + text) - self._remembered(address, earlier)
        # Any page can call its field a password field, and what goes into one is not shown here.
        is_unseen = value == MASK and bool(self._oversight.trust.memories) and not self._is_free(address)
        given = SentValue(label=label, value=value)
        await self._before_sharing(address, given, words, pictured=pictured, is_unseen=is_unseen)
        self._last_given[site_of(address)] = (earlier + text)[-_CHARACTERS_KEPT:]

    async def _before_sharing(
        self, address: str, given: SentValue, words: set[str], *, pictured: bool, is_unseen: bool = False
    ) -> None:
        if words or is_unseen or self.guards(address):
            if not await self._ask(address, [given], words, pictured=pictured):
                raise DeclinedError(address)
            self.clear(address)

    async def _ask(self, address: str, values: list[SentValue], words: set[str], *, pictured: bool = True) -> bool:
        why = [SentValue(label="From your memories", value=", ".join(sorted(words)))] if words else []
        if may_go := await self._cards.ask("share", address, [*values, *why], pictured=pictured):
            self._told[site_of(address)] |= words
        return may_go

    def must_ask_to_enter(self, request: Outgoing, source: str) -> bool:
        if request in self._network.entries.from_outside:
            return True
        is_return = not request.is_write and request.url in self._visited
        if is_return or site_of(request.url) == site_of(source):
            return False
        return self.guards(request.url) or bool(self._remembered_in(request))

    async def approves_entry(self, request: Outgoing, fields: list[FormField]) -> bool:
        if not _has_public_name(request.url) and await self._network.obstacle(request.url) in get_args(Refusal):
            # The filter will refuse it whatever the person says, and explains why.
            return True
        values = [SentValue(label="Address", value=masked_address(request.url, fields))]
        values += request_values(request, fields) if request.body else []
        if request in self._network.entries.from_outside:
            return await self._cards.ask("address", request.url, [*values, FROM_OUTSIDE])
        return await self._ask(request.url, values, self._remembered_in(request))


def _has_public_name(address: str) -> bool:
    """Its owner hears of each look-up, and the name itself can hold a message."""
    endpoint = endpoint_of(address)
    return endpoint is not None and as_ip(endpoint.host) is None and zone_at(endpoint.host, None) is Zone.PUBLIC
