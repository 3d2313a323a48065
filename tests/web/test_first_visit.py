"""A new user with no key: the tours, then the model form."""

import os
import re

import pytest
from playwright.async_api import expect

from footwork.models.scripted import say
from tests.support.app import FOOTWORK, App
from tests.support.axe import is_accessible
from tests.support.model_server import HttpError, ModelServer
from tests.support.moves import conclude


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    home, command = tmp_path_factory.mktemp("home"), [*FOOTWORK, "--no-open", "--port", "0"]
    with ModelServer() as ollama, App(home, {"OLLAMA_HOST": ollama.url}, command) as app:
        ollama.pages["/v1/models"] = {"data": [{"id": "qwen3:8b"}, {"id": "gemma4:12b"}]}
        yield app


async def all_say_that_they_are_scripted(chat):
    for message in [*await chat.messages.all(), *await chat.page.locator('[data-step-type="run"]').all()]:
        await expect(message).to_contain_text(re.compile("scripted", re.IGNORECASE))


async def test_the_shop_tour_has_links_that_open_and_leads_to_the_booking_tour(chat, app):
    await is_accessible(chat.page)
    await chat.page.get_by_role("button", name="Tour: shop around").click()
    await chat.sees("The cheapest lantern in stock is the Ember Lantern, at $34.")
    await chat.pictures_load(7)
    await is_accessible(chat.page)
    await all_say_that_they_are_scripted(chat)
    assert [url for url in chat.requested if not url.startswith((app.url, "data:"))] == []
    await expect(chat.page.locator("body")).not_to_contain_text("127.0.0.1")

    async with chat.page.context.expect_page() as opened:
        await chat.messages.last.get_by_role("link", name="Ember Lantern").click()
    site = await opened.value
    await expect(site.get_by_role("heading", level=1)).to_have_text("Ember Lantern")
    await site.get_by_role("link", name="Articles").click()
    await expect(site.get_by_role("link", name="Making stream water")).to_be_visible()
    await expect(site.locator(".ribbon")).to_have_css("text-align", "center")
    assert (await site.request.post(f"{app.url}/footwork/practice/book", headers=app.bearer)).status == 405
    await site.goto(f"{app.url}/footwork/practice/book/WALK-FORGOT")
    await expect(site.get_by_text("This site forgets its bookings")).to_be_visible()
    await site.close()

    await chat.page.get_by_role("button", name="Next tour: fill in a form").click()
    await chat.sees("How many people are coming on the walk?")
    await expect(chat.page.get_by_role("group", name="What next")).to_have_count(0)
    await chat.send("lots")
    await chat.sees("I need a plain number")
    await chat.send("three of us")
    await chat.page.get_by_role("button", name="Approve").click()
    await chat.sees("Number of people: 3")
    await expect(chat.messages.last).to_contain_text("Total: $75")
    await all_say_that_they_are_scripted(chat)


async def test_the_last_tour_leads_to_the_form_which_explains_itself_and_offers_ollama(chat):
    page = chat.page
    await page.get_by_role("button", name="Tour: work through a sheet").click()
    await expect(page.get_by_role("button", name="Start", exact=True)).to_be_visible()
    await chat.send("Yes, that is right")
    await expect(page.get_by_role("group", name="Approval")).to_contain_text("If a value is wrong, press Decline.")
    await page.get_by_role("button", name="Approve", exact=True).press("Enter")
    await expect(chat.box).to_be_focused()
    await page.get_by_role("button", name="Approve the other 3 rows", exact=True).click()
    await expect(page.get_by_role("group", name="Progress")).to_contain_text("4 of 4 rows done")
    await page.get_by_role("button", name="Set up AI for my own chores").press("Enter")
    form = page.get_by_role("form", name="Set up AI")
    for words in ("a long password", "Not sure?", "Get a key from OpenAI", "17 to 28 US cents", "Ollama is running"):
        await expect(form).to_contain_text(words)
    await is_accessible(page)
    await form.get_by_role("button", name="Use Ollama").press("Enter")
    await expect(form.get_by_label("Provider")).to_have_value("ollama")
    await expect(form.get_by_label("Model", exact=True).locator("option")).to_have_text(["qwen3:8b", "gemma4:12b"])
    await expect(form).not_to_contain_text("cents")


async def test_any_other_task_leads_to_the_form_even_after_a_tour(chat):
    await chat.page.get_by_role("button", name="Tour: look something up").click()
    await chat.sees("rolling boil for one minute")
    await chat.send("And what about tea?")
    await chat.sees("I need an AI model")
    await expect(chat.messages.last).not_to_contain_text("Scripted")
    await chat.reload()
    await expect(chat.page.get_by_label("API key")).to_have_attribute("type", "password")


async def test_the_form_lists_tests_and_saves_a_model_and_then_does_the_task(visit, tmp_path):
    with ModelServer() as model, App(tmp_path) as app:
        model.pages["/v1/models"] = {"data": [{"id": "wise"}, {"id": "text-embedding-3"}, {"id": "quick"}]}
        model.answer_with(
            HttpError(401, f"Bad key {model.key}"), say("ready"), say("ready"), *conclude("Hello from the model.")
        )
        chat = await visit(app)
        page = chat.page
        await chat.send(f"Say hello. My key is {model.key}aaaaaaaaaaaa")
        await page.get_by_label("Provider").select_option(label="OpenAI-compatible server")
        await page.get_by_role("textbox", name="Address").fill(model.url)
        await page.get_by_label("API key").fill(f" {model.key} ")
        await page.get_by_role("button", name="Next").click()
        await expect(page.get_by_label("Model", exact=True).locator("option")).to_have_text(["wise", "quick"])
        await page.get_by_role("button", name="Test and save").click()
        await expect(page.get_by_role("alert")).to_contain_text("key")
        await is_accessible(page)
        assert not (tmp_path / "model.json").exists()

        await page.get_by_role("button", name="Test and save").click()
        await chat.sees("Hello from the model.")
        await expect(page.get_by_label("API key")).to_have_count(0)
        await expect(page.get_by_role("button", name="Model: wise")).to_be_visible()
        assert model.requests[3].latest_request == "Say hello. My key is [key hidden]"
        assert model.raw[3].headers["authorization"] == f"Bearer {model.key}"

        await page.get_by_role("button", name="Model: wise").click()
        await expect(page.get_by_label("API key")).to_be_empty()
        await page.get_by_role("button", name="Cancel").click()
        await expect(page.get_by_text("Which AI model should I use?")).to_have_count(0)

        model.answer_with(HttpError(401, "Bad key"), *[say("ready")] * 2, *conclude("Hello again."))
        await chat.send("Once more")
        await chat.sees("refused the key")
        await expect(page.get_by_label("Provider")).to_have_value("openai-chat")
        await expect(page.get_by_role("textbox", name="Address")).to_have_value(model.url)
        await expect(page.get_by_label("Model", exact=True)).to_have_value("wise")
        await page.get_by_label("Model", exact=True).select_option("quick")
        await is_accessible(page)
        assert model.key not in await page.content()
        await page.get_by_role("button", name="Test and save").click()
        await expect(page.get_by_role("button", name="Model: quick")).to_be_visible()
        assert model.raw[-1].headers["authorization"] == f"Bearer {model.key}"

    assert not [path for path in tmp_path.rglob("*") if path.is_file() and model.key.encode() in path.read_bytes()]
    assert model.key not in app.printed
    assert os.name == "nt" or (tmp_path / "services.key").stat().st_mode & 0o077 == 0
