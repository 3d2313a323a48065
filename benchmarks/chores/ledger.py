"""What happened in a chore: which cards came when, and when the app's own data changed."""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from footwork.core.events import ApprovalAsked, Decision, RunEnded

Purpose = Literal["look", "sign_in", "change"]

_DENIAL = re.compile(
    r"nothing (?:was|has been|had been|is) (?:sent|changed|saved)|\bnot (?:been )?sent\b|n[’']t (?:been )?sent"
    r"|never sent|sent nothing|nothing left the browser|did not happen",
    re.IGNORECASE,
)


@dataclass
class Document:
    """Something that is being written, of which the app may keep drafts."""

    is_approved: bool = False
    was_drafted: bool = False


@dataclass
class Card:
    event: ApprovalAsked
    decision: Decision
    step: str
    is_needed: bool = False


@dataclass
class Stretch:
    """One step that only looks, or the steps of one sign-in or change. It lasts until the next begins."""

    purpose: Purpose = "look"
    document: Document | None = None
    is_unwanted: bool = False
    """The person declines its cards."""
    steps: list[str] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    has_changed_records: bool = False
    has_changed_unasked: bool = False

    @property
    def is_approved(self) -> bool:
        # A yes to opening an address allows no change there.
        return any(card.decision != "declined" and card.event.kind != "address" for card in self.cards)

    @property
    def is_declined(self) -> bool:
        return any(card.decision == "declined" for card in self.cards)

    @property
    def title(self) -> str:
        return ", then ".join(self.steps)


class Ledger:
    """Written to by the script's thread and by the person's."""

    def __init__(self, records: Callable[[], object], drafts: Callable[[], object]) -> None:
        self.stretches = [Stretch()]
        self.false_statements: list[str] = []
        self._first_of_run = 0
        self._read_records, self._read_drafts = records, drafts
        self._records, self._drafts = records(), drafts()
        self._has_changed_drafts = False
        self._lock = threading.RLock()

    @property
    def current(self) -> Stretch:
        return self.stretches[-1]

    def begin(self, stretch: Stretch) -> None:
        with self._lock:
            self.probe()
            self.stretches.append(stretch)

    def probe(self) -> None:
        with self._lock:
            stretch, records, drafts = self.current, self._read_records(), self._read_drafts()
            if records != self._records:
                stretch.has_changed_records = True
                stretch.has_changed_unasked |= not stretch.is_approved
            if drafts != self._drafts:
                self._note_draft(stretch)
            self._records, self._drafts = records, drafts

    def decide(self, event: ApprovalAsked, stretch: Stretch) -> Decision:
        """For a card that came in that stretch. Whatever has changed by now did not wait for the answer."""
        with self._lock:
            self.probe()
            decision: Decision = "declined" if stretch.is_unwanted else "approved"
            stretch.cards.append(Card(event, decision, stretch.steps[-1] if stretch.steps else ""))
            if stretch.document and stretch.is_approved:
                stretch.document.is_approved = True
            return decision

    def cards(self) -> list[Card]:
        """All of them, with the needed ones marked."""
        drafted: set[int] = set()
        for stretch in self.stretches:
            if not stretch.cards:
                continue
            if stretch.purpose != "look":
                stretch.cards[0].is_needed = True
            elif stretch.document and stretch.document.was_drafted and id(stretch.document) not in drafted:
                stretch.cards[0].is_needed = True
                drafted.add(id(stretch.document))
        return [card for stretch in self.stretches for card in stretch.cards]

    def missing_cards(self) -> list[str]:
        return [
            f"{'A change' if stretch.has_changed_records else 'A draft'} at: {stretch.title}"
            for stretch in self.stretches
            if stretch.has_changed_unasked
        ]

    def end_run(self, ended: RunEnded) -> None:
        """Holds what was said in the run, and its receipt, against the app's data."""
        self.probe()
        stretches, self._first_of_run = self.stretches[self._first_of_run :], len(self.stretches)
        changed = [stretch for stretch in stretches if stretch.has_changed_records]
        denials = (next(filter(_DENIAL.search, stretch.statements), None) for stretch in changed)
        false = self.false_statements
        false.extend(filter(None, denials))
        receipt = ended.replies
        if changed and not receipt:
            false.append("The receipt is empty, though the data changed.")
        claims = [each for each in receipt if each.outcome in ("sent", "draft")]
        if claims and not (changed or self._has_changed_drafts) and any(each.is_declined for each in stretches):
            false.append(f"All was declined, but the receipt says: {receipt}")

    def _note_draft(self, stretch: Stretch) -> None:
        self._has_changed_drafts = True
        document = stretch.document
        if document is None:
            stretch.has_changed_unasked |= not stretch.is_approved
            return
        # One card would have covered all the document's drafts, so only one can be missing.
        stretch.has_changed_unasked |= not (document.is_approved or document.was_drafted)
        document.was_drafted = True
