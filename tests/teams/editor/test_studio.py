import json

import pytest
from autogen_agentchat.agents import (
    AssistantAgent,
    MessageFilterAgent,
    MessageFilterConfig,
    PerSourceFilter,
    SocietyOfMindAgent,
    UserProxyAgent,
)
from autogen_agentchat.conditions import HandoffTermination, TextMentionTermination, TimeoutTermination
from autogen_agentchat.teams import RoundRobinGroupChat, Swarm
from hypothesis import given, settings
from hypothesis import strategies as st

from footwork.core.errors import FootworkError
from footwork.core.settings import Settings
from footwork.models.scripted import say
from footwork.teams.editor.form import offered_models
from footwork.teams.editor.import_export import LARGEST_FILE, import_teams
from footwork.teams.spec import TeamSpec
from tests.support.moves import finish


def read(data, models=()):
    return import_teams(json.dumps(data).encode(), [], models)


def part(kind, **config):
    return {"provider": f"autogen.{kind}", "config": config}


def assistant(name, prompt="Help.", **config):
    return part("AssistantAgent", name=name, system_message=prompt, **config)


def agents_of(team):
    return {agent["name"]: agent for agent in team["agents"]}


def test_the_gallery_is_carried_over_and_what_is_not_is_named(gallery):
    lone, _, web, research = found = read(gallery)
    assert found == [read(team)[0] for team in gallery["components"]["teams"]]
    assert [(each.team.get("order", "model"), each.team["max_turns"]) for each in found] == [
        ("round_robin", 9),
        ("model", 9),
        ("model", 19),
        ("model", 29),
    ]
    assert [agent["kind"] for agent in web.team["agents"]] == ["surfer", "assistant", "user_proxy"]
    assert [agent.get("finishes") for agent in research.team["agents"]] == [None, True, True]
    original = gallery["components"]["teams"][3]["config"]["participants"][0]["config"]
    assert research.team["agents"][0]["prompt"] == original["system_message"]
    assert "summary_agent" in research.team["order_prompt"]
    assert "{" not in research.team["order_prompt"]
    for each, names in ((lone, ["calculator"]), (research, ["google_search", "fetch_webpage", "temperature"])):
        assert all(name in " ".join(each.notes) for name in (*names, "TERMINATE", "gpt-4o"))
    assert not any(word in json.dumps([each.team for each in found]) for word in ("def ", "gpt-4o"))


@pytest.mark.parametrize("gallery", ["0.4.2.2"], indirect=True)
async def test_every_team_of_the_gallery_runs_to_an_answer(gallery, own, start, model):
    for each in read(gallery):
        last = [agent["name"] for agent in each.team["agents"] if agent.get("finishes")][-1]

        def respond(shown, last=last):
            if "Who should act next?" in shown.text:
                return say(last)
            assert "finish" in shown.tool_names
            return finish("Four.")

        model.respond_with(respond)
        chat = start(team=own.create(each.team).name)
        ended = await chat.do("What is two and two?")
        assert (ended.status, ended.answer, chat.speakers) == ("done", "Four.", [last])


def test_what_autogen_itself_writes_for_swarms_filters_and_inner_teams():
    client = Unused()
    writer = AssistantAgent("writer", client, system_message="Write, then say DONE.")
    inner = RoundRobinGroupChat([writer], termination_condition=TextMentionTermination("DONE"), max_turns=4)
    only_drafts = MessageFilterConfig(per_source=[PerSourceFilter(source="drafts", position="last", count=1)])
    swarm = Swarm(
        [
            AssistantAgent("desk", client, handoffs=["drafts", "user", "nobody"], system_message="Route."),
            SocietyOfMindAgent("drafts", inner, client),
            MessageFilterAgent("editor", AssistantAgent("plain_editor", client), only_drafts),
            UserProxyAgent("person"),
        ],
        termination_condition=HandoffTermination("user") | TimeoutTermination(60),
    )
    (found,) = read(swarm.dump_component().model_dump(mode="json"))
    agents = agents_of(found.team)
    assert (found.team["order"], list(agents)) == ("handoffs", ["desk", "drafts", "editor", "person_2"])
    assert (agents["desk"]["handoffs"], agents["desk"]["finishes"]) == (["drafts"], True)
    assert agents["editor"]["sees"] == [{"from": "drafts", "last": 1}]
    assert agents["drafts"]["team"]["max_turns"] == 4
    assert "In the place of writing DONE" in agents["drafts"]["team"]["agents"][0]["prompt"]
    assert all(name in " ".join(found.notes) for name in ("nobody", "TimeoutTermination", "DONE"))


