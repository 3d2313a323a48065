"""Telling whether two addresses are the same page, for another record."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import unquote, urlsplit

from footwork.core.secret_patterns import secrets_in_address
from footwork.policy.addresses import origin_of
from footwork.routines.templates import ANYTHING, fits

_ID = re.compile(r"(?:[a-z]{1,5}[-_])?\d+(?:[-_].*|\.\w+)?|[a-z]{0,5}\d{3,}|(?=.*\d.*\d)[\w-]{8,}", re.IGNORECASE)
# A random reference, such as WALK-QKDMCA, may happen to have few digits or none.
_CODE = re.compile(r"[A-Z\d]+[-_][A-Z\d]{4,}|(?=.*\d)[A-Z\d]{5,}")
_SHORTEST_INSIDE = 4
SAME_PAGE = "the same page"
"""Where a write leads that stays, whichever record's page that is."""


def page_of(address: str) -> str:
    """Without its query. An app's route after the # is a part of it."""
    parts = urlsplit(address)
    route = f"/#{parts.fragment.partition('?')[0]}" if parts.fragment.startswith(("/", "!")) else ""
    return origin_of(address) + unquote(parts.path.rstrip("/") + route).rstrip("/") + "/"


def is_id(part: str) -> bool:
    return bool(_ID.fullmatch(part) or _CODE.fullmatch(part))


def general_page(address: str, values: Iterable[str]) -> str:
    """With a gap for each part that is a record's id, or is made from one of the values."""
    origin = origin_of(address)
    slugs = {slug for value in values if (slug := _slug(value))}

    def varies(part: str) -> bool:
        slug = _slug(part)
        holds_value = any(f"-{each}-" in f"-{slug}-" for each in slugs if len(each) >= _SHORTEST_INSIDE)
        return is_id(part) or slug in slugs or holds_value or bool(secrets_in_address(f"{origin}/{part}"))

    parts = page_of(address).removeprefix(origin).split("/")
    return origin + "/".join(ANYTHING if varies(part) else part for part in parts)


def is_page(expected: str, values: Mapping[str, str], address: str) -> bool:
    return fits(expected.rstrip("/") + "/", values, page_of(address), anything="[^/]*")


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.casefold()))
