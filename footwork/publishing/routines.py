"""Routines as they are shared. Another's is never in one's library, so no schedule or batch can come to rest on it."""

from contextlib import suppress
from dataclasses import dataclass

from footwork.core.audience import is_for
from footwork.core.errors import FootworkError
from footwork.core.secret_patterns import HIDDEN, is_secret_name
from footwork.policy.redaction import Redactor
from footwork.publishing.plain_words import routine_parts
from footwork.publishing.preview import PublishPreview, without_secrets
from footwork.routines.file_format import Input, Output, Routine, Step
from footwork.routines.library import as_yaml, library_in
from footwork.routines.templates import ANYTHING, GAP, gap, key_of
from footwork.schedules.manage import digest
from footwork.store.chats import Store

_MATCHED = ("label", "near", "group", "frame", "via", "leads_to", "says", "decide")


@dataclass(frozen=True)
class SharedRoutine:
    by: str
    routine: Routine

    @property
    def version(self) -> str:
        return digest(self.routine)


def shared_with(store: Store) -> list[SharedRoutine]:
    found = []
    for user in store.users.all():
        published = library_in(store.of(user.id).own_folder).published
        for name in published.names() if user.id != store.owner else ():
            # It may have been taken back this moment.
            with suppress(FootworkError):
                routine = published.load(name)
                if is_for(published.path(name), store.owner):
                    found.append(SharedRoutine(user.name, routine))
    return found


def as_seen(store: Store, by: str, version: str) -> Routine:
    """Its sites count as named by whoever runs it, so it must be the very one that they were shown."""
    for shared in shared_with(store):
        if (shared.by, shared.version) == (by, version):
            return shared.routine
    raise FootworkError(f"{by} has changed this routine or stopped sharing it; go back to the list and look again.")


def routine_snapshot(routine: Routine, redact: Redactor) -> PublishPreview:
    inputs = [Input(name=each.name, kind=each.kind, written=each.written) for each in routine.inputs]
    notes = ["The values that you taught it with, its default values and your approvals are left out."]

    def new_input(number: int) -> str:
        taken, name = {key_of(each.name) for each in inputs}, f"Secret for step {number}"
        while key_of(name) in taken:
            name += " again"
        inputs.append(Input(name=name))
        notes.append(f"Step {number} seems to hold a secret, so others are asked for their own.")
        return gap(name)

    steps = []
    for number, step in enumerate(routine.steps, 1):
        first, *rest = _hidden_value(step, redact).split(HIDDEN) if step.do != "read" else [step.value]
        changes = {field: _hidden(getattr(step, field), redact).replace(HIDDEN, ANYTHING) for field in _MATCHED}
        changes["code"] = without_secrets(step.code, redact)
        steps.append(step.model_copy(update=changes | {"value": first + "".join(new_input(number) + r for r in rest)}))
    outputs = [Output(name=each.name) for each in routine.outputs]
    shared = Routine(name=routine.name, inputs=inputs, outputs=outputs, steps=steps)
    return PublishPreview({f"{routine.name}.yaml": as_yaml(shared)}, list(dict.fromkeys(notes)), routine_parts(shared))


def _hidden_value(step: Step, redact: Redactor) -> str:
    is_typed_secret = step.do == "type" and step.value and not GAP.search(step.value) and is_secret_name(step.label)
    return HIDDEN if is_typed_secret else _hidden(step.value, redact)


def _hidden(template: str, redact: Redactor) -> str:
    """A gap stays, also where it stands for a token."""
    parts = GAP.split(template)
    return "".join(gap(part) if place % 2 else without_secrets(part, redact) for place, part in enumerate(parts))
