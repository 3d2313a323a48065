"""A run in which a team of agents does what the person asked."""

import asyncio
import importlib
import json
from datetime import UTC, datetime
from functools import partial

from footwork.actions.gate import Gate
from footwork.core.errors import FootworkError
from footwork.core.events import Event, PersonSaid, QuestionAsked, RunEnded, RunStarted
from footwork.core.output_schema import OutputSchema
from footwork.core.settings import Settings
from footwork.demo.tours import Tour
from footwork.evidence.pages_read import Evidence
from footwork.models.protocol import Model
from footwork.policy.run_limits import limit_on_thinking
from footwork.policy.site_rules import Judgement
from footwork.runs.budget import keep_to_budget
from footwork.runs.crash_recovery import unanswered_approval
from footwork.runs.nothing_sent import nothing_sent
from footwork.runs.run import Result, Run
from footwork.sandbox.sandbox import Sandbox
from footwork.teams.catalog import BUILT_IN, DEFAULT_TEAM, Catalog, NoSuchTeamError, TeamFolder
from footwork.teams.conversation import FOOTWORK, Conversation, Said
from footwork.teams.fences import disarm
from footwork.teams.request_judge import judge_requests
from footwork.teams.run_context import Progress, RunContext
from footwork.tools.toolbox import RunTools

_JUDGE_SECONDS = 20
TEAM_IS_GONE = "This chat's team was deleted, or is no longer shared with you. Start a new chat, and pick another."
_GATHER = "The result is also wanted as data that fits this JSON Schema, so find all that it needs: "
_ASK_AGAIN = (
    "Your last step was still waiting for the person's approval. It was not sent, and they did not decline it. "
    "Do it again, so that they are asked again."
)


async def load_agents() -> None:
    """AutoGen is slow to import, and neither the chat's first page nor a routine needs it."""
    await asyncio.to_thread(importlib.import_module, "footwork.teams.run_team")


def unheard(history: list[Event], memory: Conversation) -> list[PersonSaid]:
    """Taken from the log, so that no stop, crash or missing model can lose a message."""
    messages = [event for event in history if isinstance(event, PersonSaid)]
    heard = next((number for number, each in enumerate(messages, 1) if each.id == memory.last_heard), 0)
    return messages[heard:]


def _with_most_turns(settings: Settings, of_team: int | None) -> Settings:
    return settings.model_copy(update={"max_turns": min(settings.max_turns, of_team or settings.max_turns)})


async def _judge(run: Run, model: Model, items: list[str]) -> list[Judgement] | None:
    settings = run.services.settings
    if limit_on_thinking(run.journal.tally.totals(datetime.now(UTC)), settings):
        return None
    # The page is waiting, and may give up.
    seconds = settings.model_timeout if "model_timeout" in settings.model_fields_set else _JUDGE_SECONDS
    return await judge_requests(model, run.journal, seconds, items)


async def team_of_chat(teams: Catalog, name: str) -> TeamFolder:
    try:
        return await asyncio.to_thread(teams.load, name)
    except NoSuchTeamError:
        raise FootworkError(TEAM_IS_GONE) from None


