"""Typing and choosing."""

import pytest

from footwork.core.events import ApprovalAsked
from tests.support.surfing import Surfer


async def test_a_form_is_filled_in_one_batch_and_sent_only_by_its_button(surfer: Surfer) -> None:
    surfer.site.page("/save", "Saved")
    await surfer.open("""<form method=post action=/save><label>From <input name=a value=Old></label>
        <label>Day <input name=b type=date></label><label>Seats <input name=c type=number></label>
        <label>Class <select name=d><option>First<option value=2>Second class</select></label>
        <label>Notes <textarea name=e></textarea></label><label><input name=f type=checkbox> Return</label>
        <button>Save</button></form>""")
    batch = [
        await surfer.perform("type", ref=surfer.ref("From"), text="Leeds\n"),
        await surfer.perform("type", ref=surfer.ref("Day"), text="2031-03-24"),
        await surfer.perform("type", ref=surfer.ref("Seats"), text=12),
        await surfer.perform("select", ref=surfer.ref("Class"), option="second"),
        await surfer.perform("type", ref=surfer.ref("Notes"), text="a\nb"),
        await surfer.perform("click", ref=surfer.ref("Return")),
    ]
    assert all(outcome.ok and outcome.changed and not outcome.move for outcome in batch)
    assert [batch[0].title, batch[3].title] == ["Typed 'Leeds' into 'From'", "Chose 'Second class' in 'Class'"]
    assert not surfer.site.requests_to("/save")
    assert (await surfer.click("Save")).move == "page"
    assert [each.body for each in surfer.site.requests_to("/save")] == [
        b"a=Leeds&b=2031-03-24&c=12&d=2&e=a%0D%0Ab&f=on"
    ]


@pytest.mark.parametrize(
    "field", ["<input aria-label=F value=old>", "<div contenteditable aria-label=F><b>old</b><p>x</div>"]
)
async def test_any_script_replaces_the_content(surfer: Surfer, field: str) -> None:
    await surfer.open(field)
    for text in ["北京烤鸭", "Привет", "ok 👩‍👩‍👧🎉", "x", "two words"]:
        await surfer.do("type", ref=surfer.ref("F"), text=text)
        assert f'value="{text}"' in surfer.line("F")
    assert (await surfer.do("type", ref=surfer.ref("F"), text="")).title == "Cleared 'F'"
    assert "value=" not in surfer.line("F")


async def test_a_mask_that_takes_only_keys(surfer: Surfer) -> None:
    await surfer.open(r"""<input aria-label=Phone id=a><script>
        a.onbeforeinput = (event) => event.inputType === "insertText" && event.preventDefault();
        a.onkeydown = ({key}) => { if (/^\d$/.test(key))
          a.value = (a.value.replace(/\D/g, "") + key).replace(/^(\d{3})(\d)/, "($1) $2") }</script>""")
    outcome = await surfer.do("type", ref=surfer.ref("Phone"), text="5551234")
    assert 'holds "(555) 1234"' in outcome.result
    assert "differs" not in outcome.result


async def test_a_mask_that_moves_the_caret(surfer: Surfer) -> None:
    await surfer.open(r"""<input aria-label=Phone id=a><script>a.oninput = () => {
        const digits = [...a.value.replace(/\D/g, "")];
        a.value = "(___) ___-____".replace(/_/g, () => digits.shift() ?? "_");
        a.setSelectionRange(10, 10) }</script>""")
    await surfer.do("type", ref=surfer.ref("Phone"), text="2025550143")
    assert 'value="(202) 555-0143"' in surfer.line("Phone")


