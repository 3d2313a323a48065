"""Which pages the agent has given input to. What any other page sends is not the agent's doing."""

import time
from dataclasses import dataclass, field

from footwork.policy.addresses import origin_as_written
from footwork.policy.intent import FormField
from footwork.policy.writes import Touch

_PARTING_SECONDS = 2


@dataclass
class Touches:
    """Of one tab."""

    level: Touch = "none"
    typed: list[FormField] = field(default_factory=list)
    next_is_opened: bool = False
    """The next document comes from an address that was opened, and not from this page."""
    first_address: str = ""
    """What a pop-up already showed when it was announced."""
    _has_arrived: bool = False
    _address: str = ""
    _left: str = ""
    _left_at: float = float("-inf")

    def arrive(self, address: str) -> None:
        # A pop-up's first document is as much the work of the input as the page that opened it.
        is_first = not self._has_arrived and self.first_address in ("", "about:blank", address)
        if self.level == "input" and not is_first:
            self._left, self._left_at = self._address or self.first_address, time.monotonic()
        if self.next_is_opened:
            self.level, self.typed = "none", []
        elif self.level == "input" and not is_first:
            self.level = "led"
        self._address, self.next_is_opened = address, False
        self._has_arrived |= address.startswith("http")

    def level_for(self, headers: dict[str, str]) -> Touch:
        """A page can save as it is left, and that request may be seen after the next page has arrived."""
        if time.monotonic() - self._left_at > _PARTING_SECONDS:
            return self.level
        from_new_page = headers.get("referer") == self._address != self._left
        from_new_site = headers.get("origin") == origin_as_written(self._address) != origin_as_written(self._left)
        return self.level if from_new_page or from_new_site else "input"
