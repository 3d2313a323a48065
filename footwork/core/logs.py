"""Logging that keeps prompts, pages and keys out."""

import asyncio
import logging
import warnings
from logging.handlers import RotatingFileHandler
from pathlib import Path

from footwork.core.private_files import make_private_folder

# Below WARNING these write whole requests, or addresses that may hold a token.
_TALKATIVE = ("autogen_core", "autogen_agentchat", "alembic", "httpx", "httpx2", "openai", "anthropic")


def log_path(home: Path) -> Path:
    return home / "footwork.log"


def start_logging(home: Path) -> None:
    """Tracebacks go to a file: the terminal is for the person."""
    handler = RotatingFileHandler(
        log_path(make_private_folder(home)), maxBytes=2_000_000, backupCount=1, encoding="utf-8", delay=True
    )
    logging.basicConfig(
        level=logging.WARNING, handlers=[handler], format="%(asctime)s %(levelname)s %(name)s %(message)s", force=True
    )
    logging.captureWarnings(True)
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.WARNING)
    logging.getLogger("autogen_core").addFilter(_is_not_a_stop)
    # Chainlit warns on every visit, about its own ways of finding the welcome text and the chat profiles.
    logging.getLogger("chainlit").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", "coroutine .*(profiles|teams)' was never awaited")


def _is_not_a_stop(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
