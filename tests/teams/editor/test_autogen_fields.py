"""No way in from the chat may add what loads code, or take a tool's card away."""

import json
from unittest.mock import PropertyMock, patch

import pytest
import yaml

from footwork.core.errors import FootworkError
from footwork.policy.redaction import Redactor
from footwork.publishing.teams import team_snapshot
from footwork.teams.catalog import Catalog
from footwork.teams.editor.form import draft_of, offered_tools
from footwork.teams.editor.import_export import export_team, import_teams
from footwork.teams.editor.save import FormError, version_of

CLERK = {"name": "clerk", "kind": "python", "class": "clerk.json", "read_only": ["look"], "tools": ["mail"]}
HELPER = {"name": "helper", "kind": "assistant", "prompt": "helper.md"}
TOOLS = {"mail": {"from": "mail.json"}, "exits": {"from": "sys.exit"}}


def write(catalog, token="${MAIL_TOKEN}", **fields):
    folder = catalog.own / "shop"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "team.yaml").write_text(yaml.dump({"title": "Shop", **fields}))
    (folder / "helper.md").write_text("Help.")
    component = {"provider": "no_such.Thing", "config": {"headers": {"Authorization": f"Bearer {token}"}}}
    for name in ("clerk.json", "mail.json"):
        (folder / name).write_text(json.dumps(component))


@pytest.fixture
def shop(catalog):
    write(catalog, agents=[HELPER, CLERK], autogen_tools=TOOLS)
    return catalog.load("shop")


def test_the_editor_keeps_what_the_folder_has_and_adds_nothing(own, catalog, shop):
    draft = draft_of(shop)
    assert "autogen_tools" not in draft
    assert {"mail", "exits"} <= offered_tools(catalog, shop).keys()
    helper, clerk = draft["agents"]
    changes = [{"class": "os.abort"}, {"class": "mail.json"}, {"read_only": ["look", "send"]}]
    drafts = [{**draft, "agents": [helper, clerk | change]} for change in changes]
    for bad in [*drafts, {**draft, "autogen_tools": {"x": "os.abort"}}]:
        with pytest.raises(FormError):
            own.update("shop", version_of(shop), bad)
    with pytest.raises(FormError):
        own.create({**draft, "title": "New"})
    assert own.update("shop", version_of(shop), draft).spec.autogen_tools == shop.spec.autogen_tools


def test_a_file_neither_takes_nor_brings_them(shop):
    exported = export_team(draft_of(shop))[0]
    assert "autogen_tools" not in exported["team"]
    exported["team"]["autogen_tools"] = TOOLS
    (back,) = import_teams(json.dumps(exported).encode(), [], [])
    assert back.team == {"title": "Shop", "agents": [{**HELPER, "prompt": "Help."}]}
    assert len(back.notes) == 3


@pytest.mark.parametrize(
    "fields",
    [
        {"agents": [HELPER], "autogen_tools": {"x": "os.abort"}},
        {"agents": [{"name": "a", "kind": "python", "class": "os.abort"}]},
        {"agents": [{"name": "t", "kind": "team", "team": {"agents": [{**CLERK, "tools": []}]}}]},
    ],
)
def test_they_are_for_admins_only(catalog, fields):
    write(catalog, **fields)
    with patch.object(Catalog, "is_admin", PropertyMock(return_value=False)):
        for way_in in (catalog.load, catalog.tools_of):
            with pytest.raises(FootworkError, match="for admins only"):
                way_in("shop")


def test_sharing_takes_the_components_along_but_no_key(catalog, shop):
    redact = Redactor([], [], {})
    files = team_snapshot(catalog, "shop", redact).files
    assert ({"clerk.json", "mail.json"} <= files.keys(), yaml.safe_load(files["team.yaml"])["autogen_tools"]) == (
        True,
        TOOLS,
    )
    write(catalog, "plain-12345", agents=[CLERK], autogen_tools=TOOLS)
    with pytest.raises(FootworkError, match="seems to hold a secret"):
        team_snapshot(catalog, "shop", redact)
