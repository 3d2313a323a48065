"""The key to the saved logins: in the system's keyring, or else in a file that only its owner can read. All blocks."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeVar

from cryptography.fernet import Fernet

from footwork.core.errors import FootworkError
from footwork.core.private_files import write_private

Place = Literal["keyring", "file"]
T = TypeVar("T")

_SERVICE = "Footwork saved logins"
KEYRING_SECONDS = 10.0


class VaultError(FootworkError):
    """The saved logins cannot be opened. They are left as they are."""


def _in_background(work: Callable[[], T]) -> Future[T]:
    """A locked keyring waits for its owner without limit, so this is a thread that cannot keep Footwork open."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:  # Each system's keyring has errors of its own.
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result


def _from_keyring(name: str) -> str | None:
    import keyring

    return keyring.get_password(_SERVICE, name)


def _into_keyring(name: str, key: str) -> bool:
    import keyring

    keyring.set_password(_SERVICE, name, key)
    # A keyring that is switched off takes anything and keeps nothing.
    return _from_keyring(name) == key


def _out_of_keyring(name: str) -> None:
    import keyring

    keyring.delete_password(_SERVICE, name)


class VaultKeys:
    def __init__(self, home: Path) -> None:
        self._file = home / "logins.key"
        self._known: dict[str, str] = {}
        self._asked: dict[str, Future[str | None]] = {}

    def create(self, name: str, *, in_file: bool = False) -> Place:
        key = self._known[name] = Fernet.generate_key().decode()
        with suppress(Exception):
            if not in_file and _in_background(lambda: _into_keyring(name, key)).result(KEYRING_SECONDS):
                return "keyring"
        write_private(self._file, key)
        return "file"

    def get(self, name: str, place: Place) -> str:
        if name not in self._known:
            self._known[name] = self._ask_keyring(name) if place == "keyring" else self._read_file()
        return self._known[name]

    def destroy(self, name: str, place: Place) -> None:
        self._known.pop(name, None)
        self._file.unlink(missing_ok=True)
        if place == "keyring":
            with suppress(Exception):
                _in_background(lambda: _out_of_keyring(name)).result(KEYRING_SECONDS)

    def _read_file(self) -> str:
        try:
            return self._file.read_text(encoding="utf-8").strip()
        except (OSError, ValueError):
            raise VaultError(f"The saved logins cannot be opened without their key, {self._file}.") from None

    def _ask_keyring(self, name: str) -> str:
        # Only the first asking is waited for. The person may still answer it, and should not be asked twice.
        seconds = 0 if name in self._asked else KEYRING_SECONDS
        asking = self._asked[name] = self._asked.get(name) or _in_background(lambda: _from_keyring(name))
        key = None
        with suppress(Exception):
            key = asking.result(seconds)
        if asking.done():
            del self._asked[name]
        if not key:
            raise VaultError("The saved logins cannot be opened; unlock your computer's keyring and try again.")
        return key