async def test_formatting_is_no_mismatch_and_any_other_change_is(surfer: Surfer) -> None:
    await surfer.open("<input aria-label=F oninput='setTimeout(() => this.value = becomes)'>")
    formatted = [("1200", "1,200.00"), ("1200.5", "1.200,50 €"), ("-3", "−$3.00"), ("sw1a1aa", "SW1A 1AA")]
    formatted += [("202-555-0143", "+1 (202) 555-0143"), ("2031-03-04", "Mar 4, 2031"), ("3/4/2031", "03/04/2031")]
    formatted += [("14:30", "2:30 PM"), ("9", "09:00"), ("24.03.2031", "2031-03-24"), ("4 March 2031", "03/04/2031")]
    formatted += [("12 kg", "12.00 kg"), ("1042", "INV-1042"), ("07700 900123", "+44 7700 900123"), ("0930", "09:30")]
    formatted += [("3/4/31", "03/04/2031"), ("12-34-56", "123456"), ("2031-03-04 14:30", "04.03.2031 14:30:00")]
    changed = [("1.5", "15"), ("1.125", "1125"), ("1200", "12.00"), ("-5", "5"), ("12", "21"), ("01234", "1234")]
    changed += [("1/2/2031", "12/20/31"), ("1.5 kg", "15 kg"), ("a.b@c.org", "ab@c.org"), ("Ada King", "AdaKing")]
    changed += [("1:30", "130"), ("1/2", "12"), ("10.1.1.10", "10.11.10"), ("2:30", "2:30 PM"), ("12 kg", "12 g")]
    changed += [("3/4/2031", "04/03/2031"), ("4 March 2031", "4 May 2031"), ("1931-03-04", "03/04/2031")]
    for typed, becomes in [*formatted, *changed]:
        await surfer.session.tab.page.evaluate("(text) => { window.becomes = text }", becomes)
        outcome = await surfer.perform("type", ref=surfer.ref("F"), text=typed)
        assert outcome.ok == ((typed, becomes) in formatted), outcome.result


@pytest.mark.parametrize("then", ["click", "press", "type"])
async def test_a_field_that_is_changed_as_it_is_left_stops_the_next_step(surfer: Surfer, then: str) -> None:
    surfer.site.page("/save", "Saved")
    await surfer.open("""<form action=/save><input aria-label=Note>
        <input aria-label=Seats name=n onchange="this.value = Math.min(this.value, 10).toFixed(1)">
        <button>Save</button>""")
    steps = {"click": {"ref": surfer.ref("Save")}, "press": {"key": "Enter"}}
    steps["type"] = {"ref": surfer.ref("Note"), "text": "Aisle"}
    await surfer.do("type", ref=surfer.ref("Seats"), text="12")
    stopped = await surfer.attempt(then, **steps[then])
    assert not stopped.ok
    assert "'Seats' now holds '10.0'" in stopped.result
    assert not surfer.site.requests_to("/save")
    await surfer.do("type", ref=surfer.ref("Seats"), text="8")
    await surfer.do(then, **steps[then])
    if then == "type":
        await surfer.click("Save")
    assert surfer.session.url == f"{surfer.site.url}/save?n=8.0"


@pytest.mark.parametrize(
    ("field", "save"),
    [
        ("onblur='value = 10'", "div"),
        ("role=combobox onblur='value = 10'", "button"),
        ("oninput='document.onmousedown = () => { value = 10 }'", "button"),
        ("oninput='value += 0; setSelectionRange(2, 3)'", "button"),
    ],
)
async def test_a_value_that_the_page_put_in_is_not_saved_unseen(surfer: Surfer, field: str, save: str) -> None:
    await surfer.open(f"<input aria-label=Seats {field}><p><{save} onclick='document.title = `Saved`'>Go on</{save}>")
    await surfer.do("type", ref=surfer.ref("Seats"), text="12")
    assert "'Seats' now holds '1" in (await surfer.attempt("click", ref=surfer.ref("Go on"))).result
    assert "Page: Saved" not in surfer.view


async def test_a_neighbour_does_not_make_up_for_a_value_that_was_cut(surfer: Surfer) -> None:
    await surfer.open("<input aria-label=Seats oninput='value = Math.min(value, 10)'><input aria-label=Off value=0>")
    assert not (await surfer.attempt("type", ref=surfer.ref("Seats"), text="100")).ok


