"""Logs as JSON lines, which say whose run each is about and keep prompts, pages and keys out."""

import asyncio
import json
import logging
import os
import sys
import time
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import Context, ContextVar, copy_context
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock

from footwork.core.private_files import make_private_folder
from footwork.core.secret_patterns import environment_secrets, hide_keys, without_values
from footwork.core.settings import FromEnvironment, load_settings

# Below WARNING these write whole requests, or addresses that may hold a token.
_TALKATIVE = ("autogen_core", "autogen_agentchat", "alembic", "httpx", "httpx2", "openai", "anthropic")
_FILE = "footwork.log"
_LARGEST_FILE = 2_000_000
_MOST_UNWRITTEN = 20
_ABOUT: ContextVar[dict[str, str] | None] = ContextVar("about", default=None)
_runs = logging.getLogger("footwork.run")


class LogSettings(FromEnvironment):
    log_to: Literal["file", "stderr"] = "file"


def where_logs_go(home: Path) -> str:
    return f"the file {home / _FILE}" if load_settings(LogSettings).log_to == "file" else "the server's log"


def start_logging(home: Path) -> None:
    """Tracebacks go to a file unless asked otherwise: the terminal is for the person."""
    to_file = load_settings(LogSettings).log_to == "file"
    handler = _SharedFile(make_private_folder(home) / _FILE) if to_file else logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    _runs.setLevel(logging.INFO)
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.WARNING)
    logging.getLogger("autogen_core").addFilter(_is_not_a_stop)
    # Chainlit warns on every visit, about its own ways of finding the welcome text and the chat profiles.
    logging.getLogger("chainlit").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", "coroutine .*(profiles|teams)' was never awaited")


@contextmanager
def about(**ids: str) -> Iterator[None]:
    """Adds these ids to every record made in the block, or by a task that starts in it."""
    token = _ABOUT.set(ids)
    try:
        yield
    finally:
        _ABOUT.reset(token)
        ids.clear()


class RunLog:
    """A run's first and last line. Records made in its `context` carry its ids."""

    def __init__(self, run: str, chat: str, user: str) -> None:
        self._ids = {"run": run, "chat": chat, "user": user}
        self._began = time.monotonic()
        self.context().run(_runs.info, "Run started")

    def context(self) -> Context:
        (context := copy_context()).run(_ABOUT.set, self._ids)
        return context

    def end(self, status: str) -> None:
        facts = {"status": status, "seconds": round(time.monotonic() - self._began, 2)}
        self.context().run(_runs.info, "Run ended", extra={"facts": facts})
        # What the run happened to start, such as the browser, lives on and serves others.
        self._ids.clear()


class _JsonLines(logging.Formatter):
    def __init__(self) -> None:
        super().__init__()
        self._secrets = environment_secrets()

    def format(self, record: logging.LogRecord) -> str:
        message = hide_keys(without_values(super().format(record), self._secrets, "[hidden]"))
        first = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": message,
        }
        source = {"logger": record.name, "pid": record.process}
        return json.dumps(first | (_ABOUT.get() or {}) | getattr(record, "facts", {}) | source)


class _SharedFile(logging.Handler):
    """Several processes write to it. Each line is one append, and none keeps open a file that another has put aside."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._unwritten: deque[bytes] = deque(maxlen=_MOST_UNWRITTEN)

    def emit(self, record: logging.LogRecord) -> None:
        # The usual report of a failure would print the record as it came, with whatever it quotes.
        with suppress(Exception):
            self._unwritten.append(f"{self.format(record)}\n".encode())
            self.flush()

    def flush(self) -> None:
        """What cannot be written now, as when no more files can be opened, goes with the next line or at the exit."""
        if not self._unwritten:
            return
        try:
            with open(self._path, "ab", buffering=0, opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(b"".join(self._unwritten))
                self._unwritten.clear()
                is_full = file.tell() > _LARGEST_FILE
        except OSError:
            return
        if is_full:
            with suppress(OSError), FileLock(f"{self._path}.lock", blocking=False):
                if self._path.stat().st_size > _LARGEST_FILE:
                    self._path.replace(f"{self._path}.1")


def _is_not_a_stop(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
