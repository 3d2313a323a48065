"""The writes that the person has approved for a routine, once for many replays."""

import re
from collections.abc import Iterable
from typing import Self

from pydantic import BaseModel

from footwork.policy.intent import Intent
from footwork.policy.outgoing import Outgoing
from footwork.routines.pages import general_page, is_page
from footwork.routines.routine import Step
from footwork.routines.templates import filled

# One address can serve many forms, which then say by such a field what they do.
_COMMAND = re.compile(r"_?(action|op|operation(name)?|cmd|command|do|method|intent|form_?(id|name))", re.IGNORECASE)


class Form(BaseModel, frozen=True):
    step: str
    """The step that sends it."""
    method: str
    address: str
    fields: tuple[str, ...]
    commands: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, step: Step, request: Outgoing, values: Iterable[str]) -> Self:
        return cls(
            step=step.describe(),
            method=request.meant_method,
            address=general_page(_as_web_address(request.url), values),
            fields=tuple(sorted(_names(name for name, _ in request.values))),
            commands=_commands(request),
        )

    def covers(self, step: Step, request: Outgoing, intent: Intent) -> bool:
        # A box that is not ticked sends nothing, so the first row may not have shown it.
        choices = _names(name for field in intent.control.fields if field.options for name in field.names)
        return (
            (self.step, self.method, self.commands) == (step.describe(), request.meant_method, _commands(request))
            and is_page(self.address, {}, _as_web_address(request.url))
            and _names(name for name, _ in request.values) - choices <= set(self.fields)
        )


class Permit(BaseModel, frozen=True):
    """`Replayed.permit` is what one replay was allowed to send. Give it to `replay` to put it in force."""

    routine: str = ""
    forms: tuple[Form, ...] = ()

    def covers(self, routine: str, step: Step, request: Outgoing, intent: Intent) -> bool:
        return routine == self.routine and any(form.covers(step, request, intent) for form in self.forms)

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


def _as_web_address(address: str) -> str:
    return re.sub(r"^ws", "http", address)
