"""The saved choice of model: a plain file, and its key in the vault. It all blocks."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, SecretStr

from footwork.core.errors import FootworkError, ModelSetupError
from footwork.core.private_files import write_private
from footwork.store.service_keys import ServiceKeys
from footwork.store.vault_keys import locked

MODEL_FILE = "model.json"
_OF_A_MODEL = "model "


class SavedModel(BaseModel):
    version: Literal[1, 2] = 2
    provider: str
    model: str
    address: str
    key: SecretStr = Field(default=SecretStr(""), exclude=True)
    """Only while it is not in the vault: version 1 of the file holds it."""

    @property
    def key_name(self) -> str:
        """With the provider and the address in it, neither a crash nor an edit of the file sends a key elsewhere."""
        return f"{_OF_A_MODEL}{self.provider} {self.address}"

    def open_key(self, home: Path) -> str:
        return self.key.get_secret_value() or ServiceKeys(home).get(self.key_name)


def read_model(home: Path) -> SavedModel | None:
    path = home / MODEL_FILE
    try:
        return SavedModel.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError):
        pass  # Raised below, outside this block, because a validation error quotes the file and so the key.
    raise ModelSetupError(
        f"The saved choice of model in {path} is damaged or from a newer Footwork; choose the model again."
    )


def save_model(home: Path, saved: SavedModel) -> None:
    with locked(home / MODEL_FILE):
        _write(home, saved)


def remove_model(home: Path) -> None:
    """This needs no key, so it works on a damaged file and with a locked keyring."""
    with locked(home / MODEL_FILE):
        (home / MODEL_FILE).unlink(missing_ok=True)
        keys = ServiceKeys(home)
        keys.put({name: "" for name in keys.names() if name.startswith(_OF_A_MODEL)})


def move_key_to_vault(home: Path) -> None:
    """If that fails, the file goes on working as it is, and the next start tries again."""
    with suppress(FootworkError):
        if (saved := read_model(home)) and saved.key:
            with locked(home / MODEL_FILE):
                # Another process may have saved a choice meanwhile.
                if read_model(home) == saved:
                    _write(home, saved)


def _write(home: Path, saved: SavedModel) -> None:
    """In this order, the file has its key wherever a crash comes."""
    keys = ServiceKeys(home)
    keys.put({saved.key_name: saved.key.get_secret_value()})
    write_private(home / MODEL_FILE, saved.model_copy(update={"version": 2}).model_dump_json(indent=2), durably=True)
    keys.put({name: "" for name in keys.names() if name.startswith(_OF_A_MODEL) and name != saved.key_name})
