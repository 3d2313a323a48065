"""What the person's input does in the page."""

import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.actions.gate import Gate
from footwork.browser.live.messages import Key, TextInput
from footwork.core.arguments import ToolCall
from footwork.core.events import FileSaved, SiteOpenedByPerson
from tests.support.moves import until
from tests.support.site import Reply, serve

ROWS = """<style>body { margin: 0 }
  body > :not(style, script) { display: block; box-sizing: border-box; width: 400px; height: 100px; margin: 0 }
</style>"""
HEARING = """<script>heard = []; for (const type of ["click", "dblclick", "contextmenu", "mouseup", "keyup", "change"])
  addEventListener(type, (event) => heard.push(event.key ?? (event.shiftKey ? "shift " : "") + type))</script>"""
LIST = """<select id=size><option>Small<option disabled>Medium<option hidden>Odd
  <optgroup label=Big><option>Large</optgroup></select>"""


async def test_input_counts_only_while_the_person_has_the_browser(watched):
    await watched.open(f"{ROWS}<input id=field autofocus>")
    viewer = watched.watch()
    for _ in ("while the team has it", "while paused"):
        viewer.click(50, 50)
        viewer.send("text", text="early")
        viewer.send("open", address=watched.site.url + "/early")
        viewer.send("pause")
        await viewer.sees(holder="nobody")
    await viewer.take_over()
    viewer.send("resume")
    viewer.click(50, 50)
    viewer.send("text", text="in time")
    viewer.send("hand_back")
    await viewer.sees(holder="team")
    viewer.send("text", text="late")
    await viewer.take_over()
    viewer.press("!")
    await watched.comes_true("field.value.endsWith('!')")
    assert await watched.page.input_value("#field") == "in time!"
    assert not watched.site.requests_to("/early")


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
async def test_bad_input_is_refused_in_words_that_do_not_repeat_it(watched, message):
    viewer = watched.watch()
    await viewer.take_over()
    viewer.send(message.pop("type"), **message)
    await until(lambda: viewer.notices)
    assert viewer.notices == ["That input could not be passed on to the page."]


@given(st.characters(exclude_categories=("Cc", "Cs")))
def test_any_character_is_a_key_and_none_shows_when_printed(character):
    key = Key(type="key", down=True, key=character)
    assert (repr(key), str(key), repr(TextInput(type="text", text=character))) == ("Key()", "", "TextInput()")


async def test_the_mouse(watched):
    viewer = await watched.take_over(f"""{ROWS}{HEARING}<p id=spot></p><input id=slider type=range value=0>
        <p draggable=true ondragstart="event.dataTransfer.setData('text', 'parcel')">Parcel</p>
        <p ondragover="event.preventDefault()" ondrop="dropped = event.dataTransfer.getData('text')"></p>
        <p style="height:3000px"></p>""")
    viewer.send("move", x=50, y=50)
    await watched.comes_true("spot.matches(':hover')")
    viewer.click(50, 50)
    viewer.click(50, 50, clicks=2)
    viewer.click(50, 50, modifiers=["Shift"])
    viewer.click(50, 50, button="right")
    await watched.comes_true("['click', 'dblclick', 'shift click', 'contextmenu'].every(each => heard.includes(each))")
    for (x, y), (to_x, to_y) in [((8, 150), (399, 150)), ((20, 210), (200, 350))]:
        viewer.send("press", x=x, y=y, down=True)
        viewer.send("move", x=to_x, y=to_y)
        viewer.send("press", x=to_x, y=to_y, down=False)
    await watched.comes_true("slider.value === '100' && window.dropped === 'parcel'")
    for _ in range(3):
        viewer.send("wheel", x=600, y=300, right=0, down=100)
    await watched.comes_true("scrollY === 300")


async def test_keys_text_and_the_clipboard(watched):
    viewer = await watched.take_over(f"""{ROWS}<textarea id=field></textarea>
        <input id=secret type=password value=hidden>
        <input id=code onpaste="event.preventDefault(); value = event.clipboardData.getData('text').split('')">""")
    viewer.click(50, 150)
    viewer.press("a", "Control")
    viewer.send("copy")
    viewer.click(50, 50)
    viewer.send("text", text="old")
    viewer.press("a", "Meta")
    viewer.send("cut")
    viewer.press("A", "Shift")
    for key in ("é", "x", "Backspace", "Enter"):
        viewer.press(key)
    viewer.send("text", text="日本語👩‍👧")
    viewer.send("paste", text="\ntwo")
    viewer.click(50, 250)
    viewer.send("paste", text="123")
    await watched.comes_true("code.value === '1,2,3'")
    assert await watched.page.input_value("#field") == "Aé\n日本語👩‍👧\ntwo"
    assert viewer.copied == ["old"]


async def test_a_list_and_a_calendar_are_offered_outside_the_picture(watched):
    viewer = await watched.take_over(f"{ROWS}{HEARING}{LIST}<input id=day type=date min=2030-01-01>")
    viewer.click(50, 50)
    picker = await viewer.gets("picker")
    assert [(each["label"], each["group"], each["disabled"]) for each in picker["options"]] == [
        ("Small", "", False),
        ("Medium", "", True),
        ("Large", "Big", False),
    ]
    assert not await watched.page.evaluate("size.matches(':open')")
    viewer.send("pick", picker=picker["id"], value=picker["options"][-1]["value"])
    await watched.comes_true("size.value === 'Large' && heard.includes('change')")
    await viewer.sees(picker=None)

    viewer.click(388, 150)
    picker = await viewer.gets("picker")
    assert (picker["kind"], picker["min"]) == ("date", "2030-01-01")
    assert not await watched.page.evaluate("day.matches(':open')")
    viewer.send("pick", picker=picker["id"], value="2031-05-06")
    await watched.comes_true("day.value === '2031-05-06'")


