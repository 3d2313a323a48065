"""Building a team for one run, and running it to its end."""

import asyncio
import contextlib
from dataclasses import dataclass

from autogen_agentchat.agents import UserProxyAgent
from autogen_agentchat.base import ChatAgent
from autogen_agentchat.conditions import FunctionalTermination
from autogen_agentchat.messages import TextMessage
from autogen_agentchat.teams import BaseGroupChat, SelectorGroupChat
from autogen_core import CancellationToken

from footwork.teams.agents.assistant import Assistant
from footwork.teams.agents.base import FootworkAgent, Role
from footwork.teams.agents.classic_surfer import ClassicSurfer
from footwork.teams.agents.custom import FilteredAgent, NestedTeam
from footwork.teams.agents.executor import Executor
from footwork.teams.agents.orchestrator import ORCHESTRATOR_PROMPT, Orchestrator
from footwork.teams.agents.python_agent import PythonAgent
from footwork.teams.agents.surfer import Surfer
from footwork.teams.agents.verifier import STAND_IN_PROMPT, Verifier
from footwork.teams.catalog import TeamFolder
from footwork.teams.conversation import PERSON
from footwork.teams.fences import WHOM_TO_TRUST
from footwork.teams.foreign_model import ForeignModel
from footwork.teams.magentic_one import MagenticOneTeam
from footwork.teams.messages import OWN_TYPES, Ending
from footwork.teams.model_client import ModelClient
from footwork.teams.next_speaker import SpeakerPicker
from footwork.teams.run_context import RunContext
from footwork.teams.spec import ORCHESTRATOR, AgentGroup, AgentSpec, Kind, Seen
from footwork.teams.team_models import Models

_AGENTS: dict[Kind, type[FootworkAgent]] = {
    "assistant": Assistant,
    "surfer": Surfer,
    "classic_surfer": ClassicSurfer,
    "verifier": Verifier,
    "code_executor": Executor,
    "team": NestedTeam,
    "python": PythonAgent,
}


async def run_team(folder: TeamFolder, context: RunContext, models: Models) -> Ending:
    """Runs the team until it ends. Cancelling this stops the team, and returns only when it has stopped."""
    for key in (key for each in models.named.values() if isinstance(each, ForeignModel) for key in each.keys):
        context.browser.oversight.secrets.add(key)
    token = CancellationToken()
    team = _Builder(folder, models, token).assemble(folder.spec, context)
    heard = context.hear_person()
    if any(not message.pressed for message in heard) and not context.progress.is_answered:
        context.conversation.at_work = None
    task = TextMessage(source=PERSON, content="\n\n".join(message.text for message in heard))
    running = asyncio.create_task(team.run(task=task, cancellation_token=token))
    try:
        result = await asyncio.shield(running)
    except asyncio.CancelledError:
        # AutoGen's agents live in tasks of their own, which only the token reaches.
        token.cancel()
        with contextlib.suppress(asyncio.CancelledError, RuntimeError):
            await running
        raise
    except RuntimeError as error:
        raise context.progress.failure or error from None
    if context.progress.failure:
        raise context.progress.failure
    return next(message for message in result.messages if isinstance(message, Ending))


@dataclass(frozen=True)
class _Builder:
    folder: TeamFolder
    models: Models
    token: CancellationToken

    def assemble(self, group: AgentGroup, context: RunContext) -> BaseGroupChat:
        models = self.models
        selector = ModelClient(models.selector or models.main, context.journal, {}, shows_text=False)
        picker = SpeakerPicker(group, self.folder, context, selector, self.token, cheap=models.selector is not None)

        async def hear_answer(_prompt: str, _token: CancellationToken | None) -> str:
            question = picker.question
            await self.token.link_future(asyncio.create_task(context.human.ask(question.content, question.plan)))
            return "\n\n".join(message.text for message in context.hear_person()) or "See the attached files."

        others = [spec for spec in group.agents if spec not in (group.verifier, group.person)]
        participants: list[ChatAgent] = [
            *(self._agent(spec, group, context) for spec in (*others, group.verifier)),
            UserProxyAgent(group.person.name, input_func=hear_answer),
        ]
        if group.order == "magentic_one":
            return MagenticOneTeam(participants, self._orchestrator(group, context), picker)
        return SelectorGroupChat(
            [*participants],
            model_client=selector,
            selector_func=picker.pick,
            allow_repeated_speaker=True,
            termination_condition=FunctionalTermination(picker.is_over),
            custom_message_types=list(OWN_TYPES),
        )

    def _orchestrator(self, group: AgentGroup, context: RunContext) -> Orchestrator:
        client = ModelClient(self.models.main, context.journal, {}, shows_text=False)
        parts = (ORCHESTRATOR_PROMPT, self.folder.instructions(group.order_prompt), WHOM_TO_TRUST)
        instructions = "\n\n".join(filter(None, parts))
        return Orchestrator(Role(ORCHESTRATOR, group, self.folder, instructions, client, self.assemble), context)

    def _agent(self, spec: AgentSpec, group: AgentGroup, context: RunContext) -> ChatAgent:
        if spec.sees and group.order == "magentic_one":
            instruction = Seen.model_validate({"from": ORCHESTRATOR.name, "last": 1})
            spec = spec.model_copy(update={"sees": [*spec.sees, instruction]})
        model = self.models.named.get(spec.model or "", self.models.main)
        originals = context.conversation.originals.setdefault(spec.name, {})
        client = ModelClient(model, context.journal, originals, shows_text=spec.stream, before=self.models.before)
        instructions = self.folder.instructions(spec.prompt) or (STAND_IN_PROMPT if spec.kind == "verifier" else "")
        if spec.kind == "assistant" and len(group.workers) > 1:
            others = ", ".join(each.name for each in group.workers if each.name != spec.name)
            instructions += f"\n\nYour name is {spec.name}. You work with {others}; a reply in words ends your turn."
        if spec.kind in ("assistant", "surfer", "classic_surfer", "verifier") and "<untrusted>" not in instructions:
            instructions += f"\n\n{WHOM_TO_TRUST}"
        agent = _AGENTS[spec.kind](Role(spec, group, self.folder, instructions, client, self.assemble), context)
        return FilteredAgent(spec, agent, context) if spec.sees else agent
