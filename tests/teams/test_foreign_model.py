import asyncio
import json
import logging

import pytest

from footwork.core.errors import FootworkError
from footwork.core.events import ModelCalled, TextStreamed
from footwork.core.output_schema import OutputSchema
from footwork.core.settings import Settings
from footwork.models.scripted import act, call, say
from footwork.runs.run import Caller
from footwork.store.ledger import Budget
from footwork.teams.catalog import Catalog
from footwork.teams.editor.import_export import import_teams
from footwork.teams.editor.save import OwnTeams
from footwork.teams.foreign_model import open_client
from tests.support.manual import write_example_teams
from tests.support.model_server import Hang, HttpError
from tests.support.moves import finish, go, until

KEY = "own-key-of-no-usual-shape"
REPLAY = """
from pathlib import Path
from autogen_ext.models.replay import ReplayChatCompletionClient

class Noting(ReplayChatCompletionClient):
    async def close(self):
        with Path(__file__).with_name("closed.txt").open("a") as file:
            file.write("closed ")

class Whole(Noting):
    def create_stream(self, *arguments, **options):
        raise NotImplementedError

ready = Noting(["Said once."])

async def make():
    return Whole(["Said once."])
"""


def component(**config):
    return json.dumps({"provider": "autogen_ext.models.openai.OpenAIChatCompletionClient", "config": config})


async def test_the_manuals_client_and_structured_output(start, model, tmp_path):
    write_example_teams(tmp_path / "home" / "agents")
    model.answer_with(say("Plants eat light."), say('{"stars": "many"}'), say('{"stars": 4, "reason": "Good."}'))
    assert (await start("tutor").do("Explain leaves")).answer == "Plants eat light."
    assert (model.raw[0].body["model"], model.raw[0].body["temperature"]) == ("gpt-4.1", 0)
    assert json.loads((await start("rated").do("Rate it")).answer) == {"stars": 4, "reason": "Good."}


async def test_a_client_surfs_and_verifies_within_the_limits_and_keeps_its_key(own, model, site, monkeypatch, caplog):
    monkeypatch.delenv("FOOTWORK_MODEL")
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.setenv("MINE", KEY)
    caplog.set_level(logging.WARNING)
    agents = [{"name": kind, "kind": kind, "model": "mine.json"} for kind in ("surfer", "verifier")]
    chat = own(*agents, files={"mine.json": component(model="gpt-4.1", base_url=model.url, api_key="${MINE}")})
    model.answer_with(go(f"{site.url}/next"), say("It is open now."), finish("Opened."))
    ended = await chat.do(f"Look at {site.url} and {site.url}/next")
    assert (ended.status, ended.answer.partition("\n")[0]) == ("done", "Opened.")
    assert {raw.headers["authorization"] for raw in model.raw} == {f"Bearer {KEY}"}
    assert "The browser now shows" in model.raw[1].body["messages"][-1 - bool(model.requests[1].pictures)]["content"]
    assert model.requests[2].pictures[0].media_type == "image/jpeg"
    assert "It is open now." in [event.text for event in chat.seen(TextStreamed)]
    assert [(event.model, event.dollars > 0) for event in chat.seen(ModelCalled)] == [("gpt-4.1", True)] * 3

    model.answer_with(HttpError(401, f"Bad key {KEY}"), Hang())
    ended = await chat.do("Again")
    assert (ended.status, "Bad key [key hidden]" in ended.answer) == ("failed", True)
    assert KEY not in f"{chat.events} {caplog.text}"

    await chat.chat.say("Again")
    await until(lambda: len(model.requests) == 5)
    await chat.chat.stop()
    await until(model.hung_up.is_set)

    store = chat.chats.store
    await asyncio.to_thread(store.rules.set_budget, store.owner, Budget(0.001))
    assert "reached your budget" in (await chat.do("Again")).answer
    assert len(model.requests) == 5


@pytest.mark.parametrize("reference", ["mine.py:ready", "mine.make", "my_clients.ready"])
async def test_each_run_has_a_new_client_and_closes_it(own, tmp_path, monkeypatch, reference):
    chat = own({"name": "a", "model": reference}, files={"mine.py": REPLAY})
    (tmp_path / "my_clients.py").write_text(REPLAY)
    monkeypatch.syspath_prepend(tmp_path)
    for _ in range(2):
        ended = await chat.do("Speak")
        assert (ended.answer, ended.totals.unpriced_calls) == ("Said once.", 1)
    assert [path.read_text() for path in tmp_path.rglob("closed.txt")] == ["closed closed "]


async def test_a_dumped_client_reads_its_usual_key_and_needs_no_other_model_for_data(own, model, monkeypatch):
    monkeypatch.delenv("FOOTWORK_MODEL")
    dumped = component(model="gpt-4.1", api_key="**********")
    rater = "from autogen_agentchat.agents import AssistantAgent as Rater"
    agent = {"name": "a", "kind": "python", "class": "mine.py:Rater", "model": "mine.json"}
    chat = own(agent, files={"mine.json": dumped, "mine.py": rater})
    monkeypatch.setattr("footwork.runs.model_selection.configured_choices", lambda _: [])
    model.answer_with(say("Four stars."), act(call("finish", answer="Four.", data=4)))
    with chat.chat.called_by(Caller(schema=OutputSchema({"type": "integer"}))):
        ended = await chat.do("Rate it")
    assert (ended.status, ended.data, ended.totals.model_calls) == ("done", 4, 2)
    assert {raw.headers["authorization"] for raw in model.raw} == {f"Bearer {model.key}"}


@pytest.mark.parametrize(
    ("reference", "text", "told"),
    [
        ("a.json", component(api_key=KEY), "could not be made: model: Field required."),
        ("a.json", component(model="gpt-4.1", api_key="${UNSET}"), "needs the environment variable UNSET"),
        ("a.json", "{", "is not valid JSON (line 1)"),
        ("a.py:x", "x = 1", "must be an AutoGen ChatCompletionClient"),
        ("a.py:x", "def x(): return {}['y']", "KeyError: 'y' (a.py, line 1)"),
        ("nowhere.make", "", "No module named 'nowhere'"),
    ],
)
async def test_a_client_that_cannot_be_made_says_why(tmp_path, reference, text, told):
    (tmp_path / reference.partition(":")[0]).write_text(text)
    with pytest.raises(FootworkError) as caught:
        await open_client(tmp_path, reference, 1, None)
    assert told in str(caught.value)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("reference", ["mine.py:make", "mine.json", "package.make", "package.module:make"])
def test_neither_the_editor_nor_an_upload_can_name_a_client(tmp_path, reference):
    team = {"title": "T", "agents": [{"name": "a", "kind": "assistant", "prompt": "Hi.", "model": reference}]}
    with pytest.raises(FootworkError, match="Write the provider"):
        OwnTeams(Catalog(tmp_path), Settings(home=tmp_path)).create(team)
    (found,) = import_teams(json.dumps({"footwork_team": 1, "team": team}).encode(), [], ["openai:make"])
    assert "model" not in found.team["agents"][0]
