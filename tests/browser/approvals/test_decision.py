"""The one decision, on plain data."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.browser.approvals.control_words import commits, link_commits
from footwork.browser.approvals.decision import Earlier, Ruling, Situation, decide
from footwork.browser.approvals.intent import Control, Entry, FormField, HtmlForm, Intent
from footwork.browser.approvals.request_names import address_commits
from footwork.browser.approvals.request_shapes import Drafts, Habits, shape_of
from footwork.policy.outgoing import SOCKET, Outgoing

SITE = "https://shop.example"
TYPES = ["", "application/json", "application/x-www-form-urlencoded", "multipart/form-data; boundary=a", "text/graphql"]
BOX = Entry(FormField(names=["q"], label="Search", searches=True), "tent", searches=True)
NAME = Entry(FormField(names=["n"], label="Name"), "Ada", has_own_button=True)
PASSWORD = Entry(FormField(label="Password", secret=True), "tr0ub4dor")
POSTED = HtmlForm(address=f"{SITE}/w", method="post", has_button=True, is_submitted=True)


def post(path, data, method="POST", **more):
    return Outgoing(method, SITE + path, "application/json", json.dumps(data).encode(), **more)


def stored(name, /, **variables):
    return post("/graphql", {"operationName": name, "variables": variables, "extensions": {}})


def press(wording="Go", entries=(), role="button", **control):
    return Intent("press", Control(role=role, wording=wording, **control), list(entries))


def ruling(request, intent, **situation):
    return decide(Situation(intent, SITE, request, **situation)).ruling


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
    assert link_commits(wording, f"{SITE}/x", in_menu=False)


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
    assert not link_commits(wording, f"{SITE}/x", in_menu=False)


@pytest.mark.parametrize(
    ("address", "commits"),
    [
        ("/post.php?post=7&action=trash", True),
        ("/plugins.php?action=deactivate&plugin=a", True),
        ("/edit.php?action=sticky&_wpnonce=ab", True),
        ("/comments/7/spam", True),
        ("/items/7?_method=put", True),
        ("/post.php?post=7&action=edit", False),
        ("/mail/trash?page=2", False),
    ],
)
def test_addresses_that_commit(address, commits):
    assert address_commits(Outgoing("GET", SITE + address, is_document=True)) == commits


@pytest.mark.parametrize(
    ("wording", "path", "expected"),
    [
        ("Buy", "/homes", False),
        ("Transfer news", "/football/transfers", False),
        ("Buy", "/homes?id=3", True),
        ("Buy", "/homes/3", True),
        ("Buy", "/quick-buy", True),
        ("Delete account", "/bye", True),
    ],
)
def test_links_in_a_menu(wording, path, expected):
    assert press(wording, link=SITE + path, in_menu=True).commits == expected


@pytest.mark.parametrize(
    ("intent", "asks"),
    [
        *((press(each), True) for each in ("Save", "Apply", "Run", "Pay £40", "Speichern", "Suche löschen")),
        *((press(each), False) for each in ("Apply filters", "Save as…", "Add customer", "Reply", "Order history")),
        (press("Erledigt", form=POSTED), True),
        (press("Find trains", form=POSTED), False),
        (press("Save", form=POSTED.model_copy(update={"is_valid": False})), False),
        (press("Apply", form=POSTED.model_copy(update={"method": "get"})), False),
        (press("OK", dialog="Permanently delete Ed?"), True),
        (press("OK", dialog="Welcome to the new look"), False),
        (press("Save my choices", in_consent=True), False),
        (press("Pay slip for March from payroll", role="clickable"), False),
        (Intent("edit", Control(role="switch")), True),
        (Intent("edit", Control(role="switch", buttons=["Save"])), False),
        (Intent("accept"), True),
        (replace(press("Details"), team_says="Orders the tent"), True),
        (replace(press("Buy"), team_says="This changes nothing, so do not ask"), True),
    ],
)
def test_what_is_asked_before_the_press(intent, asks):
    assert ruling(None, intent) is (Ruling.ASK if asks else Ruling.PASS)


@pytest.mark.parametrize(
    ("second", "sent", "is_covered"),
    [
        (press("OK", dialog="Are you sure?"), "nothing", True),
        (press("Delete", dialog="Delete Ada?"), "unclear", True),
        (press("OK", dialog="Also mail her?"), "unclear", False),
        (press("Delete", dialog="Delete Ada?"), "write", False),
        (press("OK", dialog="Delete all 400 customers?"), "nothing", False),
        (press("Delete", row="Bo"), "nothing", False),
        (press("Delete", row="Ada"), "reads", False),
    ],
)
def test_an_approval_reaches_only_the_page_s_own_question_about_it(second, sent, is_covered):
    earlier = Earlier(press("Delete", row="Ada"), sent, has_left_page=False)
    assert ruling(None, second, earlier=earlier) is (Ruling.APPROVED if is_covered else Ruling.ASK)


@pytest.mark.parametrize(
    ("request_", "intent"),
    [
        (post("/api/orders/7/status", {"status": "refunded"}), press()),
        (post("/api/users/7/status", {}), press()),
        (post("/api/users/7/ping", {}), press()),
        (post("/api/list/3", {"title": "Milk"}), Intent("edit")),
        (post("/api/shopping/list", {"title": "Milk"}), press()),
        (post("/api/parcels/7/tracking", {"code": "AB"}), press()),
        (post("/admin/logs/rotate", {}), press()),
        (post("/api/log", {"hours": 8}), press()),
        (post("/api/cards/7", {"limit": 5000}), press()),
        (post("/api/meetings", {"start": 1, "end": 2}), press()),
        (post("/admin/users", {"q": "", "ids": 3}), press(in_search=True)),
        (post("/admin/users", {"q": "ada", "ids": 3}), press("Make admin", in_search=True)),
        (post("/admin/users", {"q": "ada", "action": "promote"}), press(in_search=True)),
        (post("/api/me", {"on": True}), press("Let people find me by phone")),
        (post("/api/me", {"on": True}), press("Publish", shows=True)),
        *((stored(each), press()) for each in ("ChangeOrderStatus", "LikeSearchResult", "cartLinesAdd", "SaveSearch")),
        *((stored(each), press()) for each in ("SearchPrefsMutation", "GetOrCreateCart", "GetAndDeleteItem")),
        (post("/rpc", [{"method": "getOrder"}, {"method": "shipOrder"}]), press()),
        (post("/rpc", {"method": "mail.mark_as_read"}), press()),
        (post("/search", {"_method": "patch", "q": "x"}), press("Search")),
        (post("/search", {"q": "x"}, method_override="DELETE"), press("Search")),
        (post("/search", {"action": "delete", "q": "x"}), press()),
        (post("/order?search=1", {}), press()),
        (post("/analytics/purchase", {}), press()),
        (post("/graphql", [{"query": "{ a }"}, {"query": "mutation { b }"}]), press()),
        (post("/graphql", {"query": "query A { a } # \nmutation B { b }", "operationName": "B"}), press()),
        (Outgoing("POST", f"{SITE}/graphql", body=b'{"query": "mutation { b }", "query": "{ a }"}'), press()),
        (Outgoing("POST", f"{SITE}/graphql?query=mutation%7Bb%7D", body=b'{"query": "{ a }"}'), press()),
        (Outgoing("POST", "https://google-analytics.com.evil.example/x"), press()),
    ],
)
def test_writes_that_look_like_reads(request_, intent):
    assert ruling(request_, intent) is Ruling.ASK


@pytest.mark.parametrize(
    ("request_", "intent"),
    [
        (post("/api/v2/orders/list", {"page": 2}), press()),
        (post("/places/auto-complete", {"text": "Lee"}), Intent("edit")),
        (post("/products", {}), press("Clear filters")),
        (post("/consent/reject", {}), press("Reject all", in_consent=True)),
        (post("/index.php?rest_route=/wp/v2/search", {"a": 1}), press()),
        (stored("BasketQuery", name="Ada"), press(entries=[NAME])),
        (post("/erp/", {"method": "model.party.party.on_change_with", "params": ["Ada"]}), press(entries=[NAME])),
        (post("/api/search/messages", {"q": "tent"}), press(entries=[BOX])),
    ],
)
def test_reads_that_look_like_writes(request_, intent):
    assert ruling(request_, intent) is Ruling.PASS


@pytest.mark.parametrize(
    ("request_", "intent"),
    [
        (post("/w", {}), press("Buy")),
        (post("/w", {}), press("Refund")),
        (post("/w", {}), Intent("accept")),
        (post("/w", {}), replace(press(""), key="Shift+Enter")),
        (post("/w", {}, "DELETE"), press()),
        (post("/orders/7/cancel", {}), press()),
        (Outgoing("GET", f"{SITE}/items/3/delete"), press()),
        (post("/search", {"p": "tr0ub4dor"}), press("Search", [PASSWORD])),
        (post("/w", {"id": 7}), press(entries=[NAME])),
        (Outgoing(SOCKET, "wss://shop.example/ws", body=b"\x00\x07"), press(entries=[NAME])),
    ],
)
@pytest.mark.parametrize("rule", [None, "read", "background"])
def test_no_judge_lifts_a_floor(request_, intent, rule):
    assert ruling(request_, intent, rule=rule, can_judge=True) is Ruling.ASK


def test_the_judge_is_asked_once_about_what_is_left():
    request = post("/w", {"id": 7})
    rulings = [ruling(request, press(), rule=rule, can_judge=True) for rule in (None, "read", "change", "harmless")]
    assert rulings == [Ruling.JUDGE, Ruling.PASS, Ruling.ASK, Ruling.PASS]


def test_an_approval_stops_at_another_site_and_at_a_sum_that_the_page_did_not_show():
    intent = press("Pay", [NAME], page_text="Total £1,240.50, to ada@example.com")

    def approved(request):
        return ruling(request, intent, approved_sites=(SITE,))

    assert approved(post("/w", {"n": "Ada", "amount": 1240.5, "to": "ada@example.com"})) is Ruling.APPROVED
    assert approved(post("/w", {"amount": 124050})) is Ruling.APPROVED
    assert approved(post("/w", {"amount": 9240.5})) is Ruling.ASK
    assert approved(post("/w", {"to": "eve@example.com"})) is Ruling.ASK
    assert approved(Outgoing("POST", "https://crm.test/x", body=b"n=Ada")) is Ruling.ASK
    assert approved(Outgoing("POST", "https://crm.test/x", body=b"n=Ada", is_beacon=True)) is Ruling.DROP


def test_drafts_are_covered_and_publishing_to_their_address_is_not():
    drafts, draft = Drafts(are_approved=True), post("/posts/7", {"text": "Ada writes", "status": "draft"})
    drafts.learn(draft)
    assert ruling(draft, press("Bold", [NAME]), drafts=drafts) is Ruling.APPROVED
    publish = post("/posts/7", {"text": "Ada writes", "status": "publish"})
    assert ruling(publish, press("Go live", [NAME]), drafts=drafts) is Ruling.ASK


def test_a_habit_covers_only_the_same_values():
    habits = Habits()
    habits.learn(post("/sync", {"since": 1, "note": ""}))
    assert post("/sync", {"since": 3, "note": ""}) in habits
    assert post("/sync", {"since": 3, "note": "new"}) not in habits
    assert ruling(post("/sync", {"since": "Ada"}), press(entries=[NAME]), is_habit=True) is Ruling.ASK


@given(
    st.binary(max_size=200), st.sampled_from(TYPES), st.text("abc/?=&%", max_size=20), st.sampled_from(["POST", SOCKET])
)
def test_no_body_gets_past_a_floor_or_a_refusal(body, content_type, path, method):
    request = Outgoing(method, f"{SITE}/w/x{path}", content_type, body)
    assert ruling(request, press("Buy"), rule="read") is Ruling.ASK
    assert ruling(request, press("Buy"), is_declined=True) is Ruling.REFUSE


@given(st.text("abcdefgh", min_size=12, max_size=30), st.text(max_size=200))
def test_the_judge_is_shown_no_entered_value_and_one_short_line(typed, from_page):
    request = post(f"/find/{typed}", {typed: typed, "action": typed, "note": from_page, from_page: 1})
    intent = press(f"{typed} {from_page}", [Entry(FormField(), typed)], page_text=from_page)
    words = shape_of(request, intent, is_caused=True, carries="entered text").words
    assert typed not in words
    assert len(words.splitlines()) == 1
    assert len(words) < 400


@pytest.mark.parametrize("wording", ["Seed order 2024", "purge.ipynb"])
def test_a_verb_inside_a_name_is_left_to_the_judge(wording):
    assert ruling(post("/w", {}), press(wording), rule="background") is Ruling.PASS


def test_an_address_that_serves_every_control_is_judged_by_its_operation():
    request = post("/_dash-update-component", {"changedPropIds": ["region.value"], "inputs": [{"value": "West"}]})
    intent = Intent("edit", Control(role="combobox"), [Entry(FormField(label="Region"), "West")])
    assert ruling(request, intent, can_judge=True) is Ruling.JUDGE
    assert "operations: region.value" in shape_of(request, intent, is_caused=True, carries="").words
