"""Building a team for one run, and playing it to its end."""

import asyncio
import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from autogen_agentchat.agents import UserProxyAgent
from autogen_agentchat.base import ChatAgent
from autogen_agentchat.conditions import FunctionalTermination
from autogen_agentchat.messages import TextMessage
from autogen_agentchat.teams import SelectorGroupChat
from autogen_core import CancellationToken

from footwork.models.protocol import Model
from footwork.teams.agents.assistant import Assistant
from footwork.teams.agents.base import Role, StageAgent
from footwork.teams.agents.custom import Filtered, NestedTeam, OwnClass
from footwork.teams.agents.executor import Executor
from footwork.teams.agents.surfer import Surfer
from footwork.teams.agents.verifier import STAND_IN_PROMPT, Verifier
from footwork.teams.conversation import PERSON
from footwork.teams.folder import TeamFolder
from footwork.teams.messages import OWN_TYPES, Ending
from footwork.teams.model_client import ModelClient
from footwork.teams.next_speaker import SpeakerPicker
from footwork.teams.prompt_builder import WHOM_TO_TRUST
from footwork.teams.run_context import RunContext
from footwork.teams.spec import AgentGroup, AgentSpec, Kind

_AGENTS: dict[Kind, type[StageAgent]] = {
    "assistant": Assistant,
    "surfer": Surfer,
    "verifier": Verifier,
    "code_executor": Executor,
    "team": NestedTeam,
    "python": OwnClass,
}


@dataclass(frozen=True)
class Models:
    main: Model
    selector: Model | None = None
    """A cheaper one that picks speakers."""
    named: Mapping[str, Model] = field(default_factory=dict)
    """By what an agent's `model` field says."""


async def play(folder: TeamFolder, run_context: RunContext, models: Models) -> Ending:
    """Cancelling this stops the team, and returns only when it has stopped."""
    token = CancellationToken()
    team = _Builder(folder, models, token).assemble(folder.spec, run_context)
    heard = run_context.hear_person()
    if any(not message.pressed for message in heard) and not run_context.progress.is_answered:
        run_context.memory.at_work = None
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
        raise run_context.progress.failure or error from None
    if run_context.progress.failure:
        raise run_context.progress.failure
    return next(message for message in result.messages if isinstance(message, Ending))


@dataclass(frozen=True)
class _Builder:
    folder: TeamFolder
    models: Models
    token: CancellationToken

    def assemble(self, crew: AgentGroup, run_context: RunContext) -> SelectorGroupChat:
        models = self.models
        selector = ModelClient(models.selector or models.main, run_context.journal, {}, shows_text=False)
        picker = SpeakerPicker(crew, self.folder, run_context, selector, self.token, cheap=models.selector is not None)

        async def hear_answer(_prompt: str, _token: CancellationToken | None) -> str:
            question = picker.question
            await self.token.link_future(asyncio.create_task(run_context.human.ask(question.content, question.plan)))
            return "\n\n".join(message.text for message in run_context.hear_person()) or "See the attached files."

        others = [spec for spec in crew.agents if spec not in (crew.chair, crew.person)]
        return SelectorGroupChat(
            [
                *(self._agent(spec, crew, run_context) for spec in (*others, crew.chair)),
                UserProxyAgent(crew.person.name, input_func=hear_answer),
            ],
            model_client=selector,
            selector_func=picker.pick,
            allow_repeated_speaker=True,
            termination_condition=FunctionalTermination(picker.is_over),
            custom_message_types=list(OWN_TYPES),
        )

    def _agent(self, spec: AgentSpec, crew: AgentGroup, run_context: RunContext) -> ChatAgent:
        model = self.models.named.get(spec.model or "", self.models.main)
        originals = run_context.memory.originals.setdefault(spec.name, {})
        client = ModelClient(model, run_context.journal, originals, shows_text=spec.stream)
        instructions = self.folder.instructions(spec.prompt) or (STAND_IN_PROMPT if spec.kind == "verifier" else "")
        if spec.kind == "assistant" and len(crew.workers) > 1:
            others = ", ".join(each.name for each in crew.workers if each != spec)
            instructions += f"\n\nYour name is {spec.name}. You work with {others}; a reply in words ends your turn."
        if spec.kind in ("assistant", "surfer", "verifier") and "<untrusted>" not in instructions:
            instructions += f"\n\n{WHOM_TO_TRUST}"
        agent = _AGENTS[spec.kind](Role(spec, crew, self.folder, instructions, client, self.assemble), run_context)
        return Filtered(spec, agent, run_context) if spec.sees else agent
