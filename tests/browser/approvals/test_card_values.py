"""What a card makes of a request, and of a text that has been edited."""

import json
from urllib.parse import urlencode

from hypothesis import given
from hypothesis import strategies as st

from footwork.browser.approvals.card_content import card_for
from footwork.browser.approvals.intent import Control, Entry, FormField, Intent
from footwork.browser.approvals.request_values import request_values
from footwork.core.secret_patterns import MASK
from footwork.policy.outgoing import Outgoing

SITE = "https://shop.example"


def post(path, data):
    return Outgoing("POST", SITE + path, "application/json", json.dumps(data).encode())


def rows(request, *fields):
    return [(each.label, each.value) for each in request_values(request, fields)[:-1]]


def test_an_override_is_a_write_and_the_card_says_which():
    assert Outgoing("GET", SITE, method_override="delete").is_write
    assert post("/w", {"_method": "GET"}).is_write
    assert rows(post("/w", {"_method": "patch"})) == [("Kind of request", "Change")]


def test_repeated_names_are_paired_in_order_or_left_plain():
    tent, stove = (FormField(names=["qty"], label=label, value="1") for label in ("Tent", "Stove"))
    both = post("/w", [{"qty": 1}, {"qty": 1}])
    assert rows(both, tent, stove) == rows(both, stove, tent, stove) == [("Tent", "1"), ("Stove", "1")]
    assert rows(both, tent) == [("1 qty", "1"), ("2 qty", "1")]
    assert rows(post("/w", {"qty": 1}), tent, stove) == [("Qty", "1")]


def test_an_option_explains_only_its_own_name_and_value():
    show = FormField(names=["role"], label="Show", value="100", options={"100": "Guests"})
    assert rows(post("/w", {"role": 2, "user": 100}), show) == [("Role", "2"), ("User", "100")]
    assert rows(post("/w", {"role": 100}), show) == [("Show", "Guests")]


def test_a_field_that_the_page_shows_is_not_masked_for_its_name():
    count = FormField(names=["pass_count"], label="Ski passes", value="4")
    kind = FormField(names=["pass"], label="Pass", value="s", options={"s": "Season"})
    request = post("/w", {"pass_count": 4, "pass": "s", "pwd": "x"})
    assert rows(request, count, kind) == [("Ski passes", "4"), ("Pass", "Season"), ("Pwd", MASK)]


@given(st.lists(st.tuples(st.text("xyz", min_size=1), st.text(min_size=1)), min_size=1, max_size=8))
def test_every_value_is_shown_however_it_is_encoded(pairs):
    parts = "".join(f'--Q9\r\nContent-Disposition: form-data; name="{n}"\r\n\r\n{v}\r\n' for n, v in pairs)
    requests = [
        Outgoing("POST", SITE, "application/x-www-form-urlencoded", urlencode(pairs).encode()),
        Outgoing("GET", f"{SITE}?{urlencode(pairs)}"),
        post("", [{name: value} for name, value in pairs]),
    ]
    if all(value.isprintable() and "--Q9" not in value for _, value in pairs):
        requests.append(Outgoing("POST", SITE, "multipart/form-data; boundary=Q9", f"{parts}--Q9--\r\n".encode()))
    for request in requests:
        assert [value for _, value in rows(request)] == [value for _, value in pairs]


def test_what_cannot_be_shown_is_said():
    assert rows(Outgoing("POST", SITE, body=b"\xff\x00"))[0][1] == "2 bytes that are not text, and cannot be shown"
    assert rows(Outgoing("POST", SITE, is_whole=False))[0][1] == "A file or stream that cannot be shown"
    assert rows(post("", {"a": "x" * 20_005}))[0][1].endswith("(and 5 more characters, not shown)")
    assert ("Not shown", "100 more values") in rows(post("", list(range(500))))


@given(st.lists(st.text("ab ", min_size=1, max_size=400), min_size=1, max_size=30), st.data())
def test_an_edit_of_a_long_text_shows_what_differs_and_little_else(lines, data):
    old = "\n".join(f"{number} {line}." for number, line in enumerate(lines)) + "\n" + "Last line. " * 30
    at = data.draw(st.integers(0, len(old) - 1))
    field = FormField(key="text", label="Text", shown=old)
    now = field.model_copy(update={"shown": f"{old[:at]}NEW{old[at:]}"})
    (value,) = card_for(Intent("press", Control(fields=[now]), [Entry(field, now.shown)]), SITE).values
    assert "NEW" in value.value
    assert max(len(value.value), len(value.old)) <= 210
