"""find and read, which cover the whole page."""

import re

from tests.support.surfing import Surfer


async def test_twenty_thousand_links(surfer: Surfer) -> None:
    surfer.site.page("/item", "Arrived")
    await surfer.open("".join(f"<a href=/item?{number}>Item {number}</a><br>" for number in range(20_000)))
    assert len(surfer.view) < 3500
    assert "more matches" in (await surfer.do("find", text="item 1")).result
    found = (await surfer.do("find", text="item 19876")).result
    await surfer.do("click", ref=surfer.ref("Item 19876", found))
    assert surfer.session.url == f"{surfer.site.url}/item?19876"


async def test_a_phrase_is_found_across_markup_and_can_be_scrolled_to(surfer: Surfer) -> None:
    await surfer.open("<div style='height:3000px'></div><p>The <b>Café</b> opens <a href=/x>at nine</a>.</p>")
    found = (await surfer.do("find", text="cafe opens at")).result
    await surfer.do("scroll", direction="to", ref=surfer.ref("The Café opens at nine.", found))
    assert "The Café opens" in surfer.screen


async def test_finding_a_row_gives_its_controls(surfer: Surfer) -> None:
    row = "<tr><td>{0}<td><button onclick=\"document.title = '{0}'\">Delete</button>"
    await surfer.open(f"<table>{''.join(row.format(f'Guest {number}') for number in range(200))}</table>")
    found = (await surfer.do("find", text="Guest 150")).result
    await surfer.do("click", ref=surfer.ref("Delete", found))
    assert "Page: Guest 150" in surfer.view


async def test_read_gives_markdown_with_tables_links_and_code(surfer: Surfer) -> None:
    await surfer.open("""<h1>Prices</h1><p>See <a href=/more>more_info</a>,<br>or <em>ask</em>.</p>
        <table><tr><th>Item<th>Note<th>Price<tr><td>Tea<td><td>£3</table>
        <ul><li>One<li>Two</ul><pre>if x:\n    <b>go</b>()\n<b>end</b>\n<b>now</b></pre>
        <input aria-label=Code value=A7>""")
    read = (await surfer.do("read")).result
    for expected in [
        "# Prices",
        f"See [more_info]({surfer.site.url}/more),",
        "| Item | Note | Price |\n| --- | --- | --- |\n| Tea |  | £3 |",
        "* One\n* Two",
        "if x:\n    go()\nend\nnow",
        "Code: A7",
    ]:
        assert expected in read


async def test_the_parts_of_a_long_page_hold_everything_once(surfer: Surfer) -> None:
    await surfer.open("".join(f"<p>Sentence number {number} of a long page.</p>" for number in range(1000)))
    first = (await surfer.do("read")).result
    parts = int(re.findall(r"part 1 of (\d+)", first)[0])
    rest = [(await surfer.do("read", part=part)).result for part in range(2, parts + 1)]
    assert parts > 1
    assert re.findall(r"number (\d+)", "".join([first, *rest])) == list(map(str, range(1000)))
    assert f"1 to {parts}" in (await surfer.attempt("read", part=parts + 1)).result
