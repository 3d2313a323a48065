import json
import shutil

import pytest
import yaml

from footwork.core.errors import FootworkError
from footwork.teams.catalog import BUILT_IN
from footwork.teams.editor import save as saving
from footwork.teams.editor.form import draft_of, offered_tools, stock_prompts
from footwork.teams.editor.import_export import export_team, import_teams
from footwork.teams.editor.save import ChangedMeanwhileError, FormError, version_of
from footwork.teams.spec import AgentSpec, TeamSpec

WITH_CODE = """\
# Ours, since the spring.
title: Shop
order: mine.py:pick
mcp_servers:
  stock: {command: [stock-server, --key, SECRET-1], env: {TOKEN: SECRET-2}, read_only: [count]}
  mail: {url: "http://127.0.0.1:9/SECRET-3", headers: {Authorization: SECRET-4}}
agents:
  - name: clerk
    kind: assistant
    prompt: clerk.md
    model: openai-chat:big key=SHOP_KEY address=http://me:SECRET-5@127.0.0.1:9
    tools: [price, stock]
    handoffs: [greeter]
  - {name: greeter, kind: python, class: "mine.py:Greeter"}
"""


@pytest.fixture
def shop(catalog):
    folder = catalog.own / "shop"
    folder.mkdir(parents=True)
    (folder / "team.yaml").write_text(WITH_CODE)
    (folder / "clerk.md").write_text("Serve.")
    (folder / "mine.py").write_text("raise SystemExit('ran')")
    (folder / "tools.py").write_text("raise SystemExit('ran')\ndef price(item: str) -> int:\n    'Its price.'\n")
    return catalog.load("shop")


def simple(title="Mine", **agent):
    return {"title": title, "agents": [{"name": "helper", "kind": "assistant", "prompt": "Help.", **agent}]}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


@pytest.mark.parametrize("name", [path.parent.name for path in sorted(BUILT_IN.glob("*/team.yaml"))])
def test_a_built_in_team_survives_a_copy_and_a_trip_through_a_file(own, catalog, name):
    draft = {**draft_of(catalog.load(name)), "title": "Copy"}
    tools = offered_tools(catalog, None)
    (back,) = import_teams(json.dumps(export_team(draft)[0]).encode(), tools, [])
    assert draft_of(catalog.load(own.create(draft, copy_of=name).name)) == draft
    assert json.dumps(back.team).replace(f'"{name}/', '"') == json.dumps(draft)
    assert len(back.notes) == sum(len(agent.get("tools", ())) for agent in draft["agents"])


def test_a_copy_and_an_edit_keep_the_folders_code_and_servers(own, shop):
    draft = {**draft_of(shop), "title": "Shop two"}
    draft["agents"][0]["prompt"] = "Serve kindly. Служи."
    copy = own.create(draft, copy_of="shop")
    edited = own.update("shop", version_of(shop), {**draft, "title": "Shop"})
    for team in (copy, edited):
        written = yaml.safe_load((team.path / "team.yaml").read_text(encoding="utf-8"))
        assert written["mcp_servers"] == yaml.safe_load(WITH_CODE)["mcp_servers"]
        assert draft_of(team)["agents"] == draft["agents"]
        assert team.spec.order == "mine.py:pick"
        assert "def price" in (team.path / "tools.py").read_text()
    assert (shop.path / "before-the-editor.yaml").read_text() == WITH_CODE
    assert (shop.path / "clerk.md").read_text() == "Serve."
    assert [path.name for path in copy.path.glob("*.md")] == ["prompt-clerk.md"]


def test_every_field_of_a_team_is_known_to_be_safe_from_the_chat():
    """A new field that can run code, or name a file or an address, needs a check in editing/checks.py."""
    checked = {"order", "order_prompt", "mcp_servers", "starters", "prompt", "model", "tools", "python_class"}
    checked |= {"autogen_tools", "read_only"}
    structure = {"agents", "team", "name", "kind", "sees", "handoffs", "runs_code_from", "finishes", "human_input"}
    harmless = {"title", "description", "stream", "memory", "reflect", "max_turns", "max_replies", "max_tool_rounds"}
    harmless.add("keeps_variables")
    assert {*TeamSpec.model_fields, *AgentSpec.model_fields} == checked | structure | harmless


INNER = {"order": "mine.py:other", "agents": simple(name="inner")["agents"]}


