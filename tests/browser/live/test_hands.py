"""What the person's input does in the page."""

import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.actions.gate import Gate
from footwork.browser.live.inputs import Key, TextInput
from footwork.core.events import FileSaved, SiteOpenedByPerson
from footwork.core.tool_calls import ToolCall
from tests.support.moves import until
from tests.support.site import Reply, serve

ROWS = """<style>body { margin: 0 }
  body > :not(style, script) { display: block; box-sizing: border-box; width: 400px; height: 100px; margin: 0 }
</style>"""
HEARING = """<script>heard = []; for (const type of ["click", "dblclick", "contextmenu", "mouseup", "keyup", "change"])
  addEventListener(type, (event) => heard.push(event.key ?? (event.shiftKey ? "shift " : "") + type))</script>"""
LIST = """<select id=size><option>Small<option disabled>Medium<option hidden>Odd
  <optgroup label=Big><option>Large</optgroup></select>"""


async def test_input_counts_only_while_the_person_has_the_browser(scene):
    await scene.open(f"{ROWS}<input id=field autofocus>")
    seat = scene.watch()
    for _ in ("while the team has it", "while paused"):
        seat.click(50, 50)
        seat.send("text", text="early")
        seat.send("open", address=scene.site.url + "/early")
        seat.send("pause")
        await seat.sees(holder="nobody")
    await seat.take_over()
    seat.send("resume")
    seat.click(50, 50)
    seat.send("text", text="in time")
    seat.send("hand_back")
    await seat.sees(holder="team")
    seat.send("text", text="late")
    await seat.take_over()
    seat.press("!")
    await scene.comes_true("field.value.endsWith('!')")
    assert await scene.page.input_value("#field") == "in time!"
    assert not scene.site.requests_to("/early")


@pytest.mark.parametrize(
    "message",
    [
        {"type": "press", "x": -1, "y": 5, "down": True},
        {"type": "move", "x": float("nan"), "y": 5},
        {"type": "key", "key": "F12", "down": True},
        {"type": "key", "key": "a\n", "down": True},
        {"type": "key", "key": "a", "down": True, "modifiers": ["Hyper"]},
        {"type": "text", "text": "x" * 100_001},
        {"type": "text", "text": "\ud83d"},
        {"type": "evaluate", "script": "1"},
    ],
)
async def test_bad_input_is_refused_in_words_that_do_not_repeat_it(scene, message):
    seat = scene.watch()
    await seat.take_over()
    seat.send(message.pop("type"), **message)
    await until(lambda: seat.notices)
    assert seat.notices == ["That input could not be passed on to the page."]


@given(st.characters(exclude_categories=("Cc", "Cs")))
def test_any_character_is_a_key_and_none_shows_when_printed(character):
    key = Key(type="key", down=True, key=character)
    assert (repr(key), str(key), repr(TextInput(type="text", text=character))) == ("Key()", "", "Text()")


async def test_the_mouse(scene):
    seat = await scene.take_over(f"""{ROWS}{HEARING}<p id=spot></p><input id=slider type=range value=0>
        <p draggable=true ondragstart="event.dataTransfer.setData('text', 'parcel')">Parcel</p>
        <p ondragover="event.preventDefault()" ondrop="dropped = event.dataTransfer.getData('text')"></p>
        <p style="height:3000px"></p>""")
    seat.send("move", x=50, y=50)
    await scene.comes_true("spot.matches(':hover')")
    seat.click(50, 50)
    seat.click(50, 50, clicks=2)
    seat.click(50, 50, modifiers=["Shift"])
    seat.click(50, 50, button="right")
    await scene.comes_true("['click', 'dblclick', 'shift click', 'contextmenu'].every(each => heard.includes(each))")
    for (x, y), (to_x, to_y) in [((8, 150), (399, 150)), ((20, 210), (200, 350))]:
        seat.send("press", x=x, y=y, down=True)
        seat.send("move", x=to_x, y=to_y)
        seat.send("press", x=to_x, y=to_y, down=False)
    await scene.comes_true("slider.value === '100' && window.dropped === 'parcel'")
    for _ in range(3):
        seat.send("wheel", x=600, y=300, right=0, down=100)
    await scene.comes_true("scrollY === 300")


async def test_keys_text_and_the_clipboard(scene):
    seat = await scene.take_over(f"""{ROWS}<textarea id=field></textarea><input id=secret type=password value=hidden>
        <input id=code onpaste="event.preventDefault(); value = event.clipboardData.getData('text').split('')">""")
    seat.click(50, 150)
    seat.press("a", "Control")
    seat.send("copy")
    seat.click(50, 50)
    seat.send("text", text="old")
    seat.press("a", "Meta")
    seat.send("cut")
    seat.press("A", "Shift")
    for key in ("é", "x", "Backspace", "Enter"):
        seat.press(key)
    seat.send("text", text="日本語👩‍👧")
    seat.send("paste", text="\ntwo")
    seat.click(50, 250)
    seat.send("paste", text="123")
    await scene.comes_true("code.value === '1,2,3'")
    assert await scene.page.input_value("#field") == "Aé\n日本語👩‍👧\ntwo"
    assert seat.copied == ["old"]


