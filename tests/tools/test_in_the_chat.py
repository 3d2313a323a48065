from playwright.async_api import expect

from footwork.models.scripted import act, call
from tests.support.axe import is_accessible
from tests.support.moves import conclude


async def test_the_person_sees_and_deletes_what_is_remembered(chat, model):
    page, fact = chat.page, "I fly from <b>Leeds</b>"
    model.answer_with(act(call("remember", fact=fact)), *conclude("I will keep that in mind."))
    await chat.send(f"Remember that {fact}")
    await chat.sees("I will keep that in mind.")
    await page.get_by_role("button", name="Settings", exact=True).click()
    await page.get_by_role("button", name="Memory", exact=True).click()
    dialog = page.get_by_role("dialog", name="Memory")
    try:
        await dialog.get_by_text(fact).wait_for()
        await is_accessible(page)
    finally:
        # The app is shared with other tests.
        page.once("dialog", lambda question: question.accept())
        await dialog.get_by_role("button", name="Delete").click()
    await dialog.get_by_text("Nothing is remembered.").wait_for()
    await expect(dialog).to_contain_text("To add something, say it in a chat")
