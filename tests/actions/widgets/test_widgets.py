"""Real widgets, driven from the view alone and checked by their own state."""

from typing import Any

from tests.support.site import Reply
from tests.support.surfing import Surfer

_ONLY_LOOPBACK = {"Content-Security-Policy": "default-src 'self' 'unsafe-inline' data:"}


async def show(surfer: Surfer, widget: str) -> None:
    page = f"""<!doctype html><meta charset=utf-8><title>{widget}</title><link rel=stylesheet href=/{widget}.css>
        <body><div id=widget style="width:640px"></div><script src=/{widget}.js></script>"""
    await surfer.do("navigate", url=surfer.site.add("/", Reply(page, headers=_ONLY_LOOPBACK)))


async def state(surfer: Surfer, expression: str) -> Any:
    return await surfer.session.tab.page.evaluate(expression)


async def test_react_select(surfer: Surfer) -> None:
    await show(surfer, "react-select")
    assert 'now holds "York"' in (await surfer.do("select", ref=surfer.ref("City"), option="York")).result
    await surfer.do("select", ref=surfer.ref("Toppings"), option="Basil", also=["Olives"])
    await surfer.do("select", ref=surfer.ref("Size"), option="Large")
    assert await state(surfer, "chosen") == {"City": ["york"], "Toppings": ["basil", "olives"], "Size": ["large"]}
    assert 'value="Large"' in surfer.line("Size")
    await surfer.click("Remove Basil")
    await surfer.do("type", ref=surfer.ref("City"), text="Town 3")
    await surfer.click("Town 31")
    assert await state(surfer, "[chosen.City, chosen.Toppings]") == [["town 31"], ["olives"]]


async def test_flatpickr(surfer: Surfer) -> None:
    await show(surfer, "flatpickr")
    await surfer.click("Arrival")
    await surfer.do("select", ref=surfer.ref("Month"), option="May")
    await surfer.do("type", ref=surfer.ref("Year"), text="2032")
    assert "2032-05-24" in (await surfer.click("May 24, 2032")).result
    assert await state(surfer, "picker.selectedDates.map((date) => date.toDateString())") == ["Mon May 24 2032"]


async def test_quill(surfer: Surfer) -> None:
    await show(surfer, "quill")
    typed = await surfer.do("type", ref=surfer.ref("Your letter"), text="Dear Ada,\nThank you.")
    assert 'now holds "Dear Ada, ⏎ Thank you."' in typed.result
    assert await state(surfer, "quill.getText()") == "Dear Ada,\nThank you.\n"
    await surfer.do("press", key="Control+a")
    assert "pressed" in (await surfer.click("bold")).result
    await surfer.do("select", ref=surfer.ref("Normal"), option="Heading 2")
    assert await state(surfer, "quill.getFormat(0, 4)") == {"bold": True, "header": 2}


async def test_shoelace(surfer: Surfer) -> None:
    await show(surfer, "shoelace")
    assert "error=" not in surfer.screen
    await surfer.do("type", ref=surfer.ref("Guest"), text="Ada")
    assert 'now holds "Double"' in (await surfer.do("select", ref=surfer.ref("Room"), option="Double")).result
    assert "now checked" in (await surfer.click("Breakfast")).result
    assert await state(surfer, "[guest.value, room.value, breakfast.checked]") == ["Ada", "double", True]
    await surfer.click("Book")
    assert '(dialog "Are you sure?")' in surfer.screen
    assert "the dialog 'Are you sure?'" in (await surfer.attempt("click", ref=surfer.ref("Breakfast"))).result
    await surfer.click("Confirm")
    assert await state(surfer, "[booked, check.open, breakfast.checked]") == [True, False, True]


async def test_ag_grid(surfer: Surfer) -> None:
    await show(surfer, "ag-grid")
    assert "| Part | Note | Stock |" in surfer.screen
    assert "| Part 1 | | 1007 |" in surfer.screen
    assert "ascending" in (await surfer.click("Stock")).result
    assert await state(surfer, "grid.getColumnState().map((column) => column.sort)") == [None, None, "asc"]
    rows = [line for line in surfer.screen.splitlines() if line.startswith("| Part ")]
    assert rows[1:4] == ["| Part 0 | | 1000 |", "| Part 143 | | 1001 |", "| Part 286 | | 1002 |"]
    await surfer.do("scroll", direction="bottom")
    assert "| Part 357 | | 1499 |" in surfer.screen
    await surfer.do("type", ref=surfer.ref("1499"), text="1600")
    await surfer.do("press", key="Enter")
    assert await state(surfer, "grid.getRowNode('357').data.stock") == 1600
    assert "| Part 357 | | 1600 |" in surfer.screen
