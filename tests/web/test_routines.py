"""A chore is saved, edited with no YAML, mended by pointing when the site changes, scheduled and tried."""

import re

from playwright.async_api import expect

from footwork.models.scripted import act, call
from tests.support.accounts import NOT_TODAY
from tests.support.axe import is_accessible
from tests.support.moves import click, conclude, go

FORM = """<form method=post action=/saved><label>Name <input name=n></label>
<label>Plan <select name=p><option>Free<option>Team<option>Gold</select></label>
<label>Note <input name=o></label><button type=reset>Clear</button><button>{}</button></form>"""


async def test_a_chore_is_saved_edited_mended_and_scheduled(app, chat, model, site):
    page, dialog, file = chat.page, chat.page.locator("#footwork-routines"), app.home / "routines" / "Join.yaml"
    questions = []
    page.on("dialog", lambda question: questions.append(question.message) or question.accept())
    site.page("/saved", "<p role=status>Thank you.</p>")

    def press(name):
        return page.get_by_role("button", name=name, exact=True).click()

    def teach(_):
        shown = yield go(form)
        shown = yield act(
            call("type", ref=shown.ref("textbox", "Name"), text="Ada"),
            call("select", ref=shown.ref("combobox", "Plan"), option="Team"),
            call("type", ref=shown.ref("textbox", "Note"), text="First"),
        )
        yield click(shown, "button", "Save")
        yield from conclude("Ada has joined.")

    form = site.page("/form", FORM.format("Save"))
    model.play(teach)
    await chat.send(f"Sign Ada up for Team at {form}")
    await press("Approve")
    await press("Save as routine")
    await expect(dialog).to_contain_text("Click 'Save' (this sends something)")
    await dialog.get_by_label("Name of the routine").fill("Sign up")
    await press("Save")
    await expect(dialog.get_by_role("heading", name="Run “Sign up”")).to_be_visible()
    await press("Back to the routines")

    await press("Edit: Sign up")
    await press("Edit its file instead")
    text = await dialog.get_by_label("The routine's file").input_value()
    await dialog.get_by_label("The routine's file").fill(text.replace("do: click", "do: clack"))
    await press("Save")
    await expect(dialog.get_by_role("alert")).to_contain_text(re.compile(r"a mistake in “do” of step \d+"))
    listed = text if "options:" in text else text.replace("kind: choice", "kind: choice, options: [Free, Team, Gold]")
    await dialog.get_by_label("The routine's file").fill(f"# Mine.\n{listed}")
    await press("Save")

    await press("Edit: Sign up")
    await expect(dialog.get_by_role("img")).to_have_count(5)
    await dialog.get_by_label("Name of the routine").fill("Join")
    await (called := dialog.get_by_role("group", name="Plan").get_by_label("Called")).fill("name")
    await dialog.get_by_role("group", name="Plan").get_by_label("Usual value").select_option("Gold")
    await press("Remove: step 4")
    await press("Save")
    await expect(called).to_have_accessible_description(re.compile("Another value is called “Name”"))
    await called.fill("Level")
    await expect(dialog).to_contain_text("3. Choose [Level] in 'Plan'")
    await is_accessible(page)
    await press("Save")
    await expect(dialog).to_contain_text("Asks for Name, Level.")
    assert file.read_text().startswith("# Mine.")

    site.page("/form", FORM.format("Store"))
    await press("Edit: Join")
    await press("Point at it: step 4")
    await press("Open its page")
    await expect(dialog.get_by_role("button", name="Clear")).to_be_visible()
    await is_accessible(page)
    await press("Store")
    await expect(dialog).to_contain_text("From now onClick 'Store' (this sends something)")
    await press("Use this one")
    await expect(dialog.get_by_role("img")).to_have_count(4)
    await press("Back to the routines")

    await press("Schedule: Join")
    await dialog.get_by_label("When").fill(NOT_TODAY)
    await press("Next")
    await press("Schedule it")
    await press("Edit: schedule for Join")
    await dialog.get_by_label("Name", exact=True).fill("Bo")
    await press("Next")
    await press("Save")
    await press("Try now: schedule for Join")
    await expect(chat.notes).to_contain_text("Join (tried now)")
    await press("Approve")
    await chat.sees("Join is done.")
    assert [each.body for each in site.requests_to("/saved")] == [b"n=Ada&p=Team&o=First", b"n=Bo&p=Gold&o="]

    await press("Routines")
    await press("Delete: Join")
    await expect(dialog).to_contain_text("Paused.")
    assert "with Name: Bo, Level: Gold" in questions[-1]
    assert not list(file.parent.rglob("*.jpg"))
    await press("Delete: schedule for Join")
    await expect(dialog).not_to_contain_text("Paused.")
