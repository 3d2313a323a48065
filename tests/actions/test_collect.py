"""collect on pages of many kinds. Real grids are in grids/."""

import asyncio
import json
import random
from io import BytesIO
from urllib.parse import parse_qs, urlsplit

import pytest
from openpyxl import load_workbook

from footwork.actions import gather_rows
from footwork.core.events import FileSaved
from footwork.files.tables.writer import printable, write_table
from tests.support.collecting import collected, parts
from tests.support.site import Received, Reply
from tests.support.surfing import Surfer

COLUMNS, ROWS = parts(23)


def table(rows: list[list[str]], columns: list[str] = COLUMNS, last: str = "") -> str:
    body = "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows)
    return f"<table><tr><th>{'<th>'.join(columns)}{body}{last}</table>"


def page_in(received: Received) -> int:
    return int(parse_qs(urlsplit(received.path).query).get("p", ["1"])[0])


def linked_pages(received: Received) -> Reply:
    """With no English, and nothing in its markup that says pager."""
    page = page_in(received)
    links = " ".join(f"<b>{each}</b>" if each == page else f"<a href=?p={each}>{each}</a>" for each in (1, 2, 3))
    return Reply(f"{table(ROWS[page * 10 - 10 :][:10])}<p>{links}</p>")


async def test_pages_by_links_in_a_frame_from_a_later_page(surfer: Surfer) -> None:
    surfer.site.add("/list", linked_pages)
    await surfer.open("<ul><li>Home<li>Help<li>About</ul><iframe src=/list?p=2 width=900 height=600></iframe>")
    assert "other pages" in (await surfer.do("read")).result
    assert "other pages" in (await surfer.do("find", text="Part 22.1")).result
    rows, told = await collected(surfer)
    assert rows == [COLUMNS, *ROWS]
    assert "23 rows from 3 pages" in told
    assert [each.name for each in surfer.journal.events if isinstance(each, FileSaved)] == ["rows0.csv"]


async def test_postbacks_need_no_card_and_nothing_that_commits_is_pressed(surfer: Surfer) -> None:
    def postback(received: Received) -> Reply:
        page = int(parse_qs(received.body.decode()).get("__EVENTARGUMENT", ["Page$1"])[0][5:])
        shown = {1: "1", 2: "2", 3: "..."} if page < 3 else {2: "...", 3: "3"}
        link = "<td><a href=\"javascript:post('Page${}')\">{}</a>"
        pager = "".join(f"<td><span>{at}</span>" if at == page else link.format(at, text) for at, text in shown.items())
        grid = table(ROWS[page * 10 - 10 :][:10], last=f"<tr><td colspan=3><table><tr>{pager}</table>")
        return Reply(f"""<form method=post action=/grid.aspx><input type=hidden name=__VIEWSTATE value=dDwtMTA4MzE0>
            <input type=hidden name=__EVENTARGUMENT>{grid}<button name=save>Save</button></form><script>
            function post(what) {{ document.forms[0].__EVENTARGUMENT.value = what; document.forms[0].submit() }}
            </script>""")

    await surfer.do("navigate", url=surfer.site.add("/grid.aspx", postback))
    assert (await collected(surfer))[0] == [COLUMNS, *ROWS]

    await surfer.open(f"{table(ROWS)}<form method=post action=/order><button>Back</button><button>Next</button></form>")
    assert (await collected(surfer))[0] == [COLUMNS, *ROWS]
    await surfer.open(f"{table(ROWS)}<a class=first href=?rss>Feed</a> <a rel=next href=/order>Next</a>")
    assert (await collected(surfer))[0] == [COLUMNS, *ROWS]
    await surfer.open(f"{table(ROWS)}<button class=next onclick=\"fetch('/order')\">Confirm and pay</button>")
    assert "may change something" in (await collected(surfer))[1]
    assert not surfer.site.requests_to("/order")
    assert not surfer.person.asked


async def test_what_a_pager_sends_is_held_and_can_be_declined(surfer: Surfer) -> None:
    await surfer.open(f"{table(ROWS)}<button onclick=\"fetch('/parts/7', {{method: 'DELETE'}})\">Next</button>")
    surfer.person.decide = lambda _: "declined"
    outcome = await surfer.attempt("collect", file="rows.csv")
    assert outcome.is_declined
    assert "Stopped short at 23 rows" in outcome.result
    assert not surfer.site.requests_to("/parts/7")


