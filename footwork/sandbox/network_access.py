"""Which hosts code may reach and which certificates it trusts. The person is asked first, then the network filter."""

import asyncio
import os
import re
import ssl
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from typing import NoReturn

import certifi

from footwork.core.event_wording import code_value
from footwork.core.events import ApprovalAsked, ApprovalKind, PrivateSeen
from footwork.network.dns_connect import NoConnectionError
from footwork.network.filter import AllowedConnection, Filter
from footwork.policy.hosts import Endpoint, endpoint_of
from footwork.policy.oversight import Oversight

Pause = Callable[[], AbstractAsyncContextManager[None]]

_MOST_CARDS_FOR_A_BLOCK = 10
_REASONS = {
    "declined": "the person declined; do not try again unless they ask",
    "too_many": f"one block may ask about {_MOST_CARDS_FOR_A_BLOCK} hosts at most",
    "blocked": "FOOTWORK_BLOCK_SITES blocks it",
    "not_allowed": "it is not in FOOTWORK_ALLOW_SITES",
    "forbidden": "that address is never allowed",
    "own_port": "that is Footwork's own port",
    "private": "it is on a private network",
    "needs_admin": "it is on a private network that is closed to this person; an admin can allow it",
    "unknown_host": "no such host was found",
    "offline": "this computer is offline",
    "timed_out": "it did not answer in time",
    "unreachable": "it could not be reached",
    "certificate": "this computer does not trust its certificate",
}
_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----")


class CodeNetworkAccess:
    """Decides on one run's connections. A yes holds for the run, a no for the block, and a refusal raises."""

    def __init__(self, oversight: Oversight, network: Filter) -> None:
        self.network = network
        self._oversight = oversight
        self._approved: set[tuple[str, str]] = set()
        self._one_at_a_time = asyncio.Lock()
        self.begin("")

    def begin(self, source: str) -> None:
        self.remarks: dict[str, str] = {}
        self._source = source
        self._declined: set[tuple[str, str]] = set()
        self._cards = 0

    async def open(self, endpoint: Endpoint, pause: Pause, *, tunnel: bool) -> AllowedConnection:
        address, action = f"{'https' if tunnel else 'http'}://{endpoint}", f"Connect to {endpoint}"
        # A site's two usual ports are one question.
        subject = endpoint.host if endpoint.port in (80, 443) else str(endpoint)
        await self._ask("network", subject, address, action, pause)
        await self.clear_address(address, action, pause)
        try:
            line = await self.network.open(endpoint, tunnel=tunnel)
        except NoConnectionError as error:
            self.note(endpoint, error.reason)
            raise
        self.remarks.pop(str(endpoint), None)
        if self.network.is_private(address) and not self._oversight.trust.seen_private:
            self._oversight.journal.emit(PrivateSeen(origin=_origin(address)))
        return line

    async def ask_for_packages(self, index: str, first: str, pause: Pause) -> None:
        """A yes opens no connection of the code's own to that host."""
        action = f"Install {first}, and any other Python packages that this task needs"
        await self._ask("network", f"packages from {_origin(index)}", index, action, pause, only_packages=True)

    async def clear_address(self, address: str, action: str, pause: Pause) -> None:
        """As for the browser, a private host that the person did not name is a question of its own."""
        obstacle = await self.network.obstacle(address)
        if obstacle == "private":
            await self._ask("address", _origin(address), address, action, pause)
        elif obstacle:
            self._refuse(_endpoint(address), obstacle)

    def note(self, endpoint: Endpoint, reason: str) -> None:
        why = _REASONS.get(reason, "the company's proxy did not let it through")
        self.remark(str(endpoint), f"The code was not connected to {endpoint}: {why}.")

    def remark(self, subject: str, sentence: str) -> None:
        if len(self.remarks) <= _MOST_CARDS_FOR_A_BLOCK:
            self.remarks[subject] = sentence

    async def _ask(
        self, kind: ApprovalKind, subject: str, address: str, action: str, pause: Pause, *, only_packages: bool = False
    ) -> None:
        """It looks nothing up, since a name can itself carry data."""
        question, endpoint = (kind, subject), _endpoint(address)
        if refusal := self.network.refuses_unseen(endpoint):
            self._refuse(endpoint, refusal)
        if question in self._approved:
            return
        async with self._one_at_a_time:
            if question not in self._approved | self._declined and self._cards < _MOST_CARDS_FOR_A_BLOCK:
                self._cards += 1
                code = code_value(self._source)
                request = ApprovalAsked(
                    kind=kind, origin=_origin(address), action=action, values=[code], only_packages=only_packages
                )
                async with pause():
                    agreed = await self._oversight.approver.approves(request)
                (self._approved if agreed else self._declined).add(question)
        if question not in self._approved:
            self._refuse(endpoint, "declined" if question in self._declined else "too_many")

    def _refuse(self, endpoint: Endpoint, reason: str) -> NoReturn:
        self.note(endpoint, reason)
        raise NoConnectionError("not_allowed")


def _endpoint(address: str) -> Endpoint:
    if endpoint := endpoint_of(address):
        return endpoint
    raise NoConnectionError("unknown_host")


def _origin(address: str) -> str:
    scheme = address.partition(":")[0]
    return f"{scheme}://{_endpoint(address)}".removesuffix(":443" if scheme == "https" else ":80")


def trusted_certificates() -> bytes:
    """This machine's, so that HTTPS works inside too. Only certificates are copied, as such a file can hold a key."""
    named = (os.environ.get(name) for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"))
    found = []
    for file in {ssl.get_default_verify_paths().cafile or certifi.where(), *filter(None, named)}:
        with suppress(OSError):
            found += _CERTIFICATE.findall(Path(file).read_bytes())
    return b"\n".join(dict.fromkeys(found)) + b"\n"
