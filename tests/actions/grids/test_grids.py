"""collect, read and find on real grids and virtual lists."""

import json
import re
from urllib.parse import parse_qs

from tests.support.collecting import collected, parts
from tests.support.site import Received, Reply
from tests.support.surfing import Surfer

_ONLY_LOOPBACK = {"Content-Security-Policy": "default-src 'self' 'unsafe-inline' data:"}


async def show(surfer: Surfer, library: str, columns: list[str], rows: list[list[str]], **options: object) -> None:
    data = json.dumps({"columns": columns, "rows": rows, "options": options})
    page = f"""<!doctype html><meta charset=utf-8><title>{library}</title><link rel=stylesheet href=/{library}.css>
        <body><h1>Parts</h1><div id=widget style="width:800px; height:500px"></div>
        <script id=data type=application/json>{data}</script><script src=/{library}.js></script>"""
    await surfer.do("navigate", url=surfer.site.add("/", Reply(page, headers=_ONLY_LOOPBACK)))


async def test_ag_grid_virtual_both_ways_with_pinned_columns(surfer: Surfer) -> None:
    columns, rows = parts(120, 14)
    await show(surfer, "ag-grid", columns, rows)
    found = (await surfer.do("find", text="Part 95.11")).result
    await surfer.do("click", ref=surfer.ref("Open", found))
    assert "Page: Opened 00095" in surfer.view
    table, told = await collected(surfer)
    assert table == [columns, *rows]
    assert "all 120 rows" in told
    assert "Part 50.1" not in told


async def test_ag_grid_in_pages_and_in_blocks_that_come_by_post(surfer: Surfer) -> None:
    columns, rows = parts(130)
    await show(surfer, "ag-grid", columns, rows, pagination=True, paginationPageSize=50)
    await surfer.click("Next Page")
    table, told = await collected(surfer)
    assert table == [columns, *rows]
    assert "all 130 rows from 3 pages" in told

    def block(received: Received) -> Reply:
        asked = json.loads(received.body)
        return Reply(json.dumps(rows[asked["startRow"] : asked["endRow"]]), delay=0.2)

    surfer.site.add("/rows", block)
    await show(surfer, "ag-grid", columns, [], rowModelType="infinite", cacheBlockSize=40)
    assert (await collected(surfer))[0] == [columns, *rows]
    assert not surfer.person.asked


async def test_datatables_by_post_from_a_later_page_in_another_language(surfer: Surfer) -> None:
    columns, rows = parts(45)

    def page(received: Received) -> Reply:
        asked = {name: value[0] for name, value in parse_qs(received.body.decode()).items()}
        data = rows[int(asked["start"]) :][: int(asked["length"])]
        return Reply(json.dumps({"draw": asked["draw"], "recordsTotal": 45, "recordsFiltered": 45, "data": data}))

    surfer.site.add("/rows", page)
    words = {"first": "Ensimmäinen", "previous": "Edellinen", "next": "Seuraava", "last": "Viimeinen"}
    language = {"info": "Näytetään rivit _START_ - _END_ (yhteensä _TOTAL_)", "paginate": words}
    language["aria"] = {"paginate": words}
    await show(surfer, "datatables", columns, [], displayStart=20, scrollY="200px", language=language)
    table, told = await collected(surfer)
    assert table == [columns, *rows]
    assert "all 45 rows from 5 pages" in told
    assert not surfer.person.asked


async def test_tabulator_has_no_numbers_for_its_rows_or_columns(surfer: Surfer) -> None:
    columns, rows = parts(150, 16)
    await show(surfer, "tabulator", columns, rows, renderHorizontal="virtual")
    assert (await collected(surfer))[0] == [columns, *rows]


async def test_react_window_is_read_searched_and_collected_but_not_scrolled_by_wait(surfer: Surfer) -> None:
    _, rows = parts(400)
    rows[100:160] = [rows[100]] * 60
    await show(surfer, "react-window", [], rows)
    assert not (await surfer.attempt("wait", text="Part 350.1", seconds=0.2)).ok
    first = (await surfer.do("read")).result
    others = range(2, int(re.findall(r"part 1 of (\d+)", first)[0]) + 1)
    read = first + "".join([(await surfer.do("read", part=part)).result for part in others])
    assert re.findall(r"\| (\d{5}) \|", read) == [row[0] for row in rows]
    assert "Not covered" not in read
    assert "Part 0.1" in surfer.screen

    found = (await surfer.do("find", text="Part 350.1")).result
    await surfer.do("click", ref=surfer.ref("Open", found))
    assert "Page: Opened 00350" in surfer.view
    assert (await collected(surfer))[0] == [["code", "name", "action"], *rows]