_CARDS = """<nav><a href=/a>One</a><a href=/b>Two</a><a href=/c>Three</a></nav><div id=cards></div>{}
    <footer style="height:1500px">Imprint</footer><script>
    let [page, isLoading] = [0, false];
    async function more() {{
      if (isLoading) return;
      isLoading = true;
      const rows = await (await fetch(`/cards?p=${{++page}}`)).json();
      for (const [code, name] of rows) cards.insertAdjacentHTML("beforeend", `<article style="height:120px">
        <h3 class=code>${{code}}</h3>${{code === "00004" ? "<i class=badge>New</i>" : ""}}<p class=name>${{name}}`);
      isLoading = false;
      if (rows.length < 10) end.remove();
    }}
    {}</script>"""
_ENDLESS = _CARDS.format(
    "<div id=end style='height:9px'></div>",
    "new IntersectionObserver(([seen]) => seen.isIntersecting && more()).observe(end)",
)


async def test_cards_that_load_without_end_or_by_a_button(surfer: Surfer, monkeypatch: pytest.MonkeyPatch) -> None:
    def cards(received: Received) -> Reply:
        return Reply(json.dumps(ROWS[page_in(received) * 10 - 10 :][:10]), delay=0.1)

    surfer.site.add("/cards", cards)
    expected = [["code", "badge", "name"], *([code, "New" * (code == "00004"), name] for code, name, _ in ROWS)]
    for page in (_ENDLESS, _CARDS.format("<button id=end class=load-more onclick=more()>Lisää</button>", "more()")):
        await surfer.open(page)
        assert (await collected(surfer))[0] == expected

    surfer.site.add("/cards", lambda received: cards(received) if page_in(received) < 3 else Reply(status=500))
    await surfer.open(_ENDLESS)
    assert "at 20 rows, because the site answered a request for more rows with an error" in (await collected(surfer))[1]

    surfer.site.add("/cards", Reply(json.dumps(ROWS[:10])))
    await surfer.open(_ENDLESS)
    with monkeypatch.context() as patch:
        patch.setattr(gather_rows, "MOST_ROWS", 35)
        assert "at 35 rows, because the limit is 35 rows" in (await collected(surfer))[1]
    files, asked = surfer.workspace.names(), len(surfer.site.received)
    collecting = asyncio.create_task(surfer.perform("collect", file="stopped.csv"))
    while len(surfer.site.received) < asked + 2:  # noqa: ASYNC110 - the site is in another thread
        await asyncio.sleep(0.05)
    collecting.cancel()
    await asyncio.wait([collecting])
    assert collecting.cancelled()
    assert surfer.workspace.names() == files


async def test_a_button_for_more_in_a_pane_that_works_as_it_comes_into_view(surfer: Surfer) -> None:
    await surfer.open(f"""<div style="height:100px; overflow:auto">{table([])}</div><script>
        const [rows, list] = [{json.dumps(ROWS * 3)}, document.querySelector("table")];
        const seen = new IntersectionObserver(([end]) => end.isIntersecting && more(end.target));
        function more(end) {{
          end?.remove();
          for (const row of rows.splice(0, 20)) list.insertRow().innerHTML = `<td>${{row.join("<td>")}}`;
          if (!rows.length) return;
          seen.observe(end = list.insertRow());
          end.innerHTML = "<td colspan=3><button onclick=more(this.closest('tr'))>More</button>";
        }}
        more()</script>""")
    assert (await collected(surfer))[0] == [COLUMNS, *ROWS * 3]


async def test_a_broken_page_and_a_stated_total_show_that_rows_are_missing(surfer: Surfer) -> None:
    surfer.site.add("/list", lambda received: linked_pages(received) if page_in(received) < 3 else Reply("Oh", 500))
    await surfer.do("navigate", url=f"{surfer.site.url}/list")
    rows, told = await collected(surfer)
    assert rows == [COLUMNS, *ROWS[:20]]
    assert "error 500" in told
    await surfer.open(f"{table(ROWS)}<p>Zeilen 1 bis 23 von 1.204</p>")
    assert "no way to the other rows was found. The page states 1,204" in (await collected(surfer))[1]


