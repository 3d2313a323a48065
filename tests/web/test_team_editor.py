import json
import re
import shutil

import pytest
from playwright.async_api import expect

from footwork.teams.catalog import Catalog
from footwork.teams.editor.form import draft_of, stock_prompts
from footwork.teams.names import as_ascii
from tests.support.axe import is_accessible
from tests.support.moves import conclude, finish, go, hand_over


@pytest.fixture
def catalog(app):
    catalog = Catalog(app.home)
    before = set(catalog.own.glob("*"))
    yield catalog
    for path in set(catalog.own.glob("*")) - before:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


async def test_a_team_is_copied_changed_exported_tried_imported_and_deleted(chat, app, model, catalog, practice):
    page = chat.page
    editor = page.locator("#footwork-editor")
    cards, picture = editor.locator("details.card"), editor.get_by_role("complementary")
    asked, answers = [], []

    async def press(name):
        await editor.get_by_role("button", name=name, exact=True).click()

    async def answer(question):
        asked.append(question.message)
        await (question.accept() if answers.pop() else question.dismiss())

    page.on("dialog", answer)
    await page.get_by_role("button", name="Teams", exact=True).press("Enter")
    await press("Copy Web")
    await expect(picture).to_contain_text("Web surfer may hand over to Coder.")

    # A mistake is shown at its field, and Escape asks before anything is lost.
    await press("Add: Assistant")
    await page.keyboard.press("ControlOrMeta+a")
    await page.keyboard.type("the poet")
    await press("Save")
    instructions = cards.last.get_by_label("Instructions")
    await expect(instructions).to_be_focused()
    await expect(instructions).to_have_accessible_description(re.compile("Write what this agent should do"))
    await instructions.fill("Answer in <b>rhyme</b>.")
    answers.append(False)
    await page.keyboard.press("Escape")
    await cards.last.get_by_label("Model", exact=True).fill("ollama:a address=http://127.0.0.1:9")
    await editor.get_by_label("Team name").fill("Report")
    await press("Save")
    await expect(editor.get_by_label("Team name")).to_have_accessible_description(re.compile("already a team"))
    await expect(cards.last.get_by_label("Model", exact=True)).to_have_attribute("aria-invalid", "true")
    assert asked == ["Leave without saving your changes?"]
    await is_accessible(page)
    await cards.last.get_by_label("Model", exact=True).fill("")
    await editor.get_by_label("Team name").fill("Poets")

    # The picture follows the form, and a link follows a new name.
    await expect(picture).to_contain_text("Nothing leads to the poet yet.")
    await cards.first.locator("summary").first.press("Enter")
    await cards.first.get_by_role("group", name="May hand the work over to").get_by_label("the poet").check()
    await cards.last.get_by_label("Name", exact=True).fill("诗人 Zoë")
    await cards.last.get_by_label("Gives the final answer").check()
    await cards.last.get_by_label("List tables").check()
    await expect(picture).to_contain_text("Web surfer may hand over to Coder or 诗人 Zoë.")
    await press("Save")
    await expect(editor.get_by_role("status")).to_have_text("Saved.")

    # What changed on disk meanwhile is kept, and so is what was typed.
    theirs = next((catalog.own / "poets").glob("prompt-zoe*.md"))
    theirs.write_text("Answer in prose.")
    await editor.get_by_label("Team name").fill("Rhymers")
    await press("Save")
    await press("Save as a new team")
    await expect(editor.get_by_role("status")).to_have_text("Saved.")
    assert theirs.read_text() == "Answer in prose."

    async with page.expect_download() as download:
        await press("Export")
    exported = (await (await download.value).path()).read_bytes()
    assert json.loads(exported)["team"]["agents"][-1]["prompt"] == "Answer in <b>rhyme</b>."

    await press("Try it")
    await expect(page.locator("#welcome-screen")).to_be_visible()
    await expect(editor).to_have_count(0)
    await chat.ready()
    model.answer_with(hand_over(as_ascii("诗人_Zoë"), "Write it."), finish("Roses are red."))
    await chat.send("A poem, please.")
    await chat.sees("Roses are red.")
    assert "list_tables" in model.requests[1].tool_names
    assert "Answer in <b>rhyme</b>." in json.dumps(model.raw[-1].body)

    await page.set_viewport_size({"width": 375, "height": 700})
    await page.get_by_role("button", name="Teams", exact=True).click()
    answers.append(True)
    await press("Delete Poets")
    await expect(editor.get_by_role("status")).to_have_text("Deleted Poets.")
    async with page.expect_file_chooser() as chooser:
        await press("Import a file")
    await (await chooser.value).set_files({"name": "a.json", "mimeType": "application/json", "buffer": exported})
    await expect(editor.locator(".notes")).to_contain_text("诗人 Zoë may use the tool “List tables”")
    assert await editor.locator(".scroll").evaluate("part => part.scrollWidth <= part.clientWidth")
    await press("Save")
    await expect(editor.get_by_role("status")).to_have_text("Saved.")
    assert "poets" not in catalog.folders()
    first, second = (draft_of(catalog.load(name)) for name in ("rhymers", "rhymers-2"))
    assert len({first.pop("icon"), second.pop("icon"), "globe"}) == 3
    assert second == {**first, "title": "Rhymers 2"}

    # A team from nothing, with one inside it.
    await press("Back to the teams")
    await press("New team")
    await expect(editor.get_by_role("textbox")).to_have_count(2)
    await editor.get_by_label("Instructions").fill("Be brief.")
    await editor.get_by_text("Icon and description").click()
    await editor.get_by_role("radio", name="Leaf").check()
    await is_accessible(page)
    await press("Save")
    await expect(editor.get_by_role("status")).to_have_text("Saved.")
    made = catalog.load("my-team")
    assert (made.spec.icon, made.spec.remembers, [*made.prompts.values()]) == ("leaf", True, ["Be brief."])
    await editor.get_by_text("Agents, and how they work together").click()
    await press("Add: Coder")
    await press("Add: Team inside the team")
    await cards.last.locator("summary").first.click()
    await cards.last.get_by_label("Instructions").fill("Think.")
    await editor.get_by_role("button", name="Move up").nth(1).click()
    answers.append(True)
    await cards.nth(1).get_by_role("button", name="Remove").click()
    await editor.get_by_label("Who speaks next").last.select_option("magentic_one")
    await expect(editor.get_by_role("complementary")).to_contain_text("The leader makes a plan")
    await editor.get_by_label("Who speaks next").last.select_option("round_robin")
    await editor.get_by_label("Most turns in all").last.fill("12")
    await expect(picture).to_contain_text("Coder and Inner team take turns.")
    await press("Save")
    await expect(editor.get_by_role("status")).to_have_text("Saved.")
    made = catalog.load("my-team").spec
    assert [agent.name for agent in made.everyone()] == ["coder", "code_runner", "inner_team", "assistant_2"]
    assert (made.order, made.max_turns, made.executor_for("coder").name) == ("round_robin", 12, "code_runner")

    # A new team gets a browser with one press, and its own instructions stay apart from those about browsing.
    await press("Back to the teams")
    await press("New team")
    await editor.get_by_label("Team name").fill("Shopper")
    await editor.get_by_label("Instructions").fill("Buy only in euros.")
    await press("Give it a browser")
    await press("Save")
    await expect(editor.get_by_role("status")).to_have_text("Saved.")
    made = catalog.load("shopper")
    assert [agent.kind for agent in made.spec.agents] == ["surfer", "verifier"]
    told = made.prompts[made.spec.agents[0].prompt]
    assert told.startswith(stock_prompts()["surfer"].strip())
    assert told.endswith("\nBuy only in euros.")
    await press("Back to the teams")
    await press("Change Shopper")
    await expect(editor.get_by_label("Instructions").first).to_have_value("Buy only in euros.")

    # A chat whose team is gone names no other team.
    await press("Back to the teams")
    answers.append(True)
    await press("Delete Rhymers")
    await expect(editor.get_by_role("status")).to_have_text("Deleted Rhymers.")
    await chat.reload()
    await expect(page.locator("#header")).to_contain_text("Team no longer available")
    await expect(page.locator("#chat-profiles")).to_be_hidden()
    await chat.send("One more")
    await chat.sees("This chat's team was deleted, or is no longer shared with you.")
    await page.locator("#header #new-chat-button").click()
    await expect(page.locator("#chat-profiles")).to_be_visible()

    # The team that was given a browser does a chore in it.
    await chat.open(f"{app.url}/?team=shopper")
    model.answer_with(go(practice.url), *conclude("The shop is open."))
    await chat.send(f"Is {practice.url} open?")
    await chat.sees("The shop is open.")
    await chat.pictures_load(1)
    assert "Buy only in euros." in json.dumps(model.raw[-2].body)
