"""The card at a tour's end, which offers the next tour and the way to a real model."""

from chainlit.element import ElementDict

from footwork.core.events import Event, RunEnded, RunStarted
from footwork.demo.tours import TOURS, Tour, tour_named
from footwork.web.render.step_list import StepList


class TourOffer:
    def __init__(self, step_list: StepList) -> None:
        self._step_list = step_list
        self._tour: Tour | None = None
        self._card: ElementDict | None = None
        self._offer: tuple[str, Tour, bool] | None = None
        """Under which message, after which tour, and whether that came to its end."""

    def hear(self, event: Event) -> None:
        """After the event's own message has been drawn."""
        match event:
            case RunStarted():
                # Its buttons send messages, which would steer this run.
                self._tour = tour_named(event.tour)
                self._step_list.remove_card(self._card)
            case RunEnded() if self._tour:
                self._offer = event.id, self._tour, event.status == "done"
                self._show(*self._offer)
            case RunEnded(needs_model=True) if self._offer:
                # With no model, the tours are still all that the person can do.
                self._show(*self._offer)
            case RunEnded():
                self._offer = None

    def _show(self, message_id: str, tour: Tour, is_done: bool) -> None:
        later = TOURS[TOURS.index(tour) + 1 :]
        following = {"label": later[0].label, "request": later[0].request} if later else None
        self._card = self._step_list.card(
            message_id, "NextTour", next=following, again=None if is_done else tour.request
        )
