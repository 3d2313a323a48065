"""A backup's passphrase: from a file, the environment or the terminal. An argument would show in the process list."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from pydantic import SecretStr

from footwork.core.errors import FootworkError
from footwork.core.settings import FromEnvironment, load_settings

_VARIABLE = "FOOTWORK_BACKUP_PASSPHRASE"
HOW_TO_GIVE_ONE = f"Type it at a terminal, set {_VARIABLE}, or use --passphrase-file."
PassphraseFile = Annotated[
    Path | None, typer.Option(help=f"A file whose first line is the passphrase. Or set {_VARIABLE}.")
]


class _PassphraseSetting(FromEnvironment):
    backup_passphrase: SecretStr | None = None


def passphrase_to_seal(file: Path | None, no_secrets: bool) -> str:
    """Empty when the secrets are to be left out."""
    from footwork.core.password_hashes import SHORTEST

    if no_secrets:
        return ""
    if not (passphrase := _given(file)) and _has_terminal():
        passphrase = _ask("Passphrase to seal your keys and passwords (Enter alone leaves them out)")
        if len(passphrase) >= SHORTEST and passphrase != _ask("The same again"):
            raise FootworkError("The two passphrases differ, so no backup was made; try again.")
    return passphrase


def passphrase_to_open(file: Path | None, no_secrets: bool) -> str:
    """Empty only when the person has said to do without the secrets."""
    if no_secrets:
        return ""
    if passphrase := _given(file) or (_ask("The backup's passphrase") if _has_terminal() else ""):
        return passphrase
    raise FootworkError(
        f"This backup's secrets are sealed with a passphrase, so nothing was restored. {HOW_TO_GIVE_ONE} "
        "If it is lost, --no-secrets restores all the rest."
    )


def _given(file: Path | None) -> str:
    if file is None:
        from_environment = load_settings(_PassphraseSetting).backup_passphrase
        return from_environment.get_secret_value().rstrip("\r\n") if from_environment else ""
    try:
        # Windows programs put a mark before what they write.
        with file.expanduser().open(encoding="utf-8-sig") as lines:
            passphrase = lines.readline().rstrip("\n")
    except (OSError, UnicodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not saved as UTF-8"
        raise FootworkError(f"The passphrase cannot be read from {file} ({reason}); check that file.") from None
    if not passphrase:
        raise FootworkError(f"The first line of {file} is empty; write the passphrase there.")
    return passphrase


def _has_terminal() -> bool:
    try:
        if os.name == "nt":
            # There, NUL passes for a terminal, but has no size.
            os.get_terminal_size(sys.stderr.fileno())
        return sys.stdin.isatty()
    except (AttributeError, OSError, ValueError):
        return False


def _ask(question: str) -> str:
    return str(typer.prompt(question, default="", show_default=False, hide_input=True, err=True))
