"""The passwords of Footwork's own accounts. Hashing blocks, and takes 64 MB while it does."""

import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from footwork.core.errors import FootworkError

SHORTEST, LONGEST = 10, 256
_HASHER = PasswordHasher()


def hash_password(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise FootworkError(f"A password needs {SHORTEST} to {LONGEST} characters; a few words in a row will do.")
    if any(unicodedata.category(each) in ("Cc", "Cs") for each in password):
        raise FootworkError("That password holds a character that cannot be typed on the sign-in page; choose another.")
    return _HASHER.hash(_as_bytes(password))


def is_password(password: str, password_hash: str | None) -> bool:
    """Whether it matches. Takes as long without a hash, so that the time does not tell which names have an account."""
    if password_hash is None:
        _HASHER.hash(_as_bytes(password))
        return False
    try:
        return _HASHER.verify(password_hash, _as_bytes(password))
    except VerificationError:
        return False


def _as_bytes(password: str) -> bytes:
    # Keyboards differ in how they compose a letter with its accent.
    return unicodedata.normalize("NFKC", password).encode(errors="replace")