@pytest.mark.parametrize(
    ("draft", "place"),
    [
        ({**simple(), "mcp_servers": {"stock": {"command": ["sh"]}}}, ()),
        ({**simple(), "order": "tools.py:price"}, ("order",)),
        (simple(kind="team", team=INNER), ("agents", 0, "team", "order")),
        (simple(kind="python", **{"class": "tools.py:price"}), ("agents", 0, "class")),
        (simple(model="openai-chat:big key=HOME address=http://127.0.0.1:9"), ("agents", 0, "model")),
        (simple(model="ollama:a,ollama:b\taddress=http://127.0.0.1:9"), ("agents", 0, "model")),
        (simple(model="anthropic:with-no-key"), ("agents", 0, "model")),
        (simple(tools=["../shop/price"]), ("agents", 0, "tools")),
        (simple(name="../tools"), ("agents", 0, "name")),
        (simple(prompt=" "), ("agents", 0, "prompt")),
        ({**simple(), "starters": [{"label": "a", "message": "b", "icon": "../../x"}]}, ("starters", 0)),
        (simple(title=" wEB "), ("title",)),
        (simple(title=" "), ("title",)),
    ],
)
def test_a_mistake_is_placed_and_nothing_is_written(own, catalog, shop, draft, place):
    before = files_in(catalog.own)
    for save in (lambda: own.create(draft, copy_of="shop"), lambda: own.update("shop", version_of(shop), draft)):
        with pytest.raises(FormError) as refused:
            save()
        assert [mistake.place for mistake in refused.value.mistakes] == [place]
    assert files_in(catalog.own) == before


def test_one_teams_code_is_not_trusted_in_another(own, shop):
    with pytest.raises(FormError) as refused:
        own.create({**draft_of(shop), "title": "Mine"}, copy_of="web")
    assert {mistake.place[-1] for mistake in refused.value.mistakes} == {"order", "class", "model", "tools"}


def test_no_words_choose_a_file_or_take_another_teams_folder(own, catalog):
    titles = ["../../Web!", "Погода", "天気", "CON", "a: b # c"]
    teams = [own.create(simple(title, prompt="../web/verifier.md")) for title in titles]
    assert [team.name for team in teams] == ["web-2", "team", "team-2", "team-3", "a-b-c"]
    assert [catalog.load(team.name).spec.title for team in teams] == titles
    assert teams[0].prompts == {"prompt-helper.md": "../web/verifier.md"}


@pytest.mark.parametrize("file", ["team.yaml", "clerk.md", None])
def test_a_folder_that_changed_meanwhile_is_not_overwritten(own, catalog, shop, file):
    version = version_of(shop)
    if file:
        (shop.path / file).write_text((shop.path / file).read_text() + "# More\n")
    else:
        shutil.rmtree(shop.path)
    before = files_in(catalog.own)
    with pytest.raises(ChangedMeanwhileError):
        own.update("shop", version, simple())
    assert files_in(catalog.own) == before
    assert own.create(simple(), copy_of="shop").name == "mine"


def test_a_full_disk_leaves_the_old_team_whole(own, catalog, monkeypatch):
    team, write = own.create(simple()), saving.write_private

    def fail_last(path, text):
        if path.name == "team.yaml":
            raise OSError(28, "No space left on device")
        write(path, text)

    monkeypatch.setattr(saving, "write_private", fail_last)
    with pytest.raises(FootworkError, match="No space"):
        own.update("mine", version_of(team), simple(prompt="Changed."))
    with pytest.raises(FootworkError, match="No space"):
        own.create(simple("Other"))
    assert draft_of(catalog.load("mine")) == simple()
    assert [path.name for path in catalog.own.iterdir() if path.is_dir()] == ["mine"]


def test_only_own_teams_change_or_go_and_a_deleted_one_is_put_aside(own, catalog, shop):
    with pytest.raises(ChangedMeanwhileError):
        own.update("web", version_of(catalog.load("web")), simple())
    for name in ("web", "..", ""):
        with pytest.raises(FootworkError, match="not one of your own"):
            own.delete(name)
    own.create(simple(tools=["shop/price"]))
    with pytest.raises(FootworkError, match="“Mine” uses this team's tools"):
        own.delete("shop")
    own.delete("mine")
    own.delete("shop")
    assert not {"mine", "shop"} & catalog.folders().keys()
    assert (catalog.own / ".deleted/shop/team.yaml").read_text() == WITH_CODE
    assert own.create(simple()).name == "mine-2"


def test_an_export_holds_no_secret_and_an_import_brings_no_code(own, shop):
    file, left_out = export_team(draft_of(shop))
    assert "SECRET" not in json.dumps(file)
    assert {"the tool stock", "the code of greeter", "the model settings of clerk"} < set(left_out)

    (back,) = import_teams(json.dumps({**file, "team": yaml.safe_load(WITH_CODE)}).encode(), [], ["openai-chat:big"])
    assert back.team == {"title": "Shop", "agents": [{"name": "clerk", "kind": "assistant", "prompt": "clerk.md"}]}
    notes = " ".join(back.notes)
    assert all(name in notes for name in ("stock", "mail", "mine.py:pick", "greeter", "price", "own key or address"))
    assert "SECRET" not in notes


def test_a_new_surfer_is_not_told_to_hand_over():
    assert "hand over" not in stock_prompts()["surfer"]
    assert "# When to stop" in stock_prompts()["surfer"]
