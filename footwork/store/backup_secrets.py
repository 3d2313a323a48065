"""What in a data folder opens something, and how a backup seals it. None of it is written in the clear on the way."""

import os
import re
import unicodedata
from base64 import urlsafe_b64encode
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

import yaml
from argon2.low_level import Type, hash_secret_raw
from cryptography.fernet import Fernet, InvalidToken
from pydantic import BaseModel, ConfigDict, Field

from footwork.core.errors import FootworkError, ModelSetupError
from footwork.core.secret_patterns import has_key, secrets_in_address, without_credentials, words_in
from footwork.store.notification_targets import RECORD
from footwork.store.saved_model import MODEL_FILE, read_model
from footwork.store.vault import Contents, Vault, VaultError

SEALED = "secrets.sealed"
_SALT_BYTES = 16
# The second choice of RFC 9106. They are part of the format: with other numbers, no earlier backup would open.
_PASSES, _KIBIBYTES, _LANES = 3, 65_536, 4
# The last is a draft of one of these, which a crash has left.
_OF_A_VAULT = ("logins.*", "services.*", "browser.key", RECORD, "tmp????????")
_OPENS_SOMETHING = re.compile(r"key|token|secret|pass|pwd|auth|cookie|credential|session|\bpat\b")


class WrongPassphraseError(FootworkError):
    def __init__(self) -> None:
        super().__init__("That is not this backup's passphrase, so nothing was restored; try again.")


class BackupSecrets(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", hide_input_in_errors=True)

    vaults: dict[str, Contents] = Field(default={}, repr=False)
    """By their folder's path in the data folder."""
    files: dict[str, bytes] = Field(default={}, repr=False)

    def add_vault(self, home: Path, folder: Path) -> str:
        """A keyring does not come along, so this holds what it opens. Returns why some could not be opened, if so."""
        vault, problem, unopened = Vault(folder), "", []
        try:
            contents = vault.read()
        except VaultError as error:
            contents, problem, unopened = Contents(), str(error), [vault.path]
        try:
            contents.service_keys = vault.service_keys.all()
        except VaultError as error:
            contents.service_keys, problem = vault.service_keys.readable(), str(error)
            unopened.append(vault.service_keys.path)
        self.vaults[folder.relative_to(home).as_posix()] = contents
        self.files |= {path.relative_to(home).as_posix(): path.read_bytes() for path in unopened}
        return problem

    def seal(self, passphrase: str) -> bytes:
        salt = os.urandom(_SALT_BYTES)
        return salt + _cipher(passphrase, salt).encrypt(self.model_dump_json().encode())

    @classmethod
    def unseal(cls, sealed: bytes, passphrase: str) -> "BackupSecrets":
        salt, token = sealed[:_SALT_BYTES], sealed[_SALT_BYTES:]
        if not token:
            raise ValueError("It is cut short.")
        try:
            return cls.model_validate_json(_cipher(passphrase, salt).decrypt(token))
        except InvalidToken:
            raise WrongPassphraseError from None


def _cipher(passphrase: str, salt: bytes) -> Fernet:
    # Keyboards differ in how they compose a letter with its accent.
    typed = unicodedata.normalize("NFKC", passphrase).encode(errors="backslashreplace")
    return Fernet(urlsafe_b64encode(hash_secret_raw(typed, salt, _PASSES, _KIBIBYTES, _LANES, 32, Type.ID, 19)))


def in_own_folder(name: str) -> str:
    """A path in the data folder, as seen from its user's own folder."""
    return re.sub(r"^users/[^/]+/", "", name)


def is_of_a_vault(name: str) -> bool:
    return "/" not in (own := in_own_folder(name)) and any(fnmatch(own, pattern) for pattern in _OF_A_VAULT)


def is_browser_state(name: str) -> bool:
    """It is encrypted already, with a key from its user's vault."""
    return PurePosixPath("/", name).match("/chats/*/browser.state")


def without_secrets(home: Path, name: str) -> bytes | None:
    """None for a file that holds no secret. Otherwise what may be shown of it, which can be nothing."""
    own = PurePosixPath(in_own_folder(name))
    if own.parts[0] != "chats" and (own.name == ".env" or own.name.startswith(".env.")):
        return b""
    if name == MODEL_FILE:
        with suppress(ModelSetupError):
            saved = read_model(home)
            return saved.model_dump_json(indent=2).encode() if saved and saved.key else None
        return b""
    if own.parts[0] == "agents" and own.suffix == ".yaml":
        # One that is broken goes as it is, like any other text that somebody wrote.
        with suppress(yaml.YAMLError, RecursionError):
            return _team_with_variables((home / name).read_bytes())
    return None


def _team_with_variables(written: bytes) -> bytes | None:
    """A tool server then asks for the variable, and says which."""
    team, is_changed = yaml.compose(written, yaml.BaseLoader), False
    servers = _fields(_fields(team).get("mcp_servers")).values()
    for settings in (_fields(server).get(kind) for server in servers for kind in ("env", "headers")):
        for name, node in _fields(settings).items():
            if isinstance(node, yaml.ScalarNode) and _is_secret_setting(name, node.value):
                node.value, is_changed = "${" + "_".join(words_in(name) or ["secret"]).upper() + "}", True
    if not (team and is_changed):
        return None
    return yaml.serialize(team, Dumper=yaml.BaseDumper, allow_unicode=True, encoding="utf-8")


def _fields(node: yaml.Node | None) -> dict[str, yaml.Node]:
    return {str(name.value): value for name, value in node.value} if isinstance(node, yaml.MappingNode) else {}


def _is_secret_setting(name: str, value: str) -> bool:
    if not value or "${" in value:
        return False
    is_in_address = without_credentials(value) != value or secrets_in_address(value)
    return bool(_OPENS_SOMETHING.search(" ".join(words_in(name))) or has_key(value) or is_in_address)
