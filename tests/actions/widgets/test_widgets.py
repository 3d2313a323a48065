"""Real widgets, driven from the view alone and checked by their own state."""

import json
import re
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
    breakfast = surfer.ref("Breakfast")
    await surfer.click("Book")
    assert "Breakfast" not in surfer.screen
    assert '(dialog "Are you sure?")' in surfer.screen
    assert "the dialog 'Are you sure?'" in (await surfer.attempt("click", ref=breakfast)).result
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


def controls(surfer: Surfer) -> list[str]:
    return re.findall(r'(?m)^\w+ "[^"]*"', surfer.screen)


async def test_quasar(surfer: Surfer) -> None:
    await show(surfer, "quasar")
    assert controls(surfer)[:5] == [
        'textbox "Name"',
        *(f'combobox "{name}"' for name in ("City", "Tags", "Depot", "Locked")),
    ]
    assert 'slider "Stars" from 1 to 5 value="3"' in surfer.screen
    assert 'now holds "Town 60"' in (await surfer.do("select", ref=surfer.ref("City"), option="Town 60")).result
    await surfer.do("select", ref=surfer.ref("Tags"), option="New", also=["Key"])
    await surfer.do("select", ref=surfer.ref("Tags"), option="Key")
    assert 'now holds "York"' in (await surfer.do("select", ref=surfer.ref("Depot"), option="York")).result
    for name in ("Active", "VIP", "Yearly"):
        await surfer.click(name)
    held = await state(surfer, "[form.city, [...form.tags], form.depot, form.active, form.vip, form.plan]")
    assert held == ["Town 60", ["New", "Key"], "York", True, True, "yearly"]
    assert not (await surfer.attempt("select", ref=surfer.ref("Locked"), option="Open")).ok
    assert "still unchecked" in (stuck := await surfer.attempt("click", ref=surfer.ref("Stuck"))).result
    assert stuck.ends_batch


async def test_select2(surfer: Surfer) -> None:
    await show(surfer, "select2")
    assert controls(surfer) == ['combobox "City"', 'combobox "Stops"']
    await surfer.do("select", ref=surfer.ref("City"), option="York")
    await surfer.do("select", ref=surfer.ref("Stops"), option="Town 3", also=["York"])
    assert await state(surfer, "[city.value, [...stops.selectedOptions].map((each) => each.value)]") == [
        "York",
        ["Town 3", "York"],
    ]


async def test_mui_and_radix(surfer: Surfer) -> None:
    await show(surfer, "mui")
    lists = [f'combobox "{name}"' for name in ("Size", "Extras", "Town")]
    assert controls(surfer) == [*lists, 'button "Open"', 'switch "Alerts"', 'combobox "Fruit"']
    await surfer.do("select", ref=surfer.ref("Extras"), option="Bag", also=["Bow"])
    for name, option in [("Size", "Large"), ("Town", "York"), ("Fruit", "Pear")]:
        assert f'now holds "{option}"' in (await surfer.do("select", ref=surfer.ref(name), option=option)).result
    await surfer.click("Alerts")
    assert await state(surfer, "form") == {
        "size": "Large",
        "extras": ["Bag", "Bow"],
        "town": "York",
        "fruit": "Pear",
        "alerts": True,
    }


async def test_sortable(surfer: Surfer) -> None:
    await show(surfer, "sortable")
    for row, place, mark, order in [
        ("Wash", "before", "Iron", "Dry Fold Wash Iron Pack"),
        ("Pack", "after", "Dry", "Dry Pack Fold Wash Iron"),
        ("Dry", "after", "Iron", "Pack Fold Wash Iron Dry"),
        ("Wash", "before", "Pack", "Wash Pack Fold Iron Dry"),
    ]:
        dragged = await surfer.do("drag", start=surfer.ref(row), end=surfer.ref(mark), place=place)
        assert await state(surfer, "order(plain)") == order
        assert f"The order is now: {', '.join(map(json.dumps, order.split()))}." in dragged.result
    grips = dict(re.findall(r'draggable "☰" in="(\w+)" \[ref=(\w+)', surfer.screen))
    await surfer.do("drag", start=grips["North"], end=grips["West"], place="before")
    assert await state(surfer, "order(gripped)") == "East South North West"