class Teamwork:
    def __init__(
        self,
        team: str,
        tour: Tour | None,
        *,
        plan_first: bool,
        may_schedule: bool = True,
        schema: OutputSchema | None = None,
    ) -> None:
        # A script cannot be steered, must never seem to take on another task, and has no plan to show.
        self.can_be_steered = tour is None
        self._planning = plan_first and tour is None
        self._may_schedule = may_schedule and tour is None
        self._team = team
        self._tour = tour
        self._schema = None if tour else schema
        self._memory = Conversation()
        self._read_since: datetime | None = None
        self._question: QuestionAsked | None = None
        """The one that outlived the last run, and has now been answered."""
        self._accepted_answer = ""

    def prepare(self, run: Run) -> None:
        history, saved = run.log.events, run.log.team_memory
        self._memory = Conversation.model_validate_json(saved) if saved else Conversation()
        waiting = unheard(history, self._memory)
        for message in waiting:
            run.inbox.put(message)
        if self._schema:
            wanted = Said(source=FOOTWORK, text=_GATHER + disarm(json.dumps(self._schema.document, ensure_ascii=False)))
            if not any(said.text == wanted.text for said in self._memory.said()):
                self._memory.entries.append(wanted)
        # Continue goes on with the plan that there is.
        is_asked_anew = any(not message.pressed for message in waiting) and not run.inbox.earlier
        self._planning &= not self._memory.plan or is_asked_anew
        if self._planning:
            self._memory.plan = None
        if not run.inbox.earlier:
            self._explain_gap(history, has_spoken=bool(waiting))
            return
        # The team has its question in its memory, and the answer among the messages.
        (self._question, reply), run.inbox.earlier = run.inbox.earlier[-1], []
        if reply.nothing_to_add and self._question.answer:
            self._accepted_answer = self._question.answer
            self._memory.last_heard, self._memory.plan = reply.id, None

    def _explain_gap(self, history: list[Event], *, has_spoken: bool) -> None:
        entries = self._memory.entries
        started = next((event for event in reversed(history) if isinstance(event, RunStarted)), None)
        last = next((event for event in reversed(history) if isinstance(event, RunEnded)), None)
        if started and started.job and last:
            entries.append(Said(source="routine", text=f"{started.job.title}. It ended with this:\n{last.answer}"))
        elif last and entries and not has_spoken:
            entries.append(Said(source=FOOTWORK, text="The person pressed Continue: carry on."))
            if unanswered_approval(history):
                entries.append(Said(source=FOOTWORK, text=_ASK_AGAIN))
        elif last and entries and last.status in ("stopped", "interrupted"):
            gap = "The work was stopped here. Take it up again only if the person's next message calls for that."
            entries.append(Said(source=FOOTWORK, text=gap))

    async def do(self, run: Run) -> Result:
        services, browser, chat_id = run.services, run.browser, run.log.chat_id
        if self._accepted_answer:
            run.inbox.take_messages()
            run.log.save_team_memory(self._memory.model_dump_json())
            return Result("done" if self._memory.was_complete else "incomplete", self._accepted_answer)
        await load_agents()
        from footwork.teams.run_team import run_team

        settings, workspace = services.settings, run.log.files.workspace
        evidence = Evidence(run.log.files.evidence, since=self._read_since)
        teams = services.teams
        # A script knows only the team that it was written for.
        team = TeamFolder(BUILT_IN / DEFAULT_TEAM) if self._tour else await team_of_chat(teams, self._team)
        never_asks = team.spec.human_input == "never"
        run.inbox.present &= not never_asks
        async with (
            services.model_selection.models(self._tour, team, lambda: keep_to_budget(run)) as models,
            RunTools(team.tools, teams.tools_of, workspace, browser.oversight, services.store, chat_id) as run_tools,
            services.kernels.for_run(workspace) as kernel,
        ):
            means = partial(services.model_selection.search_means, team.spec, lambda: keep_to_budget(run))
            search = None if self._tour else await asyncio.to_thread(means)
            run_context = RunContext(
                settings=lambda: _with_most_turns(run.services.settings, team.spec.max_turns),
                journal=run.journal,
                tally=run.journal.tally,
                human=run.inbox,
                human_input=team.spec.human_input,
                browser=browser,
                gate=Gate(browser, workspace, run.journal, evidence, search=search),
                evidence=evidence,
                sandbox=Sandbox(settings, workspace, browser.oversight, browser.network, kernel),
                run_tools=run_tools,
                workspace=workspace,
                routine_names=services.jobs.routine_names,
                conversation=self._memory,
                save_conversation=lambda: run.log.save_team_memory(self._memory.model_dump_json()),
                progress=Progress(
                    planning=self._planning and not never_asks,
                    proposed=self._question.plan if self._question else (),
                    is_answered=self._question is not None,
                ),
                may_start_rows=run.inbox.present and not services.mode.runs_once,
                output_schema=self._schema,
                is_scripted=self._tour is not None,
                job_tools=await asyncio.to_thread(services.jobs.tools, run, self._team) if self._may_schedule else (),
            )
            # A script knows no more of a request than it was written for.
            judge = None if self._tour else partial(_judge, run, models.selector or models.main)
            with browser.oversight.judging(judge):
                ending = await run_team(team, run_context, models)
        if rows := run_context.progress.rows:
            return Result("done", ending.content, then=services.jobs.for_every_row(*rows))
        is_answer = ending.status in ("done", "incomplete") and team.spec.browses
        remark = nothing_sent(browser, run.log.events) if is_answer else ""
        answer = f"{ending.content}\n\n{remark}" if remark else ending.content
        progress = run_context.progress
        return Result(ending.status, answer, progress.sources, progress.unseen_links, data=progress.data)
