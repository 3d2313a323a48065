"""Letting the person's model mend a step of a routine, within the run's limits."""

from datetime import UTC, datetime

from footwork.actions.action import View
from footwork.core.errors import FootworkError
from footwork.core.events import Notice, RepairOffered
from footwork.policy.run_limits import limit_on_thinking
from footwork.routines.describe import PRACTICE_SITE, describe_changes, moved
from footwork.routines.file_format import Routine, Step
from footwork.routines.replay.driver import Repair
from footwork.routines.replay.repair_prompt import pick_control
from footwork.runs.budget import keep_to_budget
from footwork.runs.run import Run


def repairer(run: Run) -> Repair | None:
    """None when no model is configured. The model's SDK is not imported until a step needs it."""
    model_selection, journal = run.services.model_selection, run.journal
    if not model_selection.choices():
        return None

    async def repair(step: Step, why: str, view: View) -> str | None:
        if limit := limit_on_thinking(journal.tally.totals(datetime.now(UTC)), run.services.settings):
            journal.emit(Notice(text=f"The AI model was not asked for help, because the run has reached {limit}."))
            return None
        journal.emit(Notice(text="The page has changed, so I am asking the AI model which control is meant."))
        try:
            async with model_selection.main_model(lambda: keep_to_budget(run)) as model:
                return await pick_control(model, journal, f"{step.describe()} (a {step.role})", why, view)
        except FootworkError as error:
            journal.emit(Notice(text=f"The AI model could not help: {error}"))
            return None

    return repair


def offer_repair(run: Run, kept: Routine, mended: Routine) -> None:
    """`kept` is the routine as its file has it. The file stays as it is until the person accepts."""
    if PRACTICE_SITE in kept.sites:
        mended = moved(mended, run.services.model_selection.practice.url, PRACTICE_SITE)
    if changes := describe_changes(kept, mended):
        before, after = kept.model_dump_json(), mended.model_dump_json()
        run.journal.emit(RepairOffered(routine=kept.name, changes=changes, before=before, after=after))
