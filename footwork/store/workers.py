"""The workers that are up, and where the chat apps and the database listen."""

from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Engine, delete, func, insert, make_url, select, update

from footwork.store.database import commit, fetch, fetch_values, postgres_address
from footwork.store.tables import listeners, workers

# A frozen process still holds its lock, so being alive does not show that a worker works.
_LONGEST_SILENCE = timedelta(seconds=30)


class ListeningServer(NamedTuple):
    host: str
    port: int
    addresses: str
    """Of that host, with spaces between."""


def postgres_endpoints() -> list[tuple[str, int]]:
    """Hosts and ports. A server that is reached by a socket file may listen on this machine as well."""
    if not (address := postgres_address()):
        return []
    url = make_url(address)
    given = url.get_dialect()().create_connect_args(url)[1]
    hosts, ports = (str(given.get(name) or "").split(",") for name in ("host", "port"))
    return [(host if host[:1] not in "/@" else "localhost", int(port or 5432)) for host in hosts for port in ports]


class WorkerRegistry:
    def __init__(self, engine: Engine, process: str, is_alive: Callable[[str], bool]) -> None:
        self._engine, self._process, self._is_alive = engine, process, is_alive

    def join(self) -> None:
        self._forget_dead_processes()
        commit(self._engine, insert(workers).values(process=self._process, takes_work=True, seen_at=func.now()))

    def beat(self, *, takes_work: bool) -> None:
        own = update(workers).where(workers.c.process == self._process)
        commit(self._engine, own.values(takes_work=takes_work, seen_at=func.now()))

    def ready(self) -> list[str]:
        return [process for process, takes_work in self.awake().items() if takes_work]

    def awake(self) -> dict[str, bool]:
        """Each worker, and whether it takes more work. Only the database's clock is used, as machines may differ."""
        rows = fetch(self._engine, select(workers, func.now().label("now")).order_by(workers.c.process))
        heard = (row for row in rows if row.now - row.seen_at < _LONGEST_SILENCE)
        return {row.process: row.takes_work for row in heard if self._is_alive(row.process)}

    def announce(self, listener: ListeningServer) -> None:
        self._forget_dead_processes()
        commit(self._engine, insert(listeners).values(process=self._process, **listener._asdict()))

    def listeners(self) -> set[ListeningServer]:
        return {ListeningServer(row.host, row.port, row.addresses) for row in fetch(self._engine, select(listeners))}

    def _forget_dead_processes(self) -> None:
        for table in (workers, listeners):
            known = fetch_values(self._engine, select(table.c.process))
            if dead := [each for each in known if not self._is_alive(each)]:
                commit(self._engine, delete(table).where(table.c.process.in_(dead)))
