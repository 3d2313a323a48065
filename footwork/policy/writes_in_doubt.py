"""The writes of a chat that may or may not have arrived. None of them goes again unless the person is asked."""

from collections.abc import Iterable

from footwork.core.events import ApprovalAnswered, ApprovalAsked, Event, RunEnded, RunStarted, WriteBegun, WritesSettled

SENT_TO = "Sent to"


class WritesInDoubt:
    def __init__(self) -> None:
        self._under_way: dict[str, WriteBegun] = {}
        self._doubted: dict[str, WriteBegun] = {}
        self._narrowed: set[str] = set()
        """The person has been warned and has allowed the site, so only the very same values are still asked about."""
        self._warned: dict[str, ApprovalAsked] = {}

    def hear(self, event: Event) -> None:
        match event:
            case WriteBegun():
                self._under_way[event.id] = event
            case WritesSettled():
                for write in event.writes:
                    self._under_way.pop(write, None)
                    self._doubted.pop(write, None)
            case RunStarted() | RunEnded():
                self.lose(list(self._under_way))
            case ApprovalAsked() if event.may_repeat:
                self._warned[event.id] = event
            case ApprovalAnswered(decision="approved" | "site") if asked := self._warned.pop(event.approval, None):
                for each in list(self._doubted.values()):
                    if _is_same(each, asked):
                        del self._doubted[each.id]
                    elif event.decision == "site" and _is_alike(each, asked):
                        self._narrowed.add(each.id)

    def lose(self, writes: Iterable[str]) -> None:
        self._doubted |= {each: self._under_way.pop(each) for each in writes if each in self._under_way}

    def about(self, request: ApprovalAsked, *, exactly: bool = False) -> WriteBegun | None:
        """A second try need not be the same to the letter: a model types anew, and a page makes new ids."""
        for each in reversed(self._doubted.values()):
            if _is_same(each, request) or (_is_alike(each, request) and not exactly and each.id not in self._narrowed):
                return each
        return None


def _is_same(write: WriteBegun, request: ApprovalAsked) -> bool:
    """What a field held before may differ at a second try."""
    values = [[(each.label, each.value) for each in card.values] for card in (write, request)]
    return (write.origin, write.headline) == (request.origin, request.headline) and values[0] == values[1]


def _is_alike(write: WriteBegun, request: ApprovalAsked) -> bool:
    paths = [{each.value for each in card.values + card.details if each.label == SENT_TO} for card in (write, request)]
    return write.origin == request.origin and (write.action == request.action or bool(paths[0] & paths[1]))
