"""A request's values as a person can read them: under the page's own labels, with secrets masked."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, unquote_plus, urlsplit

from footwork.core.events import SentValue
from footwork.policy.intent import FormField
from footwork.policy.outgoing import CONTENT, Outgoing
from footwork.policy.request_words import is_token_name, words_in

MASK = "••••••"
_SECRET_NAME = re.compile(
    r"pass(?:w(?:or)?d|code|phrase)|\b(?:pass|pwd|pw|pin|otp|cvv|cvc|csc|secret)\b|security code|api key"
    r"|(?:card|\bcc) ?(?:num|no\b)|(?:access|auth|refresh) token"
)
_TOKEN = re.compile(r"[\w+/=.:%-]*")
_METHODS = {"DELETE": "Delete", "PUT": "Replace", "PATCH": "Change"}
_LONGEST_VALUE = 20_000
_MOST_VALUES = 400
_SHORTEST_SECRET = 4
_SHORTEST_TELLING_VALUE = 3


def card_values(request: Outgoing, fields: Sequence[FormField]) -> list[SentValue]:
    secrets = [field.value for field in fields if field.secret and field.value]
    rows: list[tuple[str, str]] = []
    tokens: list[str] = []
    blanks: list[str] = []
    for name, value in request.values:
        field = _field_for(name, value, fields)
        label = field.label if field and field.label else plain_name(name)
        if not value:
            blanks.append(label)
        elif is_token_name(name) and _TOKEN.fullmatch(value) and (not field or field.hidden):
            tokens.append(name)
        elif (field and field.secret) or is_secret_name(name) or value in secrets:
            rows.append((label, MASK))
        else:
            rows.append((label, field.options.get(value, value) if field else value))
    if len(rows) > _MOST_VALUES:
        rows[_MOST_VALUES:] = [("Not shown", f"{len(rows) - _MOST_VALUES:,} more values")]
    if blanks:
        rows.append(("Left empty", ", ".join(dict.fromkeys(blanks))))
    if request.method in _METHODS:
        rows.append(("Kind of request", _METHODS[request.method]))
    rows.append(("Sent to", unquote(urlsplit(request.url).path) or "/"))
    if tokens:
        rows.append(("Also sent", f"The site's own security codes ({', '.join(tokens)})"))
    return [SentValue(label=_shown(label, secrets), value=_shown(value, secrets)) for label, value in rows]


def field_values(fields: Sequence[FormField]) -> list[SentValue]:
    """For when the request itself cannot be seen."""
    filled = [field for field in fields if field.value and field.label and not field.hidden and not field.options]
    return [
        *(SentValue(label=field.label, value=MASK if field.secret else field.value) for field in filled),
        SentValue(label="Note", value="Footwork cannot see exactly what this page will send."),
    ]


def masked_address(address: str, fields: Sequence[FormField]) -> str:
    secrets = {field.value for field in fields if field.secret and field.value}
    return re.sub(r"(?<==)[^&#]+", lambda value: MASK if unquote_plus(value[0]) in secrets else value[0], address)


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(" ".join(words_in(name))))


def plain_name(name: str) -> str:
    """Such as "Items 1 unit price" for variables.items.1.unitPrice."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", re.sub(r"^variables\.(?:input\.)?", "", name))
    return " ".join(spaced.split()).capitalize() or name or CONTENT


def _field_for(name: str, value: str, fields: Sequence[FormField]) -> FormField | None:
    """By its name, or else by being the one field that holds the value: scripts rename what they send."""
    for key in (name, name.rpartition(".")[2]):
        if named := [field for field in fields if key in field.names]:
            fitting = [field for field in named if value in field.options or value == field.value]
            return (fitting or named)[0]
    holders = [field for field in fields if field.value == value and not field.hidden]
    is_telling = len(value) >= _SHORTEST_TELLING_VALUE and len({field.label for field in holders}) == 1
    return holders[0] if is_telling else None


def _shown(text: str, secrets: list[str]) -> str:
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, MASK)
    if len(text) > _LONGEST_VALUE:
        return f"{text[:_LONGEST_VALUE]}… (and {len(text) - _LONGEST_VALUE:,} more characters, not shown)"
    return text
