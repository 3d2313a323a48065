"""Which column gives each input its value."""

import re
import unicodedata
from collections.abc import Sequence

from footwork.core.errors import FootworkError

_REPEAT = re.compile(r" \(\d+\)$")


def _letters(name: str) -> str:
    """The same for "E-mail:", "e_mail" and "É MAIL"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold())) or name


def match_columns(inputs: Sequence[str], header: Sequence[str]) -> dict[str, str]:
    """Only where exactly one column has the input's name."""
    matches = {}
    for name in inputs:
        alike = [each for each in header if _letters(name) in (_letters(each), _letters(_REPEAT.sub("", each)))]
        if len(alike) == 1:
            matches[name] = alike[0]
    return matches


def suggest_columns(inputs: Sequence[str], header: Sequence[str]) -> dict[str, str]:
    """Also "Email address" for Email, which is only good enough for a person to confirm."""
    matches = match_columns(inputs, header)
    free = [each for each in header if each not in matches.values()]
    for name in (name for name in inputs if name not in matches):
        near = [each for each in free if _letters(name) in _letters(each) or _letters(each) in _letters(name)]
        if len(near) == 1:
            matches[name] = near[0]
            free.remove(near[0])
    return matches


def named(said: str, names: Sequence[str], noun: str) -> str:
    """The one of the names that the person means."""
    exact = [name for name in names if name.split() == said.split()]
    alike = exact or [name for name in names if _letters(name) == _letters(said)]
    if len(alike) != 1:
        raise FootworkError(f"There is no {noun} {said.strip()!r}; use one of: {', '.join(names)}.")
    return alike[0]
