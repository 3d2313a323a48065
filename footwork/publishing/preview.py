"""What the sharer is shown before they confirm, and keeping secrets out of it."""

import hashlib
from dataclasses import dataclass

from footwork.core.errors import FootworkError
from footwork.core.secret_patterns import HIDDEN, HIDDEN_KEY, hide_told_secrets
from footwork.policy import known_passwords
from footwork.policy.redaction import Redactor
from footwork.publishing.plain_words import Part


@dataclass(frozen=True)
class PublishPreview:
    files: dict[str, str]
    """All that others will get, by name."""
    notes: list[str]
    parts: list[Part]
    """The same, in plain words."""

    @property
    def version(self) -> str:
        return hashlib.sha256(repr(self.files).encode()).hexdigest()

    def as_seen(self, version: str) -> dict[str, str]:
        if version != self.version:
            raise FootworkError("It has been changed since you looked, so nothing was shared; look at it again.")
        return self.files


def without_secrets(text: str, redact: Redactor) -> str:
    """Also those that Footwork has never met, where the text says what they are."""
    hidden = redact(text).replace(known_passwords.HIDDEN, HIDDEN).replace(HIDDEN_KEY, HIDDEN)
    return hide_told_secrets(hidden)
