"""What stands behind the pages of Settings that everybody has, and one walk through those pages."""

import asyncio
import itertools
import json
import os
import subprocess
import tempfile
from contextlib import AsyncExitStack
from zipfile import ZipFile

import httpx
import pytest
from playwright.async_api import expect
from pydantic import SecretStr
from starlette.routing import Router

from footwork.core.events import new_id
from footwork.core.settings import Settings
from footwork.core.users import FIRST
from footwork.models.choice import Choice, save_choice
from footwork.store.notification_targets import StoredTargets
from footwork.store.restore import restore
from footwork.store.saved_limits import LIMITS_FILE, SavedLimits, read_limits, save_limits, with_saved_limits
from footwork.store.service_keys import ServiceKeys
from footwork.web.api.app import api_mount
from tests.notifications.conftest import hook, mail  # noqa: F401
from tests.support.accounts import add_account
from tests.support.axe import is_accessible
from tests.support.moves import finish, go
from tests.support.site import Reply

PASSPHRASE = "three plain wörds"
KEY = "sk-a-made-up-key-0123456789"


class Pages(httpx.AsyncClient):
    async def ask(self, path, **values):
        answer = await self.post(path, json=values)
        assert answer.status_code == 200, answer.text
        return answer.json()

    async def refusal(self, path, **values):
        answer = await self.post(path, json=values)
        assert answer.status_code == 400, answer.text
        return answer.json()["error"]


@pytest.fixture
async def pages_of():
    async with AsyncExitStack() as stack:

        async def connect(driver, user=FIRST):
            chats = await asyncio.to_thread(driver.chats.hub.chats_of, user)
            transport = httpx.ASGITransport(Router([api_mount(lambda: chats)]))
            return await stack.enter_async_context(Pages(transport=transport, base_url="http://127.0.0.1/footwork"))

        yield connect


def chat_with_screenshots(store, title):
    """Returns an old one and a new one."""
    store.ensure_chat(chat := new_id(), title)
    files = store.files(chat)
    old, new = (files.screenshots.folder / files.keep_screenshot(each * 1000) for each in (b"o", b"nn"))
    os.utime(old, (0, 0))
    return old, new


async def test_saved_limits_hold_in_open_chats_and_in_a_run_that_is_under_way(start, pages_of, model, practice):
    driver, numbers = start(), itertools.count()
    pages, home = await pages_of(driver), driver.chats.settings.home

    def wander(shown):
        if "finish" in shown.tool_names:
            return finish("So far.")
        if (number := next(numbers)) == 2:
            # As another process would.
            save_limits(home, SavedLimits(max_steps=3))
        return go(f"{practice.url}/shop?search={number}")

    model.respond_with(wander)
    await pages.ask("/limits/save", limits={"max_steps": "1"})
    assert "the limit of 1 step." in (await driver.do("Look at everything")).answer
    await pages.ask("/limits/save", limits={"max_steps": ""})
    await driver.chat.resume()
    assert "the limit of 3 steps." in (await driver.ended()).answer

    (home / LIMITS_FILE).write_text("{")
    assert "save them again" in (await driver.do("Again")).answer
    assert "save them again" in (await pages.ask("/limits"))["problem"]
    assert not (await pages.ask("/limits/save", limits={"max_turns": "9"}))["problem"]


async def test_the_environment_wins_and_a_bad_limit_saves_nothing(start, pages_of, monkeypatch):
    monkeypatch.setenv("FOOTWORK_MAX_TURNS", "30")
    pages = await pages_of(driver := start())
    home = driver.chats.settings.home
    save_limits(home, SavedLimits(max_turns=2))
    shown = (await pages.ask("/limits/save", limits={"max_dollars": " $2,50 ", "max_minutes": "7"}))["limits"]
    assert shown["max_turns"] == {"value": 30, "usual": 30, "variable": "FOOTWORK_MAX_TURNS"}
    for name, typed, named in [
        ("max_turns", "5", "FOOTWORK_MAX_TURNS"),
        ("max_runs", "5", "no limit called"),
        *(("max_steps", each, "Steps must") for each in ("0", "1.5", "many", "9" * 5000)),
        *(("max_dollars", each, "Dollars must") for each in ("0", "-1", "nan", "inf", "1,000", "$")),
    ]:
        assert named in await pages.refusal("/limits/save", limits={"max_minutes": "8", name: typed})
    both = await pages.refusal("/limits/save", limits={"max_steps": "0", "max_dollars": "0"})
    assert "Steps must" in both
    assert "Dollars must" in both
    now = with_saved_limits(Settings(home=home))
    assert (now.max_steps, now.max_turns, now.max_minutes, now.max_dollars) == (100, 30, 7, 2.5)


