"""Making, changing, pausing and deleting schedules. Any process may; the one that stays up runs them."""

import hashlib
from collections.abc import Callable, Mapping
from datetime import UTC, datetime

from footwork.core.errors import FootworkError
from footwork.core.events import Announced, Event, PrivateSeen, SiteOpenedByPerson, new_id
from footwork.policy.hosts import Endpoint
from footwork.policy.trust import typed_hosts, unpasted_hosts
from footwork.routines.describe import remarks_on_schedule
from footwork.routines.file_format import Routine
from footwork.routines.library import Library
from footwork.routines.templates import key_of
from footwork.schedules.parse_times import understand
from footwork.schedules.schedule import Schedule, SchedulePlan, ScheduleState, When, known_zone
from footwork.store.chats import Store
from footwork.teams.catalog import DEFAULT_TEAM, Catalog

_MOST_SCHEDULES = 50
_LONGEST_TASK = 4_000


def digest(routine: Routine) -> str:
    return hashlib.sha256(routine.model_dump_json().encode()).hexdigest()


def _chat_title(plan: SchedulePlan) -> str:
    return f"Scheduled: {plan.title}"


class Schedules:
    """Plans, stores and changes one user's schedules. Its methods block."""

    def __init__(self, store: Store, library: Library, teams: Catalog, without_secrets: Callable[[str], str]) -> None:
        self._zone: str | None = None
        """The person's, once their browser has told it."""
        self.followers: list[Callable[[int, str], None]] = []
        """Told as each run of a schedule begins in this process, also by the Continue button."""
        self.on_changes: Callable[[str, list[str]], None] = lambda _run, _changes: None
        """Told what a run of this process has found changed, just before it ends."""
        self.rows = store.schedules()
        self.library = library
        self._teams = teams
        self._store = store
        self._without_secrets = without_secrets

    def note_zone(self, name: str) -> None:
        """Remembers the time zone of the person's browser, for the plans that follow."""
        self._zone = known_zone(name)

    def times(self, when: str | When) -> When:
        return understand(when, self._zone) if isinstance(when, str) else when

    def plan_routine(self, when: str | When, which: str | Routine, inputs: Mapping[str, str]) -> SchedulePlan:
        routine = self.library.load(which) if isinstance(which, str) else which
        if files := [each.name for each in routine.inputs if each.kind == "file"]:
            raise FootworkError(
                f"{routine.name} needs a file for {files[0]}, so it cannot be scheduled; run it by hand."
            )
        values = routine.with_plain_ticks(routine.checked(inputs))
        self._refuse_secrets("\n".join(values.values()))
        times, remarks = self.times(when), remarks_on_schedule(routine, values)
        return SchedulePlan(when=times, routine=routine.name, inputs=values, team=DEFAULT_TEAM, remarks=remarks)

    def plan_task(
        self, when: str | When, task: str, team: str, typed: Callable[[str, int], bool] | None = None
    ) -> SchedulePlan:
        """`typed` is for a task that a model wrote: it tells which of its sites the person had named."""
        if not 0 < len(task := task.strip()) <= _LONGEST_TASK:
            raise FootworkError(f"What should be done each time? Write it in up to {_LONGEST_TASK:,} characters.")
        self._refuse_secrets(task)
        self._teams.load(team)
        hosts = sorted(unpasted_hosts(task) if typed is None else (each for each in typed_hosts(task) if typed(*each)))
        named = [f"http://{Endpoint(host, port)}" for host, port in hosts]
        return SchedulePlan(when=self.times(when), task=task, team=team, named=named)

    def plan_change(self, number: int, when: str = "", inputs: Mapping[str, str] = {}, task: str = "") -> SchedulePlan:
        """Whatever is not given stays, and so does its time zone unless another is named."""
        old = self.get(number).plan
        times = old.when if when.strip() in ("", old.when.words) else understand(when, old.when.zone)
        if (task and old.routine) or (inputs and not old.routine):
            has = "a routine, so it has values and no task" if old.routine else "a task, so it has no values"
            raise FootworkError(f"Schedule {number} runs {has}.")
        if old.routine:
            still_used = set(map(key_of, self.library.load(old.routine).examples)) - set(map(key_of, inputs))
            kept = {name: value for name, value in old.inputs.items() if key_of(name) in still_used}
            return self.plan_routine(times, old.routine, {**kept, **inputs})
        if task.strip() in ("", old.task):
            return old.model_copy(update={"when": times})
        return self.plan_task(times, task, old.team).model_copy(update={"private": old.private})

    def check(self, plan: SchedulePlan) -> None:
        """Whether what it runs is still there."""
        if plan.routine:
            self.library.load(plan.routine).complete(plan.inputs)
        else:
            self._teams.load(plan.team)

    def add(self, plan: SchedulePlan) -> Schedule:
        """Only for a plan that the person has just confirmed."""
        if same := self._with_plan(plan):
            raise FootworkError(f"That is scheduled already, as number {same.id}; nothing was added.")
        if len(self.all()) >= _MOST_SCHEDULES:
            raise FootworkError(f"Footwork keeps {_MOST_SCHEDULES} schedules at most; delete one first.")
        number = self.rows.add(plan.model_dump_json())
        self.open_chat(self.get(number), f"The first run is on {plan.when.coming(1)[0]}.")
        return self.get(number)

    def change(self, number: int, plan: SchedulePlan) -> Schedule:
        """Only for a plan that the person has just confirmed. A standing approval covers other values, and stays."""
        schedule = self.get(number)
        if (same := self._with_plan(plan)) and same.id != number:
            raise FootworkError(f"That is scheduled already, as number {same.id}; nothing was changed.")
        self.store_plan(schedule, plan, schedule.standing)
        if (plan.task, plan.inputs) != (schedule.plan.task, schedule.plan.inputs):
            # The next answer is to another question, so a difference would be no news.
            self.rows.forget_result(number)
        if plan.task != schedule.plan.task:
            # The sites that a task may open are named at the start of its chat.
            self.open_chat(self.get(number), "Its task was changed, and its earlier results are in the chat before.")
        return self.get(number)

    def store_plan(self, schedule: Schedule, plan: SchedulePlan, standing: ScheduleState | None) -> None:
        # New times that lie in the past were not missed.
        settled = {"settled_at": datetime.now(UTC)} if plan.when != schedule.plan.when else {}
        approval = {"standing": standing and standing.model_dump_json()} if standing != schedule.standing else {}
        self.rows.change(schedule.id, plan=plan.model_dump_json(), **settled, **approval)
        chat = self._store.chat(schedule.chat_id) if schedule.chat_id and plan.routine else None
        if schedule.chat_id and chat and chat.title == _chat_title(schedule.plan):
            self._store.rename(schedule.chat_id, _chat_title(plan))

    def _with_plan(self, plan: SchedulePlan) -> Schedule | None:
        return next((each for each in self.all() if each.plan == plan), None)

    def open_chat(self, schedule: Schedule, remark: str) -> str:
        plan, chat_id = schedule.plan, new_id()
        events: list[Event] = [SiteOpenedByPerson(origin=site) for site in plan.named]
        events += [PrivateSeen(origin="schedule")] if plan.private else []
        what = f"Its routine: {plan.routine}" if plan.routine else f"Its task: {plan.task}"
        about = f"This schedule runs {plan.when.describe()} while Footwork is open, and reports here."
        self._store.ensure_chat(chat_id, _chat_title(plan))
        for event in [*events, Announced(text=f"{about} {remark} {what}")]:
            self._store.append(chat_id, event)
        self.rows.change(schedule.id, chat_id=chat_id)
        return chat_id

    def all(self) -> list[Schedule]:
        return [Schedule.model_validate(row) for row in self.rows.all()]

    def of_routine(self, name: str) -> list[Schedule]:
        return [each for each in self.all() if each.plan.routine and key_of(each.plan.routine) == key_of(name)]

    def find(self, number: int) -> Schedule | None:
        return next((each for each in self.all() if each.id == number), None)

    def get(self, number: int) -> Schedule:
        if schedule := self.find(number):
            return schedule
        raise FootworkError(f"There is no schedule {number}; it may have been deleted.")

    def pause(self, number: int) -> None:
        self.rows.change(self.get(number).id, paused=True)

    def resume(self, number: int) -> None:
        """The times that passed meanwhile were not missed."""
        if (schedule := self.get(number)).paused:
            self.check(schedule.plan)
            self.rows.change(number, paused=False, settled_at=datetime.now(UTC), news="")

    def delete(self, number: int) -> None:
        self.rows.delete(self.get(number).id)

    def as_it_stands(self, schedule: Schedule) -> Schedule:
        """For the person to see: with no approval that a change to its routine has ended."""
        try:
            routine = self.library.load(schedule.plan.routine)
        except FootworkError:
            return schedule.model_copy(update={"standing": None})
        plan = schedule.plan.model_copy(update={"inputs": routine.with_plain_ticks(schedule.plan.inputs)})
        holds = schedule.standing and schedule.standing.routine == digest(routine)
        return schedule.model_copy(update={"plan": plan, "standing": schedule.standing if holds else None})

    def decide_on_writes(self, number: int, *, approved: bool) -> None:
        if (schedule := self.find(number)) and schedule.standing:
            schedule.standing.approved = approved
            self.rows.change(number, standing=schedule.standing.model_dump_json())

    def holds_secret(self, text: str) -> bool:
        return self._without_secrets(text) != text

    def _refuse_secrets(self, text: str) -> None:
        if self.holds_secret(text):
            raise FootworkError(
                "A schedule cannot hold a password or a key; sign in on the card, and tick Save this login."
            )
