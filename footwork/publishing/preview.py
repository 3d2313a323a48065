"""What the sharer is shown before they confirm, and keeping secrets out of it."""

import hashlib
import re
from dataclasses import dataclass

from footwork.core.errors import FootworkError
from footwork.policy.redaction import HIDDEN, Redactor

_NAMED = r"(?:pass(?:word|code|phrase)?|pwd|pin|secret|token|(?:api|access|licen[cs]e)[ _-]?key)"
# "The password is never shown" gives none away, so with no sign before it, a value must be more than a word.
_TOLD_SECRET = re.compile(
    rf"""(?<![a-z])({_NAMED}\**(?:\s*[:=]\**[ \t]*(?!\{{)|\s+(?:is\s+)?(?=["'“`]|[^\s{{]*[\d@#$%&])))"""
    r"""(?:"[^"\n]+"|“[^”\n]+”|[^\s&]*[^\s&.,])""",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PublishPreview:
    files: dict[str, str]
    """All that others will get, by name."""
    notes: list[str]

    @property
    def version(self) -> str:
        return hashlib.sha256(repr(self.files).encode()).hexdigest()

    def as_seen(self, version: str) -> dict[str, str]:
        if version != self.version:
            raise FootworkError("It has been changed since you looked, so nothing was shared; look at it again.")
        return self.files


def without_secrets(text: str, redact: Redactor) -> str:
    """Also those that Footwork has never met, where the text says what they are."""
    hidden = redact(text).replace("[password hidden]", HIDDEN).replace("[key hidden]", HIDDEN)
    return _TOLD_SECRET.sub(rf"\1{HIDDEN}", hidden)
