"""A newcomer with no key saves a tour as a routine, and runs it after a restart."""

import re

from playwright.async_api import expect

from tests.support.app import App
from tests.support.axe import is_accessible


async def test_a_tour_is_saved_edited_and_run_with_other_values(visit, tmp_path):
    def button(name):
        return chat.page.get_by_role("button", name=name, exact=True)

    with App(tmp_path) as app:
        chat = await visit(app)
        await chat.page.get_by_role("button", name="Tour: fill in a form").click()
        await chat.sees("How many people are coming on the walk?")
        await chat.send("3")
        await button("Approve").click()
        await expect(button("Save as routine")).to_be_visible()
        await chat.reload()
        await button("Save as routine").click()
        dialog = chat.page.locator("#footwork-routines")
        await expect(dialog.get_by_label("Name of the routine")).to_have_value("Book the Waterfall Trail")
        await expect(dialog).to_contain_text("Click 'Book this walk' (this sends something)")
        outputs = dialog.locator("h3:text('It will tell you') + ul li")
        assert await outputs.all_inner_texts() == ["Booking reference", "Starts at", "Total"]
        await dialog.get_by_label("Name of the routine").fill("../Walk")
        await button("Save").click()
        await expect(dialog.get_by_role("alert")).to_contain_text("cannot be a routine's name")
        await is_accessible(chat.page)
        await dialog.get_by_label("Name of the routine").fill("Walk")
        await button("Save").click()
        await expect(dialog.get_by_role("heading", name="Run “Walk”")).to_be_visible()
        assert not chat.errors

    # The practice site is now on another port.
    with App(tmp_path) as app:
        chat = await visit(app)
        dialog = chat.page.locator("#footwork-routines")
        await button("Routines").click()
        await button("Edit: Walk").click()
        file = dialog.get_by_label("The routine's file")
        text = await file.input_value()
        await file.fill(broken := text.replace("do: click", "do: clack"))
        await button("Save").click()
        await expect(dialog.get_by_role("alert")).to_contain_text(re.compile(r"a mistake in steps\.\d+\.do"))
        await expect(file).to_have_value(broken)
        await file.fill(f"# Mine.\n{text}")
        await button("Save").click()

        await button("Run: Walk").click()
        await dialog.get_by_label("Name", exact=True).fill("Bo")
        await dialog.get_by_label("Number of people").fill("2")
        await dialog.get_by_label("Add a packed lunch").uncheck()
        await is_accessible(chat.page)
        await button("Run").click()
        await button("Approve").click()
        await chat.sees("Walk is done.")
        await expect(chat.messages.last).to_contain_text("Total: $50")
        await expect(chat.messages.last).to_contain_text("Your walk is booked")
        await expect(button("Save as routine")).to_have_count(0)
        assert (tmp_path / "routines" / "Walk.yaml").read_text().startswith("# Mine.")

        await button("Routines").click()
        chat.page.once("dialog", lambda question: question.accept())
        await button("Delete: Walk").click()
        await expect(dialog).to_contain_text("None yet.")
        assert not chat.errors
        assert "Traceback" not in app.log
