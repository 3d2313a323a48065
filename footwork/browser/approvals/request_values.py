"""A request's values as a person can read them: under the page's own labels, with secrets masked."""

import re
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote, unquote_plus, urlsplit

from footwork.browser.approvals.intent import FormField
from footwork.core.events import SentValue
from footwork.core.secret_patterns import MASK, is_secret_name, is_token_name
from footwork.policy.outgoing import CONTENT, Outgoing, Pair, is_override
from footwork.policy.writes_in_doubt import SENT_TO

_TOKEN = re.compile(r"[\w+/=.:%-]*")
_METHODS = {"DELETE": "Delete", "PUT": "Replace", "PATCH": "Change"}
_LONGEST_VALUE = 20_000
_MOST_VALUES = 400
_SHORTEST_SECRET = 4
_SHORTEST_TELLING_VALUE = 3


def request_values(request: Outgoing, fields: Sequence[FormField]) -> list[SentValue]:
    secrets = [field.value for field in fields if field.secret and field.value]
    rows: list[tuple[str, str]] = []
    tokens: list[str] = []
    blanks: list[str] = []
    method = request.meant_method
    for (name, value), field in zip(request.values, _fields_for(request.values, fields), strict=True):
        if is_override(name) and value.upper() == method and method in _METHODS:
            continue
        label = field.label if field and field.label else plain_name(name)
        if not value:
            blanks.append(label)
        elif is_token_name(name) and _TOKEN.fullmatch(value) and (not field or field.hidden):
            tokens.append(name)
        elif value in secrets or _is_masked(name, field, fields):
            rows.append((label, MASK))
        else:
            rows.append((label, field.options.get(value, value) if field else value))
    if len(rows) > _MOST_VALUES:
        rows[_MOST_VALUES:] = [("Not shown", f"{len(rows) - _MOST_VALUES:,} more values")]
    if blanks:
        rows.append(("Left empty", ", ".join(dict.fromkeys(blanks))))
    if method in _METHODS:
        rows.append(("Kind of request", _METHODS[method]))
    rows.append((SENT_TO, unquote(urlsplit(request.url).path) or "/"))
    if tokens:
        rows.append(("Also sent", f"The site's own security codes ({', '.join(tokens)})"))
    return [
        SentValue(label=without_secrets(label, secrets), value=without_secrets(value, secrets)) for label, value in rows
    ]


def masked_address(address: str, fields: Sequence[FormField]) -> str:
    secrets = {field.value for field in fields if field.secret and field.value}
    return re.sub(r"(?<==)[^&#]+", lambda value: MASK if unquote_plus(value[0]) in secrets else value[0], address)


def plain_name(name: str) -> str:
    """Such as "Items 1 unit price" for variables.items.1.unitPrice."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", re.sub(r"^variables\.(?:input\.)?", "", name))
    return " ".join(spaced.split()).capitalize() or name or CONTENT


def _is_masked(name: str, field: FormField | None, fields: Sequence[FormField]) -> bool:
    """A name such as "pass" is only a guess, which gives way to a field that the page shows openly."""
    if (field and field.secret) or any(each.secret and name in each.names for each in fields):
        return True
    is_open = field and not field.hidden and (field.options or not is_secret_name(field.label or name))
    return is_secret_name(name) and not is_open


def _fields_for(values: list[Pair], fields: Sequence[FormField]) -> list[FormField | None]:
    """The field that each value came from. A wrong label is worse than a plain one, so any doubt gives None."""
    names = {name for field in fields for name in field.names}
    found: dict[int, FormField | None] = {}
    places: defaultdict[str, list[int]] = defaultdict(list)
    for place, (name, value) in enumerate(values):
        if key := next((key for key in (name, name.rpartition(".")[2]) if key in names), None):
            places[key].append(place)
        else:
            found[place] = _holder(value, fields)
    for key, sent in places.items():
        named = [field for field in fields if key in field.names]
        found.update(zip(sent, _paired([values[place][1] for place in sent], named), strict=True))
    return [found[place] for place in range(len(values))]


def _paired(sent: list[str], named: list[FormField]) -> list[FormField | None]:
    """For the values and the fields that share one name."""
    # A field that was typed into is listed twice, and the later entry has its place in the page.
    distinct = [field for at, field in enumerate(named) if not any(_is_same(field, each) for each in named[at + 1 :])]

    def holds(field: FormField, value: str) -> bool:
        if field.options:
            return value in field.options
        return any(_is_same(field, each) and each.value == value for each in named)

    def only_holder(value: str) -> FormField | None:
        holders = [field for field in distinct if holds(field, value)]
        return holders[0] if len(holders) == 1 == sent.count(value) else None

    if len(sent) == len(distinct) and all(map(holds, distinct, sent)):
        return list(distinct)
    if len(sent) == len(distinct) == 1 and not distinct[0].options:
        return list(distinct)
    return [only_holder(value) for value in sent]


def _is_same(one: FormField, other: FormField) -> bool:
    return (one.names, one.label, one.options) == (other.names, other.label, other.options)


def _holder(value: str, fields: Sequence[FormField]) -> FormField | None:
    """Scripts rename what they send, but a text that only one field holds is that field's."""
    holders = [field for field in fields if field.value == value and not field.hidden and not field.options]
    is_telling = len(value) >= _SHORTEST_TELLING_VALUE and len({field.label for field in holders}) == 1
    return holders[0] if is_telling else None


def without_secrets(text: str, secrets: list[str]) -> str:
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, MASK)
    if len(text) > _LONGEST_VALUE:
        return f"{text[:_LONGEST_VALUE]}… (and {len(text) - _LONGEST_VALUE:,} more characters, not shown)"
    return text
