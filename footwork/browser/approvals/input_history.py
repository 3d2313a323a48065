"""What the agent has done in one tab. What a page sends before that is not the agent's doing."""

import re
import time
from dataclasses import dataclass, field

from footwork.browser.approvals.decision import Touch
from footwork.browser.approvals.intent import Entry, FormField, Intent
from footwork.browser.approvals.request_shapes import Drafts
from footwork.policy.addresses import origin_as_written

_PARTING_SECONDS = 2
_MOST_ENTRIES = 200
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)*")


@dataclass
class InputHistory:
    level: Touch = "none"
    next_level: Touch = "none"
    """That of the next document. One that a button leads to may be finishing what the button began."""
    entries: list[Entry] = field(default_factory=list)
    drafts: Drafts = field(default_factory=Drafts)
    first_address: str = ""
    """What a pop-up already showed when it was announced."""
    _has_arrived: bool = False
    _address: str = ""
    _left: str = ""
    _left_level: Touch = "none"
    _left_at: float = float("-inf")

    def note(self, intent: Intent) -> None:
        self.level = "looked" if intent.only_looks and self.level != "input" else "input"
        self.next_level = "looked" if intent.only_looks else "input"

    def enter(self, entry: Entry) -> None:
        """A field that is edited again keeps the value that it had at first."""
        earlier = self.open_entry(entry.field)
        if earlier:
            entry.field, entry.given = earlier.field, entry.given or ("" if entry.field.toggles else earlier.given)
        others = [each for each in self.entries if each.field.key != entry.field.key or each.field.secret]
        self.entries[:] = [*(each for each in others if each is not earlier), entry][-_MOST_ENTRIES:]

    def open_entry(self, of: FormField) -> Entry | None:
        return next((each for each in self.entries if each.field.key == of.key and each.state == "open"), None)

    def close(self, intent: Intent, *, wrote: bool) -> None:
        """Once an action has been done: what it made of the values that were entered before it."""
        form = intent.control.form
        is_submitted = bool(form and form.is_submitted and form.is_valid)
        is_sent = wrote or bool(is_submitted and form and form.method == "get")
        # Such as Calculate, or the Next of a form with several steps.
        only_works = intent.kind == "press" and not intent.only_looks and not intent.may_change
        for entry in intent.own_entries:
            entry.searches = intent.is_for_searching(entry) if intent.kind == "press" else entry.searches
            entry.is_taken |= only_works and (is_submitted or not (entry.has_own_button or entry.field.is_personal))
            # One field that saves itself says nothing of the others.
            if (is_sent and (intent.kind != "edit" or entry is self.entries[-1])) or intent.backs_out:
                entry.is_taken |= entry.state == "open" or wrote
                entry.state = "used"
                entry.is_committed |= intent.may_change or intent.backs_out

    def note_result(self, before: str, after: str) -> None:
        """Of the page's text around an edit. A converter answers a number with another, and has nothing to save."""
        entry = self.entries[-1]
        if not entry.has_own_button and _NUMBER.fullmatch(entry.given):
            entry.is_taken |= bool({*_NUMBER.findall(after)} - {*_NUMBER.findall(before), entry.given})

    @property
    def unsaved(self) -> list[Entry]:
        """The edits that were not seen to be saved. A choice with no button of its own more often changes the view."""
        edits = (each for each in self.entries if each.has_own_button or (each.given and not each.field.options))
        return [each for each in edits if not (each.searches or each.is_taken or each.is_login)]

    def arrive(self, address: str) -> None:
        # A pop-up's first document is as much the work of the input as the page that opened it.
        if self._has_arrived or self.first_address not in ("", "about:blank", address):
            self._left, self._left_level = self._address or self.first_address, self.level
            self._left_at = time.monotonic()
            self.level, self.drafts = self.next_level, Drafts()
            # A page that moves on by itself is only loading.
            self.next_level = "none" if self.level == "none" else "looked"
            for entry in self.entries:
                entry.is_committed |= entry.state == "left" or entry.is_file
                entry.state = "left" if entry.state == "open" else "used"
        self._address = address
        self._has_arrived |= address.startswith("http")

    def is_parting(self, headers: dict[str, str]) -> bool:
        """A page can save as it is left, and that request may be seen after the next page has arrived."""
        if time.monotonic() - self._left_at > _PARTING_SECONDS or self._left_level != "input":
            return False
        from_new_page = headers.get("referer") == self._address != self._left
        from_new_site = headers.get("origin") == origin_as_written(self._address) != origin_as_written(self._left)
        return not (from_new_page or from_new_site)
