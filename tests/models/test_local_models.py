"""Models that take no pictures, and Ollama's silent limits."""

import asyncio
import os
from dataclasses import replace

import httpx2
import pytest
from pydantic import SecretStr

from footwork.core.errors import FootworkError
from footwork.models.choice import Choice
from footwork.models.connection_test import list_models, try_model
from footwork.models.ollama import estimate_tokens
from footwork.models.protocol import PICTURE_LEFT_OUT, FromUser, Message
from footwork.models.scripted import act, call, say
from tests.models.harness import CLICK, LOCAL, PAGE, TASK, Harness, answered
from tests.support.model_server import CutOff, Detailed, ErrorInStream, HttpError, ModelServer
from tests.support.wire.common import Json

DONE = say("Done.")
as_ollama_and_as_any_server = pytest.mark.parametrize("provider", ["ollama", "openai-chat"])


def page_of(controls: int) -> list[Message]:
    lines = (f'link "Copper kettle number {n}, £{n}.50" [ref=e{n}]' for n in range(controls))
    return [*TASK, FromUser(("\n".join(lines),), fleeting=True)]


def pose_as_ollama(server: ModelServer, *, context: int = 4096, largest: int = 131072, **details: object) -> None:
    server.pages["/api/ps"] = {
        "models": [
            {"name": "other:latest", "context_length": 99999},
            {"name": "qwen:latest", "context_length": context},
        ]
    }
    server.pages["/api/show"] = {
        "details": {"format": "gguf"},
        "capabilities": ["completion", "tools"],
        "model_info": {"general.architecture": "qwen", "qwen.context_length": largest},
        **details,
    }


def contexts_asked(harness: Harness) -> list[int]:
    return [each.body["options"]["num_ctx"] for each in harness.server.raw]


def pictures_sent(harness: Harness) -> list[int]:
    return [len(shown.pictures) for shown in harness.server.requests]


@pytest.mark.parametrize(
    "refusals",
    [
        [HttpError(500, "image input is not supported - hint: you may need to provide the mmproj")],
        [HttpError(400, "content must be a string")],
        [HttpError(500)] * 4,
    ],
)
async def test_a_server_that_refuses_pictures_gets_text(harness: Harness, refusals: list[HttpError]) -> None:
    harness.server.answer_with(*refusals, DONE, DONE)
    harness.use(LOCAL)
    assert [await harness.ask([*TASK, PAGE]), await harness.ask([*TASK, PAGE])] == [DONE, DONE]
    assert pictures_sent(harness) == [1] * len(refusals) + [0, 0]
    assert harness.server.raw[-1].body["messages"][-1]["content"] == f"{PAGE.parts[0]}\n\n{PICTURE_LEFT_OUT}"
    assert sum("does not take pictures" in notice for notice in harness.notices) == 1


async def test_other_faults_do_not_cost_the_model_its_sight(harness: Harness) -> None:
    harness.server.answer_with(HttpError(400), HttpError(400), HttpError(500), DONE)
    harness.use(LOCAL)
    await harness.failure([*TASK, PAGE])
    await harness.ask([*TASK, PAGE])
    assert pictures_sent(harness) == [1, 0, 1, 1]


async def test_a_model_known_to_read_text_only_is_sent_no_picture(harness: Harness) -> None:
    harness.server.answer_with(DONE)
    harness.use("openrouter:openai/gpt-oss-120b")
    await harness.ask([*TASK, PAGE])
    assert pictures_sent(harness) == [0]


async def test_an_unknown_server_is_posted_nothing_but_requests(harness: Harness) -> None:
    harness.server.pages["/api/ps"] = HttpError(501, b"Unsupported method")
    harness.server.answer_with(DONE, DONE)
    harness.use(LOCAL)
    assert [await harness.ask(), await harness.ask()] == [DONE, DONE]
    assert [(each.path, each.body) for each in harness.server.lookups] == [("/api/ps", {}), ("/v1/models", {})]