async def test_an_option_is_not_taken_for_another_that_has_its_words(surfer: Surfer) -> None:
    await surfer.open("""<select aria-label=List id=a><option>Not approved<option>Guinea-Bissau<option>🇫🇷 France (+33)
        <optgroup label=UK><option value=uk>London<optgroup label=Canada><option value=ca>London</select>""")
    for option in ["Approved", "Guinea", "London"]:
        assert not (await surfer.attempt("select", ref=surfer.ref("List"), option=option)).ok
    for option, index in [("France", 2), ("Canada: London", 4)]:
        await surfer.do("select", ref=surfer.ref("List"), option=option)
        assert await surfer.session.tab.page.evaluate("a.selectedIndex") == index


async def test_a_list_with_no_roles_and_no_scroll_bar_open_or_closed(surfer: Surfer) -> None:
    await surfer.open("""<input role=combobox aria-label=Town autocomplete=new-password readonly id=a
          aria-expanded=false onclick="show(box.hidden)">
        <div id=box hidden><div role=listbox></div><div style="height:100px;overflow:hidden" id=pane></div></div>
        <script>const show = (isOpen) => { box.hidden = !isOpen; a.ariaExpanded = isOpen };
        pane.innerHTML = [...Array(12).keys()]
          .map((n) => `<p onclick="a.value = innerText; show(false)">Town ${n}`).join("")
        </script>""")
    await surfer.do("select", ref=surfer.ref("Town"), option="Town 9")
    assert 'value="Town 9"' in surfer.line("Town")
    await surfer.click("Town")
    await surfer.do("select", ref=surfer.ref("Town"), option="Town 1")
    assert 'value="Town 1"' in surfer.line("Town")


async def test_a_text_is_read_and_edited_exactly(surfer: Surfer) -> None:
    text = " 🎉 first\n\n  * item\n\t* nested  \n```\naaa\xa0b\n" * 2 + "| P3 | Tom |\n\n"
    await surfer.open("<textarea aria-label=Text id=a></textarea><button>Save</button>")
    ref, page = surfer.ref("Text"), surfer.session.tab.page
    await surfer.do("type", ref=ref, text=text)
    assert f"\n````\n{text}\n````" in (await surfer.do("read", ref=ref)).result
    for old, says in [("item", "2 times"), ("aa\xa0b\n|x", "does not hold"), ("", "nothing to change")]:
        assert says in (await surfer.attempt("edit", ref=ref, old=old, new="x")).result
    for tool, more in [("read", {}), ("edit", {"old": "Save", "new": "x"})]:
        assert "not a field" in (await surfer.attempt(tool, ref=surfer.ref("Save"), **more)).result
    await surfer.do("edit", ref=ref, old="Tom", new="Maria\n")
    await surfer.do("type", ref=ref, text="and Eva", at_caret=True)
    await surfer.do("edit", ref=ref, old="P3 ", new="")
    assert await page.evaluate("a.value") == text.replace("P3 | Tom", "| Maria\nand Eva")
    await surfer.do("type", ref=ref, text=text * 400)
    assert await page.evaluate("a.value") == text * 400


async def test_a_card_shows_what_an_edit_changed(surfer: Surfer) -> None:
    surfer.site.page("/save", "Saved")
    text = "Some rule.\n" * 30 + "| P3 | free |\n"
    await surfer.open(f"<form method=post action=/save><textarea name=t aria-label=Text>{text}</textarea><button>Save")
    await surfer.do("edit", ref=surfer.ref("Text"), old="free", new="Maria")
    await surfer.click("Save")
    card = next(each for each in reversed(surfer.journal.events) if isinstance(each, ApprovalAsked))
    assert (card.values[0].old, card.values[0].value) == ("| P3 | free |", "| P3 | Maria |")


