"""Editing, renaming and deleting a routine, so that its schedules and its pictures follow. All of it blocks."""

from collections.abc import Mapping

from footwork.core.errors import FootworkError
from footwork.routines.editing.changes import (
    Changes,
    FieldMistakeError,
    as_it_is,
    changed,
    new_input_names,
    with_input_names,
    write_over,
)
from footwork.routines.editing.pictures import Pictures
from footwork.routines.file_format import Routine
from footwork.routines.templates import key_of
from footwork.schedules.manage import Schedules, digest
from footwork.schedules.schedule import Schedule, ScheduleState


def edit_routine(schedules: Schedules, before: Routine, changes: Changes) -> Routine:
    library, pictures = schedules.library, Pictures(schedules.library)
    edited, name = changed(before, changes), _free_name(schedules, before.name, changes.name)
    for place, each in enumerate(changes.inputs):
        if each.default != before.inputs[place].default and schedules.holds_secret(each.default or ""):
            mistake = "A routine cannot hold a password or a key; sign in on the card, and tick Save this login."
            raise FieldMistakeError(mistake, "inputs", place, "default")
    kept = [picture for picture, step in zip(pictures.of(before), changes.steps, strict=True) if not step.removed]
    if edited != before:
        write_over(library, edited)
    if name != before.name:
        library.rename(before.name, name)
    after = library.load(name)
    for schedule in schedules.of_routine(before.name):
        _follow(schedules, schedule, before, after, new_input_names(before, changes))
    pictures.keep(after, kept)
    return after


def rename_routine(schedules: Schedules, old: str, new: str) -> Routine:
    before = schedules.library.load(old)
    return edit_routine(schedules, before, as_it_is(before).model_copy(update={"name": new}))


def delete_routine(schedules: Schedules, name: str) -> None:
    """The schedules that ran it are paused."""
    schedules.library.delete(name)
    Pictures(schedules.library).tidy()
    for schedule in schedules.of_routine(name):
        schedules.pause(schedule.id)


def _free_name(schedules: Schedules, old: str, new: str) -> str:
    library = schedules.library
    try:
        if not new.strip():
            raise FootworkError("Give the routine a name.")
        if (path := library.path(new)).exists() and path != library.path(old):
            raise FootworkError(f"There is a routine named {path.stem!r} already; choose another name.")
    except FootworkError as error:
        raise FieldMistakeError(str(error), "name") from error
    return new.strip()


def _follow(
    schedules: Schedules, schedule: Schedule, before: Routine, after: Routine, names: Mapping[str, str]
) -> None:
    by_key = {key_of(old): new for old, new in names.items()}
    renamed = {by_key.get(key_of(name), name): value for name, value in schedule.plan.inputs.items()}
    inputs = {name: value for name, value in renamed.items() if name in after.examples}
    standing = schedule.standing
    # An approval is for what the steps do, whatever the routine and its inputs are called.
    if standing and standing.routine == digest(before) and with_input_names(before, names).steps == after.steps:
        standing = _carried_over(standing, before, after)
    schedules.store_plan(schedule, schedule.plan.model_copy(update={"routine": after.name, "inputs": inputs}), standing)
    # An answer begins with the routine's name, and the next one must not count that as a change.
    if schedule.chat_id and (last := schedules.rows.last_result(schedule.id)) and last[0].startswith(before.name):
        answer = after.name + last[0].removeprefix(before.name)
        schedules.rows.keep_result(schedule.id, schedule.chat_id, answer, last[1])


def _carried_over(standing: ScheduleState, before: Routine, after: Routine) -> ScheduleState:
    permit = standing.permit
    steps = {old.describe(): new.describe() for old, new in zip(before.steps, after.steps, strict=True)}
    forms = tuple(form.model_copy(update={"step": steps.get(form.step, form.step)}) for form in permit.forms)
    routine = after.name if permit.routine == before.name else permit.routine
    permit = permit.model_copy(update={"routine": routine, "forms": forms})
    return standing.model_copy(update={"routine": digest(after), "permit": permit})
