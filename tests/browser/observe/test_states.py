"""States that only looks tell, names that only nearness gives, and steps that leave a control as it was."""

import re

from tests.support.surfing import Surfer

SWITCHES = """<style>
    .pill { width: 40px; height: 20px; border-radius: 10px; background: grey; position: relative; cursor: pointer }
    .pill i, .drawn::after { content: ""; position: absolute; width: 16px; height: 16px; top: 2px; left: 2px }
    .x i, .drawn.x::after { transform: translateX(20px) }</style>
    <div><span>Wifi</span><div class="pill x" onclick="this.classList.toggle('x')"><i></i></div></div>
    <div><span>Sync</span><div class="pill drawn" onclick="this.classList.toggle('x')"></div></div>
    <div dir=rtl><span>Mail</span><div class=pill onclick=0><i></i></div></div>
    <div><span>Beta</span><div class=pill onclick="beta.checked ^= 1"><input id=beta type=checkbox hidden></div></div>
    <p class="switch on" onclick="this.classList.replace('on', 'off')">Dark</p>
    <label for=two>Receipt</label><input id=two type=checkbox hidden>
    <label for=two class=pill style=display:block></label>
    <button class="dropdown-toggle active">More</button>
    <input type=range dir=rtl aria-label=Volume min=-5 max=5 value=2>"""


def lines(surfer: Surfer) -> list[str]:
    return re.sub(r"( focused)? \[ref=e\d+\]", "", surfer.screen).splitlines()[1:]


async def test_switches_of_every_make_say_their_state(surfer: Surfer) -> None:
    await surfer.open(SWITCHES)
    assert lines(surfer) == [
        'switch "Wifi" checked',
        'switch "Sync" unchecked',
        'switch "Mail" checked',
        'switch "Beta" unchecked',
        'clickable "Dark" checked',
        'checkbox "Receipt" unchecked',
        'button "More"',
        'slider "Volume" from -5 to 5 (right to left) value="2"',
    ]
    for name, state in [("Wifi", "unchecked"), ("Sync", "checked"), ("Beta", "checked"), ("Dark", "unchecked")]:
        assert f"It is now {state}." in (await surfer.click(name)).result
    assert not (await surfer.attempt("click", ref=surfer.ref("Mail"))).ok


async def test_rows_say_what_is_unread_and_go_by_what_tells_them_apart(surfer: Surfer) -> None:
    row = "<tr {}><td>2031-03-0{}<td>{}<td>{}<td><button>Bin</button>"
    mails = [("class=unread", 1, "Ann", "Rent"), ("style=font-weight:700", 2, "Ann", "Keys"), ("", 3, "Bob", "Lunch")]
    shifts = [("", 4, "Cy", "Early"), ("", 4, "Cy", "Late"), ("", 4, "Di", "Late")]
    await surfer.open(
        f"<table>{''.join(row.format(*each) for each in mails)}</table>"
        f"<table>{''.join(row.format(*each) for each in shifts).replace('Bin', 'Swap')}</table>"
    )
    assert re.findall(r"(\w+) \| \w+ \| \((\w+)\)", surfer.screen) == [("Rent", "unread"), ("Keys", "bold")]
    assert re.findall(r' in="(.*)"', surfer.screen) == ["Rent", "Keys", "Lunch", "Cy, Early", "Cy, Late", "Di, Late"]


async def test_one_thing_to_click_has_one_line_and_a_field_has_the_name_beside_it(surfer: Surfer) -> None:
    await surfer.open("""<div onclick=0 style=cursor:pointer><div onclick=0><button><span onclick=0>Save</span></button>
        </div></div><ul role=tree><li role=treeitem aria-selected=true><a href=#in>Inbox</a></ul>
        <div onclick=0><span style=cursor:pointer>Card</span></div>
        <div onclick=0>Invoice 7 <button>Bin</button></div>
        <div><label>City</label><div><div><div><div><input placeholder="e.g. York"></div></div></div></div></div>""")
    assert [line for line in lines(surfer) if '"' in line] == [
        'button "Save"',
        'link "Inbox" selected',
        'clickable "Card"',
        'clickable "Invoice 7 Bin"',
        'button "Bin"',
        'textbox "City" hint="e.g. York"',
    ]
    # As routines that were saved by earlier versions ask for them.
    for role, label in [("textbox", "e.g. York"), ("treeitem", "Inbox")]:
        assert (await surfer.session.call("locate", role=role, label=label, near=[]))["count"] == 1