async def test_a_secret_is_neither_read_nor_spelled_out_by_edits(surfer: Surfer) -> None:
    surfer.session.oversight.secrets.add("Tulip-4471-x")
    await surfer.open("""<input type=password aria-label=Key value=other-secret>
        <textarea aria-label=Text id=a>pass=Tulip-4471-x\ncard=4242 4242 4242 4242\nport=80</textarea>
        <div contenteditable aria-label=Rich><b>Tulip</b>-4471-x</div>""")
    assert "4471" not in surfer.view
    assert "4242" not in surfer.view
    key, text = surfer.ref("Key"), surfer.ref("Text")
    shown = (await surfer.do("read", ref=text)).result
    assert "pass=[password hidden]\ncard=(card number)\nport=80" in shown
    refused = [
        await surfer.attempt("read", ref=key),
        await surfer.attempt("edit", ref=key, old="other", new="x"),
        await surfer.attempt("edit", ref=text, old="Tul", new="x"),
        await surfer.attempt("edit", ref=text, old="pass=", new="x"),
        await surfer.attempt("type", ref=text, text="x", at_caret=True),
        await surfer.attempt("type", ref=text, text=shown),
        await surfer.attempt("type", ref=text, text="card=(card number)"),
    ]
    assert not any(each.ok or "other-secret" in each.result or "4471" in each.result for each in refused)
    await surfer.do("edit", ref=text, old="80", new="443")
    assert await surfer.session.tab.page.evaluate("a.value") == "pass=Tulip-4471-x\ncard=4242 4242 4242 4242\nport=443"


async def test_an_editor_that_is_no_librarys(surfer: Surfer) -> None:
    await surfer.open("""<div contenteditable aria-label=Rich id=a><p>Pay <b style="color:red">12</b> euros</p></div>
        <div contenteditable=plaintext-only aria-label=Plain id=b>x</div>""")
    rich, page = surfer.ref("Rich"), surfer.session.tab.page
    await surfer.do("edit", ref=rich, old="Pay 12 euros", new="Pay 15 euros")
    assert not (await surfer.attempt("edit", ref=rich, old="euros", new="euros\n\n- now")).ok
    assert await page.evaluate("a.innerHTML") == '<p>Pay <b style="color:red">15</b> euros</p>'
    for text in ["One\n\nTwo\nThree", r"\*\*not bold\*\*", "# Title\n\n- **a**\n- b\n\n> Said\n\nEnd"]:
        await surfer.do("type", ref=rich, text=text)
        assert f"```\n{text}\n```" in (await surfer.do("read", ref=rich)).result
    await surfer.do("edit", ref=rich, old="- b", new="- b\n- c")
    assert await page.evaluate("[...a.querySelectorAll(':scope > ul > li')].map((each) => each.innerText)") == [*"abc"]
    await surfer.do("type", ref=surfer.ref("Plain"), text="- **a**\n- b")
    assert await page.evaluate("b.innerText") == "- **a**\n- b"


async def test_a_code_split_over_boxes(surfer: Surfer) -> None:
    await surfer.open(
        "".join(f'<input aria-label=D{n} maxlength=1 oninput="this.nextSibling?.focus()">' for n in range(4))
    )
    for code in ["4821", "7305"]:
        await surfer.do("type", ref=surfer.ref("D0"), text=code)
        assert all(f'value="{digit}"' in surfer.line(f"D{n}") for n, digit in enumerate(code))


async def test_what_the_field_made_of_the_text_is_read_back(surfer: Surfer) -> None:
    await surfer.open("""<input aria-label=Short maxlength=3><input aria-label=Count type=number>
        <input aria-label=Mail type=email><input aria-label=Day type=date value=2030-01-01>
        <input aria-label=Fixed readonly><input aria-label=Off disabled>
        <button onclick="document.title='hit'">Buy</button>""")
    assert '"abc". That differs' in (await surfer.attempt("type", ref=surfer.ref("Short"), text="abcdef")).result
    assert "shows the error" in (await surfer.do("type", ref=surfer.ref("Mail"), text="nobody")).result
    for name, says in [
        ("Count", "empty"),
        ("Day", "2031-03-24"),
        ("Fixed", "read-only"),
        ("Off", "disabled"),
        ("Buy", "not a field"),
    ]:
        outcome = await surfer.attempt("type", ref=surfer.ref(name), text="May")
        assert not outcome.ok
        assert says in outcome.result
    assert 'value="2030-01-01"' in surfer.line("Day")
    assert "Page: hit" not in surfer.view


