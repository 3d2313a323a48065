"""The writes that the person has approved for a routine, once for many replays."""

import re
from collections.abc import Collection, Iterable
from typing import Self

from pydantic import BaseModel

from footwork.browser.approvals.intent import Intent
from footwork.core.secret_patterns import is_token_or_id_name
from footwork.policy.outgoing import Outgoing
from footwork.routines.templates import ANYTHING, filled, general_page, is_page

DRAFTS = "save a draft"
"""Stands for the step of a draft or an early upload, which a page sends when it likes."""
PRESS = "PRESS"
"""Stands for the method of a press whose change cannot be told from its reads, or cannot be seen."""
# One address can serve many forms, which then say by such a field what they do.
_COMMAND = re.compile(
    r"_?(action|act|task|op|operation(name)?|cmd|command|do|method|intent|form_?(id|name))", re.IGNORECASE
)
# As programs name things: close_account, closeAccount, CLOSE_ACCOUNT. A record's own text seldom looks so.
_KEYWORD = re.compile(r"[a-z][a-zA-Z_.:/-]*|[A-Z_]+|[A-Z][a-z]+(?:[A-Z][a-z]+)+|Delete|Remove|Cancel|True|False")
_ID = re.compile(r"(?i:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})|\b[A-Z\d]+-[A-Z\d]{4,}\b|[^\W_]*\d[^\W_]*")


class Form(BaseModel, frozen=True):
    """One approved write: its step, method, address and fields."""

    step: str
    """The step that sends it."""
    method: str
    address: str
    fields: tuple[str, ...]
    commands: tuple[tuple[str, str], ...] = ()
    pinned: tuple[tuple[str, str], ...] = ()
    """The values of its query and its hidden fields, with gaps for ids, tokens and inputs."""

    @classmethod
    def of(cls, step: str, request: Outgoing, intent: Intent, values: Collection[str]) -> Self:
        return cls(
            step=step,
            method=request.meant_method,
            address=general_page(_as_web_address(request.url), values),
            fields=tuple(sorted(_names(name for name, _ in request.values))),
            commands=_commands(request),
            pinned=tuple(sorted(set(_pinned(request, intent, values)))),
        )

    def covers(self, step: str, request: Outgoing, intent: Intent, values: Collection[str]) -> bool:
        # A box that is not ticked sends nothing, so the first row may not have shown it.
        choices = _names(name for field in intent.control.fields if field.options for name in field.names)
        return (
            (self.step, self.method, self.commands) == (step, request.meant_method, _commands(request))
            and is_page(self.address, {}, _as_web_address(request.url))
            and _names(name for name, _ in request.values) - choices <= set(self.fields)
            and self._has_same_values(request, intent, values)
        )

    def _has_same_values(self, request: Outgoing, intent: Intent, values: Collection[str]) -> bool:
        # An input may happen to be the same word as a fixed value.
        readings = list(zip(_pinned(request, intent, values), _pinned(request, intent, ()), strict=True))
        fixed = {pair for pair in self.pinned if pair[1] != ANYTHING}
        return fixed <= {pair for both in readings for pair in both} and all(
            gapped in self.pinned or whole in self.pinned or whole[1] == ANYTHING for gapped, whole in readings
        )


class Permit(BaseModel, frozen=True):
    """The writes that a routine may send with no card.

    `Replayed.permit` is what one replay was allowed to send. Give it to `replay` to put it in force.
    """

    routine: str = ""
    forms: tuple[Form, ...] = ()

    def describe(self) -> str:
        """Such as: click 'Save', which sends to https://shop.example/customers/add/"""
        told = (f"{form.step}, which sends to {filled(form.address, {})}" for form in self.forms)
        return "; ".join(dict.fromkeys(told))


def _names(names: Iterable[str]) -> set[str]:
    return {re.sub(r"\d+", "#", name) for name in names}


def _commands(request: Outgoing) -> tuple[tuple[str, str], ...]:
    named = {(name, value) for name, value in request.values if _COMMAND.fullmatch(name)}
    mutations = {("query", value) for name, value in request.values if name == "query" and "mutation" in value}
    return tuple(sorted(named | {(name, "".join(re.findall(r"\{\s*(\w+)", value)[:1])) for name, value in mutations}))


def _pinned(request: Outgoing, intent: Intent, values: Collection[str]) -> list[tuple[str, str]]:
    shown = {name for field in intent.control.fields if not field.hidden for name in field.names}
    # A script's JSON often carries the whole record, so there only a command's name tells.
    body = request.values[len(request.query) :] if request.json is None else []
    hidden = [(name, value if _KEYWORD.fullmatch(value) else "") for name, value in body]
    pairs = [(name, value) for name, value in (*request.query, *hidden) if name not in shown]
    return [(re.sub(r"\d+", "#", name), _general(name, value, values)) for name, value in pairs]


def _general(name: str, value: str, values: Collection[str]) -> str:
    if is_token_or_id_name(name):
        return ANYTHING
    for words in sorted((re.findall(r"[^\W_]+", each) for each in values), key=len, reverse=True):
        if words:
            value = re.sub(rf"(?i)(?<![^/=]){'(?:%..|[^a-z0-9])+'.join(words)}(?![^/&?])", "\0", value)
    value = re.sub(r"\0(?:[\W_]*\0)*", "\0", _ID.sub("\0", value))
    return value.replace("\0", ANYTHING) if re.search(r"[^\W_]", value) else ANYTHING


def _as_web_address(address: str) -> str:
    return re.sub(r"^ws", "http", address)
