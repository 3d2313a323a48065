"""Any name, an icon for each team, and a word about what a team cannot do."""

import json
import re

import pytest
from autogen_core import TopicId
from hypothesis import example, given
from hypothesis import strategies as st

from footwork.core.errors import FootworkError
from footwork.core.events import Notice, TurnStarted
from footwork.models.scripted import act, call, say
from footwork.teams.catalog import BUILT_IN, Catalog, TeamFolder
from footwork.teams.editor.import_export import import_teams
from footwork.teams.icons import ICONS, icons_of
from footwork.teams.names import as_ascii
from footwork.teams.spec import AgentSpec
from tests.support.moves import finish, hand_over

BUILT_INS = [TeamFolder(path.parent) for path in sorted(BUILT_IN.glob("*/team.yaml"))]


@given(st.text(st.characters(exclude_categories=["C", "Z"]) | st.just(" "), min_size=1, max_size=20).filter(str.strip))
@example("2nd Zoë's 助手")
@example("सहायक")
@example("🙂")
def test_any_name_suits_autogen_and_a_tool_and_is_kept(called):
    agent = AgentSpec(name=called, kind="user_proxy")
    assert agent.name.isidentifier()
    assert TopicId(agent.name, "a")
    assert re.fullmatch(r"[A-Za-z0-9_]{1,64}", f"transfer_to_{as_ascii(agent.name)}")
    assert AgentSpec.model_validate(agent.model_dump(exclude_defaults=True)) == agent
    assert (agent.label or agent.name).replace("_", " ").split() == called.replace("_", " ").split()


async def test_agents_with_any_names_hand_over_to_each_other(own, model):
    driver = own({"name": "Zoë's helper", "handoffs": ["翻译"]}, "翻译", order="handoffs")
    model.answer_with(hand_over(as_ascii("翻译"), "Translate it."), finish("你好"))
    assert (await driver.do("Hello")).answer == "你好"
    assert [turn.agent for turn in driver.seen(TurnStarted)] == ["Zoë_s_helper", "翻译"]
    assert "To 翻译." in json.dumps(model.raw[0].body, ensure_ascii=False)


def test_each_team_has_its_own_icon_and_the_everyday_ones_come_first(tmp_path):
    for name in ("a", "b"):
        (folder := tmp_path / "agents" / name).mkdir(parents=True)
        (folder / "p.md").write_text("Help.")
        (folder / "team.yaml").write_text("title: T\nicon: ../x\nagents: [{name: a, kind: assistant, prompt: p.md}]")
    teams = Catalog(tmp_path).load_all()[0]
    assert [team.name for team in teams][:7] == ["web", "quick-code", "analyst", "report", "a", "b", "database"]
    assert len(set(icons_of(teams).values()) & set(ICONS)) == len(teams)
    assert len({team.spec.icon for team in BUILT_INS} & set(ICONS)) == len(BUILT_INS)


@pytest.mark.parametrize("team", BUILT_INS, ids=lambda team: team.name)
def test_whoever_starts_in_a_built_in_team_can_remember(team):
    assert next(agent for agent in team.spec.everyone() if agent.kind != "team").memory


async def test_the_database_team_remembers(start, model):
    driver = start("database")
    model.answer_with(act(call("remember", fact="our year starts in April")), say("Noted."))
    await driver.do("Remember that our year starts in April")
    assert [each.text for each in driver.chats.store.memories().all()] == ["our year starts in April"]
    assert not driver.seen(Notice)


async def test_a_team_with_no_memory_says_so(own, model):
    driver = own("helper")
    model.answer_with(say("Hello."), say("Noted."))
    await driver.do("Say hello, and remember to smile. I remember that you did.")
    assert not driver.seen(Notice)
    await driver.do("Please remember that I live in Leeds")
    assert [each.text[:23] for each in driver.seen(Notice)] == ["This team has no memory"]
    assert "You cannot remember" in str(model.raw[-1].body)


def test_a_mistake_in_an_import_or_in_a_teams_code_is_in_words(tmp_path):
    team = {"title": "T", "agents": [{"kind": "wizard"}]}
    with pytest.raises(FootworkError, match="a mistake in “name” of agent 1: it is missing"):
        import_teams(json.dumps({"footwork_team": 1, "team": team}).encode(), [], [])
    (folder := tmp_path / "agents" / "shop").mkdir(parents=True)
    (folder / "team.yaml").write_text("title: T\nagents: [{name: a, kind: assistant, prompt: p.md, tools: [x]}]")
    (folder / "p.md").write_text("Help.")
    (folder / "tools.py").write_text("def x(")
    mistake = Catalog(tmp_path).load_all()[1]["shop"]
    assert "The file tools.py of the team “shop”, line 1, is not valid Python" in mistake
    assert str(tmp_path) not in mistake
