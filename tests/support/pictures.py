"""Remakes the manual's pictures, by following docs/guide.md in the real chat. `scripts/pictures` runs it."""

import asyncio
import io
import tempfile
from datetime import date, timedelta
from pathlib import Path

from PIL import Image
from playwright.async_api import Browser, Locator, Page, async_playwright, expect

from footwork.browser.chromium.launch import launch
from footwork.core.settings import Settings
from footwork.models.scripted import say
from tests.conftest import clear_own_settings
from tests.support.animation import filming
from tests.support.app import App
from tests.support.chat_page import ChatPage
from tests.support.manual import PICTURES
from tests.support.model_server import ModelServer
from tests.support.moves import ask, go
from tests.support.passwords import SIGN_IN
from tests.support.site import serve


async def save(name: str, subject: Page | Locator) -> None:
    """Saves a screenshot in 256 colours, which keeps the repository small."""
    picture = Image.open(io.BytesIO(await subject.screenshot(animations="disabled"))).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(PICTURES / f"{name}.png", optimize=True)
    print(f"Saved {name}.png", flush=True)


async def press(within: Page | Locator, name: str) -> None:
    await within.get_by_role("button", name=name, exact=True).click()


async def new_chat(chat: ChatPage) -> None:
    await chat.page.locator("#new-chat-button").click()
    await expect(chat.page.locator("#welcome-screen")).to_be_visible()


async def watch_a_tour(chat: ChatPage) -> None:
    page = chat.page
    await page.get_by_role("button", name="Tour: shop around").click()
    await chat.sees("The cheapest lantern in stock is the Ember Lantern")
    await chat.pictures_load(7)
    await expect(page.get_by_text("The browser is free")).to_be_visible()
    await page.get_by_role("button", name="Save as routine").scroll_into_view_if_needed()
    await save("chat", page)
    await press(page, "Close the live view")


async def approve_a_booking(chat: ChatPage) -> None:
    await new_chat(chat)
    await chat.page.get_by_role("button", name="Tour: fill in a form").click()
    await chat.sees("How many people are coming on the walk?")
    await chat.send("3")
    card = chat.page.get_by_role("group", name="Approval")
    await save("approval", card)
    await press(card, "Approve")
    await chat.sees("Your pretend walk is booked")


async def save_and_run_a_routine(chat: ChatPage) -> None:
    dialog = chat.page.locator("#footwork-routines")
    await press(chat.page, "Save as routine")
    await expect(dialog.get_by_label("Name of the routine")).to_have_value("Book the Waterfall Trail")
    await dialog.get_by_label("Name of the routine").fill("Book a walk")
    await press(dialog, "Save")
    await dialog.get_by_label("Name", exact=True).fill("Guest 1")
    await dialog.get_by_label("Number of people").fill("2")
    await press(dialog, "Run")
    await press(chat.page, "Approve")
    await chat.sees("Book a walk is done.")
    await press(chat.page, "Routines")
    await expect(dialog.get_by_role("button", name="For every row")).to_be_visible()
    await save("routines", dialog)


def write_sheet(path: Path) -> Path:
    day = date.today() + timedelta(days=30)
    path.write_text(
        "Name,Walk,Date,Number of people,Add a packed lunch\n"
        f"Guest 2,Lakeside Loop,{day},2,yes\nGuest 3,Waterfall Trail,{day},4,no\nGuest 4,Sunrise Summit,{day},1,yes\n",
        encoding="utf-8",
    )
    return path


async def run_for_every_row(chat: ChatPage, sheet: Path) -> None:
    page = chat.page
    await page.get_by_role("button", name="For every row").click()
    await page.get_by_label("A CSV or Excel file").set_input_files(sheet)
    await press(page, "Next")
    columns = page.get_by_role("group", name="Columns")
    await save("columns", columns)
    for name in ("Start", "Approve", "Approve the other 2 rows"):
        await press(page, name)
    await expect(page.get_by_role("group", name="Progress")).to_contain_text("3 of 3 rows done")
    await expect(page.get_by_role("link", name="walks results")).to_be_visible()


