"""The one DBOS instance of a process. It opens no port and calls nobody.

Only DBOS's blocking calls are used: its async ones take over the event loop's thread pool, and end it on closing.
"""

import asyncio
import contextvars
import logging
import sqlite3
import threading
from concurrent.futures import CancelledError, Future
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, ClassVar

from dbos import DBOS
from filelock import FileLock

from footwork.runs.engine import Tick
from footwork.store.chats import Store
from footwork.store.database import postgres_address

_QUEUE = "schedules"
_KEPT_FOR = timedelta(hours=1)
# DBOS takes up only work of its own version, and by default that changes with the code.
_VERSION = "1"
_log = logging.getLogger(__name__)


class _Connection(sqlite3.Connection):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.execute("PRAGMA journal_mode=WAL")
        self.execute("PRAGMA synchronous=NORMAL")


def _in_sqlite(home: Path) -> str:
    (path := home / "queue.db").touch(mode=0o600)
    return f"sqlite:///{path}"


class Durable:
    current: ClassVar["Durable | None"] = None

    def __init__(self, home: Path, store: Store, tick: Tick, loop: asyncio.AbstractEventLoop) -> None:
        if Durable.current:
            Durable.current.close()
        self._store, self._tick, self._loop = store, tick, loop
        self._under_way: set[Future[None]] = set()
        self._closed = threading.Event()
        Durable.current = self
        # With a handler of its own, DBOS adds none for the terminal.
        logging.getLogger("dbos").handlers = [logging.NullHandler()]
        DBOS(
            config={
                "name": "footwork",
                "system_database_url": postgres_address() or _in_sqlite(home),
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
        DBOS.listen_queues([_QUEUE])
        with FileLock(home / "migrate.lock"):
            DBOS.launch()
        DBOS.register_queue(_QUEUE)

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
        if Durable.current is self:
            self._closed.set()
            DBOS.destroy()
            Durable.current = None
            for work in list(self._under_way):
                work.cancel()

    def handle(self, name: str, due: str) -> None:
        async def handled() -> None:
            await self._tick(name, due)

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
            _log.exception("The tick of %s failed", name)
        finally:
            self._under_way.discard(work)

    def tidy(self) -> None:
        """Takes up the ticks of dead processes, and forgets those that are over."""
        brief: dict[str, Any] = {"load_input": False, "load_output": False}
        pending = DBOS.list_workflows(status="PENDING", queue_name=_QUEUE, **brief)
        processes = {each.executor_id for each in pending if each.executor_id}
        DBOS.recover_workflows([each for each in processes if not self._store.is_alive(each)])
        before = (datetime.now(UTC) - _KEPT_FOR).isoformat()
        while old := DBOS.list_workflows(status=["SUCCESS", "ERROR"], end_time=before, limit=500, **brief):
            DBOS.delete_workflows([each.workflow_id for each in old])


@DBOS.workflow(name="due")
def _due(at: datetime, context: list[str]) -> None:
    if Durable.current:
        Durable.current.handle(context[-1], at.isoformat())
