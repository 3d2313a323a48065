"""Controls that are named in words, and refs that outlive a redraw."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.actions.named_controls import ControlName
from footwork.browser.observe.snapshot import Item
from footwork.browser.observe.view_as_text import line_of, quoted

PEOPLE = """<table id=t></table><p id=out></p><script>
    let [people, numbered] = [%s, true];
    const draw = () => t.innerHTML = people.map(([name, town], at) => `<tr><td>${numbered ? at + 1 : ""}
      <td>${name}<td>${town}<td><button onclick="out.innerText = 'Opened ${name} of ${town}'">Open</button>
      <td><button onclick="people.splice(${at}, 1); draw()">Hide</button>`).join("");
    draw()</script>"""
WORDS = st.text(st.sampled_from("ab 'Z,=é\"1:"), min_size=1, max_size=12).filter(str.strip)


def in_row(surfer, name, row):
    rest = surfer.screen[surfer.screen.index(row) :]
    return surfer.ref(name, rest)


async def run(surfer, source):
    await surfer.session.tab.page.evaluate(source)


@given(WORDS, WORDS, WORDS)
def test_a_line_of_a_view_without_its_ref_names_that_control(name, value, context):
    line = line_of(Item(kind="control", role="textbox", name=name, value=value, context=context, ref="e7"))
    assert ControlName.parse(line) is None
    expected = ControlName("textbox", quoted(name)[1:-1], "", quoted(context)[1:-1])
    assert ControlName.parse(line.removesuffix("[ref=e7]")) == expected


@pytest.mark.parametrize("written", ["e12", "12", "[ref=e12]", '"e12"', "120,340", ""])
def test_refs_and_points_are_no_names(written):
    assert ControlName.parse(written) is None


async def test_a_name_is_matched_whole_and_an_unclear_one_shows_the_candidates(surfer):
    await surfer.open(PEOPLE % [["Tom Berg Jr.", "Leeds"], ["Ada", "York"], ["Eve", "York"]])
    for name, says in [
        ('button "Open"', "3 controls are"),
        ('button "Open" in="York"', "2 controls are"),
        ('button "Open" in="Tom Berg"', "No control is"),
        ('button "Ope"', "No control is"),
    ]:
        outcome = await surfer.attempt("click", ref=name)
        assert (outcome.ok, outcome.ends_batch) == (False, True)
        assert says in outcome.result
        assert surfer.ref("Open", outcome.result)
    assert "Opened" not in surfer.screen
    for name, opened in [('link "open" in="Eve"', "Eve of York"), ("document 'Open' in='Leeds'", "Tom Berg Jr.")]:
        await surfer.do("click", ref=name)
        assert f"Opened {opened}" in surfer.screen


async def test_a_name_reaches_frames_and_what_is_off_screen_and_prefers_the_open_dialog(surfer):
    inner = surfer.site.page("/inner", "<label>Town: * <input></label>")
    await surfer.open(f"""<iframe src="{inner}"></iframe><button onclick="document.title = 'under'">Done</button>
        <div style="height:3000px"></div><button onclick="setTimeout(() => d.showModal(), 100)">More</button>
        <dialog id=d><button onclick="document.title = 'on top'">Done</button></dialog>""")
    assert 'holds "Oban"' in (await surfer.do("type", ref='textbox "Town"', text="Oban")).result
    assert (await surfer.do("click", ref='button "More"')).move == "dialog"
    await surfer.do("click", ref='button "Done"')
    assert "Page: on top" in surfer.view


async def test_a_ref_follows_its_record_through_a_redraw_and_never_its_place(surfer):
    await surfer.open(PEOPLE % [["Ada", "York"], ["Tom", "Leeds"], ["Tom", "Hull"], ["Eve", "Bath"]])
    ada, leeds, eve = (in_row(surfer, "Open", town) for town in ("York", "Leeds", "Bath"))
    await run(surfer, "draw(); t.rows[3].insertCell().append('New')")
    await surfer.do("click", ref=eve)
    assert "Opened Eve of Bath" in surfer.screen
    await run(surfer, "people.splice(1, 1); people[0][0] = 'Bob'; draw()")
    for gone in (ada, leeds):
        assert "stale" in (await surfer.attempt("click", ref=gone)).result
    await run(surfer, "numbered = false; draw()")
    await surfer.look()
    bob, hull = (in_row(surfer, "Open", town) for town in ("York", "Hull"))
    await run(surfer, "people.shift(); people.reverse(); draw()")
    assert "stale" in (await surfer.attempt("click", ref=bob)).result
    await surfer.do("click", ref=hull)
    assert "Opened Tom of Hull" in surfer.screen


async def test_a_redrawn_form_is_filled_in_with_its_first_refs(surfer):
    await surfer.open("""<div id=f></div><script>const held = {};
        const draw = () => f.innerHTML = ["Town", "Street"].map((name) => `<label>${name}
          <input value="${held[name] ?? ""}" oninput="held['${name}'] = this.value"></label>`).join("")
          + "<button onclick=draw()>Check</button>";
        draw()</script>""")
    town, street, check = map(surfer.ref, ("Town", "Street", "Check"))
    for tool, arguments in [("type", {"ref": town, "text": "Oban"}), ("click", {"ref": check})] * 2:
        assert (await surfer.perform(tool, **arguments)).ok
    await surfer.do("type", ref=street, text="Pier Road")
    assert await surfer.session.tab.page.evaluate("held") == {"Town": "Oban", "Street": "Pier Road"}
    await run(surfer, "draw(); f.innerHTML += f.innerHTML")
    assert "stale" in (await surfer.attempt("click", ref=check)).result


@pytest.mark.parametrize("first", ["at + 1", "'Pending'"])
async def test_a_recycled_row_that_begins_alike_is_another_record(surfer, first):
    row = "<tr><td><td><td><button onclick='document.title = parentNode.previousSibling.innerText'>Open</button>"
    await surfer.open(f"""<table id=t>{row * 3}</table><script>const draw = (names) => names.forEach((name, at) => {{
        t.rows[at].cells[0].innerText = {first}; t.rows[at].cells[1].innerText = name }});
        draw(["Ada", "Tom", "Eve"])</script>""")
    tom = in_row(surfer, "Open", "Tom")
    await run(surfer, "draw(['Ada', 'Eve', 'Bob'])")
    assert "stale" in (await surfer.attempt("click", ref=tom)).result


@pytest.mark.parametrize("role", ["role=dialog", ""])
async def test_a_ref_does_not_pass_from_a_modal_to_the_page_behind(surfer, role):
    await surfer.open(f"""<button onclick="document.title = 'under'">Done</button>
        <div id=m style="position:fixed;inset:0;background:#0008">
        <div {role} style="margin:200px;background:white"><button onclick="m.remove()">Done</button></div></div>""")
    done = surfer.ref("Done")
    await surfer.do("click", ref='button "Done"')
    assert "stale" in (await surfer.attempt("click", ref=done)).result
    assert "Page: under" not in surfer.view


async def test_a_twin_out_of_sight_is_a_rival_and_a_layer_is_none(surfer):
    await surfer.open("""<div style="height:30px;overflow:auto"><p style="margin:0 0 60px">Ada <button>Open</button>
        <p>Tom <button>Open</button></div><ul role=menu style="height:200px"><li role=menuitem>
        <a href=# onclick="document.title = 'asked'">Export "all"…</a></ul>""")
    assert "2 controls are" in (await surfer.attempt("click", ref='button "Open"')).result
    await surfer.do("click", ref=r'button "Export \"all\"..."')
    assert "Page: asked" in surfer.view


async def test_a_role_alone_names_the_only_such_control_and_tabs_name_no_field(surfer):
    await surfer.open("""<div><b>Notes</b><ul><li><a href=#a>Edit</a><li><a href=#b>Preview</a></ul>
        <textarea></textarea></div><button>Save</button><button>Cancel</button>""")
    assert (await surfer.do("type", ref="textbox", text="Hello")).result.startswith("'Notes' now holds \"Hello\"")
    assert "2 controls are" in (await surfer.attempt("click", ref="button")).result
    await surfer.open("<input aria-label=Benutzer><input type=password aria-label=Kennwort>")
    assert (await surfer.do("click", ref='textbox "Password"')).title == "Clicked 'Kennwort'"


async def test_candidates_that_hold_the_words_come_first(surfer):
    await surfer.open("<input aria-label=Inscription><input aria-label='Description of the fault, in a line or two'>")
    outcome = await surfer.attempt("type", ref='textbox "Description"', text="Leak")
    assert outcome.result.splitlines()[1].startswith('textbox "Description of')
