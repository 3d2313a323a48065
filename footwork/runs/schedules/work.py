"""One run of a schedule."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAnswered, Event, Job, Notice, PersonSaid, RunStarted, SendBegun
from footwork.routines.escort import Escort
from footwork.runs.routines.work import RoutineWork
from footwork.runs.run import Result, Run, Work
from footwork.runs.schedules.book import digest
from footwork.runs.schedules.changes import describe_changes
from footwork.runs.schedules.schedule import Schedule, Standing
from footwork.runs.teamwork import Teamwork
from footwork.team.memory import FOOTWORK, PERSON, Memory, Said

_LONGEST_REMINDER = 3_000
_NOW = "This is a scheduled run, for {}. Do the task once, now; the repeating is taken care of."
_LAST_TIME = (
    "Above is last time's answer, which may be out of date. Find everything out afresh. Keep its wording and layout "
    "wherever the facts are the same, and do not compare: Footwork does that."
)


def job_for(schedule: Schedule, due: datetime) -> Job:
    title = f"{schedule.plan.task or schedule.plan.routine} (scheduled for {schedule.plan.when.tell(due)})"
    routine = {"routine": schedule.plan.routine} if schedule.plan.routine else {}
    return Job(kind="schedule", title=title, given={"schedule": schedule.id, "due": due.isoformat(), **routine})


class _Afresh(Teamwork):
    """The team remembers the task and the last answer and no more, so the hundredth run costs what the second did."""

    def __init__(self, team: str, job: Job, told: list[Said]) -> None:
        super().__init__(team, None, plan_first=False, may_schedule=False)
        self._job = job
        self._told = told

    def prepare(self, run: Run) -> None:
        store, chat_id = run.services.store, run.log.chat_id
        history = store.events(chat_id)
        begun = next((each.at for each in history if isinstance(each, RunStarted) and each.job == self._job), None)
        self._read_since = begun or datetime.now(UTC)
        if begun:
            # The person pressed Continue.
            super().prepare(run)
            return
        heard = next((each.id for each in reversed(history) if isinstance(each, PersonSaid)), None)
        self._memory = Memory(entries=self._told, last_heard=heard)
        store.save_memory(chat_id, self._memory.model_dump_json())


class ScheduledWork:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._number = int(str(job.given["schedule"]))
        self._due = datetime.fromisoformat(str(job.given["due"]))
        self._team: Work | None = None

    @property
    def can_be_steered(self) -> bool:
        return self._team is not None

    def prepare(self, run: Run) -> None:
        book = run.services.schedules
        book.on_run(self._number, run.log.chat_id)
        if not (schedule := book.find(self._number)) or not (plan := schedule.plan).task:
            return
        told = [(PERSON, plan.task), (FOOTWORK, _NOW.format(plan.when.tell(self._due)))]
        if last := book.rows.last_result(self._number):
            told += [("last_run", last[0][:_LONGEST_REMINDER]), (FOOTWORK, _LAST_TIME)]
        self._team = _Afresh(plan.team, self._job, [Said(source=source, text=text) for source, text in told])
        self._team.prepare(run)

    async def do(self, run: Run) -> Result:
        book = run.services.schedules
        schedule = book.get(self._number)
        try:
            book.check(schedule.plan)
        except FootworkError as error:
            book.pause(schedule.id)
            raise FootworkError(f"{error} This schedule is paused; resume or delete it under Routines.") from error
        if self._team:
            result, compares = await self._team.do(run), True
        else:
            result, compares = await _replay(run, schedule)
        return self._with_changes(run, schedule, result) if compares and result.status == "done" else result

    def _with_changes(self, run: Run, schedule: Schedule, result: Result) -> Result:
        rows, answer = run.services.schedules.rows, run.log.secrets.hide(result.answer)
        last = rows.last_result(schedule.id)
        rows.keep_result(schedule.id, run.log.chat_id, answer, self._due)
        changes = describe_changes(last[0], answer, is_markdown=not schedule.plan.routine) if last else []
        if last is None:
            told = "This is the first result, so there is nothing to compare it with."
            rows.change(schedule.id, news="has its first result")
        elif changes:
            told = "\n- ".join([f"Changed since {schedule.plan.when.tell(last[1])}:", *changes])
            rows.change(schedule.id, news="found a change")
        else:
            told = f"Nothing has changed since {schedule.plan.when.tell(last[1])}."
        return replace(result, answer=f"{answer}\n\n{told}")


@contextmanager
def _calling_off_held_write(run: Run) -> Iterator[None]:
    """With nobody there, the run ends at its first card. Continue must not then say that something may have gone."""

    def hear(event: Event) -> None:
        escort = run.browser.writes.consent.escort
        is_unsent = isinstance(escort, Escort) and not (escort.sent or escort.sent_earlier)
        if isinstance(event, ApprovalAnswered) and is_unsent and run.stopping and not run.inbox.present:
            run.journal.emit(SendBegun(called_off=True))

    run.log.subscribers.append(hear)
    try:
        yield
    finally:
        run.log.subscribers.remove(hear)


async def _replay(run: Run, schedule: Schedule) -> tuple[Result, bool]:
    """Also whether the routine reads anything that could be compared."""
    book, plan, standing = run.services.schedules, schedule.plan, schedule.standing
    routine = book.library.load(plan.routine)
    if standing and standing.routine != digest(routine):
        if standing.approved:
            run.journal.emit(Notice(text="The routine has been changed, so I ask again before anything is sent."))
        book.rows.change(schedule.id, standing=(standing := None))
    job = Job(kind="routine", title=routine.name, given={"routine": routine.name, "inputs": dict(plan.inputs)})
    work = RoutineWork(job, permit=standing.permit if standing and standing.approved else None)
    with _calling_off_held_write(run):
        result = await work.do(run)
    if (
        result.status == "done"
        and work.permit
        and work.permit.forms
        and not (standing and standing.approved is not None)
    ):
        book.rows.change(schedule.id, standing=Standing(routine=digest(routine), permit=work.permit).model_dump_json())
    return result, bool(routine.outputs)
