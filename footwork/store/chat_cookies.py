"""What a chat's browser holds, as an encrypted file in the chat's folder. All of it blocks."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from cryptography.fernet import Fernet, InvalidToken
from pydantic import BaseModel, Field

from footwork.core.private_files import write_private
from footwork.policy.logins import is_cookie_of

Storage = dict[str, dict[str, str]]
"""Names and values, by origin."""


class BrowserState(BaseModel):
    cookies: list[dict[str, Any]] = Field(default=[], repr=False)
    local_storage: Storage = Field(default={}, repr=False)
    session_storage: Storage = Field(default={}, repr=False)
    """Of the tab that was in front."""
    followed: list[str] = []
    """The choices to stay signed in that this chat shares with others, who may have newer cookies for them."""

    def without(self, origin: str) -> "BrowserState":
        """With nothing of that site's."""

        def others(storage: Storage) -> Storage:
            return {each: items for each, items in storage.items() if not is_cookie_of(origin, _host(each))}

        return BrowserState(
            cookies=[each for each in self.cookies if not is_cookie_of(origin, each["domain"])],
            local_storage=others(self.local_storage),
            session_storage=others(self.session_storage),
            followed=self.followed,
        )


def _host(origin: str) -> str:
    return urlsplit(origin).hostname or ""


def read_state(path: Path, key: str) -> BrowserState | None:
    """None also when it cannot be opened: the chat then goes on, signed out."""
    try:
        return BrowserState.model_validate_json(Fernet(key).decrypt(path.read_bytes()))
    except (FileNotFoundError, InvalidToken, ValueError):
        return None


def write_state(path: Path, key: str, state: BrowserState) -> None:
    write_private(path, Fernet(key).encrypt(state.model_dump_json().encode()).decode())