async def test_a_list_in_another_sites_frame_opens_by_keyboard(watched):
    with serve() as other:
        inner = other.page("/", f"<input id=first>{LIST}").replace("127.0.0.1", "localhost")
        watched.chat.emit(SiteOpenedByPerson(origin=inner))
        viewer = await watched.take_over(f"{ROWS}<iframe src={inner}></iframe>")
        await watched.page.frames[1].focus("#size")
        viewer.press(" ")
        picker = await viewer.gets("picker")
        viewer.send("pick", picker=picker["id"], value="3")
        await watched.page.frames[1].wait_for_function("size.value === 'Large'")


async def test_dialogs_are_answered_once(watched):
    viewer = await watched.take_over(f"{ROWS}<button onclick=\"said = [prompt('Name?', 'Al'), confirm('Sure?')]\">")
    viewer.click(50, 50)
    first = await viewer.gets("dialog")
    assert (first["kind"], first["message"], first["text"]) == ("prompt", "Name?", "Al")
    viewer.send("dialog", dialog=first["id"], accept=True, text="Ada")
    await until(lambda: (viewer.state["dialog"] or first)["kind"] == "confirm")
    viewer.send("dialog", dialog=first["id"], accept=True)
    viewer.send("dialog", dialog=viewer.state["dialog"]["id"], accept=False)
    await viewer.sees(dialog=None)
    assert await watched.page.evaluate("said") == ["Ada", False]


async def test_addresses_history_and_tabs(watched):
    viewer = await watched.take_over(f"{ROWS}<a href=/ target=_blank>New</a>")
    viewer.send("open", address="javascript:document.title='ran'")
    await until(lambda: viewer.notices)
    assert viewer.notices[0].startswith("Only http and https")
    with serve() as other:
        viewer.send("open", address=other.page("/private", "<body style='background:#00f'>") + "?code=1")
        await viewer.shows("00f")
        opened = [event.origin for event in watched.chat.history() if isinstance(event, SiteOpenedByPerson)]
        assert opened == [other.url]
        other.page("/private", "<body style='background:#0f0'>")
        viewer.send("reload")
        await viewer.shows("0f0")
    await viewer.sees(canGoBack=True)
    viewer.send("back")
    await viewer.shows("fff")

    await watched.page.wait_for_load_state()
    viewer.click(10, 10)
    await until(lambda: len(viewer.state["tabs"]) == 2)
    first, second = (tab["id"] for tab in viewer.state["tabs"])
    viewer.send("switch_tab", tab=first)
    await until(lambda: viewer.state["tabs"][0]["current"])
    viewer.send("close_tab", tab=first)
    await until(lambda: [tab["id"] for tab in viewer.state["tabs"]] == [second])


async def test_a_download_is_offered_in_the_chat(watched):
    bill = b"item,price\ntea,12.50\n"
    watched.site.add("/bill", Reply(bill, headers={"Content-Disposition": "attachment; filename=bill.csv"}))
    viewer = await watched.take_over(f"{ROWS}<a href=/bill>Bill</a>")
    viewer.click(10, 10)
    await until(lambda: viewer.notices)
    (saved,) = (event for event in watched.chat.history() if isinstance(event, FileSaved))
    assert (saved.name, saved.table.rows) == ("bill.csv", [["tea", "12.50"]])
    assert watched.chat.log.files.workspace.path("bill.csv").read_bytes() == bill


async def test_the_team_is_told_a_downloads_size_and_rows(watched, chats):
    chat = watched.chat
    gate = Gate(chat.browser, chat.log.files.workspace, chat)
    watched.site.add("/all", Reply(b"a,n\nx,1\ny,2\n", headers={"Content-Disposition": "attachment; filename=all.csv"}))
    outcome = await gate.perform(ToolCall("call", "navigate", json.dumps({"url": f"{watched.site.url}/all"})))
    assert "(12 bytes, a table with 2 rows of data)" in repr(outcome)


async def test_the_team_gets_the_page_back_with_nothing_held_and_looks_afresh(watched, chats, monkeypatch):
    monkeypatch.setattr("footwork.actions.gate._FRESH_SECONDS", 600)
    chat = watched.chat
    gate = Gate(chat.browser, chat.log.files.workspace, chat)
    button = """<button onmousedown="textContent = 'Pressed'" onclick="textContent = 'Clicked'">Press</button>"""
    url = watched.site.page("/", ROWS + HEARING + button)
    await gate.perform(ToolCall("call", "navigate", json.dumps({"url": url})))
    viewer = watched.watch()
    await viewer.take_over()
    viewer.send("press", x=50, y=50, down=True, modifiers=["Shift"])
    await watched.comes_true("document.querySelector('button:active')")

    async def team():
        async with chat.control.team_at_work():
            return await watched.page.evaluate("heard"), await gate.look()

    waiting = asyncio.create_task(team())
    await asyncio.sleep(0)
    # As a message in the chat does, with no word from the live view.
    await chat.hand_back()
    heard, view = await waiting
    assert heard[-2:] == ["shift mouseup", "Shift"]
    assert 'button "Pressed"' in view.text