async def test_a_required_field_is_an_error_only_once_the_form_is_sent(surfer: Surfer) -> None:
    await surfer.open("<form><select required aria-label=Walk><option value=''>Choose</select><button>Book</button>")
    assert "error=" not in surfer.line("Walk")
    assert "error=" in (await surfer.click("Book")).result


async def test_a_field_that_sends_the_cursor_elsewhere_types_nowhere(surfer: Surfer) -> None:
    await surfer.open("<input aria-label=A onfocus=b.focus()><input aria-label=B id=b>")
    assert not (await surfer.attempt("type", ref=surfer.ref("A"), text="private")).ok
    assert "value=" not in surfer.screen


async def test_suggestions_that_come_late_are_in_the_next_view(surfer: Surfer) -> None:
    await surfer.open("""<input aria-label=City id=a><ul id=list></ul><script>let timer;
        a.onkeyup = () => { clearTimeout(timer); timer = setTimeout(() =>
          list.innerHTML = `<li role=option onclick="a.value = this.innerText">${a.value}ва</li>`, 600) }</script>""")
    await surfer.do("type", ref=surfer.ref("City"), text="Моск")
    await surfer.click("Москва")
    assert 'value="Москва"' in surfer.line("City")


async def test_a_select_that_redraws_its_form(surfer: Surfer) -> None:
    await surfer.open("""<form id=f></form><script>
        const draw = (land) => f.innerHTML = `<select name=land aria-label=Land onchange="draw(this.value)">
          <option>France<option ${land === "Peru" ? "selected" : ""}>Peru<option>Chad<option disabled>Mali</select>
          <input aria-label="Town in ${land}">`; draw("France")</script>""")
    town = surfer.ref("Town in France")
    assert 'holds "Peru"' in (await surfer.do("select", ref=surfer.ref("Land"), option="Peru")).result
    assert "stale" in (await surfer.attempt("type", ref=town, text="Lima")).result
    for option, says in [("Spain", "'France', 'Peru'"), ("Mali", "disabled"), ("Chad", "did not keep")]:
        outcome = await surfer.attempt("select", ref=surfer.ref("Land"), option=option)
        assert not outcome.ok
        assert says in outcome.result


async def test_several_options_and_an_unclear_one(surfer: Surfer) -> None:
    await surfer.open(
        "<select multiple aria-label=Towns><option selected>York<option>New Ross<option>New Deer</select>"
    )
    assert "Several options" in (await surfer.attempt("select", ref=surfer.ref("Towns"), option="New")).result
    await surfer.do("select", ref=surfer.ref("Towns"), option="New Ross", also=["New Deer"])
    assert 'value="New Ross, New Deer"' in surfer.line("Towns")


DIV_COMBOBOX = """<div role=combobox aria-label=Room id=box aria-expanded=false style="width:200px">Pick</div>
    <div role=listbox id=list hidden style="height:100px;width:200px;overflow:auto;position:relative"></div><script>
    const option = (n) => `<div role=option style="position:absolute;top:${n * 20}px">Room ${n}</div>`;
    const draw = (from, count) => list.innerHTML =
      "<div style='height:800px'></div>" + Array.from({length: count}, (_, n) => option(from + n)).join("");
    box.onclick = () => { list.hidden = false; box.ariaExpanded = true; %s };
    list.onclick = ({target}) => { box.innerText = target.innerText; list.hidden = true; box.ariaExpanded = false };
    </script>"""