async def schedule_the_routine(chat: ChatPage) -> None:
    dialog = chat.page.locator("#footwork-routines")
    await press(chat.page, "Routines")
    await press(dialog, "Schedule: Book a walk")
    await dialog.get_by_label("When").fill("Mondays at 9")
    await press(dialog, "Next")
    await expect(dialog.get_by_role("heading", name="Is this right?")).to_be_visible()
    await save("schedule", dialog)
    await press(dialog, "Schedule it")
    await expect(dialog.get_by_role("button", name="Pause")).to_be_visible()
    await chat.page.keyboard.press("Escape")


async def connect_a_model_and_sign_in(chat: ChatPage, model: ModelServer, address: str) -> None:
    page = chat.page
    model.pages["/v1/models"] = {"data": [{"id": "scripted"}]}
    model.answer_with(say("ready"), say("ready"), go(address), say("It wants a sign-in."), ask("Please sign in."))
    await new_chat(chat)
    await chat.send(f"Open my account at {address}")
    await save("model", page.get_by_role("form", name="Set up AI"))
    await page.get_by_label("Provider").select_option(label="OpenAI-compatible server")
    await page.get_by_role("textbox", name="Address").fill(model.url)
    await press(page, "Next")
    await press(page, "Test and save")
    await save("sign-in", page.get_by_role("form", name="Sign in to"))


async def film_a_run(chat: ChatPage) -> None:
    page = chat.page
    tour = page.get_by_role("button", name="Tour: fill in a form")
    await expect(tour).to_be_visible()
    async with filming(page, PICTURES / "run.webp") as film:
        await film.press(tour)
        await chat.sees("How many people are coming on the walk?")
        await chat.box.fill("3")
        await film.hold(1.5)
        await chat.send("3")
        approve = page.get_by_role("button", name="Approve", exact=True)
        await expect(approve).to_be_in_viewport()
        await film.hold(2.5)
        await film.press(approve)
        await chat.sees("Your pretend walk is booked")
        await expect(page.get_by_text("The browser is free")).to_be_visible()
        await chat.messages.last.evaluate("answer => answer.scrollIntoView()")
    print("Saved run.webp", flush=True)


async def open_chat(browser: Browser, app: App, width: int, height: int) -> ChatPage:
    page = await browser.new_page(
        viewport={"width": width, "height": height},
        reduced_motion="reduce",
        locale="en-GB",
        timezone_id="Europe/London",
    )
    page.set_default_timeout(90_000)
    expect.set_options(timeout=90_000)
    return await ChatPage(page).open(app.link)


async def make_the_animation(app: App) -> None:
    async with async_playwright() as playwright:
        browser = await launch(playwright, Settings())
        await film_a_run(await open_chat(browser, app, 1600, 940))
        await browser.close()


async def follow_the_guide(app: App, model: ModelServer, sign_in_address: str, folder: Path) -> None:
    async with async_playwright() as playwright:
        browser = await launch(playwright, Settings())
        chat = await open_chat(browser, app, 1600, 1100)
        await watch_a_tour(chat)
        await approve_a_booking(chat)
        await save_and_run_a_routine(chat)
        await run_for_every_row(chat, write_sheet(folder / "walks.csv"))
        await schedule_the_routine(chat)
        await connect_a_model_and_sign_in(chat, model, sign_in_address)
        await browser.close()


def main() -> None:
    clear_own_settings()
    with tempfile.TemporaryDirectory() as name, ModelServer() as model, serve() as site:
        folder = Path(name)
        with App(folder / "filmed") as app:
            asyncio.run(make_the_animation(app))
        with App(folder / "home") as app:
            asyncio.run(follow_the_guide(app, model, site.page("/account", SIGN_IN), folder))


if __name__ == "__main__":
    main()
