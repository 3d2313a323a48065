"""Who speaks next. Rules decide where the choice is plain, and a model where it is not."""

import re
from collections.abc import Sequence

from autogen_agentchat.messages import BaseAgentEvent, BaseChatMessage
from autogen_core import CancellationToken
from autogen_core.models import ChatCompletionClient, UserMessage

from footwork.core.errors import FootworkError
from footwork.core.events import Notice
from footwork.team.briefing import conversation
from footwork.team.memory import FOOTWORK
from footwork.team.messages import KeepGoing, Question
from footwork.team.spec import AgentSpec, TeamSpec
from footwork.team.stage import Stage

_MESSAGES_SHOWN = 8


class SpeakerPicker:
    def __init__(
        self, team: TeamSpec, stage: Stage, client: ChatCompletionClient, token: CancellationToken, *, cheap: bool
    ) -> None:
        self._workers = team.of_kind("surfer")
        (self._verifier,) = team.of_kind("verifier")
        (self._person,) = team.of_kind("user_proxy")
        self._stage = stage
        self._client = client
        self._token = token
        self._cheap = cheap
        self.question = Question(source=self._verifier.name, content="")
        """What the person is about to be asked. AutoGen would give them only a stock prompt."""

    async def pick(self, thread: Sequence[BaseAgentEvent | BaseChatMessage]) -> str:
        last = thread[-1]
        if isinstance(last, Question):
            self.question = last
            return self._person.name
        reported = any(last.source == worker.name for worker in self._workers) and not self._stage.human.has_spoken()
        if reported or not self._stage.may_take_turn() or self._stage.planning:
            return self._verifier.name
        # A worker can answer a greeting too, so letting the verifier do it only pays when picking is cheap.
        offer_verifier = self._cheap and not isinstance(last, KeepGoing)
        candidates = [*self._workers, self._verifier] if offer_verifier else self._workers
        return candidates[0].name if len(candidates) == 1 else await self._ask_model(candidates)

    async def _ask_model(self, candidates: list[AgentSpec]) -> str:
        self._stage.hear_person()
        roles = "\n".join(f"- {agent.name}: {agent.description}" for agent in candidates)
        prompt = (
            f"A team does chores for a person.\n\n{conversation(self._stage.memory, _MESSAGES_SHOWN)}\n\n"
            f"Who should act next?\n{roles}\n\nReply with the name alone."
        )
        try:
            result = await self._client.create(
                [UserMessage(content=prompt, source=FOOTWORK)], cancellation_token=self._token
            )
        except FootworkError as error:
            self._stage.journal.emit(Notice(text=f"Went on without the model that picks who acts next. {error}"))
            return candidates[0].name
        words = re.findall(r"\w+", str(result.content))
        return next((agent.name for agent in candidates if agent.name in words), candidates[0].name)
