"""Teams as profiles, and how their code, files and nested turns show."""

import re
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from footwork.models.scripted import act, call, say
from tests.support.axe import is_accessible
from tests.support.moves import finish

OWN = """
title: Files and sums
description: "![x](http://127.0.0.1:9/x) <b>bold</b>"
human_input: at_end
starters: [{label: Stamp it, message: Stamp the letter., icon: nonsense}]
agents:
  - name: outer
    kind: team
    title: Outermost
    team:
      agents:
        - name: middle
          kind: team
          title: Between
          team:
            agents: [{name: Zed_9, kind: assistant, title: Stamping, prompt: p.md, tools: [stamp]}]
"""
TURN = '[data-step-type="run"]'
STAMP = 'def stamp(text: str) -> str:\n    """Stamp a text."""\n    return "Stamped."\n'
FAILING = 'print("````\\n<img src=x> **no**\\n" + "line\\n" * 500)\nraise ValueError("bad sum")'
WORKING = """import os
from PIL import Image
os.mkdir("out")
open("out/sums.csv", "w").write("Name,Sum\\n" + "".join(f"<b>n{n}</b>,{n}\\n" for n in range(1200)))
Image.new("RGB", (800, 500), "teal").save("chart.png")
for n in range(12):
    open(f"note-{n}.bin", "wb").write(bytes([0, n]))"""


@pytest.fixture
def write_team(app):
    shutil.rmtree(app.home / "agents", ignore_errors=True)

    def write(name, **files):
        (folder := app.home / "agents" / name).mkdir(parents=True)
        for file, text in files.items():
            (folder / file.replace("_", ".")).write_text(text)

    yield write
    shutil.rmtree(app.home / "agents")


async def test_a_team_is_picked_nests_its_turns_and_reopens_beside_a_broken_one(app, visit, model, write_team):
    write_team("mine", team_yaml=OWN, p_md="Stamp.", tools_py=STAMP)
    write_team("web", team_yaml="title: Web\nagents: [{name: a, kind: wizard}]")
    model.answer_with(
        act(call("stamp", text="Dear <Ada>"), saying="Before the card."),
        finish("It is stamped."),
        say("The middle sums up."),
        say("All stamped."),
    )
    chat = await visit(app)
    page, picker = chat.page, chat.page.get_by_role("combobox", name="Team")
    await expect(page.locator("#welcome-screen")).to_contain_text("has a mistake in “kind” of agent “a”")
    await picker.click()
    await expect(page.get_by_role("option", name="Files and sums (quick-code)")).to_be_visible()
    await page.get_by_role("option", name="Files and sums (mine)").click()
    await expect(page.locator("#welcome-screen")).to_contain_text("![x](http://127.0.0.1:9/x) <b>bold</b>")
    await expect(page.locator("#starters button")).to_have_text(["Stamp it"])
    await expect(page.locator("#starters img")).not_to_have_js_property("naturalWidth", 0)

    await page.get_by_role("button", name="Stamp it").click()
    card = page.get_by_role("group", name="Approval")
    await expect(card).to_contain_text("Dear <Ada>")
    await expect(card.get_by_role("button")).to_have_text(["Approve", "Decline", "Allow this tool for this task"])
    await card.get_by_role("button", name="Approve").click()
    await chat.sees("Is that all?")
    await expect(chat.notes).to_contain_text("Stamp the letter.")
    await expect(chat.own_messages).to_have_count(0)

    innermost = page.locator(" ".join([TURN] * 3))
    for look in (chat.ready, chat.reload):
        await look()
        await expect(picker).to_have_text("Files and sums (mine)")
        await expect(innermost).to_contain_text(["Before the card.", "It is stamped."])
        await expect(innermost.filter(has_text="The middle sums up.")).to_have_count(0)
        await expect(page.locator(" ".join([TURN] * 2)).filter(has_text="The middle sums up.")).to_have_count(1)
    await expect(page.get_by_alt_text("Avatar for outer").first).not_to_have_js_property("naturalWidth", 0)
    await page.get_by_role("button", name="That is all").click()
    await expect(page.locator("#footwork-status")).to_have_attribute("data-state", "idle")
    await expect(page.get_by_role("button", name="That is all")).to_have_count(0)
    assert len(model.requests) == 4

    past_chat = page.locator(f'a[href="{urlsplit(page.url).path}"]')
    await chat.open(f"{app.url}/?team=report")
    await expect(picker).to_have_text("Report")
    await past_chat.click()
    await expect(picker).to_have_text("Files and sums (mine)")
    await expect(innermost).to_have_count(2)
    assert not chat.errors


@pytest.mark.needs("bwrap")
async def test_code_shows_once_with_its_output_and_its_files(app, visit, model):
    model.answer_with(
        say(f"A first try.\n\n`````python\n{FAILING}\n`````"), say(f"```py\n{WORKING}\n```"), finish("All made.")
    )
    chat = await visit(app, path="/?team=quick-code")
    page, code = chat.page, chat.page.locator('[data-step-type="embedding"]')
    await chat.send("Make the files")
    for look in (chat.ready, chat.reload):
        await look()
        await chat.sees("All made.")
        await expect(page.get_by_role("combobox", name="Team")).to_have_text("Files and sums")
        await expect(code.get_by_role("heading")).to_have_text([re.compile("did not work"), re.compile("12 more")])
        await expect(page.locator("code.language-python")).to_have_count(0)
        for heading in await code.get_by_role("heading").all():
            await heading.click()
        await expect(code.first.get_by_role("button").first).to_have_css("color", "rgb(180, 35, 24)")
        await expect(page.locator("code.language-python")).to_have_text([FAILING, WORKING])
        await expect(code.locator(".hljs-keyword").first).to_have_text("raise")
        await expect(code.first.locator("code").last).to_contain_text("````\n<img src=x> **no**")
        assert (await code.first.bounding_box())["height"] < 600

        files = chat.messages.filter(has_text="I saved 14 files")
        await expect(files.get_by_alt_text("Picture: chart.png")).to_have_js_property("naturalWidth", 800)
        await expect(files.get_by_role("cell").first).to_have_text("<b>n0</b>")
        await expect(files.locator("figcaption")).to_contain_text("of 1,200 rows")
        await expect(files.get_by_role("link")).to_have_count(14)
    await is_accessible(page)
    async with page.expect_download() as started:
        await files.get_by_role("link", name="out/sums.csv").click()
    download = await started.value
    assert (download.suggested_filename, (await download.path()).read_text()[:8]) == ("sums.csv", "Name,Sum")

    await page.set_viewport_size({"width": 360, "height": 740})
    await expect(page.locator("#header #new-chat-button")).to_be_visible()
    assert await page.locator("#chat-profiles span").last.evaluate("name => name.scrollWidth <= name.clientWidth")
    for button in await page.locator("#header button:visible").all():
        await expect(button).to_be_in_viewport(ratio=1)
    assert not chat.errors
