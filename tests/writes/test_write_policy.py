import json
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.policy.card_values import card_values
from footwork.policy.commit_words import commits, link_commits
from footwork.policy.intent import Control, FormField, Intent
from footwork.policy.outgoing import Outgoing
from footwork.policy.writes import Habits, judge_write

SITE = "https://shop.example"
TYPES = ["", "application/json", "application/x-www-form-urlencoded", "multipart/form-data; boundary=a", "text/graphql"]


def post(path, data, method="POST"):
    return Outgoing(method, SITE + path, "application/json", json.dumps(data).encode())


def judged(request, wording="Go", habits=None, typed=()):
    return judge_write(request, Intent("press", Control(wording=wording), list(typed)), "input", habits or Habits())


def rows(request):
    return [(each.label, each.value) for each in card_values(request, [])]


@pytest.mark.parametrize(
    "wording",
    [
        "Pay £40",
        "Place your order",
        "Löschen",
        "Envoyer",
        "Eliminar",
        "Conferma",
        "Удалить",
        "立即购买",
        "送信する",
        "삭제",
    ],
)
def test_wording_that_commits(wording):
    assert commits(wording)
    assert link_commits(wording, f"{SITE}/x")


@pytest.mark.parametrize(
    "wording",
    [
        "Book a walk",
        "Order history",
        "Payment methods",
        "Books",
        "Send us feedback",
        "Best Buy",
        "Blog post",
        "注文履歴",
    ],
)
def test_links_that_only_lead_to_a_page(wording):
    assert not link_commits(wording, f"{SITE}/x")


@pytest.mark.parametrize(
    "request_",
    [
        post("/search", {"action": "delete", "q": "x"}),
        post("/order?search=1", {}),
        post("/analytics/purchase", {}),
        post("/search", {"q": "x"}, "DELETE"),
        post("/graphql", [{"query": "{ a }"}, {"query": "mutation { b }"}]),
        post("/graphql", {"query": "query A { a } # \nmutation B { b }", "operationName": "B"}),
        post("/graphql", {"operationName": "GetAndDeleteItem"}),
        Outgoing("POST", f"{SITE}/graphql", body=b'{"query": "mutation { b }", "query": "{ a }"}'),
        Outgoing("POST", f"{SITE}/graphql?query=mutation%7Bb%7D", body=b'{"query": "{ a }"}'),
        Outgoing("POST", "https://google-analytics.com.evil.example/x"),
    ],
)
def test_a_harmless_word_is_not_enough(request_):
    assert judged(request_) == "ask"


def test_a_habit_covers_only_the_same_values():
    habits = Habits()
    for since in (1, 2):
        habits.learn(post("/sync", {"since": since, "note": ""}))
    assert judged(post("/sync", {"since": 3, "note": ""}), "Buy", habits) == "pass"
    assert judged(post("/sync", {"since": 3, "note": "new"}), habits=habits) == "ask"
    assert judged(post("/sync", {"since": "Ada", "note": ""}), habits=habits, typed=[FormField(value="Ada")]) == "ask"


@given(st.binary(max_size=200), st.sampled_from(TYPES), st.text("abc/?=&%", max_size=20))
def test_any_body_gets_a_card_and_no_pass_after_a_committing_press(body, content_type, path):
    request = Outgoing("POST", f"{SITE}/search/{path}", content_type, body)
    assert "Sent to" in dict(rows(request))
    assert judged(request, "Buy") != "pass"


@given(st.lists(st.tuples(st.text("xyz", min_size=1), st.text(min_size=1)), min_size=1, max_size=8))
def test_every_value_is_shown_however_it_is_encoded(pairs):
    parts = "".join(f'--Q9\r\nContent-Disposition: form-data; name="{n}"\r\n\r\n{v}\r\n' for n, v in pairs)
    requests = [
        Outgoing("POST", SITE, TYPES[2], urlencode(pairs).encode()),
        Outgoing("GET", f"{SITE}?{urlencode(pairs)}"),
        post("", [{name: value} for name, value in pairs]),
    ]
    if all(value.isprintable() and "--Q9" not in value for _, value in pairs):
        requests.append(Outgoing("POST", SITE, "multipart/form-data; boundary=Q9", f"{parts}--Q9--\r\n".encode()))
    for request in requests:
        assert [value for _, value in rows(request)[:-1]] == [value for _, value in pairs]


def test_what_cannot_be_shown_is_said():
    assert rows(Outgoing("POST", SITE, body=b"\xff\x00"))[0][1] == "2 bytes that are not text, and cannot be shown"
    assert rows(Outgoing("POST", SITE, is_whole=False))[0][1] == "A file or stream that cannot be shown"
    assert rows(post("", {"a": "x" * 20_005}))[0][1].endswith("(and 5 more characters, not shown)")
    assert ("Not shown", "100 more values") in rows(post("", list(range(500))))