async def test_cells_stay_text_and_secrets_stay_out(surfer: Surfer) -> None:
    surfer.session.oversight.secrets.add("correct-horse-battery")
    await surfer.open(f"""{table(ROWS)}<h2>Odd ones</h2><table><thead><tr><th rowspan=2>Key<th colspan=2>Held
        <tr><th>Text<th>Field<tbody><tr><td rowspan=2>007<td>=1+1<td><input type=password value=swordfish>
        <tr><td>correct-horse-battery <span hidden>unseen</span><td><input value="4111 1111 1111 1111">
        <tr><td>Zoë, "Z"<td>4111 1111 1111 1111<td><select><option>A<option selected>B</select></table>""")
    rows, told = await collected(surfer)
    assert rows == [COLUMNS, *ROWS]
    ref = surfer.ref("Key | Held / Text | Held / Field", told)
    rows, told = await collected(surfer, ref=ref)
    assert rows[:2] == [["Key", "Held / Text", "Held / Field"], ["007", "'=1+1", "(hidden)"]]
    assert rows[3] == ['Zoë, "Z"', "4111 1111 1111 1111", "B"]
    assert not any(each in str(rows[:3]) for each in ("horse", "unseen", "4111"))
    assert "a secret field's value in 3 cells" in told

    heading = surfer.ref("Odd ones", (await surfer.do("find", text="Odd ones")).result)
    await surfer.do("collect", file="../odd.xlsx", ref=heading)
    cells = list(load_workbook(surfer.workspace.path("odd.xlsx")).active.rows)[1]
    assert [(each.value, each.data_type) for each in cells[:2]] == [("007", "s"), ("=1+1", "s")]
    assert ".csv" in (await surfer.attempt("collect", file="rows.exe")).result

    await surfer.open("<canvas width=600 height=400></canvas>")
    for tool, given in (("collect", {"file": "rows.csv"}), ("read", {}), ("find", {"text": "Part"})):
        assert "canvas" in (await surfer.attempt(tool, **given)).result


async def test_each_cell_is_under_its_heading_as_it_showed(surfer: Surfer) -> None:
    signs = [["+1 (202) 555-0143", "-1,234.50", "-"], ["@ann", "-$5.00", "[ref=7]"]]
    tick = "<svg width=9 height=9><title>Paid</title></svg>"
    plain = "".join(f"<tr><td>{'<td>'.join(row)}" for row in ROWS)
    states = [("paid", "1", ""), ("late", "2", "Call"), ("paid", "3", ""), ("paid", "4", "")]
    item = "<li class={0}><b class={0}>{1}</b> <i class=note>{2}</i> <u class=state>{0}</u>"
    pages = {
        table([*signs, ["-2+3", "@SUM(A1)", tick]]): [COLUMNS, *signs, ["'-2+3", "'@SUM(A1)", "Paid"]],
        "<table><tr><th>Item<th>Many<tr><th>Nut<td><input value=2><tr><th>Bolt<td></table>": [
            ["Item", "Many"],
            ["Nut", "2"],
            ["Bolt", ""],
        ],
        f"<table><tr><td><b>{'</b><td><b>'.join(COLUMNS)}</b>{plain}</table>": [COLUMNS, *ROWS],
        f"<style>table {{ display: grid }} tr, tbody {{ display: contents }}</style>{table(ROWS)}": [COLUMNS, *ROWS],
        f"<ul>{''.join(item.format(*each) for each in states)}</ul>": [
            ["Column 1", "note", "state"],
            *([number, note, state] for state, number, note in states),
        ],
        f"<div style='display: grid; grid: auto / 1fr 1fr 1fr'><p>{'<p>'.join(map('<p>'.join, ROWS))}</div>": [
            ["Column 1", "Column 2", "Column 3"],
            *ROWS,
        ],
    }
    for page, expected in pages.items():
        await surfer.open(page)
        assert (await collected(surfer))[0] == expected


def scripted(controls: str, script: str) -> str:
    return f"""<table><thead><tr><th>{"<th>".join(COLUMNS)}<tbody id=list></table><div>{controls}</div><script>
        let [rows, at] = [{json.dumps(ROWS)}, 0];
        const show = (some) => list.innerHTML = some.map((row) => `<tr><td>${{row.join("<td>")}}`).join("");
        {script}; go()</script>"""


async def test_rows_that_change_or_only_stand_in_are_not_taken_as_more_rows(surfer: Surfer) -> None:
    aging = "show(rows.slice(0, at += 10).map((row) => at > 20 ? row : [row[0], row[1], `${at} s ago`]))"
    await surfer.open(
        scripted("<button id=on onclick=go()>More</button>", f"go = () => on.hidden = {aging} && at > 20")
    )
    assert (await collected(surfer))[0] == [COLUMNS, *ROWS]

    turn = "onclick=\"show([['Loading…', '', '']]); setTimeout(go, 1600)\""
    script = "go = () => { show(rows.slice(at, at += 15)); page.textContent = at / 15 }"
    await surfer.open(scripted(f"Page <b id=page></b> of 2 <button {turn}>Next</button>", script))
    assert (await collected(surfer))[0] == [COLUMNS, *ROWS]
    await surfer.open(scripted("Page <select><option>1<option>2</select> of 2", "go = () => show(rows)"))
    assert "no way to its later pages" in (await collected(surfer))[1]


