"""One run of a schedule."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from difflib import SequenceMatcher
from os.path import commonprefix
from zoneinfo import ZoneInfo

from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAnswered, Event, Job, Notice, PersonSaid, RunStarted, SendBegun
from footwork.core.wording import count, shorten
from footwork.routines.describe import describe_fixed_dates
from footwork.routines.replay.work import RoutineWork
from footwork.routines.replay.write_tracker import WriteTracker
from footwork.runs.run import Result, Run, Work
from footwork.runs.team_work import Teamwork
from footwork.schedules.manage import Schedules, digest
from footwork.schedules.schedule import Schedule, ScheduleState
from footwork.teams.conversation import FOOTWORK, PERSON, Conversation, Said

_LONGEST_REMINDER = 3_000
_NOW = "This is a scheduled run, for {}. Do the task once, now; the repeating is taken care of."
_LAST_TIME = (
    "Above is last time's answer, which may be out of date. Find everything out afresh. Keep its wording and layout "
    "wherever the facts are the same, and do not compare: Footwork does that."
)
_MOST_LINES = 12
_LONGEST_LINE = 300
_LEAD_IN = 60
# A sign before a figure is no bullet.
_LAYOUT = re.compile(r"(?m)^[ \t]*(?:[-+>](?![ \t]+\d)|\*|#+)[ \t]+|^[ |:-]+$|^```.*|\*\*")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!^\d\.)(?<!^\d\d\.)\s+(?=[A-Z])")
_NUMBERINGS = (re.compile(r"(?m)^[ \t]*(\d{1,3})[.)][ \t]+"), re.compile(r" ?\[(\d{1,2})\](?!\()"))


def job_for(schedule: Schedule, due: datetime) -> Job:
    title = f"{schedule.plan.task or schedule.plan.routine} (scheduled for {schedule.plan.when.tell(due)})"
    routine = {"routine": schedule.plan.routine} if schedule.plan.routine else {}
    return Job(kind="schedule", title=title, given={"schedule": schedule.id, "due": due.isoformat(), **routine})


class _ScheduledTeamwork(Teamwork):
    """A scheduled task's team, which remembers only the task and the last answer, so that its cost never grows."""

    def __init__(self, team: str, job: Job, told: list[Said]) -> None:
        super().__init__(team, None, plan_first=False, may_schedule=False)
        self._job = job
        self._told = told

    def prepare(self, run: Run) -> None:
        history = run.log.events
        begun = next((each.at for each in history if isinstance(each, RunStarted) and each.job == self._job), None)
        self._read_since = begun or datetime.now(UTC)
        if begun:
            # The person pressed Continue.
            super().prepare(run)
            return
        heard = next((each.id for each in reversed(history) if isinstance(each, PersonSaid)), None)
        self._memory = Conversation(entries=self._told, last_heard=heard)
        run.log.save_team_memory(self._memory.model_dump_json())


class ScheduledWork:
    """Does a schedule's task or routine once, and says what has changed. Making one blocks."""

    def __init__(self, job: Job, schedules: Schedules) -> None:
        self._job, self._schedules = job, schedules
        self._number = int(str(job.given["schedule"]))
        self._due = datetime.fromisoformat(str(job.given["due"]))
        self._team: Work | None = None
        self._schedule, self._last = schedules.find(self._number), schedules.rows.last_result(self._number)

    @property
    def can_be_steered(self) -> bool:
        return self._team is not None

    def prepare(self, run: Run) -> None:
        for follow in self._schedules.followers:
            follow(self._number, run.log.chat_id)
        if not self._schedule or not (plan := self._schedule.plan).task:
            return
        told = [(PERSON, plan.task), (FOOTWORK, _NOW.format(plan.when.tell(self._due)))]
        if last := self._last:
            told += [("last_run", last[0][:_LONGEST_REMINDER]), (FOOTWORK, _LAST_TIME)]
        self._team = _ScheduledTeamwork(plan.team, self._job, [Said(source=source, text=text) for source, text in told])
        self._team.prepare(run)

    async def do(self, run: Run) -> Result:
        schedules = self._schedules
        schedule = await run.log.call(schedules.get, self._number)
        try:
            await asyncio.to_thread(schedules.check, schedule.plan)
        except FootworkError as error:
            await run.log.call(schedules.pause, schedule.id)
            raise FootworkError(f"{error} This schedule is paused; resume or delete it under Routines.") from error
        if self._team:
            result, compares = await self._team.do(run), True
        else:
            result, compares = await _replay(run, schedules, schedule, self._due)
        if compares and result.status == "done":
            result, changes = await run.log.call(self._with_changes, run, schedule, result)
            schedules.on_changes(run.journal.run, changes)
        return result

    def _with_changes(self, run: Run, schedule: Schedule, result: Result) -> tuple[Result, list[str]]:
        rows, answer = self._schedules.rows, run.log.secrets.hide(result.answer)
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
        return replace(result, answer=f"{answer}\n\n{told}"), changes


