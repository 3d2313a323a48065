"""The view keeps the page's shape: sentences, code, tables, areas, and which twin is which."""

import re

import pytest

from tests.support.surfing import Surfer


def lines(surfer: Surfer) -> list[str]:
    return re.sub(r" \[ref=e\d+\]", "", surfer.screen).splitlines()[1:]


async def test_sentences_code_and_headings_keep_their_form(surfer: Surfer) -> None:
    await surfer.open("""<style>span { display: inline-block }</style><h2>Pools</h2><p role=heading aria-level=4>Use
        <p>See <a href=/a>this</a>, then <a href=//www.elsewhere.invalid/b>that</a>.
        <p><span>pools.</span><span>Pool</span><span>(size)</span><span style="margin:9px">new</span>
        <pre><b>def</b> run(\n    <i>job</i>,\n)\n\tpass</pre><p><a href=/c>One</a> | <a href=/d>Two</a>""")
    assert lines(surfer) == [
        "## Pools",
        "#### Use",
        "See this, then that.",
        'link "this"',
        'link "that" to="elsewhere.invalid"',
        "pools.Pool(size) new",
        "def run(",
        "    job,",
        ")",
        "    pass",
        'link "One"',
        'link "Two"',
    ]


async def test_a_table_keeps_its_rows_and_blank_cells_around_controls(surfer: Surfer) -> None:
    await surfer.open("""<table><tr><th><th><a href=?t>Title</a><th><a href=?b>Branch</a><th><a href=?o>Out</a>
        <tr><td><input type=checkbox aria-label=Pick><td><a href=/1>Dune</a><td rowspan=2><p>Old</p><p>Quay</p>
            <td><img alt=Yes width=20 height=20>
        <tr><td><td>A|B<td>
        <tr><td colspan=3>Total<td>2</table>""")
    assert lines(surfer) == [
        "| | Title | Branch | Out |",
        'link "Title"',
        'link "Branch"',
        'link "Out"',
        '| [checkbox] | Dune | Old Quay | (picture "Yes") |',
        'checkbox "Pick" unchecked',
        'link "Dune"',
        "| | A¦B | | |",
        "| Total | | | 2 |",
    ]


async def test_a_table_that_only_lays_out_a_form_adds_no_lines(surfer: Surfer) -> None:
    await surfer.open("<table><tr><th><label for=a>Name</label><td><input id=a></table>")
    assert lines(surfer) == ['textbox "Name"']


async def test_rows_placed_by_coordinates_come_in_the_order_drawn(surfer: Surfer) -> None:
    await surfer.open("<div>" + "".join(f"<p style='position:absolute;top:{n}0px'>Row {n}</p>" for n in (9, 1, 5)))
    assert lines(surfer) == ["Row 1", "Row 5", "Row 9"]


async def test_twins_say_where_they_are_to_the_model_and_the_person(surfer: Surfer) -> None:
    await surfer.open("""<table><tr><th>Loans<td><a href=#l>Add</a><tr><th>Users<td><a href=#u>Add</a></table>
        <ul><li>Threads<ul><li><a href=#t>Example</a></ul><li>Tasks<ul><li><a href=#k>Example</a></ul></ul>
        <p><a href=/>Home</a> <a href=/>Home</a> <a href=/x>More</a> <a href=/y>More</a>
        <fieldset><legend>Billing</legend><label>Town: <input></label></fieldset>
        <fieldset><legend>Delivery</legend><label>Town: <input></label></fieldset>""")
    assert [line for line in lines(surfer) if line.startswith("link")] == [
        'link "Add" in="Loans"',
        'link "Add" in="Users"',
        'link "Example" in="Threads"',
        'link "Example" in="Tasks"',
        'link "Home"',
        'link "Home"',
        'link "More" to="/x"',
        'link "More" to="/y"',
    ]
    assert (await surfer.click("Add")).title == "Clicked 'Add' in 'Loans'"
    typed = await surfer.do("type", ref=surfer.ref("Town:"), text="York")
    assert typed.title == "Typed 'York' into 'Town' for 'Billing'"


