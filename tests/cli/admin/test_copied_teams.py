"""A copy of a team keeps its tools, or says that it has lost them."""

import json

import pytest

from footwork.core.events import Notice
from footwork.models.scripted import say
from footwork.teams.editor.form import offered_tools
from footwork.teams.editor.import_export import import_teams

DESK = {
    "team.yaml": "title: Desk\nagents: [{name: a, kind: assistant, prompt: a.md, tools: [count_stock]}]",
    "a.md": "Serve.",
    "tools.py": 'def count_stock():\n "Count."\n return "7 tents"',
}


async def test_a_copy_goes_on_without_the_tools_of_a_team_that_is_no_longer_shared(office, model):
    ann, bob = office.ann, office.bob
    ann.write_team("desk", DESK)
    await ann.share("editor", "desk")
    await bob.post("editor/save", name="desk@ann", team=(await bob.post("editor/open", name="desk@ann"))["team"])
    await ann.post("editor/unshare", name="desk")

    (listed,) = [each for each in await bob.post("editor/list") if each["own"]]
    copy = listed["name"]
    assert "mistake" not in listed
    assert "lost the tool “Count stock”" in listed["lost"]
    model.answer_with(say("Hello."))
    assert (await (chat := bob.chat(copy)).do("Hi")).answer == "Hello."
    assert [each.text for each in chat.seen(Notice)] == [listed["lost"]]
    assert "count_stock" not in model.requests[0].tool_names

    await ann.share("editor", "desk")
    assert bob.chats.teams.load(copy).spec.agents[0].tools == ["desk@ann/count_stock"]
    await ann.post("editor/unshare", name="desk")
    offer = await bob.post("editor/open", name=copy)
    saved = await bob.post("editor/save", name=copy, version=offer["version"], team=offer["team"] | {"title": "Mine"})
    assert (offer["lost"], saved["lost"], saved["team"]["title"]) == (listed["lost"], "", "Mine")
    assert not list(bob.chats.teams.own.rglob("*.py"))


@pytest.mark.parametrize("who", ["ann", "bob"])
async def test_a_copy_of_database_keeps_its_tools_through_a_file(office, who):
    user = getattr(office, who)
    draft = (await user.post("editor/open", name="database"))["team"] | {"title": "A copy"}
    copy = await user.post("editor/save", name="database", team=draft)
    exported = await user.post("editor/export", name=copy["name"], team=copy["team"])
    assert exported["leftOut"] == []
    # Earlier exports do not say whose tools they name.
    for file in (exported["file"], {"footwork_team": 1, "team": exported["file"]["team"]}):
        (back,) = import_teams(json.dumps(file).encode(), offered_tools(user.chats.teams, None), [])
        wanted = [f"database/{tool}" for tool in ("list_tables", "search_database", "query_database")]
        assert back.team["agents"][0]["tools"] == wanted
