"""Questions, Stop and steering."""

import asyncio
import io
import re
from urllib.parse import urlsplit

from PIL import Image
from playwright.async_api import expect

from footwork.models.scripted import say
from tests.support.model_server import Hang, Paused
from tests.support.moves import ask, conclude, finish, go, until

QUESTION = "Where are you flying to?"


def asks_then_answers(shown):
    yield say("I need the destination.")
    shown = yield ask(QUESTION)
    yield from conclude(f"Booked for {shown.latest_request}.")


async def test_a_question_survives_a_reload_and_a_dropped_connection(chat, model):
    model.play(asks_then_answers)
    await chat.send("Book me a flight next week")
    await chat.sees(QUESTION)
    sockets, sent = [], []

    def keep(socket):
        sockets.append(socket)
        server = socket.connect_to_server()
        socket.on_message(lambda message: (sent.append(message), server.send(message)))

    await chat.page.route_web_socket("**/socket.io/**", keep)
    await chat.reload()
    await chat.sees(QUESTION)
    await expect(chat.stop).to_be_visible()

    # Until this packet says that the page has moved to the socket, it would only go on polling.
    await until(lambda: "5" in sent)
    await sockets[0].close()
    await until(lambda: len(sockets) > 1)
    assert len(model.requests) == 2
    await chat.send("Oslo")
    await chat.sees("Booked for Oslo.")
    await chat.sees(QUESTION)
    await expect(chat.own_messages).to_have_count(2)
    await expect(chat.box).to_be_editable()


async def test_a_second_tab_answers_a_question_and_stops_one(chat, app, visit, model):
    model.play(asks_then_answers)
    await chat.send("Book me a flight next week")
    await chat.sees(QUESTION)
    other = await visit(app, path=urlsplit(chat.page.url).path)
    await other.sees(QUESTION)
    await other.send("Rome")
    await chat.sees("Booked for Rome.")

    model.answer_with(say("I need the day."), ask("On which day?"))
    await chat.send("And one back")
    await other.sees("On which day?")
    await other.stop.click()
    await chat.sees("Stopped.")
    model.answer_with(*conclude("Hello again."))
    await other.send("Hello")
    await chat.sees("Hello again.")


async def test_a_file_sent_with_an_answer_arrives(chat, model):
    model.play(asks_then_answers)
    await chat.send("Book me a flight next week")
    await chat.sees(QUESTION)
    trip = {"name": "trip.txt", "mimeType": "text/plain", "buffer": b"Lisbon"}
    Image.new("RGB", (300, 200), "teal").save(png := io.BytesIO(), "PNG")
    for file in trip, {"name": "Map #1.PNG", "mimeType": "image/png", "buffer": png.getvalue()}:
        async with chat.page.expect_response(lambda response: "/project/file?" in response.url):
            await chat.page.locator("#upload-button-input").set_input_files(file)
    await chat.send("the place in this file")
    await chat.sees("Booked for the place in this file.")
    assert "Attached files: trip.txt" in model.requests[-1].text
    await expect(chat.own_messages.get_by_alt_text("Picture: Map #1.PNG")).to_have_js_property("naturalWidth", 300)

    await chat.reload()
    async with chat.page.expect_download() as download:
        await chat.page.get_by_role("link", name="trip.txt").click()
    assert (await (await download.value).path()).read_bytes() == b"Lisbon"


async def test_stop_ends_the_model_call_and_a_message_in_mid_run_steers_the_very_next_step(chat, model, practice):
    model.answer_with(go(practice.url), Hang())
    await chat.send(f"Browse for ever {practice.url}")
    await until(lambda: len(model.requests) == 2)
    await chat.stop.click()
    await chat.sees("Stopped.")
    await asyncio.to_thread(model.hung_up.wait)
    assert len(model.requests) == 2

    model.answer_with(*conclude("Still here."))
    await chat.send("Are you there?")
    await chat.sees("Still here.")
    assert "Pretend Peak" in model.requests[2].page

    model.answer_with(Paused(go(f"{practice.url}/shop")), go(f"{practice.url}/articles"), *conclude("Read them."))
    model.requests.clear()
    await chat.send("Open the shop")
    await until(lambda: model.requests)
    await chat.send("No, the articles")
    await chat.sees("Read them.")
    assert model.requests[1].latest_request == "No, the articles"
    await expect(chat.actions).to_have_count(2)
    await expect(chat.actions.last).to_contain_text("Articles")


async def test_a_run_goes_on_when_its_tab_closes(chat, app, visit, model, practice):
    held = Paused(go(practice.url))
    model.answer_with(held, say("Seen."), finish("Done while you were away."))
    await chat.send(f"Open the shop while I am away {practice.url}")
    await chat.reload()
    await expect(chat.stop).to_be_visible()
    address = chat.page.url
    await chat.page.close()
    held.until.set()
    await until(lambda: len(model.requests) == 3)

    back = await visit(app, path=urlsplit(address).path)
    await back.sees("Done while you were away.")
    await back.pictures_load(1)


async def test_what_is_typed_as_a_chat_begins_is_kept(chat, model):
    model.respond_with(lambda _: Hang())
    await chat.box.fill("alpha")
    # In one go, before the page can move to the chat's own address.
    await chat.box.evaluate(
        """async box => {
            document.getElementById("chat-submit").click();
            await new Promise(resolve => setTimeout(resolve));
            document.getElementById("chat-input").focus();
            document.execCommand("insertText", false, "beta");
        }"""
    )
    await expect(chat.page).to_have_url(re.compile("/thread/"))
    await expect(chat.stop).to_be_visible()
    await expect(chat.box).to_have_value("beta")
    await chat.box.press("Enter")
    await until(lambda: model.requests and model.requests[-1].latest_request == "beta")
    await expect(chat.own_messages).to_have_text(["alpha", "beta"])
    await chat.stop.click()
    await chat.sees("Stopped.")