async def test_areas_and_panes_show_where_they_begin_and_end(surfer: Surfer) -> None:
    await surfer.open("""<nav aria-label=Site><nav><a href=/>Home</a></nav></nav><nav></nav>
        <main><div title=Log style="line-height:18px;
        height:30px;overflow:auto">First<p style="margin:99px 0 0">Last</div>Story</main>
        <aside>Offers</aside>""")
    assert lines(surfer) == [
        '(navigation "Site")',
        'link "Home"',
        "(end of navigation)",
        "(main content)",
        'scrollable "Log" (3.5 panes below)',
        "First",
        "(end of pane)",
        "Story",
        "(end of main content)",
        "(side pane)",
        "Offers",
    ]


async def test_a_wrapper_that_only_delegates_has_no_line_but_a_board_has(surfer: Surfer) -> None:
    listens = "<script>wrapper.addEventListener('click', () => {})</script>"
    await surfer.open(f"<div id=wrapper><div style='height:700px'><a href=/>Home</a></div></div>{listens}")
    assert lines(surfer) == ['link "Home"']
    await surfer.open(f"<div id=wrapper style='height:700px'><a href=/>Home</a></div>{listens}")
    assert lines(surfer)[0].startswith("clickable")


@pytest.mark.parametrize("mark", ["role=status", "role=alert", "class='alert alert-success'", "class=errornote"])
async def test_a_message_on_arrival_is_in_the_result(surfer: Surfer, mark: str) -> None:
    surfer.site.page("/done", f"<p {mark}>Loan <a href=/7>7</a> was added.</p><p class=message>Hi</p><input title=Q>")
    await surfer.open("<a href=/done>Save</a>")
    assert (await surfer.click("Save")).result.endswith('/done\nThe page says "Loan 7 was added."')
    assert "Loan 7 was added." in surfer.step.detail
    assert "Loan 7" not in (await surfer.do("type", ref=surfer.ref("Q"), text="x")).result


async def test_a_standing_banner_is_not_told_at_every_link(surfer: Surfer) -> None:
    page = "<p class=notice>We are closed on Sundays</p><a href=/next>Next</a>"
    surfer.site.page("/next", page)
    await surfer.open(page)
    assert "Sundays" not in (await surfer.click("Next")).result


async def test_the_view_does_not_repeat_a_value_that_a_result_told(surfer: Surfer) -> None:
    await surfer.open("<input title=Count oninput='total.value = value * 2'><input title=Total id=total>")
    typed = await surfer.do("type", ref=surfer.ref("Count"), text="4")
    assert typed.result == """'Count' now holds "4". Changed: textbox 'Total' value="8"."""
    assert "Since the last view" not in surfer.view


async def test_the_browsers_own_complaint_waits_for_an_edit_or_a_report(surfer: Surfer) -> None:
    await surfer.open("""<form><input title=Mail type=email value=nobody><input title=Name required>
        <button type=button onclick="form.checkValidity()">Peek</button>
        <button type=button onclick="form.reportValidity()">Check</button></form>""")
    await surfer.click("Peek")
    assert "error=" not in surfer.screen
    await surfer.do("type", ref=surfer.ref("Mail"), text="somebody")
    assert ["error=" in surfer.line(name) for name in ("Mail", "Name")] == [True, False]
    await surfer.click("Check")
    assert "error=" in surfer.line("Name")


async def test_a_pane_measures_its_room_in_its_own_heights(surfer: Surfer) -> None:
    await surfer.open("<div title=Flights style='height:100px;overflow:auto'><div style='height:300px'>One</div></div>")
    assert 'On screen (a pane has more below):\nscrollable "Flights" (2.0 panes below)' in surfer.view


async def test_a_cut_value_says_where_the_rest_is(surfer: Surfer) -> None:
    await surfer.open(f"<textarea title=Story>{'word ' * 99}end</textarea>")
    assert '…" (read has the rest)' in surfer.line("Story")
    assert "word end" in (await surfer.do("read")).result