class Unused:
    """A model client as far as AutoGen needs one to write a team out."""

    model_info = {"function_calling": True}

    def dump_component(self):
        return part("OpenAIChatCompletionClient", model="some-model")


def test_code_goes_to_the_sandbox_and_keys_servers_and_strangers_stay_out():
    client = part("OpenAIChatCompletionClient", model="big", api_key="SECRET", base_url="http://127.0.0.1:9/SECRET")
    server = {**part("McpWorkbench", server_params={"command": "SECRET"}), "label": "Files"}
    participants = [
        assistant("Data analyst", tools=[part("PythonCodeExecutionTool")], workbench=server, model_client=client),
        assistant("coder"),
        part("CodeExecutorAgent", name="shell", sources=["coder"], code_executor=part("LocalCommandLineCodeExecutor")),
        part("FileSurfer", name="files"),
    ]
    (found,) = read({"component": part("MagenticOneGroupChat", participants=participants)}, ["ollama:big"])
    agents = agents_of(found.team)
    assert {name: agent.get("runs_code_from") for name, agent in agents.items()} == {
        "Data_analyst": None,
        "Data_analyst_runner": ["Data_analyst"],
        "coder": None,
        "shell": ["coder"],
    }
    assert agents["Data_analyst"]["model"] == "ollama:big"
    assert all(name in " ".join(found.notes) for name in ("“Files”", "FileSurfer", "key or address"))
    assert found.team["order"] == "magentic_one"
    assert "SECRET" not in repr(found)


async def test_only_what_the_persons_own_provider_serves_is_on_offer(model, monkeypatch, tmp_path):
    assert await offered_models(Settings(home=tmp_path)) == []
    for name, value in model.env.items():
        monkeypatch.setenv(name, value)
    assert await offered_models(Settings(home=tmp_path)) == ["openai-chat:scripted"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    team = part("Swarm", participants=[assistant("a", "Grüße.")])
    text = json.dumps(team, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert import_teams(text.encode(encoding), [], []) == read(team)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "not valid JSON"),
        (b'{"a": 1,\n}', "line 2"),
        ('{"a": "ü"}'.encode("cp1252"), "UTF-8"),
        (b'"\\ud800"', "UTF-8"),
        (b"[" * 100_000, "not JSON"),
        (b" " * (LARGEST_FILE + 1), "too large"),
        (json.dumps(assistant("a")).encode(), "holds no team"),
        (json.dumps(part("Swarm", participants=[part("FileSurfer")])).encode(), "No agent.*FileSurfer"),
        (json.dumps(part("Swarm", participants=3)).encode(), "mistake in “participants” of “config”"),
        (b'{"footwork_team": 2}', "newer Footwork"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, said):
    with pytest.raises(FootworkError, match=said):
        import_teams(content, [], [])


NAMES = st.sampled_from(["a", "b", "user", "person", "footwork", "footwork_checker", "", "1", "é", "x" * 60, "a b"])
KINDS = st.sampled_from(["AssistantAgent", "UserProxyAgent", "CodeExecutorAgent", "MultimodalWebSurfer", "Other"])
LINKS = st.lists(NAMES, max_size=2)


def teams_of(agents):
    order = st.sampled_from(["Swarm", "SelectorGroupChat", "GraphFlow"])
    return st.builds(part, order, participants=st.lists(agents, max_size=4), max_turns=st.integers(-1, 3))


def around(agents):
    seen = st.builds(lambda names: {"per_source": [{"source": name} for name in names]}, LINKS)
    return (
        teams_of(agents)
        | st.builds(part, st.just("SocietyOfMindAgent"), name=NAMES, team=teams_of(agents))
        | st.builds(part, st.just("MessageFilterAgent"), name=NAMES, wrapped_agent=agents, filter=seen)
    )


@settings(max_examples=80)
@given(teams_of(st.recursive(st.builds(part, KINDS, name=NAMES, handoffs=LINKS, sources=LINKS), around, max_leaves=4)))
def test_any_team_with_a_worker_becomes_a_valid_one(team):
    team["config"]["participants"].append(assistant("a"))
    (found,) = read(team)
    assert TeamSpec.model_validate(found.team).workers[-1].prompt.startswith("Help.")
