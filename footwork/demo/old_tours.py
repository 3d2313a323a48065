"""Tours from before the practice site had a name hold the address that it happened to have, which is long gone."""

import re

from footwork.core.events import ActionDone, Event, RunStarted
from footwork.policy.practice_site import PRACTICE_HOST

_ON_A_PORT = re.compile(r"http://(127\.0\.0\.1:\d+)")


class OldTours:
    """Is given a chat's events in their order. Outside a tour, the same address may be another site's."""

    def __init__(self) -> None:
        self._tour_run: str | None = None
        self._has_opened = False
        self._address = ""
        self.origins: set[str] = set()
        """Where the practice site has been so far."""

    def named(self, event: Event) -> Event:
        """The event as it would be today."""
        if isinstance(event, RunStarted):
            self._tour_run, self._has_opened, self._address = event.run if event.tour else None, False, ""
        if self._tour_run is None or event.run != self._tour_run:
            return event
        if isinstance(event, ActionDone) and not self._has_opened:
            # Every tour begins by opening the practice site.
            self._has_opened = True
            self._address = found[1] if event.ok and (found := _ON_A_PORT.match(event.url)) else ""
        if not self._address:
            return event
        self.origins.add(f"http://{self._address}")
        renamed = re.sub(rf"{re.escape(self._address)}(?!\d)", PRACTICE_HOST, event.model_dump_json())
        return type(event).model_validate_json(renamed)
