"""The scripted model for one chore, which also holds the stopwatch."""

import time
from dataclasses import dataclass, field

from benchmarks.processes import Process
from benchmarks.serving import Request, Response
from benchmarks.speed.chores import Chore, Move, Stage
from benchmarks.speed.dialects import ChoreFailedError, Dialect
from benchmarks.speed.wire import Prompt, Reply, encode

_MOST_WAITS = 3


@dataclass
class Record:
    seconds: list[float] = field(default_factory=list)
    """For each stage after the opening, from the reply that asked for it to the first request that showed it done."""
    waits: int = 0
    """Calls spent on waiting, after the opening, because a result was not yet shown."""
    characters: list[int] = field(default_factory=list)
    images: list[int] = field(default_factory=list)
    """These two have an entry for each request."""
    megabytes: float | None = None
    failure: str | None = None


class Player:
    def __init__(self, chore: Chore, address: str, dialect: Dialect, process: Process, *, weigh: bool) -> None:
        self.record = Record()
        self._dialect = dialect
        self._process = process
        self._weigh = weigh
        # A contender that opens the address by itself shows this stage done in its first request.
        self._opening = Stage([Move("open", text=address)], chore.is_open)
        self._stages = [self._opening, *chore.stages]
        self._moves_left: list[Move] | None = None
        self._text_before = ""
        self._seconds = self._replied_at = 0.0
        self._waits = 0

    @property
    def is_done(self) -> bool:
        return not self._stages

    def respond(self, request: Request) -> Response:
        if not request.path.endswith("/chat/completions"):
            return Response(b"{}", "application/json", 404)
        if self._moves_left is not None:
            self._seconds += request.arrived_at - self._replied_at
        prompt = Prompt(request.body)
        self.record.characters.append(prompt.characters)
        self.record.images.append(prompt.images)
        try:
            response = encode(self._reply(prompt), prompt)
        except ChoreFailedError as error:
            self.record.failure = self.record.failure or str(error)
            return Response(b'{"error": {"message": "The script has failed."}}', "application/json", 400)
        # The clock runs only between a reply and the next request, so the script's own time is left out.
        self._replied_at = time.perf_counter()
        return response

    def _reply(self, prompt: Prompt) -> Reply:
        if self._stages and self._stages[0].is_shown(prompt.text, self._text_before) and self._may_have_ended():
            self._end_stage()
        if aside := self._dialect.aside(prompt, is_done=self.is_done):
            return aside
        if self.is_done:
            return self._dialect.conclude()
        if self._moves_left is None:
            self._moves_left, self._text_before = list(self._stages[0].moves), prompt.text
        return self._dialect.ask_for(self._next_moves(self._moves_left), prompt)

    def _may_have_ended(self) -> bool:
        return self._moves_left is not None or self._stages[0] is self._opening

    def _end_stage(self) -> None:
        if self._stages.pop(0) is self._opening:
            # A browser that has just started is still busy with that, which must not count against the first move.
            self._process.wait_until_idle()
        else:
            self.record.seconds.append(self._seconds)
            self.record.waits += self._waits
        self._moves_left, self._seconds, self._waits = None, 0, 0
        if self.is_done and self._weigh:
            # The contender is waiting for this reply, with its page still open.
            self.record.megabytes = self._process.megabytes()

    def _next_moves(self, left: list[Move]) -> list[Move]:
        moves = left[: self._dialect.moves_per_reply]
        del left[: len(moves)]
        if not moves:
            self._waits += 1
            if self._waits > _MOST_WAITS:
                raise ChoreFailedError("the result was never shown")
        return moves or [Move("wait")]
