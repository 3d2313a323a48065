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

    def hear(self, event: Event) -> None:
        """After the event's own message has been drawn."""
        match event:
            case RunStarted():
                self._tour = tour_named(event.tour)
                if self._tour:
                    self._step_list.remove_card(self._card)
            case RunEnded() if self._tour:
                later = TOURS[TOURS.index(self._tour) + 1 :]
                self._card = self._step_list.card(
                    event.id,
                    "NextTour",
                    next={"label": later[0].label, "request": later[0].request} if later else None,
                    again=None if event.status == "done" else self._tour.request,
                )
