"""Running one chore with one contender, against a fresh site and the scripted model."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.serving import NOT_FOUND, Request, Response, serve
from benchmarks.speed.chores import Chore
from benchmarks.speed.contenders import FOOTWORK, ChatServer, Contender, Venue, Worker
from benchmarks.speed.dialects import ChoreFailedError
from benchmarks.speed.player import Player, Record
from benchmarks.speed.site import Site


class Arena:
    def __init__(self, browser: Path, logs: Path) -> None:
        self.versions: dict[str, str] = {}
        self._browser = browser
        self._logs = logs
        self._running: dict[str, Contender] = {}
        self._player: Player | None = None

    @contextmanager
    def opened(self) -> Iterator[None]:
        with TemporaryDirectory(prefix="speed-", ignore_cleanup_errors=True) as homes, serve(self._answer) as model:
            self._venue = Venue(self._browser, f"{model}/v1", Path(homes), self._logs)
            try:
                yield
            finally:
                for name in list(self._running):
                    self.stop(name)

    def run(self, name: str, plan: Callable[[Site], Chore], *, flash: bool = False, weigh: bool = False) -> Record:
        site, record = Site(), Record()
        chore = plan(site)
        try:
            contender = self._running.get(name) or self._start(name)
            with serve(site.respond) as origin:
                address = origin + chore.path
                self._player = player = Player(chore, address, contender.dialect, contender.process, weigh=weigh)
                record = player.record
                contender.do(f"Open {address} and {chore.request}.", address, flash=flash)
            if record.failure or not player.is_done:
                raise ChoreFailedError("it stopped before the work was done")
            if not chore.site_agrees():
                raise ChoreFailedError("the site's records do not show the work done")
        except (ChoreFailedError, OSError) as error:
            record.failure = record.failure or str(error)
            print(f"{name} failed at {chore.path}: {record.failure}", file=sys.stderr)
            # It may still be working, and must not talk to the next chore's model.
            self.stop(name)
        return record

    def is_running(self, name: str) -> bool:
        return name in self._running

    def stop(self, name: str) -> None:
        if contender := self._running.pop(name, None):
            contender.process.stop()

    def _start(self, name: str) -> Contender:
        home = Path(mkdtemp(dir=self._venue.homes))
        contender = ChatServer(self._venue, home) if name == FOOTWORK else Worker(name, self._venue, home)
        self._running[name] = contender
        self.versions[name] = contender.wait_until_ready()
        return contender

    def _answer(self, request: Request) -> Response:
        return self._player.respond(request) if self._player else NOT_FOUND
