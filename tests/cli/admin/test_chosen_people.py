from contextlib import closing

import pytest
import yaml
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine, text

from footwork.core.errors import FootworkError
from footwork.models.scripted import act, call, say
from footwork.publishing.plain_words import routine_parts
from footwork.routines.file_format import Routine, Step
from footwork.service.orders import TaskOrder
from footwork.store.chats import Store
from footwork.store.version_check import DATABASE
from tests.cli.admin.conftest import Member
from tests.cli.admin.test_publishing import DESK


async def copy_of(member, name):
    return await member.post("editor/save", name=name, team=(await member.post("editor/open", name=name))["team"])


async def test_a_team_for_chosen_people_is_nobody_elses(office):
    ann, bob, cy = office.ann, office.bob, Member(office.hub, "cy")
    ann.write_team("desk", DESK)
    for chosen in ([], ["nobody"]):
        assert "error" in await ann.post("editor/share", name="desk", chosen=chosen)
    await ann.share("editor", "desk", chosen=[bob.id])
    assert (await ann.share("editor", "desk"))["chosen"] == [bob.id]

    assert "desk@ann" in str(await bob.post("editor/list"))
    assert "desk" not in str([await cy.post("editor/list"), await cy.post("editor/open")])
    assert "error" in await cy.post("editor/open", name="desk@ann")
    with pytest.raises(FootworkError):
        cy.chats.teams.tools_of("desk@ann")
    with pytest.raises(FootworkError):
        TaskOrder("Count", "desk@ann", []).checked(cy.chats)

    copy = (await copy_of(bob, "desk@ann"))["name"]
    version = (await bob.post("editor/share", name=copy))["version"]
    for chosen in (None, [cy.id]):
        assert "only with ann" in (await bob.post("editor/share", name=copy, version=version, chosen=chosen))["error"]
    await bob.share("editor", copy, chosen=[ann.id])
    assert ann.chats.teams.load(f"{copy}@bob")

    await ann.share("editor", "desk", chosen=None)
    assert cy.chats.teams.load("desk@ann")


async def test_a_routine_for_chosen_people_stays_so_under_a_new_name(office, site):
    ann, bob, cy = office.ann, office.bob, Member(office.hub, "cy")
    bob.write_routine(site)
    await bob.share("routines", "Sign up", chosen=[ann.id])
    bob.chats.library.rename("Sign up", "Join")
    (seen,) = await ann.post("routines/list")
    assert await cy.post("routines/list") == []
    for path in ("run", "copy"):
        assert "error" in await cy.post(f"routines/{path}", name="Join", by="bob", version=seen["version"])

    await bob.share("routines", "Join", chosen=[cy.id])
    office.users.remove(cy.chats.user)
    assert await Member(office.hub, "cy").post("routines/list") == []
    assert await ann.post("routines/list") == []


async def test_the_preview_of_a_team_shows_every_text_and_no_yaml(office):
    office.ann.write_team("desk", DESK)
    shown = await office.ann.post("editor/share", name="desk")
    told = [text for part in shown["parts"] for pair in part["facts"] + part["code"] for text in pair]
    team = yaml.safe_load(shown["files"].pop("team.yaml"))
    assert {text.strip() for text in shown["files"].values()} <= set(told)
    assert {team["mcp_servers"]["crm"]["url"], "Authorization is Bearer ${CRM}", "Count", "Desk"} <= set(told)
    assert not [word for word in ("kind", "handoffs", "mcp_servers", ".md") if word in str(told)]


async def test_the_preview_of_a_copied_team_folds_what_came_with_footwork(office):
    team = (await office.ann.post("editor/open", name="web"))["team"] | {"title": "Buyer"}
    team["agents"][0]["prompt"] += "\nNever spend over $50."
    saved = await office.ann.post("editor/save", name="web", team=team)
    surfer = (await office.ann.post("editor/share", name=saved["name"]))["parts"][1]
    assert dict(surfer["facts"])["Instructions"] == "Never spend over $50."
    assert [text for _, text in surfer["code"]] == [team["agents"][0]["prompt"].strip()]


def test_the_preview_of_a_routine_shows_every_text_of_a_step():
    free = [name for name, field in Step.model_fields.items() if field.annotation is str and name != "role"]
    texts = {name: f"its-{name}-text" for name in free} | {"decide": "long " * 99 + "its-end"}
    routine = Routine.model_construct(name="R", steps=[Step.model_construct(do="click", role="button", **texts)])
    assert [text for text in texts.values() if text not in str(routine_parts(routine))] == []


async def test_a_new_account_with_an_erased_ones_name_takes_over_nothing(office, model):
    async def sharing_dee():
        dee = Member(office.hub, "dee")
        office.users.set_admin(dee.chats.user, is_admin=True)
        dee.write_team("desk", DESK)
        await dee.share("editor", "desk")
        return dee

    bob, first = office.bob, await sharing_dee()
    copy, account = (await copy_of(bob, "desk@dee"))["name"], first.chats.user
    office.users.remove(account)
    first.chats.store.erase()
    office.users.note_erased(account)
    await sharing_dee()

    for load in (bob.chats.teams.load, bob.chats.teams.tools_of):
        with pytest.raises(FootworkError):
            load("desk@dee")
    assert "desk@dee/stock" in (bob.chats.teams.own / copy / "team.yaml").read_text()
    assert (await bob.chat("desk@dee").do("How many?")).status == "failed"
    assert not model.raw

    hers = await bob.post("editor/open", name="desk@dee~2")
    second = await bob.post("editor/save", name="desk@dee~2", team=hers["team"] | {"title": "Second"})
    model.answer_with(act(call("stock")), say("Seven."))
    assert (await bob.chat(second["name"]).do("How many?")).status == "done"
    assert "7 tents" in str(model.raw[-1].body)


@pytest.mark.own_database
def test_references_that_were_stored_before_stay_with_their_account(tmp_path):
    engine, config = create_engine(f"sqlite:///{tmp_path / DATABASE}"), Config()
    config.set_main_option("script_location", "footwork.store:migrations")
    accounts = {"ann": "active", "dee~0a1b2c": "erased", "eli~0a1b2c": "erased", "eli": "active"}
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "008")
        for name, state in accounts.items():
            row = text("INSERT INTO users (id, name, is_admin, state) VALUES (:name, :name, TRUE, :state)")
            connection.execute(row, {"name": name, "state": state})
    engine.dispose()

    with closing(Store(tmp_path)) as store:
        store.users.add("dee")
        assert [store.handle_of(user) for user in store.users.all()] == ["ann", "dee~2", "eli~2"]
