"""Where a login and a cookie belong, and what counts as an echo."""

import html
import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.core.events import ActionDone, ApprovalAsked, CodeRan, RowsCounted, SentValue
from footwork.core.events.messages import RowCounts
from footwork.policy.known_passwords import HIDDEN, Secrets
from footwork.policy.logins import is_cookie_of, may_fill


def knowing(*passwords):
    secrets = Secrets()
    for password in passwords:
        secrets.add(password)
    return secrets


@pytest.mark.parametrize(
    ("bound", "address", "fits"),
    [
        ("https://shop.example", "https://SHOP.example:443/in?next=/", True),
        ("http://shop.example", "https://shop.example/", True),
        ("http://[::1]:81", "http://[::1]:81/", True),
        ("https://shop.example", "http://shop.example/", False),
        ("https://shop.example", "https://shop.example:8443/", False),
        ("http://shop.example:81", "https://shop.example:81/", False),
        ("https://shop.example", "https://www.shop.example/", False),
        ("https://shop.example", "https://shop.example./", False),
        ("https://shop.example", "https://shop.example.evil.example/", False),
        ("https://shop.example", "https://shop.example@evil.example/", False),
        ("https://shop.example", "https://evil.example\\@shop.example/", False),
        ("https://shop.example", "https://shоp.example/", False),
        ("https://shop.example", "blob:https://shop.example/1", False),
        ("", "about:blank", False),
    ],
)
def test_a_login_fits_only_its_own_origin(bound, address, fits):
    assert may_fill(bound, address) == fits


@pytest.mark.parametrize(
    ("origin", "domain", "belongs"),
    [
        ("https://login.shop.co.uk", ".shop.co.uk", True),
        ("https://login.shop.co.uk", "www.shop.co.uk", True),
        ("http://localhost:8000", "localhost", True),
        ("https://shop.co.uk", "myshop.co.uk", False),
        ("https://ada.github.io", "eve.github.io", False),
        ("http://10.0.0.1", "192.168.0.1", False),
    ],
)
def test_which_cookies_are_a_sites_own(origin, domain, belongs):
    assert is_cookie_of(origin, domain) == belongs


@given(st.text(st.characters(max_codepoint=0xFFFF, categories=["L", "N", "P", "S"]), min_size=2, max_size=15))
def test_a_password_is_hidden_in_every_usual_encoding(half):
    password = f"A1{half} {half}9z"
    secrets = knowing(password)
    for write in (
        str,
        quote,
        quote_plus,
        lambda text: quote(quote(text)),
        html.escape,
        lambda text: json.dumps(text)[1:-1],
    ):
        assert secrets.hide(f"before={write(password)}&after") == f"before={HIDDEN}&after"


def test_a_password_that_is_a_word_leaves_pages_and_placeholders_usable():
    secrets = knowing("admin", "password")
    usable = f"Site administration at http://localhost/admin/ {{{{password}}}} {HIDDEN}"
    assert secrets.hide(usable) == usable
    assert secrets.hide("?p=admin and %20admin") == f"?p={HIDDEN} and %20{HIDDEN}"


def test_events_lose_the_password_and_keep_their_ids_and_sites():
    secrets = knowing("4711")
    card = ApprovalAsked(
        id="a-4711", kind="write", origin="http://x:4711", action="", values=[SentValue(label="Note", value="4711")]
    )
    step = ActionDone(tool="click", title="Clicked '4711'", url="http://ada:4711@x:4711/?p=4711")
    secrets.hide_in_event(card)
    secrets.hide_in_event(step)
    assert (card.id, card.origin, card.values[0].value) == ("a-4711", "http://x:4711", HIDDEN)
    assert (step.title, step.url) == (f"Clicked '{HIDDEN}'", f"http://x:4711/?p={HIDDEN}")
    ran = CodeRan(language="sh", code="echo 4711", output="4711", ok=True)
    rows = RowsCounted(counts=RowCounts(title="Add", total=1, problems=["'4711' is not a date."]))
    secrets.hide_in_event(ran)
    secrets.hide_in_event(rows)
    assert (ran.code, ran.output, rows.counts.problems) == (f"echo {HIDDEN}", HIDDEN, [f"'{HIDDEN}' is not a date."])
