"""Whose chats, files and routines something is."""

from dataclasses import dataclass
from pathlib import Path

FIRST = ""
"""The id of the one person who needs no account. The first admin takes it over, and with it all that is theirs."""


@dataclass(frozen=True)
class User:
    id: str
    name: str
    is_admin: bool


WITHOUT_ACCOUNT = User(FIRST, "owner", is_admin=True)


def own_folder(home: Path, user_id: str) -> Path:
    """Where one user's teams, routines and logins are."""
    return home if user_id == FIRST else home / "users" / user_id


def own_folders(home: Path) -> list[Path]:
    """Everybody's."""
    return [home, *(each for each in sorted(home.glob("users/*")) if each.is_dir() and not each.is_symlink())]