async def test_the_next_step_of_a_form_and_the_next_record_are_not_pages(surfer: Surfer) -> None:
    steps = "".join(f"<button onclick=\"fetch('/step')\">{each}</button>" for each in ("Previous", "Next"))
    for heading, rows in (("Your order", ROWS[:3]), ("Step 2", ROWS)):
        await surfer.open(f"<h1>{heading}</h1>{table(rows)}{steps}")
        saved, told = await collected(surfer)
        assert (saved, "'Next' was not pressed" in told) == ([COLUMNS, *rows], True)
    assert not surfer.site.requests_to("/step")

    def invoice(received: Received) -> Reply:
        at = page_in(received)
        links = f"<a href=?p={at - 1}>Previous</a> <a href=?p={at + 1}>Next</a>"
        return Reply(f"<h1>Invoice 70{at}</h1>{table(ROWS[at * 5 :][:5])}{links}")

    await surfer.do("navigate", url=surfer.site.add("/invoice", invoice) + "?p=2")
    assert (await collected(surfer))[0] == [COLUMNS, *ROWS[10:15]]
    assert "Invoice 702" in surfer.screen


async def test_an_endless_list_is_searched_and_is_not_said_to_be_read_whole(surfer: Surfer) -> None:
    script = "go = () => show(rows.slice(0, at += 12)); addEventListener('scroll', () => setTimeout(go, 50))"
    await surfer.open(scripted("<style>td { height: 90px }</style>", script))
    assert "may load" in (await surfer.do("read")).result
    assert "00022" in (await surfer.do("find", text="Part 22.1")).result
    assert "Not covered" not in (await surfer.do("find", text="Part 23.1")).result


async def test_a_virtual_table_that_draws_rows_ahead_only_while_it_moves_down(surfer: Surfer) -> None:
    """As MUI's does. Its room is kept by empty rows, and its headings are numbered only among those drawn."""
    columns, rows = parts(60, 8)
    await surfer.open(f"""<div id=pane style="width: 400px; height: 300px; overflow: auto; overflow-anchor: none">
        <div style="width: 1200px"><table id=grid aria-colcount=8 cellspacing=0 cellpadding=0></table></div></div>
        <style>th, td {{ width: 150px }} tr {{ height: 30px }}</style><script>
        let [columns, rows, was] = [...{json.dumps([columns, rows])}, -1];
        (pane.onscroll = () => {{
          const [top, left] = [Math.floor(pane.scrollTop / 30), Math.floor(pane.scrollLeft / 150)];
          const end = Math.min(top + (pane.scrollTop > was ? 25 : 11), rows.length);
          const cells = (row, tag, first) => row.slice(left, left + 4)
            .map((text, at) => `<${{tag}} aria-colindex=${{first + at + 1}}>${{text}}`).join("");
          const room = (count) => `<tr style="height: ${{count * 30}}px">`;
          const drawn = rows.slice(top, end)
            .map((row, at) => `<tr aria-rowindex=${{top + at + 2}}>${{cells(row, "td", left)}}`).join("");
          was = pane.scrollTop;
          grid.style.marginLeft = `${{left * 150}}px`;
          grid.innerHTML = `<thead>${{cells(columns, "th", 0)}}<tbody>${{room(top)}}${{drawn}}${{room(60 - end)}}`;
        }})()</script>""")
    assert "00055" in (await surfer.do("find", text="Part 55.1")).result
    assert (await collected(surfer))[0] == [columns, *rows]


def test_any_text_comes_back_from_a_workbook_as_text() -> None:
    chance = random.Random(14)
    rows = [["".join(chance.choices("=+-@'\",;\n\x00\x1b0 1aé😀#", k=6)) for _ in range(4)] for _ in range(200)]
    write_table(file := BytesIO(), ".xlsx", rows)
    cells = list(load_workbook(file).active.rows)
    assert [[each.value or "" for each in row] for row in cells] == [list(map(printable, row)) for row in rows]
    assert "f" not in {each.data_type for row in cells for each in row}


async def test_a_side_bar_s_handle_is_no_pager(surfer):
    await surfer.open("""<div onclick="document.title = 'Folded'" style="float:left;height:600px;cursor:pointer">«</div>
        <table><tr><th>Part<th>Price<tr><td>Bolt<td>2<tr><td>Nut<td>1</table>""")
    table, _ = await collected(surfer)
    assert table == [["Part", "Price"], ["Bolt", "2"], ["Nut", "1"]]
    assert "Folded" not in surfer.view
