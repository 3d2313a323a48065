"""Marks, the title, notifications and the list of what waits; and each chat's draft. In the real chat."""

import re
from contextlib import closing, suppress

from playwright.async_api import expect

from footwork.core.events import PersonSaid, QuestionAsked, RunEnded, RunStarted, new_id
from footwork.store.chats import Store
from tests.support.axe import is_accessible
from tests.support.chat_page import ChatPage
from tests.support.moves import conclude, until

# A headless browser shows none, so this stands in for the system's part.
NOTIFICATIONS = """window.Notification = class {
  static get permission() { return localStorage.permission ?? "default"; }
  static async requestPermission() { return (localStorage.permission = "granted"); }
  constructor(title, { body }) { notified(`${title}: ${body}`); }
  close() {}
}"""


def file(name, content):
    return {"name": name, "mimeType": "text/plain", "buffer": content}


async def test_a_person_is_led_to_where_they_are_needed_and_their_drafts_stay_put(app, visit, model):
    chat = await visit(app, color_scheme="dark")
    page, told, other = chat.page, [], new_id()
    files, upload = page.locator("#attachments > *"), page.locator("#upload-button-input")
    dialog, mark = page.locator("#footwork-waiting"), page.locator(f"#thread-{other} .footwork-mark")

    def uploads():
        found = []
        for path in (app.home / "chainlit" / ".files").glob("*/*"):
            # It may go meanwhile, or be a folder.
            with suppress(OSError):
                found.append(path.read_bytes())
        return [each for each in found if each.startswith(b"Quince")]

    await expect(page.locator("html")).to_have_class("dark")
    await upload.set_input_files(file("empty.txt", b""))
    await expect(page.get_by_text("The file is empty")).to_be_visible()
    await chat.box.fill("My password is Tr0ub4dor&3")
    await upload.set_input_files([file("keep.txt", b"Quince jam"), file("drop.txt", b"Quince pie")])
    await until(lambda: len(uploads()) == 2)
    await expect(files.locator("circle")).to_have_count(0)
    await files.last.get_by_role("button").click()
    await until(lambda: uploads() == [b"Quince jam"])

    await page.context.expose_function("notified", lambda words: told.append(words))
    await page.context.add_init_script(NOTIFICATIONS)
    await page.reload()
    await expect(chat.box).to_have_value("My password is Tr0ub4dor&3")
    await expect(files).to_have_text([re.compile("keep.txt")])
    assert "Tr0ub4dor" not in await page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert await page.evaluate("Notification.permission") == "default"
    await page.locator("#footwork-waiting-entry").press("Enter")
    await dialog.get_by_role("button", name="Turn on notifications").press("Enter")
    await expect(dialog).to_contain_text("This browser tells you")
    await page.keyboard.press("Escape")
    second = await ChatPage(await page.context.new_page()).open(app.url)

    # As a command, a worker or a program would.
    with closing(Store(app.home)) as store:
        store.ensure_chat(other, "Pears <b>now</b>")
        store.append(other, RunStarted(run=(run := new_id()), team="web"))
        await expect(mark).to_have_accessible_name("At work")
        store.append(other, QuestionAsked(run=run, text="Which pears?"))
        await expect(mark).to_have_accessible_name("Needs you")
        await expect(second.page.locator(f"#thread-{other} [data-state=waits]")).to_be_visible()
        await expect(page).to_have_title(re.compile(r"\(\d+\) Needs you · Footwork"))
        await until(lambda: told)
        await second.page.close()
        assert told.count("Footwork: A chore has a question for you.") == 1

        await page.set_viewport_size({"width": 375, "height": 667})
        await page.locator("#footwork-waiting-strip").click()
        await expect(dialog.get_by_role("listitem").first).to_contain_text("Pears <b>now</b>Has a question for you")
        await is_accessible(page)
        await dialog.get_by_role("link", name="Pears").click()
        await chat.sees("Which pears?")
        await expect(chat.box).to_have_value("")
        await expect(files).to_have_count(0)
        await chat.box.fill("The ripe ones")

        # This chat is being looked at.
        store.append(other, PersonSaid(run=run, text="Any"))
        store.append(other, RunEnded(run=run, status="limit", answer="That took long."))
    await page.locator("#sidebar-trigger-button").click()
    await page.locator("#footwork-waiting-entry").click()
    await dialog.get_by_role("button", name="Dismiss: Pears").click()
    await expect(dialog.get_by_role("link", name="Pears")).to_have_count(0)
    await dialog.get_by_role("button", name="Close").click()
    assert "Footwork: A chore has paused at a limit." not in told

    await page.locator("#new-chat-button").click()
    await expect(chat.box).to_have_value("My password is Tr0ub4dor&3")
    await expect(files).to_have_text([re.compile("keep.txt")])
    await page.locator("#chat-profiles").click()
    teams = await page.get_by_role("listbox").bounding_box()
    assert 0 <= teams["x"] <= teams["x"] + teams["width"] <= 375
    assert teams["y"] + teams["height"] <= 667
    await page.get_by_role("option").first.click()
    model.answer_with(*conclude("It is about jam."))
    await chat.send("What is this about?")
    await chat.sees("It is about jam.")
    assert (app.home / "chats" / page.url[-36:] / "workspace" / "keep.txt").read_bytes() == b"Quince jam"
    assert uploads() == []
    await page.locator("#new-chat-button").click()
    await expect(page.locator("#welcome-screen")).to_be_visible()
    await expect(chat.box).to_have_value("")
    await expect(files).to_have_count(0)

    await page.set_viewport_size({"width": 1280, "height": 720})
    await page.locator("#search-chats-button").click()
    await page.get_by_placeholder("Search past chats").fill("xylophones")
    await expect(page.get_by_role("dialog")).to_contain_text("No chats found")
    await page.keyboard.press("Escape")
    await page.locator(f"#thread-{other}").click()
    await expect(chat.box).to_have_value("The ripe ones")
    assert not chat.errors

    # The chosen theme is there before Chainlit has started, and on the locked page.
    await page.evaluate("localStorage['vite-ui-theme'] = 'dark'")
    await page.route("**/assets/*.js", lambda route: route.abort())
    await page.reload()
    await expect(page.locator("html")).to_have_class("dark")
    await page.context.clear_cookies()
    await page.reload()
    await expect(page.locator("html:has(h1)")).to_have_css("color-scheme", "dark")