async def test_removing_the_model_removes_its_key_and_no_other(start, pages_of, monkeypatch, model):
    assert (await (await pages_of(start())).ask("/model-in-use"))["isFixed"]
    for name in model.env:
        monkeypatch.delenv(name)
    pages = await pages_of(driver := start())
    settings = driver.chats.settings
    save_choice(settings, Choice("openai-chat", "wise", SecretStr(KEY), model.url))
    ServiceKeys(settings.home).put({"other": "stays"})
    shown = await pages.ask("/model-in-use")
    assert ([each["name"] for each in shown["models"]], shown["isFixed"], KEY in str(shown)) == (["wise"], False, False)
    assert (await pages.ask("/model-in-use/remove"))["models"] == []
    assert ServiceKeys(settings.home).all() == {"other": "stays"}


async def test_a_mailbox_is_kept_only_once_its_test_was_taken(start, pages_of, mail, site):  # noqa: F811
    pages = await pages_of(start())
    site.add("/gone", Reply("No such hook", 404))
    gone = {"kind": "webhook", "address": f"{site.url}/gone"}
    assert "Tick at least one" in await pages.refusal("/notifications/add", target=gone, on=[])
    assert "nothing was saved" in await pages.refusal("/notifications/add", target=gone, on=["fails"])
    email = {"kind": "email", "mailbox": "ada+fw@example.com", "server": f"localhost:{mail.port}", "unencrypted": True}
    (kept,) = (await pages.ask("/notifications/add", target=email, on=["waits"]))["targets"]
    assert (mail.recipients, kept["on"], kept["with_content"]) == (["ada+fw@example.com"], ["waits"], False)


