"""The one DBOS instance of a process. It opens no port and calls nobody.

Only DBOS's blocking calls are used: its async ones take over the event loop's thread pool, and end it on closing.
"""

import asyncio
import contextvars
import logging
import sqlite3
import threading
from collections.abc import Mapping
from concurrent.futures import CancelledError, Future
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

from dbos import DBOS
from filelock import FileLock

from footwork.runs.engine import Handler
from footwork.store.chats import Store

SCHEDULES = "schedules"
_OWN = "process-"
# DBOS takes up only work of its own version, and by default that changes with the code.
_VERSION = "1"
_log = logging.getLogger(__name__)


class _Connection(sqlite3.Connection):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.execute("PRAGMA journal_mode=WAL")
        self.execute("PRAGMA synchronous=NORMAL")


class Durable:
    current: ClassVar["Durable | None"] = None

    def __init__(
        self,
        home: Path,
        store: Store,
        handlers: Mapping[str, Handler],
        loop: asyncio.AbstractEventLoop,
        *,
        takes_schedules: bool,
    ) -> None:
        if Durable.current:
            Durable.current.close()
        self._store, self._handlers, self._loop = store, handlers, loop
        self._queue = _OWN + store.process
        self._under_way: set[Future[None]] = set()
        self._closed = threading.Event()
        Durable.current = self
        path = home / "queue.db"
        path.touch(mode=0o600)
        # With a handler of its own, DBOS adds none for the terminal.
        logging.getLogger("dbos").handlers = [logging.NullHandler()]
        DBOS(
            config={
                "name": "footwork",
                "system_database_url": f"sqlite:///{path}",
                "db_engine_kwargs": {"connect_args": {"factory": _Connection}},
                "application_version": _VERSION,
                # Or a command would take the chat's work under way for its own from before a crash.
                "executor_id": store.process,
                "enable_otlp": False,
                "log_level": "WARNING",
                "scheduler_polling_interval_sec": 1,
                # Closing waits for the next poll.
                "notification_listener_polling_interval_sec": 0.2,
            }
        )
        DBOS.listen_queues([self._queue, *[SCHEDULES] * takes_schedules])
        with FileLock(home / "migrate.lock"):
            DBOS.launch()
        DBOS.register_queue(self._queue)
        DBOS.register_queue(SCHEDULES)
        self._tidy_after_the_dead()

    def enqueue(self, kind: str, *ids: str) -> None:
        DBOS.enqueue_workflow(self._queue, _queued, kind, *ids)
        DBOS.wake_queue(self._queue)

    def schedule(self, name: str, kind: str, cron: str, zone: str) -> None:
        """Adds or replaces it. The kind's handler gets the name and the time that was due, in ISO 8601."""
        DBOS.apply_schedules(
            [
                {
                    "schedule_name": name,
                    "workflow_fn": _due,
                    "schedule": cron,
                    "context": [kind, name],
                    "cron_timezone": zone,
                    "queue_name": SCHEDULES,
                }
            ]
        )

    def unschedule(self, name: str) -> None:
        DBOS.delete_schedule(name)

    def close(self) -> None:
        """Work that is cut off stays pending, as after a crash."""
        if Durable.current is self:
            self._closed.set()
            self._drop(self._queue)
            DBOS.destroy()
            Durable.current = None
            for work in list(self._under_way):
                work.cancel()

    def handle(self, kind: str, *ids: str) -> None:
        async def handled() -> None:
            await self._handlers[kind](*ids)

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
            _log.exception("Queued work of the kind %s failed", kind)
        finally:
            self._under_way.discard(work)

    def _tidy_after_the_dead(self) -> None:
        for queue in DBOS.list_queues():
            if queue.name.startswith(_OWN) and not self._store.is_alive(queue.name.removeprefix(_OWN)):
                self._drop(queue.name)
        pending = DBOS.list_workflows(status="PENDING", queue_name=SCHEDULES, load_input=False, load_output=False)
        processes = {each.executor_id for each in pending if each.executor_id}
        DBOS.recover_workflows([each for each in processes if not self._store.is_alive(each)])

    def _drop(self, queue: str) -> None:
        """A process's own work needs its page, so none can be taken over. The store knows what is left to do."""
        queued = DBOS.list_workflows(queue_name=queue, load_input=False, load_output=False)
        if queued:
            DBOS.delete_workflows([each.workflow_id for each in queued])
        DBOS.delete_queue(queue)


@DBOS.workflow(name="queued")
def _queued(kind: str, *ids: str) -> None:
    if Durable.current:
        Durable.current.handle(kind, *ids)


@DBOS.workflow(name="due")
def _due(at: datetime, context: list[str]) -> None:
    if Durable.current:
        Durable.current.handle(*context, at.isoformat())
