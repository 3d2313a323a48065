"""Building a team for one run, and playing it to its end."""

import asyncio
import contextlib

from autogen_agentchat.agents import UserProxyAgent
from autogen_agentchat.base import ChatAgent, Team
from autogen_agentchat.conditions import FunctionalTermination
from autogen_agentchat.messages import TextMessage
from autogen_agentchat.teams import SelectorGroupChat
from autogen_core import CancellationToken

from footwork.models.protocol import Model
from footwork.team.agent import StageAgent
from footwork.team.client import ModelClient
from footwork.team.folder import TeamFolder
from footwork.team.memory import PERSON
from footwork.team.messages import Ending, KeepGoing, Question
from footwork.team.speakers import SpeakerPicker
from footwork.team.spec import AgentSpec
from footwork.team.stage import Stage
from footwork.team.surfer import Surfer
from footwork.team.verifier import Verifier

_AGENTS: dict[str, type[StageAgent]] = {"surfer": Surfer, "verifier": Verifier}


async def play(folder: TeamFolder, stage: Stage, model: Model, selector_model: Model | None) -> Ending:
    """Cancelling this stops the team, and returns only when it has stopped."""
    token = CancellationToken()
    team = _build(folder, stage, model, selector_model, token)
    task = TextMessage(source=PERSON, content="\n\n".join(message.text for message in stage.hear_person()))
    running = asyncio.create_task(team.run(task=task, cancellation_token=token))
    try:
        result = await asyncio.shield(running)
    except asyncio.CancelledError:
        # AutoGen's agents live in tasks of their own, which only the token reaches.
        token.cancel()
        with contextlib.suppress(asyncio.CancelledError, RuntimeError):
            await running
        raise
    if stage.failure:
        raise stage.failure
    return next(message for message in result.messages if isinstance(message, Ending))


def _build(
    folder: TeamFolder, stage: Stage, model: Model, selector_model: Model | None, token: CancellationToken
) -> SelectorGroupChat:
    selector = ModelClient(selector_model or model, stage.journal, {}, shows_text=False)
    picker = SpeakerPicker(folder.spec, stage, selector, token, cheap=selector_model is not None)

    async def hear_answer(_prompt: str, _token: CancellationToken | None) -> str:
        await token.link_future(asyncio.create_task(stage.human.ask(picker.question.content, picker.question.plan)))
        return "\n\n".join(message.text for message in stage.hear_person())

    def agent(spec: AgentSpec) -> ChatAgent | Team:
        if spec.kind == "user_proxy":
            return UserProxyAgent(spec.name, description=spec.description, input_func=hear_answer)
        client = ModelClient(model, stage.journal, stage.memory.originals.setdefault(spec.name, {}))
        return _AGENTS[spec.kind](spec, folder.instructions(spec.prompt), client, stage)

    return SelectorGroupChat(
        [agent(spec) for spec in folder.spec.agents],
        model_client=selector,
        selector_func=picker.pick,
        allow_repeated_speaker=True,
        termination_condition=FunctionalTermination(lambda new: any(isinstance(each, Ending) for each in new)),
        custom_message_types=[KeepGoing, Question, Ending],
    )