@as_ollama_and_as_any_server
async def test_a_choice_with_no_key_borrows_none(
    harness: Harness, monkeypatch: pytest.MonkeyPatch, provider: str
) -> None:
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-elsewhere")
    monkeypatch.setenv("OLLAMA_API_KEY", "meant-for-elsewhere")
    harness.server.answer_with(DONE)
    harness.use(replace(harness.choice(f"{provider}:qwen"), key=SecretStr("")))
    await harness.ask()
    assert "elsewhere" not in str(harness.server.raw + harness.server.lookups)


@as_ollama_and_as_any_server
@pytest.mark.parametrize(("capabilities", "pictures"), [(["tools"], 0), (["tools", "vision"], 1)])
async def test_ollama_says_whether_it_sees_and_is_free(
    harness: Harness, provider: str, capabilities: list[str], pictures: int
) -> None:
    pose_as_ollama(harness.server, capabilities=capabilities)
    harness.server.answer_with(DONE)
    harness.use(f"{provider}:qwen")
    await harness.ask([*TASK, PAGE])
    assert pictures_sent(harness) == [pictures]
    assert harness.usages[0].dollars == 0


@pytest.mark.parametrize(("owner", "dollars"), [("llamacpp", 0), ("organization_owner", 0), ("openai", None)])
async def test_a_local_server_is_free_unless_it_may_be_a_gateway(
    harness: Harness, owner: str, dollars: float | None
) -> None:
    harness.server.pages["/v1/models"] = {"data": [{"id": "local", "owned_by": owner}]}
    harness.server.answer_with(DONE)
    harness.use(LOCAL)
    await harness.ask()
    assert harness.usages[0].dollars == dollars


@pytest.mark.parametrize("provider", ["ollama", "openai-chat", "openai"])
async def test_ollama_is_asked_for_a_context_that_grows_only_when_it_must(harness: Harness, provider: str) -> None:
    pose_as_ollama(harness.server)
    clicks = act(call("click", ref="e1"), call("click", ref="e2"), saying="One\u2028line.")
    too_long = HttpError(400, {"error": "the input length exceeds the context length"})
    harness.server.answer_with(Detailed(clicks, signature="x"), DONE, DONE, DONE, too_long, DONE, too_long)
    harness.use(f"{provider}:qwen")
    reply = await harness.ask(page_of(5))
    assert (reply.text, [each.arguments for each in reply.calls]) == (clicks.text, ['{"ref": "e1"}', '{"ref": "e2"}'])
    for messages in ([*TASK, *answered(reply), page_of(300)[-1]], page_of(1500), TASK, TASK):
        assert await harness.ask(messages) == DONE
    assert "131,072 tokens at most" in str(await harness.failure())
    assert contexts_asked(harness) == [32768, 32768, 65536, 65536, 65536, 131072, 131072]
    second = harness.server.raw[1].body
    assert (second["truncate"], second["shift"]) == (False, False)
    assert [each.get("tool_name") for each in second["messages"] if each["role"] == "tool"] == ["click", "click"]
    assert (harness.notices, harness.usages[0].input_tokens) == ([], 1000)


@pytest.mark.parametrize(
    ("details", "faults", "contexts"),
    [
        ({"largest": 12000}, [], [12000]),
        ({"context": 50000}, [], [50000]),
        ({"parameters": "num_ctx     16384"}, [], [16384]),
        ({"parameters": "num_ctx     2048"}, [], [32768]),
        ({}, [HttpError(500, {"error": "model requires more system memory than is available"})], [32768, 16384]),
        ({}, [Detailed(DONE, input_tokens=32768)], [32768, 65536]),
        ({}, [CutOff(DONE), ErrorInStream(DONE), HttpError(503, {"error": "server busy"})], [32768] * 4),
    ],
)
async def test_the_context_suits_the_model_and_the_computer(
    harness: Harness, details: Json, faults: list[HttpError], contexts: list[int]
) -> None:
    pose_as_ollama(harness.server, **details)
    harness.server.answer_with(*faults, DONE)
    harness.use("ollama:qwen")
    assert await harness.ask() == DONE
    assert contexts_asked(harness) == contexts


