"""One page's approved writes, from just before each is let go until what came of it is stored."""

from collections.abc import Iterator
from contextlib import contextmanager

from footwork.core.events import ApprovalAsked, WriteBegun, WritesSettled
from footwork.policy.oversight import Oversight


class WritesInFlight:
    def __init__(self, oversight: Oversight) -> None:
        self._oversight = oversight
        self._unanswered: dict[str, list[tuple[str, str]]] = {}
        """By the id of each write, the method and address of its requests that the site has not answered."""
        self._is_in_step = False

    def begin(self, request: ApprovalAsked) -> None:
        self._oversight.journal.emit(begun := WriteBegun.of(request))
        self._unanswered[begun.id] = []

    def released(self, method: str, url: str) -> None:
        if self._unanswered:
            next(reversed(self._unanswered.values())).append((method, url))

    def answered(self, method: str, url: str) -> None:
        if requests := next((each for each in self._unanswered.values() if (method, url) in each), None):
            requests.remove((method, url))
            self.settle()

    @contextmanager
    def step(self) -> Iterator[None]:
        """Its own writes are settled only as the next begins, by when the team's memory of it is stored too."""
        self.settle()
        self._is_in_step = True
        try:
            yield
        except BaseException:
            self.lose()
            raise
        finally:
            self._is_in_step = False

    def settle(self) -> None:
        if not self._is_in_step and (landed := [write for write, left in self._unanswered.items() if not left]):
            self._oversight.journal.emit(WritesSettled(writes=landed))
            for write in landed:
                del self._unanswered[write]

    def lose(self) -> None:
        """Nobody will learn what became of those that are under way."""
        self.settle()
        self._oversight.trust.doubts.lose(self._unanswered)
        self._unanswered = {}
