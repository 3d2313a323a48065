"""Letting the person's model mend a step of a routine, within the run's limits."""

from datetime import UTC, datetime

from footwork.actions.outcome import View
from footwork.core.errors import FootworkError
from footwork.core.events import Notice, RepairOffered
from footwork.policy.limits import limit_on_thinking
from footwork.routines.hands import Repair
from footwork.routines.routine import Routine, Step
from footwork.runs.budget import keep_to_budget
from footwork.runs.routines.sites import PRACTICE_SITE, moved
from footwork.runs.routines.words import describe_changes
from footwork.runs.run import Run
from footwork.team.repair import pick_control


def repairer(run: Run) -> Repair | None:
    """None when no model is configured. The model's SDK is not imported until a step needs it."""
    casting, journal = run.services.casting, run.journal
    if not casting.choices():
        return None

    async def repair(step: Step, why: str, view: View) -> str | None:
        if limit := limit_on_thinking(journal.tally.totals(datetime.now(UTC)), run.services.settings):
            journal.emit(Notice(text=f"The AI model was not asked for help, because the run has reached {limit}."))
            return None
        journal.emit(Notice(text="The page has changed, so I am asking the AI model which control is meant."))
        try:
            async with casting.main_model(lambda: keep_to_budget(run)) as model:
                return await pick_control(model, journal, f"{step.describe()} (a {step.role})", why, view)
        except FootworkError as error:
            journal.emit(Notice(text=f"The AI model could not help: {error}"))
            return None

    return repair


def offer_repair(run: Run, kept: Routine, mended: Routine) -> None:
    """`kept` is the routine as its file has it. The file stays as it is until the person accepts."""
    if PRACTICE_SITE in kept.sites:
        mended = moved(mended, run.services.casting.practice.url, PRACTICE_SITE)
    if changes := describe_changes(kept, mended):
        before, after = kept.model_dump_json(), mended.model_dump_json()
        run.journal.emit(RepairOffered(routine=kept.name, changes=changes, before=before, after=after))