@pytest.mark.parametrize(
    ("details", "words"),
    [({"largest": 4096}, "choose a model with a larger context"), ({"capabilities": []}, "cannot call tools")],
)
async def test_what_ollama_cannot_take_is_not_sent(harness: Harness, details: Json, words: str) -> None:
    pose_as_ollama(harness.server, **details)
    harness.use("ollama:qwen")
    assert words in str(await harness.failure(page_of(300)))
    assert harness.server.requests == []


async def test_ollamas_cloud_models_are_neither_limited_nor_free(harness: Harness) -> None:
    pose_as_ollama(harness.server, remote_host="https://example.com")
    harness.server.answer_with(DONE)
    harness.use("ollama:qwen")
    assert await harness.ask(page_of(300)) == DONE
    assert harness.usages[0].dollars is None


async def test_the_test_call_finds_a_context_too_small_for_any_chore(harness: Harness) -> None:
    pose_as_ollama(harness.server, largest=4096)
    harness.server.answer_with(DONE)
    with pytest.raises(FootworkError, match="4,096 tokens at most"):
        await try_model(harness.choice("ollama:qwen"), harness.settings, [CLICK])


@as_ollama_and_as_any_server
@pytest.mark.skipif("TEST_OLLAMA_MODEL" not in os.environ, reason="set TEST_OLLAMA_ADDRESS and TEST_OLLAMA_MODEL")
async def test_real_ollama(harness: Harness, provider: str) -> None:
    address = os.environ["TEST_OLLAMA_ADDRESS"].removesuffix("/v1") + "/v1"
    choice = Choice(provider, os.environ["TEST_OLLAMA_MODEL"], address=address)
    assert any(name.startswith(choice.model) for name in (await list_models(choice)).names)

    model = harness.use(choice, timeout=150)
    messages = [*page_of(20), FromUser(("What is the capital of France? Answer in one word.",))]
    reply = await harness.ask(messages)
    assert reply.calls or reply.text == harness.texts[-1] != ""
    assert harness.usages[-1].dollars == 0
    assert 0.5 < estimate_tokens(messages, [CLICK], with_pictures=False) / harness.usages[-1].input_tokens < 2

    assert "too small" in str(await harness.failure(page_of(20_000)))

    # German takes more tokens than estimated, so this gets past the first check and is refused by Ollama itself.
    ollama = (await model.endpoint(choice.checked())).ollama
    assert ollama
    loaded = (await asyncio.to_thread(httpx2.get, address.replace("/v1", "/api/ps"), trust_env=False)).json()["models"]
    assert ollama.context in [each["context_length"] for each in loaded]
    sentence = "Die Bundesregierung veröffentlichte ausführliche Stellungnahmen zur Krankenversicherung. "
    repeats = int(0.8 * ollama.largest_context) // (
        estimate_tokens([FromUser((sentence * 10,))], [], with_pictures=False) // 10
    )
    assert "too small" in str(await harness.failure([*TASK, FromUser((sentence * repeats,)), say("Ja."), messages[-1]]))

    harness.use(replace(choice, model="not-pulled"))
    assert "no model called not-pulled" in str(await harness.failure())


async def test_a_model_that_has_taken_a_picture_is_not_later_thought_blind(harness: Harness) -> None:
    harness.server.answer_with(say("I see it."), HttpError(400, "bad"))
    harness.use(LOCAL)
    await harness.ask([*TASK, PAGE])
    assert "rejected the request" in str(await harness.failure([*TASK, PAGE]))
    assert pictures_sent(harness) == [1, 1]
