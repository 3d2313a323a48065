"""What a chat's log has left open between two runs: a question that outlived Footwork, or a message with no run."""

from footwork.core.events import (
    ActionDone,
    Event,
    PersonSaid,
    QuestionAsked,
    RowsCounted,
    RunEnded,
    RunStarted,
    SendBegun,
    WriteBegun,
)

Answered = tuple[QuestionAsked, PersonSaid]


class Unfinished:
    """Hears a chat's events, and keeps the question or message that still needs a run."""

    def __init__(self) -> None:
        self.started: RunStarted | None = None
        """With `ended`, of the latest run."""
        self.ended: RunEnded | None = None
        self.question: QuestionAsked | None = None
        """It has no answer yet."""
        self.answers: list[Answered] = []
        """Since anything was last done. A job that starts over is given them again."""
        self.is_answered = False
        """The question that outlived its run has its answer, and no run has taken that up yet."""
        self.untaken: PersonSaid | None = None
        """A message that should have started a run."""
        self._asked: QuestionAsked | None = None

    def hear(self, event: Event) -> None:
        match event:
            case RunStarted():
                self.answers = self.answers if event.answered else []
                self.started, self.ended, self.untaken, self.is_answered = event, None, None, False
                self.question = self._asked = None
            case QuestionAsked():
                self.question = self._asked = event
            case PersonSaid() if self._asked and (self.question or self.is_answered):
                # Handing the browser back and writing make two messages, of which the last counts.
                self.answers = [*self.answers[: -1 if self.is_answered else None], (self._asked, event)]
                self.question, self.is_answered = None, self.ended is not None
            case PersonSaid(run=None, pressed=False):
                self.untaken = event
            case ActionDone() | WriteBegun() | SendBegun() | RowsCounted() if not self.question:
                self.answers = []
            case RunEnded():
                self.ended, self.is_answered = event, False
                self.question = self.question if event.keeps_question else None

    @property
    def question_outlives_run(self) -> bool:
        """A tour's script can only start again from its beginning."""
        return self.question is not None and not (self.started and self.started.tour)
