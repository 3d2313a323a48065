"""The person, as the agents see them."""

from typing import Protocol

from footwork.core.events import PersonSaid


class NobodyToAskError(Exception):
    """There is a question and no one to answer it. The text is the question."""


class Human(Protocol):
    async def ask(self, question: str) -> None:
        """Wait, without limit, until the person has something to say; or raise NobodyToAskError."""
        ...

    def has_spoken(self) -> bool:
        """Whether a message is waiting that the team has not taken."""
        ...

    def take_messages(self) -> list[PersonSaid]: ...