async def test_a_dialog_or_form_is_listed_whole_and_a_page_in_a_form_is_not(surfer: Surfer) -> None:
    fields = "".join(f"<p><label>Field {number} <input id=f{number}></label></p>" for number in range(30))
    await surfer.open(f"""<button>Behind</button><div style="position:fixed;inset:0;background:#0008"></div>
        <div style="position:fixed;z-index:1;inset:99px 400px;background:white"><div style="height:400px;overflow:auto">
        {fields}<button onclick="document.title = f29.value">Keep</button></div><p>Footer</p></div>""")
    assert not re.search("Behind|covered", surfer.screen)
    items = surfer.session.latest.page.items
    assert [bool(item.box) for item in items if item.name in ("Field 0", "Field 29")] == [True, False]
    last, keep = surfer.ref("Field 29"), surfer.ref("Keep")
    await surfer.do("type", ref=last, text="far")
    await surfer.do("click", ref=keep)
    assert "Page: far" in surfer.view

    assert "Field 29" in await surfer.open(f"<form>{fields}<input name=trap style='position:absolute;left:-9999px'>")
    assert "trap" not in surfer.view
    assert "More of this is off screen" in await surfer.open(f"<form>{fields * 9}</form>")
    assert surfer.view.count("[ref=") < 110
    stories = "".join(f"<p><a href=/{number}>Story {number}</a></p>" for number in range(60))
    assert "Story 59" not in await surfer.open(f"<form><input title=Search><input title=Mail>{stories}</form>")


async def test_a_step_fails_when_the_control_does_not_hold_what_was_asked(surfer: Surfer) -> None:
    await surfer.open("""<label><input type=radio onclick="return false">Express</label>
        <label><input type=checkbox onchange="setTimeout(() => this.checked = false, 200)">Undone</label>
        <select title=Blanked onchange="value = ''"><option><option>Red</select>
        <select title=Several multiple onchange="options[1].selected = false"><option>A<option>B</select>
        <select title=Add onchange="chips.innerHTML = `<b>${value}</b>`; value = ''"><option><option>Due</select>
        <p id=chips></p><label><input type=checkbox id=sure onclick="return confirm('Sure?')">Asked</label>
        <p><label><input type=checkbox id=anew onclick="setAttribute('checked', ''); outerHTML += ''">Redrawn</label>
        <li><input type=checkbox title=Done onclick="checked = false; task.innerText = 'Dry'">
        <span id=task>Wash</span></li>
        <div class=dropdown><span onclick="list.hidden = false" id=shown>Small</span><div id=list hidden>
        <p onclick="shown.innerText = innerText; list.hidden = true">Large</p></div></div>
        <label><input type=checkbox onclick="own.showModal(); return false">Own</label><dialog id=own>Sure?</dialog>""")
    for name in ("Express", "Undone"):
        assert not (await surfer.attempt("click", ref=surfer.ref(name))).ok
    assert not (await surfer.attempt("select", ref=surfer.ref("Blanked"), option="Red")).ok
    assert not (await surfer.attempt("select", ref=surfer.ref("Several"), option="A", also=["B"])).ok
    await surfer.do("select", ref=surfer.ref("Add"), option="Due")
    await surfer.do("select", ref=surfer.ref("Small"), option="Large")
    assert await surfer.session.tab.page.inner_text("#shown") == "Large"
    await surfer.click("Asked")
    await surfer.do("dialog", accept=True)
    for name in ("Redrawn", "Done", "Own"):
        await surfer.click(name)


async def test_a_chips_cross_and_a_cell_with_a_link_in_it_have_refs(surfer: Surfer) -> None:
    await surfer.open("""<div style="border:solid;width:300px"><span>Red <span onclick="parentNode.remove()">×</span>
        </span><input role=combobox aria-label=Tags style="border:0"></div>
        <div role=grid><div role=row><div role=gridcell tabindex=-1>Ask <a href=/tom>Tom</a></div></div></div>""")
    assert surfer.line("Ask Tom").startswith("gridcell")
    await surfer.click("×")
    assert "Red" not in surfer.screen


async def test_punctuation_tells_no_twins_apart(surfer: Surfer) -> None:
    await surfer.open(
        "<ul><li>, Ada <button>Bin</button><li>· Eve <button>Bin</button><li><i>|</i><b>Tom</b><button>Bin"
    )
    assert 'button "Bin" in="Tom"' in lines(surfer)
