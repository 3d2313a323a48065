"""Somebody who is on their own turns on accounts, invites a colleague, and looks after Footwork from the screen."""

from contextlib import closing
from datetime import UTC, datetime

import pytest
from playwright.async_api import expect
from sqlalchemy import insert

from footwork.core.events import new_id
from footwork.store.chats import Store
from footwork.store.database import commit
from footwork.store.tables import approvals
from tests.support.accounts import PASSWORD, Visitor
from tests.support.app import App
from tests.support.axe import is_accessible

pytestmark = pytest.mark.own_database


async def press(page, *names):
    for name in names:
        await page.get_by_role("button", name=name, exact=True).click()


async def choose_password(page, again=PASSWORD):
    await page.get_by_label("Password", exact=True).fill(PASSWORD)
    await page.get_by_label("Password again").fill(again)
    await page.keyboard.press("Enter")


async def test_from_being_alone_to_looking_after_a_colleague(tmp_path, model, visit, own_browser):
    with App(tmp_path, model.env | {"FOOTWORK_SANDBOX": "off"}) as app, closing(Store(tmp_path)) as store:
        store.ensure_chat(new_id(), "My walk")
        chat = await visit(app)
        page, dialog = chat.page, chat.page.locator("#footwork-settings")

        await press(page, "Settings", "Accounts")
        await expect(dialog).to_contain_text("only this computer can open Footwork")
        await page.get_by_label("Your name").fill("ann")
        await choose_password(page, again="something else")
        await expect(dialog).to_contain_text("The two passwords differ.")
        await is_accessible(page)
        await choose_password(page)
        await expect(dialog).to_contain_text("Accounts are on, and you are the admin.")
        await expect(page.get_by_text("My walk")).to_be_visible()
        assert (await Visitor(app).get("/account", headers=app.bearer)).status_code == 401

        await press(page, "Invite someone")
        await page.keyboard.type("bob\n")
        link = await page.get_by_label("Link", exact=True).input_value()
        assert link.startswith(f"{app.url}/invitation#")
        await press(page, "Copy link")
        await expect(dialog).to_contain_text("Copied.")
        await press(page, "Done")
        await expect(dialog).to_contain_text("Invitation, until")
        await is_accessible(page)
        await press(page, "Invite someone")
        await page.keyboard.type("Bob\n")
        await expect(dialog).to_contain_text("bob is invited already.")
        await join(app, own_browser, link)

        await press(page, "Back to the settings", "Budgets and spend", "Change budget: bob")
        await page.keyboard.type("7.50\n")
        await expect(dialog.get_by_role("img")).to_be_visible()
        assert store.rules.budget_of(store.users.named("bob").id) == 7.5
        await is_accessible(page)

        await press(page, "Back to the settings", "Private hosts")
        await page.get_by_label("Host to allow").fill("http://wiki.corp:8080/start")
        await press(page, "Allow")
        await expect(dialog).to_contain_text("Allowed wiki.corp:8080.")
        assert store.rules.reachable_hosts() == ["wiki.corp:8080"]
        await is_accessible(page)

        entry = {"id": new_id(), "at": datetime.now(UTC), "owner": "", "chat_id": "c", "how": "card", "kind": "write"}
        commit(store._engine, insert(approvals).values(origin="shop", action="<b>Pay</b>", sent="[]", **entry))
        await press(page, "Back to the settings", "Approvals")
        await expect(dialog).to_contain_text("<b>Pay</b> · shop")
        await is_accessible(page)
        async with page.expect_download() as download:
            await press(page, "Download CSV")
        assert "<b>Pay</b>" in (await (await download.value).path()).read_text(encoding="utf-8")
        await dialog.get_by_label("Person").select_option(label="bob")
        await expect(dialog).to_contain_text("No approval matches.")

        async def without_look_ups(route):
            offline = {"findings": [{"verdict": "problem", "plain": "Offline.", "text": ""}]}
            await (route.fulfill(json=offline) if "network" in route.request.post_data else route.fallback())

        await page.route("**/admin/health", without_look_ups)
        await press(page, "Back to the settings", "Health")
        await expect(dialog).to_contain_text("Needs mending: Internet.")
        assert model.requests == []
        await is_accessible(page)
        assert not chat.errors
    assert "Traceback" not in app.log


async def join(app, own_browser, link):
    stranger, secret = Visitor(app), link.partition("#")[2]
    for form, status in (
        ({"secret": "made-up", "password": PASSWORD}, 404),
        ({"secret": secret, "password": "a"}, 400),
    ):
        assert (await stranger.post("/invitation", data=form)).status_code == status
    async with await own_browser.new_context() as context:
        page = await context.new_page()
        await page.goto(link)
        await expect(page.get_by_label("Your name for signing in")).to_have_value("bob")
        await is_accessible(page)
        await choose_password(page)
        await expect(page.get_by_role("button", name="Your account: bob")).to_be_visible()
        await page.goto(link)
        await expect(page.get_by_role("alert")).to_contain_text("This link has been used")
    bob = await Visitor(app).signed_in("bob")
    for path in ("/account/ways-in", "/account/first"):
        assert (await bob.post(path, data={"name": "eve", "password": PASSWORD})).status_code == 400


async def test_links_begin_with_the_public_address_and_providers_are_offered(team):
    ways = (await (await Visitor(team).signed_in("ann")).post("/account/ways-in")).json()
    assert (ways["address"], ways["thisComputerOnly"]) == (f"https://127.0.0.1:{team.public_port}", False)
    assert ways["providers"] == {"generic": "Single sign-on"}
