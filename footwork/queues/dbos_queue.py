"""The one DBOS instance of a process, and the way to queue rows for others'. It opens no port and calls nobody.

Only DBOS's blocking calls are used: its async ones take over the event loop's thread pool, and end it on closing.
"""

import asyncio
import contextvars
import logging
import sqlite3
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError, Future
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, ClassVar

from dbos import DBOS, DBOSClient
from filelock import FileLock

from footwork.store.chats import Store
from footwork.store.database import postgres_address

Tick = Callable[[str, str], Awaitable[None]]
"""Takes a schedule's name and the time that is due, in ISO 8601. After a crash it may get the same ones again."""
TakeRow = Callable[[str, int], Awaitable[None]]
"""Takes a batch's id and a row's number. The row may have been taken back meanwhile."""

_QUEUE = "schedules"
# Each worker has a queue of its own, since a batch's cookies are with the one that did its last row.
_ROWS_OF = "rows-"
_SECONDS_BETWEEN_LOOKS_FOR_ROWS = 0.1
_KEPT_FOR = timedelta(hours=1)
# DBOS takes up only work of its own version, and by default that changes with the code.
_VERSION = "1"
_log = logging.getLogger(__name__)


class _Connection(sqlite3.Connection):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.execute("PRAGMA journal_mode=WAL")
        self.execute("PRAGMA synchronous=NORMAL")


def _address(home: Path) -> str:
    if address := postgres_address():
        return address
    (path := home / "queue.db").touch(mode=0o600)
    return f"sqlite:///{path}"


class RowQueues:
    """Puts a batch's rows on workers' queues. It takes nothing from any queue."""

    def __init__(self, home: Path) -> None:
        self._client = DBOSClient(
            system_database_url=_address(home), system_database_pool_size=1, retry_connection_errors=False
        )

    def enqueue(self, worker: str, batch: str, number: int) -> None:
        self._client.enqueue(
            {"workflow_name": "row", "queue_name": _ROWS_OF + worker, "app_version": _VERSION}, batch, number
        )

    def close(self) -> None:
        self._client.destroy()


class DbosQueue:
    """The running DBOS, which passes schedules' ticks and queued rows to the event loop."""

    current: ClassVar["DbosQueue | None"] = None

    def __init__(
        self, home: Path, store: Store, tick: Tick, take_row: TakeRow | None, loop: asyncio.AbstractEventLoop
    ) -> None:
        if DbosQueue.current:
            DbosQueue.current.close()
        self.tick, self.take_row = tick, take_row
        self._store, self._loop = store, loop
        self._under_way: set[Future[None]] = set()
        self._closed = threading.Event()
        DbosQueue.current = self
        # With a handler of its own, DBOS adds none for the terminal.
        logging.getLogger("dbos").handlers = [logging.NullHandler()]
        DBOS(
            config={
                "name": "footwork",
                "system_database_url": _address(home),
                "db_engine_kwargs": {} if postgres_address() else {"connect_args": {"factory": _Connection}},
                "sys_db_pool_size": 3,
                "use_listen_notify": False,
                "application_version": _VERSION,
                # Or one process would take another's work under way for its own from before a crash.
                "executor_id": store.process,
                "enable_otlp": False,
                "log_level": "WARNING",
                "scheduler_polling_interval_sec": 1,
                # Closing waits for the next poll.
                "notification_listener_polling_interval_sec": 0.2,
            }
        )
        DBOS.listen_queues([_QUEUE, _ROWS_OF + store.process])
        with FileLock(home / "migrate.lock"):
            DBOS.launch()
        DBOS.register_queue(_QUEUE)
        if take_row:
            DBOS.register_queue(_ROWS_OF + store.process, polling_interval_sec=_SECONDS_BETWEEN_LOOKS_FOR_ROWS)

    def schedule(self, name: str, cron: str, zone: str) -> None:
        """Adds or replaces it."""
        DBOS.apply_schedules(
            [
                {
                    "schedule_name": name,
                    "workflow_fn": _due,
                    "schedule": cron,
                    "context": [name],
                    "cron_timezone": zone,
                    "queue_name": _QUEUE,
                }
            ]
        )

    def names(self) -> set[str]:
        return {each["schedule_name"] for each in DBOS.list_schedules()}

    def unschedule(self, name: str) -> None:
        DBOS.delete_schedule(name)

    def close(self) -> None:
        """Work that is cut off stays pending, as after a crash."""
        if DbosQueue.current is self:
            self._closed.set()
            DBOS.destroy()
            DbosQueue.current = None
            for work in list(self._under_way):
                work.cancel()

    def handle(self, handler: Callable[..., Awaitable[None]], *arguments: object) -> None:
        async def handled() -> None:
            await handler(*arguments)

        # In an empty context, or whatever the handler starts would count as part of this workflow.
        work = contextvars.Context().run(asyncio.run_coroutine_threadsafe, handled(), self._loop)
        self._under_way.add(work)
        try:
            work.result()
        except CancelledError:
            if self._closed.is_set():
                # DBOS records an ordinary exception as the workflow's end.
                raise SystemExit from None
        except Exception:
            _log.exception("The queued work for %s failed", arguments[0])
        finally:
            self._under_way.discard(work)

    def tidy(self) -> None:
        """Takes up the ticks of dead processes, and forgets what is over."""
        brief: dict[str, Any] = {"load_input": False, "load_output": False}
        for queue in DBOS.list_queues():
            # Never run again: the row's batch has taken it back, or knows that it may have been sent.
            if queue.name.startswith(_ROWS_OF) and not self._store.is_alive(queue.name.removeprefix(_ROWS_OF)):
                if left := DBOS.list_workflows(queue_name=queue.name, **brief):
                    DBOS.delete_workflows([each.workflow_id for each in left])
                DBOS.delete_queue(queue.name)
        pending = DBOS.list_workflows(status="PENDING", queue_name=_QUEUE, **brief)
        processes = {each.executor_id for each in pending if each.executor_id}
        DBOS.recover_workflows([each for each in processes if not self._store.is_alive(each)])
        before = (datetime.now(UTC) - _KEPT_FOR).isoformat()
        while old := DBOS.list_workflows(status=["SUCCESS", "ERROR"], end_time=before, limit=500, **brief):
            DBOS.delete_workflows([each.workflow_id for each in old])


@DBOS.workflow(name="due")
def _due(at: datetime, context: list[str]) -> None:
    if DbosQueue.current:
        DbosQueue.current.handle(DbosQueue.current.tick, context[-1], at.isoformat())


@DBOS.workflow(name="row")
def _row(batch: str, number: int) -> None:
    if DbosQueue.current and DbosQueue.current.take_row:
        DbosQueue.current.handle(DbosQueue.current.take_row, batch, number)