@contextmanager
def _calling_off_held_write(run: Run) -> Iterator[None]:
    """With nobody there, the run ends at its first card. Continue must not then say that something may have gone."""

    def hear(event: Event) -> None:
        is_unsent = (tracker := WriteTracker.of(run.browser)) and not tracker.has_sent
        if isinstance(event, ApprovalAnswered) and is_unsent and run.stopping and not run.inbox.present:
            run.journal.emit(SendBegun(called_off=True))

    run.log.listeners.append(hear)
    try:
        yield
    finally:
        run.log.listeners.remove(hear)


async def _replay(run: Run, schedules: Schedules, schedule: Schedule, due: datetime) -> tuple[Result, bool]:
    """Also whether the routine reads anything that could be compared."""
    plan, standing = schedule.plan, schedule.standing
    routine = schedules.library.load(plan.routine)
    if standing and standing.routine != digest(routine):
        if standing.approved:
            run.journal.emit(Notice(text="The routine has been changed, so I ask again before anything is sent."))
        run.log.later(schedules.rows.change, schedule.id, standing=(standing := None))
    job = Job(kind="routine", title=routine.name, given={"routine": routine.name, "inputs": dict(plan.inputs)})
    if fixed := describe_fixed_dates(routine, routine.complete(plan.inputs)):
        run.journal.emit(Notice(text=" ".join(fixed)))
    permit = standing.permit if standing and standing.approved else None
    # A run that starts late, or is continued tomorrow, is still the one for its own day.
    work = RoutineWork(job, schedules.library, permit, today=due.astimezone(ZoneInfo(plan.when.zone)).date())
    with _calling_off_held_write(run):
        result = await work.do(run)
    if (
        result.status == "done"
        and work.permit
        and work.permit.forms
        and not (standing and standing.approved is not None)
    ):
        run.log.later(
            schedules.rows.change,
            schedule.id,
            standing=ScheduleState(routine=digest(routine), permit=work.permit).model_dump_json(),
        )
    return result, bool(routine.outputs)


def describe_changes(before: str, after: str, *, is_markdown: bool = True) -> list[str]:
    old, new = map(_statements if is_markdown else _lines, (before, after))
    lines: list[str] = []
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "replace" and b - a == d - c:
            lines += map(_replaced, old[a:b], new[c:d])
        elif kind != "equal":
            lines += [
                f"{label}: {_short(each)}" for label, some in (("Gone", old[a:b]), ("New", new[c:d])) for each in some
            ]
    more = len(lines) - _MOST_LINES
    return lines if more <= 0 else [*lines[:_MOST_LINES], f"And {count(more, 'more change')}"]


def _replaced(old: str, new: str) -> str:
    if (same := len(commonprefix([old, new]))) > _LONGEST_LINE // 2:  # noqa: RUF071  (these are no paths)
        old, new = (f"…{each[same - _LEAD_IN :]}" for each in (old, new))
    label, colon, value = old.partition(": ")
    return f"{_short(new)} (was: {_short(value if colon and new.startswith(label + colon) else old)})"


def _short(text: str) -> str:
    return shorten(text, _LONGEST_LINE)


def _lines(answer: str) -> list[str]:
    return [line.removeprefix("- ") for line in answer.splitlines() if line.strip()]


def _statements(answer: str) -> list[str]:
    """Its lines and sentences, without the layout and the numbers of sources, which say nothing new."""
    plain = _LAYOUT.sub("", answer)
    for numbering in _NUMBERINGS:
        # Lists and sources count from 1 with no gap. Any other number is a fact.
        numbers = set(map(int, numbering.findall(plain)))
        if numbers == set(range(1, len(numbers) + 1)):
            plain = numbering.sub("", plain)
    lines = (re.sub(r"\s*\|\s*", " · ", line.strip(" |")) for line in plain.splitlines())
    return [" ".join(each.split()) for line in lines for each in _SENTENCE_END.split(line) if each.strip()]
