from contextlib import aclosing
from types import SimpleNamespace

import pytest
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.messages import ModelClientStreamingChunkEvent
from autogen_core.models import UserMessage
from pydantic import BaseModel, SecretStr

from footwork.core.errors import FootworkError
from footwork.core.events import ModelCalled
from footwork.core.settings import Settings
from footwork.models.choice import Choice
from footwork.models.retry_fallback import open_model
from footwork.models.scripted import act, call, say
from footwork.teams.model_client import ModelClient
from tests.models.harness import Harness, every_format
from tests.support.model_server import Detailed


async def test_a_stock_agent_streams_uses_tools_and_sends_signatures_back(model):
    def double(number: int) -> int:
        """Doubles a number."""
        return number * 2

    model.answer_with(Detailed(act(call("double", number=21)), signature="c2lnbmVk"), say("The answer is 42."))
    events = []
    choice = Choice("anthropic", "claude-sonnet-5-6", SecretStr(model.key), model.origin)
    async with aclosing(open_model([choice], Settings())) as connected:
        client = ModelClient(connected, SimpleNamespace(emit=events.append), {})
        agent = AssistantAgent("helper", client, tools=[double], model_client_stream=True, max_tool_iterations=2)
        streamed = [each async for each in agent.run_stream(task="Double 21")]

    chunks = [each.content for each in streamed if isinstance(each, ModelClientStreamingChunkEvent)]
    assert len(chunks) > 1
    assert "".join(chunks) == streamed[-1].messages[-1].content == "The answer is 42."
    assert model.requests[1].results == "42"
    assert model.raw[1].body["messages"][1]["content"][0]["signature"] == "c2lnbmVk"
    assert client.total_usage().prompt_tokens == 2000
    assert [event.dollars > 0 for event in events if isinstance(event, ModelCalled)] == [True, True]


class Sum(BaseModel):
    total: int


@every_format
async def test_a_stock_agent_gets_structured_output_after_its_tools_and_one_correction(model, name):
    def double(number: int) -> int:
        """Doubles a number."""
        return number * 2

    fenced = say('Here:\n```json\n{"total": 42}\n```')
    model.answer_with(act(call("double", number=21)), say('{"total": "lots"}'), fenced, fenced, say("No."), say("No."))
    async with aclosing(Harness(model, Settings()).use(name)) as connected:
        client = ModelClient(connected, SimpleNamespace(emit=lambda _: None), {})
        agent = AssistantAgent("helper", client, tools=[double], model_client_stream=True, output_content_type=Sum)
        assert (await agent.run(task="Double 21")).messages[-1].content == Sum(total=42)
        assert '"required": ["total"]' in model.requests[1].text
        assert "total: Input should be a valid integer" in model.requests[2].page

        asked = [UserMessage(content="Again", source="user")]
        assert (await client.create(asked, json_output=True)).content == '{"total": 42}'
        with pytest.raises(FootworkError, match="holds no valid JSON"):
            await client.create(asked, json_output=True)
