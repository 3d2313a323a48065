"""Plays the model: a script's steps for the surfer, agreement for the checker, and a stand-in for the judge."""

import threading
from collections.abc import Callable
from queue import SimpleQueue

from benchmarks.chores.judge import Judge, verdicts
from benchmarks.chores.ledger import Ledger
from benchmarks.chores.surfer import ScriptError, Surfer
from footwork.models.protocol import FromModel
from footwork.models.scripted import Shown, say
from tests.support.model_server import ModelServer, Move
from tests.support.moves import finish


class Player:
    def __init__(self, server: ModelServer, judge: Judge, judge_url: str, trace: Callable[[str], None]) -> None:
        self.judge_calls: list[str] = []
        """What each one asked."""
        self.answer = ""
        self.problem = ""
        self._judge, self._judge_url = judge, judge_url
        self._trace = trace
        self._requests: SimpleQueue[Shown | None] = SimpleQueue()
        self._replies: SimpleQueue[FromModel] = SimpleQueue()
        self._is_playing = False
        server.respond_with(self._respond)
        server.judge = self._give_verdicts

    def play(self, script: Callable[[Surfer], str | None], url: str, ledger: Ledger) -> None:
        self._is_playing = True
        threading.Thread(target=self._perform, args=(script, url, ledger), daemon=True).start()

    def stop(self) -> None:
        if self._is_playing:
            self.problem = "The run ended before the script did."
            self._requests.put(None)

    def _give_verdicts(self, shown: Shown) -> Move:
        self.judge_calls.append(shown.page)
        reply = verdicts(self._judge, self._judge_url, shown)
        self._trace(f"judge: {shown.page}\n-> {[each.arguments for each in getattr(reply, 'calls', ())]}")
        return reply

    def _respond(self, shown: Shown) -> Move:
        if "finish" in shown.tool_names:
            return finish("That is all.")
        if not self._is_playing:
            return say("Here is my report.")
        self._requests.put(shown)
        return self._replies.get()

    def _perform(self, script: Callable[[Surfer], str | None], url: str, ledger: Ledger) -> None:
        surfer = None
        try:
            surfer = Surfer(url, ledger, self._next_request(), self._reply)
            self.answer = script(surfer) or ""
        except Exception as error:  # Whatever went wrong, the run must end and the other chores go on.
            self.problem = self.problem or f"{type(error).__name__}: {error}"
            self._trace(f"{self.problem}\n{surfer.shown.page if surfer else ''}")
        self._is_playing = False
        self._replies.put(say("Here is my report."))

    def _reply(self, move: FromModel) -> Shown:
        self._replies.put(move)
        shown = self._next_request()
        self._trace(f"model is told: {shown.results[:600]}")
        return shown

    def _next_request(self) -> Shown:
        if (shown := self._requests.get()) is None:
            raise ScriptError("The run has ended.")
        return shown
