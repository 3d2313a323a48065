"""The person, as the agents see them."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from footwork.core.events import ApprovalAsked, PersonSaid


class Human(Protocol):
    @property
    def present(self) -> bool:
        """Whether anyone could ever answer a question."""
        ...

    async def ask(self, question: str, plan: Sequence[str] = (), go_on: str = "", answer: str = "") -> None:
        """Show the question and wait, without limit, until there is a message to take."""
        ...

    def has_spoken(self) -> bool:
        """Whether a message is waiting that the team has not taken."""
        ...

    async def until_spoken(self) -> None: ...

    def take_messages(self) -> list[PersonSaid]: ...

    def team_at_work(self) -> AbstractAsyncContextManager[None]:
        """Waits while the person has paused or taken over, and keeps them from taking over half way."""
        ...


class Approver(Protocol):
    async def approves(self, request: ApprovalAsked) -> bool:
        """Show the request and wait, without limit. Callers may overlap; cancelling withdraws the request."""
        ...
