"""One chat while Footwork is up: its log, its browser page and its current run. No socket owns any of them."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from footwork.browser.session import BrowserSession
from footwork.browser.storage.chat_logins import ChatLogins
from footwork.core.errors import FootworkError
from footwork.core.event_wording import describe_approval
from footwork.core.events import (
    MOST_PLAN_STEPS,
    ApprovalAsked,
    Event,
    Job,
    PersonSaid,
    QuestionAsked,
    RunEnded,
    RunStarted,
    new_id,
)
from footwork.core.human import GO_ON
from footwork.core.secret_patterns import hide_keys
from footwork.demo.tours import TOURS, Tour
from footwork.files.previews import check_readable, check_size
from footwork.policy.oversight import Oversight
from footwork.policy.trust import Trust
from footwork.policy.typed_yes import only_agrees
from footwork.runs.account import StoredAccount, StoredSiteRules
from footwork.runs.approvals import Approvals, Cause, OnlyAgreedError
from footwork.runs.browser_control import BrowserControl
from footwork.runs.chat_browser import ChatPage
from footwork.runs.chat_lock import BusyError, ChatLock
from footwork.runs.crash_recovery import INTERRUPTED, close_loose_ends, last_address
from footwork.runs.event_log import ChatLog
from footwork.runs.inbox import LONGEST_MESSAGE, Attachment, check_message_size
from footwork.runs.run import Run, Services
from footwork.runs.team_work import Teamwork
from footwork.runs.unfinished import LooseEnds
from footwork.store.errors import NotStoredError, needing_room
from footwork.teams.catalog import DEFAULT_TEAM

_STOPPED = "Stopped. Tell me what to do next, or press Continue."
_HANDED_BACK = "I used the browser myself and have handed it back. The page may have changed."


class Chat:
    def __init__(self, services: Services, chat_id: str, team: str = DEFAULT_TEAM) -> None:
        self.log = ChatLog(services.store, chat_id)
        self.owner = services.store.owner
        self.run: Run | None = None
        self._services = services
        # Messages keep their order even when one must wait for its files, or for a stop.
        self._speaking = asyncio.Lock()

        self.lock = ChatLock(services.store, self.log)
        history = self.history()
        self._trust, self._ends = Trust(), LooseEnds()
        self.log.subscribers += [self._trust.hear, self._ends.hear]
        self.log.when_not_stored = lambda error: self.run.cancel("failed", str(error)) if self.run else None
        self.team = next((event.team for event in history if isinstance(event, RunStarted)), team)
        """May be changed until the first run."""
        for event in history:
            self._trust.hear(event)
            self._ends.hear(event)
        self.plan_first = services.settings.plan_first or bool(self._ends.started and self._ends.started.plan_first)
        # To a worker, what waits for the person in the chat app would look like a loose end.
        if services.attended and not self.lock.is_at_work:
            close_loose_ends(self.log, history)
        account = StoredAccount(
            services.store,
            self.log,
            lambda: self.run.journal.run if self.run else None,
            approves_writes=services.approves_writes,
        )
        self.approvals = Approvals(
            self,
            self._trust,
            account,
            approves_writes=services.approves_writes,
            is_anyone_there=lambda: self.run.inbox.present if self.run else services.attended,
            when_nobody_is_there=self._end_for_want_of,
        )
        rules = StoredSiteRules(services.store.site_rules(), self.log.secrets)
        self.oversight = Oversight(
            self.approvals, self, self._trust, self.log.secrets, account=account, site_rules=rules
        )
        self.logins = ChatLogins(services.logins, self.oversight, self.log.files.browser_state)
        self.log.subscribers.append(self.logins.hear)
        self.control = BrowserControl(self.oversight)
        parts = services, self.log, self.oversight, self.logins, self.control
        self.page = ChatPage(*parts, left_at=last_address(history), has_run=lambda: self.run is not None)
        self.log.on_other_run = self._hear_other_run

    def emit(self, event: Event) -> None:
        """With `keep_screenshot`, the journal for what can also happen between runs."""
        if self.run:
            self.run.journal.emit(event)
        else:
            self.log.append(event)
        # Not as a subscriber: those also hear other processes' events, late enough to bring back a deleted rule.
        self.oversight.site_rules.hear(event)

    def keep_screenshot(self, jpeg: bytes) -> str:
        return self.log.files.keep_screenshot(jpeg)

    @property
    def browser(self) -> BrowserSession:
        """Nothing is opened until it is used."""
        return self.page.browser

    def history(self) -> list[Event]:
        return self.log.read()

    @property
    def question(self) -> QuestionAsked | None:
        """The one that waits for an answer, even if Footwork was closed since it was asked."""
        return self._ends.question if not self.run or self.run.inbox.asking else None

    def _hear_other_run(self, event: RunStarted | RunEnded) -> None:
        self.page.outdate()
        if isinstance(event, RunStarted):
            self.team = event.team

    def name_after(self, first_message: str) -> None:
        title = self._without_secrets(first_message)
        with needing_room():
            self._services.store.ensure_chat(self.log.chat_id, title.strip() or "Attached files")

    async def say(self, text: str, attachments: Sequence[Attachment] = (), message_id: str | None = None) -> None:
        """Starts a run, answers its question or steers it."""
        check_message_size(len(text), len(attachments))
        if not text.strip() and not attachments:
            raise FootworkError("The message is empty; say what you would like done.")
        async with self._speaking:
            if (card := self.approvals.pending) and not attachments and only_agrees(text):
                raise OnlyAgreedError(card.id)
            await self._check(attachments)
            await self.lock.stop()
            files = [await asyncio.to_thread(each.copy_into, self.log.files.workspace) for each in attachments]
            await self.logins.refresh()
            text = self._without_secrets(text)
            message = PersonSaid(id=message_id or new_id(), text=text, files=files)
            if self.run and (self.run.stopping or not (self.run.work.can_be_steered or self.run.inbox.asking)):
                await self.stop(cause="message")
            self.name_after(text)
            self.approvals.decline_all("message")
            self._release_control()
            self._deliver(message)
            self._take_up()

    def _take_up(self) -> None:
        """Starts the run that the latest message calls for, if there is none."""
        ends = self._ends
        if self.run:
            return
        if ends.is_answered and ends.started:
            self._start(job=ends.started.job, continued=True, answered=True)
        elif (message := ends.untaken) and (job := self._job_meant_by(message)):
            self._start(job=job)
        elif message:
            tours = TOURS if self.team == DEFAULT_TEAM else ()
            self._start(next((tour for tour in tours if tour.request == message.text.strip()), None))

    def _job_meant_by(self, message: PersonSaid) -> Job | None:
        if not message.files or self._services.model_selection.choices():
            return None
        return self._services.jobs.meant_by(message, self.history())

    def begin(self, job: Job) -> None:
        if self.run:
            raise BusyError
        self.name_after(job.title)
        self._release_control()
        self._start(job=job)

    def pressed(self, meaning: str, plan: Sequence[str] = ()) -> None:
        """Tell the team what a button meant. That answers a question, but starts no new work."""
        self._deliver(PersonSaid(text=meaning, pressed=True, plan=list(plan)))
        if self._ends.is_answered:
            self._take_up()

    def go_on(self) -> None:
        """The button of a question that may be answered with nothing."""
        if self.question and self.question.go_on:
            self.pressed(GO_ON)

    def approve_plan(self, steps: Sequence[str]) -> None:
        steps = [self._without_secrets(step) for step in steps]
        if not 0 < len(steps) <= MOST_PLAN_STEPS or sum(map(len, steps)) > LONGEST_MESSAGE:
            raise FootworkError(f"A plan can have from 1 to {MOST_PLAN_STEPS} short steps.")
        self.pressed("I approve the plan.", steps)

    async def take_over(self) -> None:
        self.control.pause()
        with self.approvals.refusing("take_over"):
            await self.control.take_over()

    def hand_back(self) -> None:
        """Also ends a pause."""
        self._release_control()
        if self._ends.is_answered:
            self._take_up()

    def _release_control(self) -> None:
        if self.control.holder == "person":
            self._deliver(PersonSaid(text=_HANDED_BACK, pressed=True))
        self.control.release()

    def _without_secrets(self, text: str) -> str:
        return hide_keys(self.logins.hide_passwords(text), self._services.model_selection.known_keys())

    def _deliver(self, message: PersonSaid) -> None:
        self.emit(message)
        if self.run:
            self.run.inbox.put(message)

    def _end_for_want_of(self, request: ApprovalAsked) -> None:
        if self.run:
            self.run.cancel("needs_user", describe_approval(request))

    def resume(self) -> None:
        """The Continue button. A tour starts again from its beginning."""
        self._take_up()
        started, ended = self._ends.started, self._ends.ended
        is_free = not (self.run or self.question or self.lock.is_at_work)
        if is_free and started and ended and ended.status != "done":
            self._release_control()
            self._start(next((tour for tour in TOURS if tour.name == started.tour), None), started.job, continued=True)

    async def stop(self, *, closing: bool = False, cause: Cause = "stop") -> None:
        run = self.run
        if run:
            run.cancel(*(("interrupted", INTERRUPTED) if closing else ("stopped", _STOPPED)))
        elif self.question and self._ends.ended and not closing:
            self.log.append(RunEnded(run=self.question.run, status="stopped", answer=_STOPPED))
        self.approvals.decline_all(None if closing else cause)
        if self.control.holder == "nobody":
            self.control.release()
        if run:
            await asyncio.wait([run.ended])
        elif not closing:
            await self.lock.stop()
        with suppress(NotStoredError):
            self.log.store_owed()

    def ask_run_to_stop(self) -> None:
        if self.run:
            self.run.cancel("stopped", _STOPPED)
            self.approvals.decline_all("stop")

    @property
    def holds_idle_page(self) -> bool:
        in_use = self.run or self.approvals.pending or self.control.holder == "person"
        return not in_use and self.page.is_open

    @property
    def is_all_stored(self) -> bool:
        """Whether it would be the same chat if it were opened anew."""
        in_use = self.run or self.approvals.pending or self.control.holder != "team" or self._speaking.locked()
        return not (in_use or self.holds_idle_page or self.logins.was_given_secrets or self.log.owed)

    async def _check(self, attachments: Sequence[Attachment]) -> None:
        """A team with a surfer may want any file, to upload it."""
        for each in attachments:
            check_size(each.name, each.path)
            if not self._services.teams.load(self.team).spec.browses:
                await check_readable(each.name, each.path)

    def _start(
        self, tour: Tour | None = None, job: Job | None = None, *, continued: bool = False, answered: bool = False
    ) -> None:
        with needing_room():
            self.lock.keep_out()
        started = RunStarted(team=self.team, tour=tour.name if tour else None, job=job, continued=continued)
        # A plan that was asked for is still waited for, whatever has been switched since.
        was_planning = answered and self._ends.started is not None and self._ends.started.plan_first
        started.answered, started.plan_first = answered, was_planning if answered else self.plan_first
        work = self._services.jobs.work_for(job) if job else Teamwork(self.team, tour, plan_first=started.plan_first)
        answers = self._ends.answers if answered else ()
        self.run = Run(self._services, self.log, self.browser, self.control, work, started, self._finish, answers)

    def _finish(self, ended: RunEnded) -> None:
        run, self.run = self.run, None
        ended.keeps_question = ended.status == "interrupted" and self._ends.question_outlives_run
        self.log.append(ended)
        with suppress(NotStoredError), needing_room():
            self.lock.let_in()
        if run and run.work.can_be_steered and run.inbox.has_spoken() and ended.status in ("done", "limit"):
            # The message came too late to steer that run.
            self._start()
        elif run and run.then and ended.status == "done":
            self._start(job=run.then)
