import re

import httpx
import pytest

from footwork.demo.site.pages import OrderLine
from footwork.demo.site.server import PracticeSite


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("category=Tents&sort=price-low", ["Meadow Tent", "Ridgeline Tent", "Basecamp Tent"]),
        ("category=Tents&sort=price-low&in_stock=on", ["Ridgeline Tent", "Basecamp Tent"]),
        ("search=LANTERNS&sort=price-high", ["Beacon Lantern", "Ember Lantern", "Firefly Lantern"]),
        ("search=tent+canvas&sort=nonsense", ["Basecamp Tent"]),
        ("search=kayak", []),
    ],
)
def test_the_list_is_filtered_and_sorted(visitor: httpx.Client, query: str, names: list[str]) -> None:
    assert re.findall(r'<h2><a href="/shop/[^"]+">([^<]+)', visitor.get(f"/shop?{query}").text) == names


def test_an_order_holds_what_was_left_in_the_basket(shop: PracticeSite, visitor: httpx.Client) -> None:
    for slug, quantity in [("ember-lantern", 2), ("summit-flask", 1), ("ember-lantern", 1)]:
        visitor.post(f"/shop/{slug}", data={"quantity": quantity})
    assert "Basket (3)" in visitor.post("/basket/remove/summit-flask").text
    page = visitor.post("/orders")
    [order] = shop.orders
    assert order.lines == (OrderLine("Ember Lantern", 3, 102),)
    assert order.reference in page.text
    assert "Your basket is empty" in visitor.post("/orders").text
    assert shop.orders == [order]


def test_each_visitor_has_a_basket_of_their_own(visitor: httpx.Client) -> None:
    assert "Basket (1)" in visitor.post("/shop/summit-flask", data={"quantity": 1}).text
    visitor.cookies.clear()
    assert "Your basket is empty" in visitor.get("/basket").text


@pytest.mark.parametrize(
    ("slug", "quantity", "error"),
    [
        ("meadow-tent", "1", "no more of these in stock"),
        ("basecamp-tent", "4", "from 1 to 3"),
        ("basecamp-tent", "0", "from 1 to 3"),
        ("basecamp-tent", "two", "from 1 to 3"),
    ],
)
def test_only_what_is_in_stock_can_be_added(visitor: httpx.Client, slug: str, quantity: str, error: str) -> None:
    page = visitor.post(f"/shop/{slug}", data={"quantity": quantity})
    assert error in page.text
    assert "Basket (0)" in page.text
