"""Logging that keeps prompts, pages and keys out."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from footwork.core.private_files import make_private_folder

# Below WARNING these write whole requests, or addresses that may hold a token.
_TALKATIVE = ("autogen_core", "autogen_agentchat", "chainlit", "alembic", "httpx", "httpx2", "openai", "anthropic")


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
