"""From a search that failed to one that works, through the dialog."""

import json
from types import SimpleNamespace

import httpx2
import pytest
from fastapi import FastAPI
from playwright.async_api import expect

from footwork.core.errors import FootworkError
from footwork.core.settings import Settings
from footwork.models.scripted import act, call
from footwork.runs.model_selection import ModelSelection
from footwork.store.saved_search import SavedSearch, SavedService
from footwork.web.api import search_form
from tests.support.axe import is_accessible
from tests.support.moves import conclude
from tests.support.site import Reply

RESULTS = Reply(json.dumps({"results": [{"title": "Tents", "url": "https://tents.example/"}]}))
SECRET = "hunter2-0123456789abcdef"


async def test_a_service_is_tested_saved_used_and_removed(chat, app, model, site):
    def script(_):
        yield act(call("search", query="tents"))
        yield from conclude("I could not search.")
        shown = yield act(call("search", query="tents"))
        assert "Results from SearXNG" in str(shown.messages)
        yield from conclude("Found one.")

    model.play(script)
    page, dialog = chat.page, chat.page.get_by_role("dialog", name="Web search")
    await chat.send("Find a tent")
    await page.get_by_role("button", name="Set up search").click()
    await dialog.get_by_label("API key").fill("meant for Brave")
    await dialog.get_by_label("Service", exact=True).select_option("SearXNG")
    await expect(dialog.get_by_label("Address")).to_have_value("")

    async def save(address):
        await dialog.get_by_label("Address").fill(address)
        await dialog.get_by_role("button", name="Test and save").click()

    await save(app.url)
    await expect(dialog.get_by_role("alert")).to_contain_text("Footwork's own")
    site.add("/search", Reply("Forbidden", 403))
    await save(site.url)
    await expect(dialog.get_by_role("alert")).to_contain_text("search.formats. Nothing was saved.")
    site.add("/search", RESULTS)
    async with page.expect_response("**/search/save") as saving:
        await save(site.url.replace("http://", f" me:{SECRET}@") + "/search?q=old")
    assert SECRET not in await (await saving.value).text()
    try:
        await expect(dialog.get_by_role("status")).to_contain_text("is saved")
        await is_accessible(page)
        await dialog.get_by_role("button", name="Close").click()
        await chat.send(f"Try again, with {SECRET}")
        await chat.sees("Found one.")
        assert site.received[-1].path == "/search?q=tents&format=json"
        assert SECRET not in str(model.raw)
        files = [each for each in app.home.rglob("*") if each.is_file()]
        assert not [each for each in files if SECRET.encode() in each.read_bytes()]
        await expect(page.get_by_role("button", name="Set up search")).to_have_count(1)

        await page.get_by_role("button", name="Settings", exact=True).click()
        await page.get_by_role("button", name="Web search").click()
        await dialog.get_by_role("button", name="Remove SearXNG").click()
        await expect(dialog.get_by_role("listitem")).to_have_count(1)
    finally:
        # Other tests share this Footwork.
        SavedSearch(app.home).save(None)


async def test_a_key_is_tried_at_its_own_service_and_others_than_admins_see_only_names(site, tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTWORK_TAVILY_URL", site.url)
    selection = ModelSelection(Settings(home=tmp_path))
    chats = SimpleNamespace(user=SimpleNamespace(is_admin=True), model_selection=selection)
    form = search_form.SearchForm(service="tavily", value=f" “{SECRET}”\n")
    site.add("/search", Reply(f"Bad key {SECRET}", 401))
    with pytest.raises(FootworkError, match=r"^Tavily refused the key\. Nothing was saved\.$"):
        await search_form.save(form, chats)
    assert selection.saved_search.read() is None
    site.add("/search", RESULTS)
    assert SECRET not in str(await search_form.save(form, chats))
    assert SavedSearch(tmp_path).read() == SavedService("tavily", SECRET)

    selection.saved_search.save(SavedService("searxng", site.url))
    chats.user.is_admin = False
    api = FastAPI()
    api.state.own_chats = lambda: chats
    api.include_router(search_form.router)
    async with httpx2.AsyncClient(transport=httpx2.ASGITransport(api), base_url="http://127.0.0.1") as client:
        assert (await client.post("/search")).json()["saved"] == {"name": "SearXNG", "host": ""}
        for path in ("/search/save", "/search/remove"):
            with pytest.raises(FootworkError, match="Only an admin"):
                await client.post(path, json={"service": "searxng", "value": site.url})
    assert len(site.received) == 2