@pytest.mark.parametrize(
    "drawing",
    ["draw(0, 40)", "draw(0, 6); list.onscroll = () => draw(Math.floor(list.scrollTop / 20), 6)"],
    ids=["below the fold", "virtual"],
)
async def test_a_combobox_made_of_divs(surfer: Surfer, drawing: str) -> None:
    await surfer.open(DIV_COMBOBOX % drawing)
    assert 'holds "Room 31"' in (await surfer.do("select", ref=surfer.ref("Room"), option="Room 31")).result


async def test_a_combobox_that_lists_only_what_was_typed(surfer: Surfer) -> None:
    await surfer.open("""<input role=combobox aria-label=Port id=a><div id=list></div><script>
        a.oninput = () => setTimeout(() => list.innerHTML = `<p role=option>${a.value} Harbour</p>`, 200);
        list.onclick = ({target}) => { a.value = target.innerText; list.innerHTML = "" }</script>""")
    assert 'holds "Oban Harbour"' in (await surfer.do("select", ref=surfer.ref("Port"), option="Oban")).result


async def test_a_calendar_that_takes_only_clicks(surfer: Surfer) -> None:
    await surfer.open("""<input aria-label=Day id=a readonly onclick="days.hidden = false">
        <table id=days hidden><tr><td>13<td>14<td>15</table>
        <script>days.addEventListener("click", ({target}) => a.value = target.innerText + " May")</script>""")
    await surfer.click("Day")
    assert 'value="14 May"' in (await surfer.click("14")).result


async def test_sliders(surfer: Surfer) -> None:
    await surfer.open("""<input type=range aria-label=Volume max=20 oninput="document.title = this.value">
        <div role=slider tabindex=0 aria-label=Price aria-valuenow=10 style="width:90px;height:20px"
          onkeydown="this.ariaValueNow = +this.ariaValueNow + (event.key === 'ArrowRight' ? 5 : -5)"></div>
        <div role=slider tabindex=0 aria-label=Width aria-valuenow=15 dir=rtl style="width:90px;height:20px" onkeydown="
          this.ariaValueNow = Math.min(15, +this.ariaValueNow + ({ArrowLeft: 5, ArrowRight: -5}[event.key] ?? 0))">
        </div>""")
    assert (await surfer.do("type", ref=surfer.ref("Volume"), text="7")).title == "Set 'Volume' to '7'"
    assert "Page: 7" in surfer.view
    assert 'holds "35"' in (await surfer.do("type", ref=surfer.ref("Price"), text="35")).result
    for text in ["0", "-20", "15"]:
        assert f'holds "{text}"' in (await surfer.do("type", ref=surfer.ref("Width"), text=text)).result
    for name, text, says in [("Price", "dear", "a number"), ("Price", "37", "differs"), ("Volume", "21", "differs")]:
        outcome = await surfer.attempt("type", ref=surfer.ref(name), text=text)
        assert not outcome.ok
        assert says in outcome.result


async def test_a_key_is_not_repeated_on_another_control(surfer: Surfer) -> None:
    await surfer.open("""<button autofocus onclick="if (++a.value === 3) b.focus()">More</button><output id=a>0</output>
        <button id=b onclick="a.value = 'gone'">Delete</button>""")
    assert "3 of 5 times" in (await surfer.attempt("press", key="Enter", count=5)).result
    assert await surfer.session.tab.page.evaluate("a.value") == "3"


async def test_keys(surfer: Surfer) -> None:
    surfer.site.page("/go", "Results")
    await surfer.open("<form action=/go><input name=q aria-label=Query></form>")
    await surfer.do("type", ref=surfer.ref("Query"), text="old")
    assert not (await surfer.attempt("press", key="Shift+Nonsense")).ok
    for key, count in [("ctrl+a", 1), ("x", 5), ("Backspace", 3), ("+", 1)]:
        await surfer.do("press", key=key, count=count)
    for key, count in [("x", 0), ("x", 101)]:
        assert not (await surfer.attempt("press", key=key, count=count)).ok
    assert "1 of 3 times" in (await surfer.attempt("press", key="enter", count=3)).result
    assert surfer.session.url == f"{surfer.site.url}/go?q=xx%2B"
