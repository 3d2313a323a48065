"""What tells one control from another, and what does not."""

import re

import pytest

from tests.support.surfing import Surfer


def contexts(text: str) -> list[str]:
    return re.findall(r' in="([^"]*)"', text)


async def test_a_unique_control_keeps_its_ref_when_words_near_it_change(surfer: Surfer) -> None:
    await surfer.open("""<div>Question</div><div><span id=near>Closed</span> <button>Yes</button></div>
        <button onclick="near.innerText = 'Open'">Toggle</button>""")
    ref = surfer.ref("Yes")
    await surfer.click("Toggle")
    assert surfer.ref("Yes") == ref
    assert not contexts((await surfer.do("find", text="Yes")).result)


@pytest.mark.parametrize(
    "rows",
    ["<div>{}</div><div>Bob <button>Delete</button></div>", "<div class=row>{}</div><hr><div class=row>Bob</div>"],
    ids=["twins", "repeated rows"],
)
async def test_a_control_in_a_recycled_row_goes_stale(surfer: Surfer, rows: str) -> None:
    await surfer.open(
        rows.format("<span id=who>Ann</span> <button>Delete</button>")
        + "<button onclick=\"who.innerText = 'Cy'\">Next</button>"
    )
    ref = surfer.ref("Delete")
    await surfer.click("Next")
    assert "stale" in (await surfer.attempt("click", ref=ref)).result


async def test_rows_with_rules_between_them_name_their_twins(surfer: Surfer) -> None:
    dish = "<div class=dish><div>{}</div><div class=order><button>+</button></div></div><hr>"
    await surfer.open("<h2>Starters</h2>" + dish.format("Soup") + dish.format("Salad"))
    assert contexts(surfer.view) == ["Soup", "Salad"]


@pytest.mark.parametrize("name", ["Book", "Book for {0}0"])
async def test_rows_that_begin_alike_are_told_by_what_differs(surfer: Surfer, name: str) -> None:
    flight = f"<div class=flight><b>Depart:</b> <i>{{0}} pm</i><button>{name}</button></div>"
    await surfer.open("".join(map(flight.format, "123")))
    assert contexts((await surfer.do("find", text="Book")).result) == ["1 pm", "2 pm", "3 pm"]


async def test_twins_that_no_words_tell_apart_give_their_place(surfer: Surfer) -> None:
    icon = "<p class=star onclick=0 style='position:absolute;margin:0;width:20px;height:20px;left:{}px;top:90px'></p>"
    await surfer.open(f"<h2>Rating</h2>{icon.format(10)}{icon.format(50)}")
    assert re.findall(r'hint="star" (.*) \[', surfer.view) == ["at=20,100", "at=60,100"]


async def test_a_cell_and_its_only_link_are_one_control(surfer: Surfer) -> None:
    day = "<td onclick='document.title = {0}'><a href=#>{0}</a>"
    await surfer.open(f"<table><tr>{day.format(1)}{day.format(2)}</table>")
    assert surfer.view.count("[ref=") == 2
    await surfer.click("2")
    assert "Page: 2\n" in surfer.view