async def test_a_list_and_a_calendar_are_offered_outside_the_picture(scene):
    seat = await scene.take_over(f"{ROWS}{HEARING}{LIST}<input id=day type=date min=2030-01-01>")
    seat.click(50, 50)
    picker = await seat.gets("picker")
    assert [(each["label"], each["group"], each["disabled"]) for each in picker["options"]] == [
        ("Small", "", False),
        ("Medium", "", True),
        ("Large", "Big", False),
    ]
    assert not await scene.page.evaluate("size.matches(':open')")
    seat.send("pick", picker=picker["id"], value=picker["options"][-1]["value"])
    await scene.comes_true("size.value === 'Large' && heard.includes('change')")
    await seat.sees(picker=None)

    seat.click(388, 150)
    picker = await seat.gets("picker")
    assert (picker["kind"], picker["min"]) == ("date", "2030-01-01")
    assert not await scene.page.evaluate("day.matches(':open')")
    seat.send("pick", picker=picker["id"], value="2031-05-06")
    await scene.comes_true("day.value === '2031-05-06'")


async def test_a_list_in_another_sites_frame_opens_by_keyboard(scene):
    with serve() as other:
        inner = other.page("/", f"<input id=first>{LIST}").replace("127.0.0.1", "localhost")
        scene.chat.emit(SiteOpenedByPerson(origin=inner))
        seat = await scene.take_over(f"{ROWS}<iframe src={inner}></iframe>")
        await scene.page.frames[1].focus("#size")
        seat.press(" ")
        picker = await seat.gets("picker")
        seat.send("pick", picker=picker["id"], value="3")
        await scene.page.frames[1].wait_for_function("size.value === 'Large'")


async def test_dialogs_are_answered_once(scene):
    seat = await scene.take_over(f"{ROWS}<button onclick=\"said = [prompt('Name?', 'Al'), confirm('Sure?')]\">")
    seat.click(50, 50)
    first = await seat.gets("dialog")
    assert (first["kind"], first["message"], first["text"]) == ("prompt", "Name?", "Al")
    seat.send("dialog", dialog=first["id"], accept=True, text="Ada")
    await until(lambda: (seat.state["dialog"] or first)["kind"] == "confirm")
    seat.send("dialog", dialog=first["id"], accept=True)
    seat.send("dialog", dialog=seat.state["dialog"]["id"], accept=False)
    await seat.sees(dialog=None)
    assert await scene.page.evaluate("said") == ["Ada", False]


async def test_addresses_history_and_tabs(scene):
    seat = await scene.take_over(f"{ROWS}<a href=/ target=_blank>New</a>")
    seat.send("open", address="javascript:document.title='ran'")
    await until(lambda: seat.notices)
    assert seat.notices[0].startswith("Only http and https")
    with serve() as other:
        seat.send("open", address=other.page("/private", "<body style='background:#00f'>") + "?code=1")
        await seat.shows("00f")
        opened = [event.origin for event in scene.chat.history() if isinstance(event, SiteOpenedByPerson)]
        assert opened == [other.url]
        other.page("/private", "<body style='background:#0f0'>")
        seat.send("reload")
        await seat.shows("0f0")
    await seat.sees(canGoBack=True)
    seat.send("back")
    await seat.shows("fff")

    await scene.page.wait_for_load_state()
    seat.click(10, 10)
    await until(lambda: len(seat.state["tabs"]) == 2)
    first, second = (tab["id"] for tab in seat.state["tabs"])
    seat.send("switch_tab", tab=first)
    await until(lambda: seat.state["tabs"][0]["current"])
    seat.send("close_tab", tab=first)
    await until(lambda: [tab["id"] for tab in seat.state["tabs"]] == [second])


async def test_a_download_is_offered_in_the_chat(scene):
    bill = b"item,price\ntea,12.50\n"
    scene.site.add("/bill", Reply(bill, headers={"Content-Disposition": "attachment; filename=bill.csv"}))
    seat = await scene.take_over(f"{ROWS}<a href=/bill>Bill</a>")
    seat.click(10, 10)
    await until(lambda: seat.notices)
    (saved,) = (event for event in scene.chat.history() if isinstance(event, FileSaved))
    assert (saved.name, saved.table.rows) == ("bill.csv", [["tea", "12.50"]])
    assert scene.chat.log.files.workspace.path("bill.csv").read_bytes() == bill


async def test_the_team_is_told_a_downloads_size_and_rows(scene, chats):
    chat = scene.chat
    gate = Gate(chat.browser, chat.log.files.workspace, chat, chats.settings)
    scene.site.add("/all", Reply(b"a,n\nx,1\ny,2\n", headers={"Content-Disposition": "attachment; filename=all.csv"}))
    outcome = await gate.perform(ToolCall("call", "navigate", json.dumps({"url": f"{scene.site.url}/all"})))
    assert "(12 bytes, a table with 2 rows of data)" in repr(outcome)


async def test_the_team_gets_the_page_back_with_nothing_held_and_looks_afresh(scene, chats, monkeypatch):
    monkeypatch.setattr("footwork.actions.gate._FRESH_SECONDS", 600)
    chat = scene.chat
    gate = Gate(chat.browser, chat.log.files.workspace, chat, chats.settings)
    button = """<button onmousedown="textContent = 'Pressed'" onclick="textContent = 'Clicked'">Press</button>"""
    url = scene.site.page("/", ROWS + HEARING + button)
    await gate.perform(ToolCall("call", "navigate", json.dumps({"url": url})))
    seat = scene.watch()
    await seat.take_over()
    seat.send("press", x=50, y=50, down=True, modifiers=["Shift"])
    await scene.comes_true("document.querySelector('button:active')")

    async def team():
        async with chat.control.team_at_work():
            return await scene.page.evaluate("heard"), await gate.look()

    waiting = asyncio.create_task(team())
    await asyncio.sleep(0)
    # As a message in the chat does, with no word from the live view.
    await chat.hand_back()
    heard, view = await waiting
    assert heard[-2:] == ["shift mouseup", "Shift"]
    assert 'button "Pressed"' in view.text
