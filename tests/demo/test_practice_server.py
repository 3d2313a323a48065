import logging
import re
import threading

import httpx
import pytest

from footwork.demo.site.articles_sales import ARTICLES
from footwork.demo.site.catalog import PRODUCTS
from footwork.demo.site.server import PracticeSite


def test_every_link_stays_on_the_site_and_every_page_says_it_is_made_up(visitor: httpx.Client) -> None:
    seen, waiting = set(), {"/"}
    while waiting:
        path = waiting.pop()
        seen.add(path)
        assert re.match(r"/(?!/)", path)
        page = visitor.get(path).raise_for_status()
        if not path.startswith("/static/") and path != "/sales/orders.csv":
            assert "This is Footwork’s practice site" in page.text
            waiting |= set(re.findall(r'(?:href|src)="([^"]*)"', page.text)) - seen
    assert seen >= {f"/shop/{slug}" for slug in PRODUCTS} | {f"/articles/{slug}" for slug in ARTICLES} | {"/book"}
    assert "/sales/orders.csv" in seen


@pytest.mark.parametrize("path", ["/nowhere", "/shop/kayak", "/articles/kayak", "/book/WALK-1", "/orders/ORDER-1"])
def test_an_unknown_address_gets_a_page_with_a_way_back(visitor: httpx.Client, path: str) -> None:
    page = visitor.get(path)
    assert page.status_code == 404
    assert "Go back to the home page" in page.text


def test_starting_twice_gives_the_same_loopback_address(shop: PracticeSite) -> None:
    first = shop.url
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+", first)
    assert shop.start() == first


def test_stopping_leaves_no_thread_and_the_site_can_start_again() -> None:
    before = set(threading.enumerate())
    site = PracticeSite()
    site.start()
    site.stop()
    site.stop()
    assert set(threading.enumerate()) <= before
    with pytest.raises(RuntimeError, match="not running"):
        _ = site.url
    with site:
        assert httpx.get(site.url, trust_env=False, timeout=None).status_code == 200


def test_it_is_quiet_without_silencing_another_server(caplog: pytest.LogCaptureFixture) -> None:
    caplog.set_level(logging.INFO)
    with PracticeSite() as site:
        httpx.get(site.url, trust_env=False, timeout=None)
        logging.getLogger("uvicorn.error").error("from the chat")
    assert [record.message for record in caplog.records if record.name.startswith("uvicorn")] == ["from the chat"]
