"""Adding, listing, removing and testing one user's targets, for the commands and the chat page."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import get_args

from footwork.core.errors import FootworkError
from footwork.network.own_ports import protect_apps, protect_database
from footwork.notifications.delivery import NotSentError, deliver, rehearse
from footwork.notifications.messages import TEST, Message
from footwork.notifications.target_url import checked
from footwork.policy.host_lists import private_host_patterns
from footwork.policy.oversight import Account
from footwork.store.chats import Store
from footwork.store.notification_targets import Attempt, History, Occasion, StoredTargets, Target
from footwork.store.vault import VaultError

OCCASIONS: tuple[Occasion, ...] = get_args(Occasion)
MOST_TARGETS = 10


@dataclass(frozen=True)
class ShownTarget:
    """All of it may be shown to its owner."""

    number: int
    label: str
    on: Sequence[Occasion]
    with_content: bool
    last_sent: Attempt | None = None
    last_failure: Attempt | None = None


class Targets:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.stored = StoredTargets(store.own_folder)

    async def add(self, url: str, on: Iterable[str] = (), *, with_content: bool = False) -> ShownTarget:
        """With no occasion, on all. A URL that is there already only gets the new choices. Nothing is sent."""
        url, occasions = checked(url), _occasions(on)
        label = await rehearse(url, await asyncio.to_thread(self._account))
        target = Target(number=0, url=url, label=label, on=occasions, with_content=with_content)
        return ShownTarget(await asyncio.to_thread(self._keep, target), label, occasions, with_content)

    async def all(self) -> list[ShownTarget]:
        return await asyncio.to_thread(lambda: list(map(self._shown, self.stored.numbers())))

    async def remove(self, numbers: Sequence[int]) -> None:
        """This works while the keyring is locked too."""

        def remove() -> None:
            with self.stored.changing():
                self._check(numbers)
                self.stored.remove(list(numbers))

        await asyncio.to_thread(remove)

    async def test(self, number: int) -> None:
        """Raises, with the reason, unless the service took the message."""
        await asyncio.to_thread(self._check, [number])
        await self.send(number, TEST)

    async def send(self, number: int, message: Message, *, if_still: Target | None = None) -> None:
        """With the owner's rights as they are now. How it went is noted."""
        target = await asyncio.to_thread(self.stored.get, number)
        if not target or (if_still and target != if_still):
            return
        account = await asyncio.to_thread(self._account)
        try:
            await deliver(target.url, message, account)
        except NotSentError as error:
            await asyncio.to_thread(self.note, number, str(error))
            raise
        except asyncio.CancelledError:
            await asyncio.to_thread(self.note, number, "Footwork closed before there was an answer.")
            raise
        await asyncio.to_thread(self.note, number)

    def note(self, number: int, problem: str = "") -> None:
        """Blocks."""
        with self.stored.changing() as record:
            history, attempt = record.targets.setdefault(number, History()), Attempt(at=datetime.now(UTC))
            if problem:
                history.last_failure = attempt.model_copy(update={"problem": problem})
            else:
                history.last_sent = attempt

    def _account(self) -> Account:
        """Raises for an account that has been removed."""
        store, account = self._store, Account()
        protect_database()
        protect_apps(store)
        if not store.users.get(store.owner).is_admin:
            account.is_admin = False
            account.reachable_hosts = private_host_patterns(",".join(store.rules.reachable_hosts()))
        return account

    def _keep(self, target: Target) -> int:
        with self.stored.changing():
            numbers = self.stored.numbers()
            same = [number for number in numbers if self._url_of(number) == target.url]
            if not same and len(numbers) >= MOST_TARGETS:
                raise FootworkError(f"You can have {MOST_TARGETS} targets; remove one first.")
            target.number = same[0] if same else max(numbers, default=0) + 1
            self.stored.put(target)
        return target.number

    def _url_of(self, number: int) -> str | None:
        try:
            return target.url if (target := self.stored.get(number)) else None
        except VaultError:
            return None

    def _shown(self, number: int) -> ShownTarget:
        history = self.stored.record().targets.get(number, History())
        try:
            target = self.stored.get(number)
        except VaultError as error:
            target, history.last_failure = None, Attempt(at=datetime.now(UTC), problem=str(error))
        choices = (target.label, target.on, target.with_content) if target else ("A sealed target", [], False)
        return ShownTarget(number, *choices, history.last_sent, history.last_failure)

    def _check(self, numbers: Sequence[int]) -> None:
        if unknown := set(numbers) - set(self.stored.numbers()):
            raise FootworkError(f"There is no target {min(unknown)}. It may have been removed; look at the list again.")


def _occasions(written: Iterable[str]) -> list[Occasion]:
    names = {name for each in written for name in each.lower().replace(",", " ").split()}
    if unknown := names.difference(OCCASIONS):
        raise FootworkError(f"{min(unknown)[:30]!r} is nothing to be told of; choose from {', '.join(OCCASIONS)}.")
    return [each for each in OCCASIONS if each in names or not names]
