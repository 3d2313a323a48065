"""One chat while Footwork is up: its log, its browser page and its current run. No socket owns any of them."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import replace

from footwork.browser.session import BrowserSession
from footwork.browser.storage.chat_logins import ChatLogins
from footwork.core.errors import FootworkError
from footwork.core.event_wording import describe_approval
from footwork.core.events import (
    MOST_PLAN_STEPS,
    ApprovalAnswered,
    ApprovalAsked,
    Decision,
    Event,
    Job,
    Notice,
    PersonSaid,
    QuestionAsked,
    RunEnded,
    RunStarted,
    new_id,
)
from footwork.core.output_schema import OutputSchema
from footwork.core.secret_patterns import hide_keys
from footwork.demo.tours import Tour, tour_asked_for, tour_named
from footwork.files.databases import doubts_about
from footwork.files.previews import check_readable, check_size
from footwork.policy.oversight import Oversight
from footwork.policy.trust import Trust
from footwork.runs.account import StoredAccount, StoredSiteRules
from footwork.runs.approvals import Approvals, Cause, OnlyAgreedError, only_agrees
from footwork.runs.browser_control import BrowserControl
from footwork.runs.chat_browser import ChatBrowser
from footwork.runs.chat_lock import BusyError, ChatLock
from footwork.runs.crash_recovery import INTERRUPTED, Unfinished, last_address, withdraw_cards_and_control
from footwork.runs.event_log import ChatLog, StoredChat, Subscriber
from footwork.runs.inbox import LONGEST_MESSAGE, Attachment, check_message_size, with_side_files
from footwork.runs.private_messages import Draft, PrivateMessages, SecretsWay, masked
from footwork.runs.result_data import WorkWithData
from footwork.runs.run import Caller, Mode, Run, Services, Work
from footwork.runs.team_work import Teamwork, team_of_chat
from footwork.teams.catalog import DEFAULT_TEAM

_STOPPED = "Stopped. Tell me what to do next, or press Continue."
_STOPPED_BY_MESSAGE = "I stopped here, because you sent a new message."
_HANDED_BACK = "I used the browser myself and have handed it back. The page may have changed."


class Chat:
    def __init__(
        self, services: Services, stored: StoredChat, team: str = DEFAULT_TEAM, divert: Subscriber | None = None
    ) -> None:
        self.log = ChatLog(
            services.store, stored, on_other_run=self._hear_other_run, on_failure=self._hear_failure, divert=divert
        )
        self.owner = services.store.owner
        self.run: Run | None = None
        self.lock = ChatLock(services.store, self.log, services.on_crashed)
        self._services = services
        # Messages keep their order even when one must wait for its files, or for a stop.
        self._speaking = asyncio.Lock()
        self._starting = asyncio.Lock()
        self._caller: Caller | None = None
        """Of the run that is about to start."""
        self._ending: asyncio.Task[RunEnded] | None = None
        """The latest run's, which still uses the store for a moment after its end has been shown."""
        self._is_stopped = False
        """Stop was pressed since the last message or button, so a run that was about to start does not."""

        history = stored.events
        self._trust, self._unfinished = Trust(), Unfinished()
        self.log.listeners.append(self._hear)
        # An answer allows something only once it is stored.
        self.log.subscribers.append(lambda each: self._trust.hear(each) if isinstance(each, ApprovalAnswered) else None)
        self.team = next((event.team for event in history if isinstance(event, RunStarted)), team)
        """May be changed until the first run."""
        for event in history:
            self._trust.hear(event)
            self._unfinished.hear(event)
        self.plan_first = services.settings.plan_first or bool(
            self._unfinished.started and self._unfinished.started.plan_first
        )
        # To a worker, what waits for the person in the chat app would look like something left by a crash.
        if services.mode.attended and not stored.runs_elsewhere:
            withdraw_cards_and_control(self.log, history)
        self.account = account = StoredAccount(
            services.store,
            self.log,
            lambda: self.run.journal.run if self.run else None,
            approves_writes=lambda: self._mode.approves_writes,
        )
        self.approvals = Approvals(
            self,
            self.log.stored,
            self._trust,
            account,
            approves_writes=lambda: self._mode.approves_writes,
            is_anyone_there=self._is_anyone_there,
            when_nobody_is_there=self._end_for_want_of,
        )
        rules = StoredSiteRules(services.store.site_rules(), self.log)
        self.oversight = Oversight(
            self.approvals,
            self,
            self._trust,
            self.log.secrets,
            account=account,
            site_rules=rules,
            stored=self.log.stored,
        )
        self.logins = ChatLogins(services.logins, self.oversight, self.log.files.browser_state)
        self.log.listeners.append(self.logins.hear)
        self.private = PrivateMessages(self.oversight, self.logins)
        self.control = BrowserControl(self.oversight)
        parts = services, self.log, self.oversight, self.logins, self.control
        self.page = ChatBrowser(*parts, left_at=last_address(history), has_run=lambda: self.run is not None)

    def emit(self, event: Event) -> None:
        """With `keep_screenshot`, the journal for what can also happen between runs."""
        if self.run:
            self.run.journal.emit(event)
        else:
            self.log.append(event)
        # Not as a listener: those also hear other processes' events, late enough to bring back a deleted rule.
        self.oversight.site_rules.hear(event)

    def keep_screenshot(self, jpeg: bytes) -> str:
        return self.log.files.keep_screenshot(jpeg)

    @property
    def browser(self) -> BrowserSession:
        """Nothing is opened until it is used."""
        return self.page.browser

    @property
    def _mode(self) -> Mode:
        return self.run.services.mode if self.run else self._caller.mode if self._caller else self._services.mode

    def _is_anyone_there(self) -> bool:
        return self._mode.waits_for_cards or (self.run.inbox.present if self.run else self._mode.attended)

    @contextmanager
    def called_by(self, caller: Caller) -> Iterator[None]:
        """The run that is started meanwhile is on this caller's terms."""
        self._caller = caller
        try:
            yield
        finally:
            self._caller = None

    def history(self) -> list[Event]:
        return self.log.events

    @property
    def question(self) -> QuestionAsked | None:
        """The one that waits for an answer, even if Footwork was closed since it was asked."""
        return self._unfinished.question if not self.run or self.run.inbox.asking else None

    @property
    def unfinished_run(self) -> RunStarted | None:
        """The latest, if it is under way or can be continued."""
        ended = self._unfinished.ended
        return None if ended and ended.status == "done" else self._unfinished.started

    @property
    def is_recording(self) -> bool:
        started = self._unfinished.started
        return bool(self.run and started and started.job and started.job.is_recording)

    def _hear(self, event: Event) -> None:
        self._unfinished.hear(event)
        if not isinstance(event, ApprovalAnswered):
            self._trust.hear(event)

    def _hear_other_run(self, event: RunStarted | RunEnded) -> None:
        self.page.outdate()
        if isinstance(event, RunStarted):
            self.team = event.team

    def _hear_failure(self, error: FootworkError) -> None:
        """What could not be stored has not happened."""
        self._unfinished = Unfinished()
        for event in self.log.events:
            self._unfinished.hear(event)
        if self.run:
            self.run.cancel("failed", str(error))

    async def name_after(self, first_message: str) -> None:
        """Stores the chat under this title, unless it is stored already."""
        if not (self.run or self.log.length):
            title = self._without_secrets(masked(first_message)).strip() or "Attached files"
            await self.log.call(self._services.store.ensure_chat, self.log.chat_id, title)

    async def say(
        self,
        text: str,
        attachments: Sequence[Attachment] = (),
        message_id: str | None = None,
        *,
        secrets: SecretsWay = "private",
        by_program: bool = False,
    ) -> None:
        """Starts a run, answers its question or steers it. `secrets` is for a password or a card number in it."""
        check_message_size(len(text), len(attachments))
        if not text.strip() and not attachments:
            raise FootworkError("The message is empty; say what you would like done.")
        async with self._speaking:
            card = self.approvals.pending or await self.lock.card_elsewhere()
            if card and not attachments and only_agrees(text):
                raise OnlyAgreedError(card.id)
            attachments = await asyncio.to_thread(with_side_files, attachments)
            await self._check(attachments)
            files = [await asyncio.to_thread(each.copy_into, self.log.files.workspace) for each in attachments]
            files, self.private.files_left = [*self.private.files_left, *files], []
            if not by_program and (run := self.run) and (started := self._unfinished.started) and started.called_by:
                # A program's `yes` was for its own chore, and not for what a person adds to it.
                run.services = replace(run.services, mode=replace(run.services.mode, approves_writes=False))
            draft = Draft(message_id or new_id(), text, files)
            if secrets != "send":
                self._inspect(draft)
            if draft.secrets and secrets == "hold":
                self.private.held[draft.id] = draft
            else:
                await self._send(draft)

    async def send_held(self, draft_id: str, *, privately: bool, site: str = "", save: bool = False) -> None:
        async with self._speaking:
            if not (held := self.private.held.get(draft_id)):
                return
            draft = held.for_site(site, save=save) if privately else replace(held, secrets=[])
            if draft.plan_for and self.question and self.question.id == draft.plan_for:
                await self._approve_steps((await self.private.keep_secrets(draft)).splitlines())
            else:
                # The page has taken the first id away, and would not always show it again.
                await self._send(replace(draft, id=new_id()))
            self.private.held.pop(draft_id, None)

    def _inspect(self, draft: Draft) -> None:
        self.private.inspect(draft, self.question, (self.browser.url or "") if self.page.is_open else "")

    async def _send(self, draft: Draft) -> None:
        doubts = await asyncio.to_thread(doubts_about, self.log.files.workspace.folder, draft.files)
        await self.lock.stop_other_process()
        await self.logins.refresh()
        if self.run and (self.run.stopping or not self._would_hear(self.run)):
            await self.stop(cause="message")
        await self.name_after(draft.masked)
        text = self._without_secrets(await self.private.keep_secrets(draft))
        self.approvals.decline_all("message")
        self._release_control()
        self._deliver(PersonSaid(id=draft.id, text=text, files=draft.files))
        await self.log.stored()
        await self._take_up()
        if self.run and doubts:
            self.run.journal.emit(Notice(text=doubts))

    def _would_hear(self, run: Run) -> bool:
        tour = tour_named(self._unfinished.started.tour) if self._unfinished.started else None
        is_correction = bool(tour and tour.takes_corrections and self.approvals.pending)
        return run.work.can_be_steered or run.inbox.asking or is_correction

    @asynccontextmanager
    async def _ready_to_start(self) -> AsyncIterator[None]:
        """Keeps other runs, and other processes, from starting here. A run that starts inside keeps the lock."""
        async with self._starting:
            try:
                await self.lock.take()
                yield
            finally:
                if not self.run:
                    self.lock.release()

    async def _take_up(self) -> None:
        """Starts the run that the latest message calls for, if there is none."""
        if self.run or not (self._unfinished.is_answered or self._unfinished.untaken):
            return
        async with self._ready_to_start():
            unfinished = self._unfinished
            if unfinished.is_answered and unfinished.started:
                await self._start(job=unfinished.started.job, continued=True, answered=True)
            elif (
                (message := unfinished.untaken) and self.team == DEFAULT_TEAM and (tour := tour_asked_for(message.text))
            ):
                await self._start(tour, tour.job() if tour.job else None)
            elif message and (job := await self._job_meant_by(message)):
                await self._start(job=job)
            elif message:
                await self._start()

    async def _job_meant_by(self, message: PersonSaid) -> Job | None:
        if self._services.model_selection.choices():
            return None
        return await self._services.jobs.meant_by(message, self.log, self._mode)

    async def begin(self, job: Job) -> None:
        self._is_stopped = False
        async with self._speaking:
            await self.name_after(job.title)
            async with self._ready_to_start():
                if self.run:
                    raise BusyError
                self._release_control()
                await self._start(job=job)

    async def decide(self, approval: str, decision: Decision) -> None:
        """The person's button on a card, whichever process waits for it."""
        self.approvals.answer(approval, decision)
        await self.lock.pass_answer(approval, decision)

    async def pressed(self, meaning: str, plan: Sequence[str] = (), *, nothing_to_add: bool = False) -> None:
        """Tell the team what a button meant. That answers a question, but starts no new work."""
        # A login that was entered here is known only here, so the chore moves to this process.
        if moves := bool(self.question and not self.run and await self.lock.is_elsewhere()):
            await self.lock.stop_other_process()
        self._deliver(PersonSaid(text=meaning, pressed=True, plan=list(plan), nothing_to_add=nothing_to_add))
        if moves:
            await self.resume()
        elif self._unfinished.is_answered:
            await self._take_up()

    async def go_on(self) -> None:
        """The button of a question that may be answered with nothing."""
        if self.question and self.question.go_on:
            await self.pressed("I have nothing to add.", nothing_to_add=True)

    async def approve_plan(self, steps: Sequence[str]) -> None:
        if not 0 < len(steps) <= MOST_PLAN_STEPS or sum(map(len, steps)) > LONGEST_MESSAGE:
            raise FootworkError(f"A plan can have from 1 to {MOST_PLAN_STEPS} short steps.")
        question = self.question
        self._inspect(draft := Draft(new_id(), "\n".join(steps), plan_for=question.id if question else ""))
        if question and any(each.value not in "\n".join(question.plan) for each in draft.secrets):
            self.private.held[draft.plan_for] = replace(draft, id=draft.plan_for)
        else:
            await self._approve_steps(steps)

    async def _approve_steps(self, steps: Sequence[str]) -> None:
        await self.pressed("I approve the plan.", [self._without_secrets(step) for step in steps])

    async def take_over(self) -> None:
        if not self.run and (self.question or await self.lock.card_elsewhere()):
            # Another process's run would go on waiting, with a browser that the person cannot reach.
            await self.lock.stop_other_process()
        self.control.pause()
        with self.approvals.refusing("take_over"):
            await self.account.refresh()
            await self.control.take_over()

    async def hand_back(self) -> None:
        """Also ends a pause."""
        self._release_control()
        if self._unfinished.is_answered:
            await self._take_up()

    def _release_control(self) -> None:
        if self.control.holder == "person" and not self.is_recording:
            self._deliver(PersonSaid(text=_HANDED_BACK, pressed=True))
        self.control.release()

    def _without_secrets(self, text: str) -> str:
        return hide_keys(self.logins.hide_passwords(text), self._services.model_selection.known_keys())

    def _deliver(self, message: PersonSaid) -> None:
        self._is_stopped = False
        self.emit(message)
        if self.run:
            self.run.inbox.put(message)

    def _end_for_want_of(self, request: ApprovalAsked) -> None:
        if self.run:
            self.run.cancel("needs_user", describe_approval(request))

    async def resume(self) -> None:
        """The Continue button. A tour starts again from its beginning."""
        self._is_stopped = False
        await self._take_up()
        with suppress(BusyError):
            async with self._speaking, self._ready_to_start():
                started, ended = self._unfinished.started, self._unfinished.ended
                if not (self.run or self.question) and started and ended and ended.status != "done":
                    self._release_control()
                    await self._start(tour_named(started.tour), started.job, continued=True)

    async def stop(self, *, closing: bool = False, cause: Cause = "stop") -> None:
        run, self._is_stopped = self.run, True
        if run:
            told = _STOPPED_BY_MESSAGE if cause == "message" else _STOPPED
            run.cancel(*(("interrupted", INTERRUPTED) if closing else ("stopped", told)))
        elif self.question and self._unfinished.ended and not closing:
            self.log.append(RunEnded(run=self.question.run, status="stopped", answer=_STOPPED))
        self.approvals.decline_all(None if closing else cause)
        if self.control.holder == "nobody":
            self.control.release()
        if run:
            await asyncio.wait([run.ended])
        elif closing and self._ending:
            await asyncio.wait([self._ending])
        elif not closing:
            await self.lock.stop_other_process()
        with suppress(FootworkError):
            await self.log.store_owed()
            await self.log.stored()

    def ask_run_to_stop(self) -> None:
        if self.run:
            self.run.cancel("stopped", _STOPPED)
            self.approvals.decline_all("stop")

    @property
    def holds_idle_page(self) -> bool:
        return self.page.is_open and not (self.run or self.approvals.pending or self.control.holder == "person")

    @property
    def is_all_stored(self) -> bool:
        """Whether it would be the same chat if it were opened anew."""
        in_use = self.run or self.approvals.pending or self.control.holder != "team" or self._speaking.locked()
        in_use = in_use or self._starting.locked() or self.holds_idle_page or self.logins.was_given_secrets
        return not (in_use or self.private.holds_anything) and self.log.is_all_stored

    async def _check(self, attachments: Sequence[Attachment]) -> None:
        """A team with a surfer may want any file, to upload it."""
        for each in attachments:
            check_size(each.name, each.path)
            if not (await team_of_chat(self._services.teams, self.team)).spec.browses:
                await check_readable(each.name, each.path)

    async def _start(
        self, tour: Tour | None = None, job: Job | None = None, *, continued: bool = False, answered: bool = False
    ) -> None:
        if self.run:
            return
        started = RunStarted(team=self.team, tour=tour.name if tour else None, job=job, continued=continued)
        # A plan that was asked for is still waited for, whatever has been switched since.
        was_planning = answered and self._unfinished.started is not None and self._unfinished.started.plan_first
        started.answered, started.plan_first = answered, was_planning if answered else self.plan_first
        services, caller, self._caller = self._services, self._caller, None
        if caller:
            services, started.called_by = replace(services, mode=caller.mode), caller.name
        schema = caller.schema if caller else self._unmet_schema()
        work: Work
        if job:
            work = await services.jobs.work_for(job)
        else:
            work = Teamwork(self.team, tour, plan_first=started.plan_first, schema=schema)
        if schema:
            work, started.output_schema = WorkWithData(work, schema), schema.document
        if self._is_stopped:
            return
        answers = self._unfinished.answers if answered else ()
        self.run = Run(services, self.log, self.browser, self.control, work, started, self._finish, answers)
        self._ending = self.run.ended

    def _unmet_schema(self) -> OutputSchema | None:
        """A program that follows its chore from run to run still gets its data when a person takes the chore up."""
        started, ended = self._unfinished.started, self._unfinished.ended
        is_open = ended is not None and ended.status not in ("done", "incomplete")
        return (
            OutputSchema(started.output_schema) if is_open and started and started.output_schema is not None else None
        )

    async def _finish(self, ended: RunEnded) -> None:
        run, self.run = self.run, None
        ended.keeps_question = ended.status == "interrupted" and self._unfinished.question_outlives_run
        self.log.append(ended)
        with suppress(FootworkError):
            async with self._ready_to_start():
                if (
                    run
                    and run.work.can_be_steered
                    and run.inbox.has_spoken()
                    and ended.status in ("done", "incomplete", "limit")
                ):
                    # The message came too late to steer that run.
                    await self._start()
                elif run and run.then and ended.status == "done":
                    await self._start(job=run.then)
            await self.log.stored()
