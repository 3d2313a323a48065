"""The person, as the agents see them."""

from typing import Protocol

from footwork.core.events import PersonSaid


class Human(Protocol):
    @property
    def present(self) -> bool:
        """Whether anyone could ever answer a question."""
        ...

    async def ask(self, question: str) -> None:
        """Show the question and wait, without limit, until there is a message to take."""
        ...

    def has_spoken(self) -> bool:
        """Whether a message is waiting that the team has not taken."""
        ...

    async def until_spoken(self) -> None: ...

    def take_messages(self) -> list[PersonSaid]: ...
