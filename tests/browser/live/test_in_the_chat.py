"""The live view in the real chat page."""

import json
import re
import threading
import time
from urllib.parse import parse_qs

import httpx
from playwright.async_api import expect

from footwork.core.events import new_id
from footwork.models.scripted import say
from tests.browser.live.panel import Panel
from tests.support.axe import is_accessible
from tests.support.model_server import Hang, Paused
from tests.support.moves import ask, conclude, go, until
from tests.support.site import Reply
from tests.web.test_access import UPGRADE

WIDE = {"viewport": {"width": 1300, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
SIGN_IN = """<style>body{margin:0;height:3000px;background:#f00} form>*{display:block;width:400px;height:100px}</style>
<form method=post action=/session><input name=user><input name=password type=password>
<select name=office><option>Leeds<option>York</select><input name=scrolled type=hidden><button>Sign in</button></form>
<script>onscroll = () => { document.forms[0].scrolled.value = "yes"; document.body.style.background = "#00f" }</script>
"""


def sent_to(site, path):
    return {name: values[0] for name, values in parse_qs(site.requests_to(path)[-1].body.decode()).items()}


async def test_signing_in_by_taking_over_in_mid_run(app, visit, model, site):
    site.add("/session", Reply(status=303, headers={"Location": "/account"}))
    site.page("/account", "<body style='background:#0f0'>Your balance is 42")
    login = site.page("/login", SIGN_IN, title="<img src=x> Sign in")
    thought = threading.Event()

    def script(shown):
        yield go(login)
        shown = yield Paused(go(site.url + "/meanwhile"), thought)
        assert "handed it back. The page may have changed" in shown.text
        yield from conclude(shown.search(r"balance is \d+")[0])

    model.play(script)
    chat = await visit(app, permissions=["clipboard-read", "clipboard-write"], **WIDE)
    keyboard, panel = chat.page.keyboard, Panel(chat.page)
    await chat.send(f"Find my balance at {login}")
    await panel.shows("f00")
    await expect(panel.address).to_have_value(login)
    await expect(panel.button("<img src=x> Sign in")).to_be_visible()
    box, composer = await panel.root.bounding_box(), await chat.box.bounding_box()
    assert composer["x"] + composer["width"] < box["x"]

    await until(lambda: len(model.requests) == 2)
    await panel.button("Pause").click()
    await panel.says("Paused")
    await is_accessible(chat.page)
    thought.set()
    await panel.take_over()
    await panel.click(50, 50)
    await keyboard.type("Quillon")
    ime = await chat.page.context.new_cdp_session(chat.page)
    await ime.send("Input.imeSetComposition", {"text": "に", "selectionStart": 1, "selectionEnd": 1})
    await keyboard.insert_text("日本")
    await keyboard.press("Tab")
    await keyboard.type("Zx9!vermilion")
    await chat.page.evaluate("navigator.clipboard.writeText('-marzipan')")
    await keyboard.press("ControlOrMeta+v")
    await panel.click(50, 260)
    await panel.prompt.get_by_role("option", name="York").click()
    await expect(panel.prompt).to_be_hidden()
    await panel.click(50, 50)
    await chat.page.mouse.wheel(0, 300)
    await panel.shows("00f")
    await keyboard.press("Enter")
    await panel.shows("0f0")
    typed = {"user": "Quillon日本", "password": "Zx9!vermilion-marzipan", "office": "York", "scrolled": "yes"}
    assert sent_to(site, "/session") == typed
    assert len(model.requests) == 2

    await keyboard.press("Escape")
    await keyboard.press("Escape")
    await expect(panel.button("Hand back")).to_be_focused()
    await expect(chat.page.get_by_role("button", name=re.compile("Hand back|Resume"))).to_have_count(1)
    await expect(chat.page.locator("#footwork-status .hands-back").first).to_have_text("Hand back")
    await keyboard.press("Enter")
    await chat.sees("balance is 42")
    await expect(chat.notes).to_have_text("You handed the browser back.")
    assert not site.requests_to("/meanwhile")

    kept = b"".join(path.read_bytes() for path in app.home.rglob("*") if path.is_file())
    everything = kept + json.dumps([request.body for request in model.raw]).encode()
    assert b"balance is 42" in kept
    assert not [word for word in (b"Quillon", b"vermilion", b"marzipan") if word in everything]
    assert not chat.errors


async def test_it_is_connected_only_while_seen_and_only_to_the_owner(app, visit, model, site):
    model.answer_with(go(site.page("/", SIGN_IN)), Hang())
    chat = await visit(app, **WIDE)
    panel, sockets = Panel(chat.page), []
    chat.page.on("websocket", lambda socket: socket.url.endswith("/live") and sockets.append(socket))
    await chat.send(f"Open {site.url}")
    await panel.shows("f00")

    hide = "hidden => { Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});"
    hide += "document.dispatchEvent(new Event('visibilitychange')) }"
    await chat.page.evaluate(hide, True)
    await until(sockets[0].is_closed)
    await chat.page.evaluate(hide, False)
    await until(lambda: len(sockets) == 2)
    await panel.button("Close the live view").click()
    await until(sockets[1].is_closed)
    await chat.reload()
    await expect(chat.page.get_by_role("button", name="Watch")).to_be_visible()
    await expect(panel.root).to_be_hidden()
    assert len(sockets) == 2

    await chat.page.evaluate("postMessage({footwork: 'take-over'})")
    await panel.says("You have the browser")
    await panel.button("Fill the window").click()
    assert (await panel.root.bounding_box())["width"] == WIDE["viewport"]["width"]
    await panel.button("Stop").click()
    await expect(panel.button("Stop")).to_be_hidden()

    async def status(client, url, **headers):
        async with client.stream("GET", url, headers=UPGRADE | headers) as response:
            return response.status_code

    live = sockets[0].url.replace("ws:", "http:")
    async with httpx.AsyncClient(trust_env=False) as client:
        assert await status(client, live) == 403
        await client.get(app.link)
        assert await status(client, live) == 403
        client.headers.update(app.bearer)
        assert await status(client, live) == 101
        assert await status(client, live, origin=site.url) == 403
        assert await status(client, f"{app.url}/footwork/chats/{new_id()}/live") == 403
    assert not chat.errors


async def test_on_a_phone(app, visit, model, site):
    site.page("/session", "<body style='background:#0f0'>")
    reported = threading.Event()
    model.answer_with(go(site.page("/", SIGN_IN)), Paused(say("It is open."), reported), ask("What now?"), Hang())
    chat = await visit(app, **PHONE)
    page, panel = chat.page, Panel(chat.page)
    await chat.box.fill(f"Open {site.url}")
    await page.get_by_role("button", name="Send").tap()
    await page.get_by_role("button", name="Watch").tap()
    await panel.shows("f00")
    reported.set()
    await expect(panel.button("Show the chat")).to_be_visible()

    await panel.take_over()
    await page.touchscreen.tap(*await panel.place(200, 50))
    await panel.button("Keyboard").tap()
    # An on-screen keyboard sends no keys: it composes a word, and may correct it.
    phone = await page.context.new_cdp_session(page)
    await phone.send("Input.imeSetComposition", {"text": "teh", "selectionStart": 3, "selectionEnd": 3})
    await page.keyboard.insert_text("the🙂")
    await page.keyboard.insert_text("x")
    await page.evaluate("document.execCommand('delete')")
    at_once = time.time()
    for kind, y in [("touchStart", 700), ("touchMove", 500), ("touchMove", 300), ("touchEnd", None)]:
        points = [dict(zip("xy", await panel.place(800, y), strict=True))] if y else []
        await phone.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": at_once})
    await panel.shows("00f")
    await page.keyboard.insert_text("\n")
    await panel.shows("0f0")
    assert sent_to(site, "/session")["user"] == "the🙂"
    await panel.button("Stop").tap()
    await expect(panel.button("Stop")).to_be_hidden()
    assert not chat.errors


async def test_recording_a_routine_from_a_new_chat(app, visit, site, tmp_path):
    style = "<style>body{margin:0;background:#f00} form>*{display:block;width:400px;height:100px}</style>"
    fields = "<input name=who aria-label=Guest><input type=file name=scan aria-label=Scan><button>Add guest</button>"
    form = site.page("/", f"{style}<form method=post action=/guests>{fields}</form>")
    site.page("/guests", "<body style='background:#0f0;margin:0'><p style='font-size:40px;margin:0'>Booking: B-2041")
    (scan := tmp_path / "scan.txt").write_text("A scan")
    chat = await visit(app, **WIDE)
    page, panel = chat.page, Panel(chat.page)
    await page.get_by_role("button", name="Record a routine").click()
    await panel.says("Do the chore once")
    await expect(panel.address).to_be_focused()
    await page.keyboard.type(f"{form}\n")
    await panel.shows("f00")
    await panel.click(50, 50)
    await page.keyboard.type("Ada")
    await panel.click(50, 150)
    await panel.prompt.get_by_label("File to upload").set_input_files(scan)
    steps = panel.root.get_by_role("listitem")
    await expect(steps.last).to_have_text("You attached 'scan.txt' to 'Scan'")
    await panel.click(50, 250)
    await panel.shows("0f0")
    await panel.button("Read a value").click()
    await panel.click(210, 22)
    await expect(steps).to_contain_text(["opened", "typed 'Ada'", "attached", "clicked 'Add guest'", "Booking: B-2041"])
    await is_accessible(page)
    await panel.button("Finish").click()

    dialog = page.get_by_role("dialog").filter(has_text="Save as routine")
    await expect(dialog).to_contain_text("Guest (this time: Ada)")
    await expect(dialog.get_by_label("Name of the routine")).to_have_value("Add guest")
    assert sent_to(site, "/guests") == {"who": "Ada", "scan": "scan.txt"}
    assert not chat.errors