@pytest.mark.own_database
async def test_a_backup_restores_with_its_passphrase_and_leaves_no_copy(start, pages_of, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    pages = await pages_of(driver := start())
    ServiceKeys(driver.chats.settings.home).put({"search": KEY})
    await pages.ask("/limits/save", limits={"max_steps": "12"})
    for passphrase, named in [("", "Enter a passphrase"), ("short", "10 characters"), ("two\nlong lines", "typed")]:
        assert named in await pages.refusal("/storage/backup", passphrase=passphrase)
    (file := tmp_path / "b.zip").write_bytes(
        (await pages.post("/storage/backup", json={"passphrase": PASSPHRASE})).content
    )
    assert not list(scratch.glob("footwork-backup-*"))
    monkeypatch.delenv("FOOTWORK_DATABASE_URL", raising=False)
    await asyncio.to_thread(restore, file, new := tmp_path / "new", lambda: PASSPHRASE)
    assert (ServiceKeys(new).all(), read_limits(new).max_steps) == ({"search": KEY}, 12)


@pytest.mark.own_database
async def test_a_colleague_sees_only_their_own_and_changes_nothing_of_everybodys(start, pages_of):
    driver = start()
    store, home = driver.chats.store, driver.chats.settings.home

    def set_up():
        add_account(home, "ann")
        add_account(home, "bob")
        his = store.of(store.users.named("bob").id)
        return his.owner, chat_with_screenshots(store, "Hers"), chat_with_screenshots(his, "His")

    his_id, *screenshots = await asyncio.to_thread(set_up)
    ann, bob = await pages_of(driver), await pages_of(driver, his_id)
    await ann.ask("/limits/save", limits={"max_steps": "12"})
    await ann.ask("/tokens/add", name="Hers")
    everything = {"limits": {"max_steps": "99"}, "days": 0, "no_secrets": True}
    for path in ("/limits/save", "/model-in-use/remove", "/storage/expire-screenshots", "/storage/backup"):
        assert "Only an admin" in await bob.refusal(path, **everything)
    assert "there are none" in await bob.refusal("/tokens/revoke", name="Hers")
    assert await bob.ask("/tokens") == {"tokens": [], "mcp": None}
    assert (await bob.ask("/limits"))["limits"]["max_steps"]["value"] == 12

    hers, his = await ann.ask("/storage"), await bob.ask("/storage")
    assert (his["kinds"], hers["kinds"]["screenshots"]) == ({"screenshots": 3000}, 6000)
    assert [[each["title"] for each in one["largest"]] for one in (hers, his)] == [["Hers"], ["His"]]
    assert await ann.ask("/storage/expire-screenshots", days=30) == {"count": 2, "bytes": 2000}
    assert [[each.exists() for each in pair] for pair in screenshots] == [[False, True]] * 2

    server = (await ann.ask("/tokens"))["mcp"]["mcpServers"]["footwork"]
    assert (server["env"]["FOOTWORK_HOME"], server["env"]["FOOTWORK_USER"]) == (str(home), "ann")
    command = [server["command"], *server["args"], "--help"]
    assert b"desktop assistant" in await asyncio.to_thread(subprocess.check_output, command)


async def test_a_walk_through_the_pages(chat, app, hook):  # noqa: F811
    page, dialog = chat.page, chat.page.locator("#footwork-settings")
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])

    async def press(*names):
        for name in names:
            await page.get_by_role("button", name=name, exact=True).click()

    async def tells(words):
        await expect(dialog).to_contain_text(words)
        await is_accessible(page)

    try:
        await press("Settings", "Model")
        await tells("by FOOTWORK_MODEL, so it cannot be changed here")

        await press("Back to the settings", "Limits")
        await dialog.get_by_label("Steps").fill("250")
        await page.keyboard.press("Enter")
        await tells("The new limits hold")
        await expect(dialog).to_contain_text("You have spent $")
        assert read_limits(app.home) == SavedLimits(max_steps=250)

        await press("Back to the settings", "Notifications", "Add a notification")
        await tells("App password")
        await dialog.get_by_label("Send it by").select_option("Webhook")
        await dialog.get_by_label("Webhook address").fill(hook.hook)
        await press("Test and save")
        await expect(dialog).to_contain_text("Saved. The test was sent.")
        assert len(hook.messages()) == 1
        hook.add(hook.hook.removeprefix(hook.url), Reply("Gone", 404))
        await dialog.get_by_role("button", name="Send a test").click()
        await tells("Last failed")
        assert "s3cr3t" not in await page.content()
        await dialog.get_by_role("button", name="Remove").click()
        await expect(dialog).to_contain_text("Nothing is set up yet.")

        await press("Back to the settings", "Storage and backup")
        await tells("Footwork takes")
        await press("Download a backup")
        await dialog.get_by_label("Passphrase", exact=True).fill(PASSPHRASE)
        await press("Download")
        await expect(dialog).to_contain_text("The two passphrases differ.")
        await dialog.get_by_label("Passphrase again").fill(PASSPHRASE)
        async with page.expect_download() as download:
            await press("Download")
        with ZipFile(await (await download.value).path()) as backup:
            assert json.loads(backup.read("footwork-backup.json"))["secrets"] == "sealed"
        await expect(dialog).to_contain_text("in your downloads. It holds")

        await press("Back to the settings", "Tokens", "Make a token")
        await dialog.get_by_label("Name", exact=True).fill("The walk")
        await press("Make the token", "Copy")
        await tells("Copied.")
        secret = await page.evaluate("navigator.clipboard.readText()")
        async with httpx.AsyncClient(headers={"authorization": f"Bearer {secret}"}, trust_env=False) as program:
            assert (await program.get(f"{app.url}/api/v1/teams")).status_code == 200
            await press("Close")
            await expect(dialog.locator("input")).to_have_count(0)
            await press("Settings", "Tokens")
            await expect(dialog.get_by_role("listitem").filter(has_text="The walk")).to_contain_text("Last used")
            await is_accessible(page)
            await press("Revoke: The walk", "Revoke")
            await expect(dialog).to_contain_text("The token The walk is revoked.")
            assert (await program.get(f"{app.url}/api/v1/teams")).status_code == 401
        assert not chat.errors
    finally:
        # Other tests share this Footwork.
        (app.home / LIMITS_FILE).unlink(missing_ok=True)
        StoredTargets(app.home).erase()
