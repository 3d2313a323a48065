"""The part of a vault that holds the keys of model providers, search services and notifications. It all blocks.

It is a file apart from the logins, so that those can be forgotten while the keyring is locked and these stay. Each
key is sealed by itself, so that one can be entered again while the others cannot be opened.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from cryptography.fernet import InvalidToken
from pydantic import TypeAdapter

from footwork.core.private_files import write_private
from footwork.store.vault_keys import Envelope, VaultError, VaultKeys, locked
from footwork.store.version_check import PAIRING

_BY_NAME = TypeAdapter(dict[str, Envelope])
_SECONDS_AFTER_REFUSAL = 0.5


@cache
def _keys_in(home: Path) -> VaultKeys:
    """One for the process: a model's key is needed for every message, and no chat may stand still for the keyring."""
    return VaultKeys(home / "services.key", "The saved keys", _SECONDS_AFTER_REFUSAL)


class ServiceKeys:
    """Those in the data folder itself are the whole server's, and outlast the first account."""

    def __init__(self, home: Path) -> None:
        self.path = home / "services.vault"
        self._keys = _keys_in(home)

    def names(self) -> list[str]:
        return list(self._envelopes_if_whole())

    def get(self, name: str) -> str:
        """Empty if there is none, and a VaultError if it cannot be opened."""
        envelope = self._envelopes().get(name)
        return self._open(envelope) if envelope else ""

    def all(self) -> dict[str, str]:
        return {name: self._open(envelope) for name, envelope in self._envelopes().items()}

    def readable(self) -> dict[str, str]:
        return self._opened(self._envelopes_if_whole())

    def put(self, changes: Mapping[str, str]) -> None:
        """An empty key removes that name."""
        if not any(changes.values()) and not changes.keys() & self.names():
            return
        with locked(self.path):
            before = self._envelopes_if_whole()
            after = {name: each for name, each in before.items() if name not in changes}
            if added := {name: key for name, key in changes.items() if key}:
                like = self._usable(before)
                after |= {name: self._keys.seal(key, like) for name, key in added.items()}
            self._write(after)
            in_use = {each.key_name for each in after.values()}
            for envelope in {each.key_name: each for each in before.values() if each.key_name not in in_use}.values():
                self._keys.destroy(envelope)

    def _usable(self, envelopes: dict[str, Envelope]) -> Envelope:
        # On PostgreSQL, workers on other computers share the folder, and not this one's keyring.
        folder = self.path.parent
        homes = [folder, folder.parent.parent] if folder.parent.name == "users" else [folder]
        in_file = any((home / PAIRING).exists() for home in homes)
        fitting = {name: each for name, each in envelopes.items() if each.key_place == "file" or not in_file}
        opened = self._opened(fitting)
        return envelopes[next(iter(opened))] if opened else self._keys.create(in_file=in_file)

    def _write(self, envelopes: dict[str, Envelope]) -> None:
        if envelopes:
            write_private(self.path, _BY_NAME.dump_json(envelopes), durably=True)
        else:
            self.path.unlink(missing_ok=True)
        if not any(each.key_place == "file" for each in envelopes.values()):
            self._keys.file.unlink(missing_ok=True)

    def _opened(self, envelopes: dict[str, Envelope]) -> dict[str, str]:
        opened = {}
        for name, envelope in envelopes.items():
            with suppress(VaultError):
                opened[name] = self._open(envelope)
        return opened

    def _open(self, envelope: Envelope) -> str:
        try:
            return self._keys.open(envelope)
        except (InvalidToken, ValueError):
            raise self._damaged() from None

    def _envelopes(self) -> dict[str, Envelope]:
        try:
            return _BY_NAME.validate_json(self.path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            raise VaultError(f"{self.path} cannot be used ({error.strerror}).") from None
        except ValueError:
            raise self._damaged() from None

    def _envelopes_if_whole(self) -> dict[str, Envelope]:
        with suppress(VaultError):
            return self._envelopes()
        return {}

    def _damaged(self) -> VaultError:
        return VaultError(f"The saved keys in {self.path} are damaged; restore that file.")
