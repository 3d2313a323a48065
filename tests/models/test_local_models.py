"""Models that take no pictures, and Ollama's silent limits."""

import os
from dataclasses import replace

import pytest
from pydantic import SecretStr

from footwork.core.errors import FootworkError
from footwork.models.choice import Choice
from footwork.models.connection_test import list_models, try_model
from footwork.models.message_formats import PICTURE_LEFT_OUT
from footwork.models.ollama import estimate_tokens
from footwork.models.protocol import FromUser, Message
from footwork.models.scripted import say
from tests.models.harness import CLICK, LOCAL, PAGE, TASK, Harness
from tests.support.model_server import Detailed, HttpError, ModelServer
from tests.support.wire.common import Json

DONE = say("Done.")
as_ollama_and_as_any_server = pytest.mark.parametrize("provider", ["ollama", "openai-chat"])


def page_of(controls: int) -> list[Message]:
    lines = (f'link "Copper kettle number {n}, £{n}.50" [ref=e{n}]' for n in range(controls))
    return [*TASK, FromUser(("\n".join(lines),), fleeting=True)]


def pose_as_ollama(server: ModelServer, *, context: int = 4096, largest: int = 131072, **details: object) -> None:
    server.pages["/api/generate"] = {"done_reason": "load"}
    server.pages["/api/ps"] = {
        "models": [{"name": "other:latest", "context_length": 512}, {"name": "qwen:latest", "context_length": context}]
    }
    server.pages["/api/show"] = {
        "details": {"format": "gguf"},
        "capabilities": ["completion", "tools"],
        "model_info": {"general.architecture": "qwen", "qwen.context_length": largest},
        **details,
    }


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
    assert [(each.path, each.body) for each in harness.server.lookups] == [("/api/ps", {})]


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


@as_ollama_and_as_any_server
@pytest.mark.parametrize(
    ("details", "words"),
    [
        ({}, "OLLAMA_CONTEXT_LENGTH=32768"),
        ({"largest": 16384}, "OLLAMA_CONTEXT_LENGTH=16384"),
        ({"largest": 4096}, "choose a model with a larger context"),
        ({"parameters": "num_ctx 4096"}, "PARAMETER num_ctx 32768"),
        ({"capabilities": ["completion"]}, "cannot call tools"),
    ],
)
async def test_what_ollama_cannot_take_is_not_sent(harness: Harness, provider: str, details: Json, words: str) -> None:
    pose_as_ollama(harness.server, **details)
    harness.use(f"{provider}:qwen")
    assert words in str(await harness.failure(page_of(300)))
    assert harness.server.requests == []


async def test_a_reply_from_a_full_context_is_not_trusted(harness: Harness) -> None:
    pose_as_ollama(harness.server)
    harness.server.answer_with(Detailed(DONE, input_tokens=4096))
    harness.use("ollama:qwen")
    assert "context of 4,096 tokens" in str(await harness.failure())


@pytest.mark.parametrize("prompt", ["Buy a kettle. link", "link", None])
async def test_near_the_limit_ollama_is_asked_what_it_kept(harness: Harness, prompt: str | None) -> None:
    pose_as_ollama(harness.server)
    harness.server.answer_with(DONE, HttpError(200, {"_debug_info": prompt and {"rendered_template": prompt}}))
    harness.use("ollama:qwen")
    if prompt == "link":
        assert "too small" in str(await harness.failure(page_of(100)))
    else:
        assert await harness.ask(page_of(100)) == DONE
    assert harness.server.raw[1].body["messages"] == harness.server.raw[0].body["messages"]


async def test_ollamas_cloud_models_are_neither_limited_nor_free(harness: Harness) -> None:
    pose_as_ollama(harness.server, remote_host="https://example.com")
    harness.server.answer_with(DONE)
    harness.use("ollama:qwen")
    assert await harness.ask(page_of(300)) == DONE
    assert harness.usages[0].dollars is None


async def test_the_test_call_finds_a_context_too_small_for_any_chore(harness: Harness) -> None:
    pose_as_ollama(harness.server)
    harness.server.answer_with(DONE)
    with pytest.raises(FootworkError, match="OLLAMA_CONTEXT_LENGTH"):
        await try_model(harness.choice("ollama:qwen"), harness.settings)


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

    # German takes more tokens than estimated, so this gets past the first check and has its oldest messages dropped.
    ollama = (await model.endpoint(choice.checked())).ollama
    assert ollama
    assert ollama.context
    sentence = "Die Bundesregierung veröffentlichte ausführliche Stellungnahmen zur Krankenversicherung. "
    repeats = int(0.8 * ollama.context) // (
        estimate_tokens([FromUser((sentence * 10,))], [], with_pictures=False) // 10
    )
    calls_so_far = len(harness.usages)
    assert "too small" in str(await harness.failure([*TASK, FromUser((sentence * repeats,)), say("Ja."), messages[-1]]))
    assert len(harness.usages) > calls_so_far

    harness.use(replace(choice, model="not-pulled"))
    assert "no model called not-pulled" in str(await harness.failure())


async def test_a_model_that_has_taken_a_picture_is_not_later_thought_blind(harness: Harness) -> None:
    harness.server.answer_with(say("I see it."), HttpError(400, "bad"))
    harness.use(LOCAL)
    await harness.ask([*TASK, PAGE])
    assert "rejected the request" in str(await harness.failure([*TASK, PAGE]))
    assert pictures_sent(harness) == [1, 1]
