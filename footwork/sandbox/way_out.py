"""Whether code may connect: the person is asked about each host, and then the browser's filter has its say."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from footwork.core.events import ApprovalAsked, ApprovalKind, PrivateSeen, SentValue
from footwork.network.failures import NoConnectionError
from footwork.network.filter import Filter, Line
from footwork.policy.hosts import Endpoint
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
    "unknown_host": "no such host was found",
    "offline": "this computer is offline",
    "timed_out": "it did not answer in time",
    "unreachable": "it could not be reached",
}


class WayOut:
    """One for each run. A yes holds for the run, and a no for the block."""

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

    async def open(self, endpoint: Endpoint, pause: Pause, *, tunnel: bool) -> Line:
        await self.clear(endpoint, pause, f"Connect to {endpoint}", secure=tunnel)
        try:
            line = await self.network.open(endpoint, tunnel=tunnel)
        except NoConnectionError as error:
            self.note(endpoint, error.reason)
            raise
        self.remarks.pop(str(endpoint), None)
        if self.network.is_private(origin := _origin(endpoint, secure=tunnel)) and not self._seen_private:
            self._oversight.journal.emit(PrivateSeen(origin=origin))
        return line

    async def serve_packages(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, pause: Pause) -> None:
        writer.close()

    async def clear(self, endpoint: Endpoint, pause: Pause, action: str, *, secure: bool, purpose: str = "") -> None:
        """Raises NoConnectionError. Nothing is looked up before the person agrees, since a name can carry data."""
        origin = _origin(endpoint, secure=secure)
        if refusal := self.network.refuses_unseen(endpoint):
            self.note(endpoint, refusal)
            raise NoConnectionError(refusal)
        # A site's two usual ports are one question.
        subject = purpose or (endpoint.host if endpoint.port in (80, 443) else str(endpoint))
        await self._ask("network", subject, endpoint, origin, action, pause)
        if await self.network.obstacle(origin) == "private":
            await self._ask("address", str(endpoint), endpoint, origin, action, pause)

    def note(self, endpoint: Endpoint, reason: str) -> None:
        if len(self.remarks) < _MOST_CARDS_FOR_A_BLOCK:
            why = _REASONS.get(reason, "the company's proxy did not let it through")
            self.remarks[str(endpoint)] = f"The code was not connected to {endpoint}: {why}."

    @property
    def _seen_private(self) -> bool:
        return self._oversight.trust.seen_private

    async def _ask(
        self, kind: ApprovalKind, subject: str, endpoint: Endpoint, origin: str, action: str, pause: Pause
    ) -> None:
        question = kind, subject
        if question in self._approved:
            return
        async with self._one_at_a_time:
            if question not in self._approved | self._declined and self._cards < _MOST_CARDS_FOR_A_BLOCK:
                self._cards += 1
                code = SentValue(label="Code", value=self._source)
                request = ApprovalAsked(kind=kind, origin=origin, action=action, values=[code])
                async with pause():
                    agreed = await self._oversight.approver.approves(request)
                (self._approved if agreed else self._declined).add(question)
        if question not in self._approved:
            self.note(endpoint, "declined" if question in self._declined else "too_many")
            raise NoConnectionError("not_allowed")


def _origin(endpoint: Endpoint, *, secure: bool) -> str:
    return f"https://{endpoint}".removesuffix(":443") if secure else f"http://{endpoint}".removesuffix(":80")
