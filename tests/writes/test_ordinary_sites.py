"""What honest sites send: writes that hold a harmless word, reads that hold an alarming one, and their cards."""

import json

import pytest

from footwork.policy.card_values import MASK, card_values
from footwork.policy.intent import Control, FormField, Intent
from footwork.policy.outgoing import Outgoing
from footwork.policy.request_words import address_commits
from footwork.policy.writes import Habits, judge_write

SITE = "https://shop.example"
BOX = FormField(names=["q"], label="Search", value="tent", searches=True)
NAME = FormField(names=["n"], label="Name", value="Ada")


def post(path, data, **more):
    return Outgoing("POST", SITE + path, "application/json", json.dumps(data).encode(), **more)


def stored(name, /, **variables):
    return post("/graphql", {"operationName": name, "variables": variables, "extensions": {}})


def press(wording="Go", typed=(), **control):
    return Intent("press", Control(wording=wording, **control), list(typed))


def judged(request, intent, touch="input"):
    return judge_write(request, intent, touch, Habits())


def rows(request, *fields):
    return [(each.label, each.value) for each in card_values(request, fields)[:-1]]


@pytest.mark.parametrize(
    ("request_", "intent"),
    [
        (post("/api/orders/7/status", {"status": "refunded"}), press()),
        (post("/api/users/7/status", {}), press()),
        (post("/api/users/ada/status", {"active": False}), press()),
        (post("/api/list/3", {"title": "Milk"}), Intent("edit")),
        (post("/api/parcels/7/tracking", {"code": "AB"}), press()),
        (post("/admin/logs/clear", {}), press()),
        (post("/admin/logs/rotate", {}), press()),
        (post("/api/log", {"hours": 8}), press()),
        (post("/api/cards/7", {"limit": 5000}), press()),
        (post("/admin/users", {"q": "", "ids": 3}), press(in_search=True)),
        (post("/admin/users", {"q": "ada", "ids": 3}), press("Make admin", in_search=True)),
        (post("/admin/users", {"q": "ada", "action": "promote"}), press(in_search=True)),
        (post("/api/me", {"on": True}), press("Let people find me by phone")),
        (post("/api/me", {"on": True}), press("Search engines may index this", toggles=True)),
        (stored("ChangeOrderStatus"), press()),
        (stored("LikeSearchResult"), press()),
        (stored("cartLinesAdd"), press()),
        (stored("SearchPrefsMutation"), press()),
        (stored("GetOrCreateCart"), press()),
        (stored("UserDetails"), press("Save")),
        (stored("UserDetails", name="Ada"), press(typed=[NAME])),
        (post("/search", {"_method": "patch", "q": "x"}), press("Search")),
        (post("/search", {"q": "x"}, method_override="DELETE"), press("Search")),
    ],
)
def test_writes_that_look_like_reads(request_, intent):
    assert judged(request_, intent) == "ask"


@pytest.mark.parametrize(
    ("request_", "intent"),
    [
        (post("/api/v2/orders/list", {"page": 2}), press()),
        (post("/api/status", {}), press()),
        (post("/places/auto-complete", {"text": "Lee"}), Intent("edit")),
        (post("/products", {}), press("Clear filters")),
        (post("/collect", {"closed": "banner"}), press("Close")),
        (post("/consent/reject", {}), press("Reject all", in_consent=True)),
        (stored("ProductReviews", id=7), press("Reviews")),
        (stored("BasketQuery", name="Ada"), press(typed=[NAME])),
        (post("/api/event", {"n": "pageview", "u": SITE}), press("Specs")),
        (post("/matomo.php?e_c=tab&idsite=1&rec=1", {}), press("Specs")),
        (post("/api/search/messages", {"q": "tent"}), press(typed=[BOX])),
    ],
)
def test_reads_that_look_like_writes(request_, intent):
    assert judged(request_, intent) == "pass"


@pytest.mark.parametrize(
    "intent", [*map(press, ["Refund", "Ban", "Clear all", "Close ticket", "Reject"]), Intent(is_confirmed=True)]
)
def test_nothing_passes_unseen_after_an_action_that_changes(intent):
    assert judged(post("/api/status", {}), intent) == "doubt"


@pytest.mark.parametrize(
    ("path", "intent", "verdict"),
    [
        ("/w", press("Tents", link=f"{SITE}/tents"), "pass"),
        ("/w", press("Search", [BOX]), "pass"),
        ("/w", press("Continue"), "ask"),
        ("/w", Intent(typed=[NAME]), "ask"),
        ("/api/sessions/9/complete", press("Tents", link=f"{SITE}/tents"), "ask"),
        ("/api/checkouts/9", press("Tents", link=f"{SITE}/tents"), "ask"),
    ],
)
def test_the_next_page_loads_freely_only_after_a_link_or_a_search(path, intent, verdict):
    assert judged(post(path, {}), intent.on_next_page(), "led") == verdict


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
    assert address_commits(Outgoing("GET", SITE + address)) == commits


@pytest.mark.parametrize(
    ("wording", "path", "commits"),
    [
        ("Buy", "/homes", False),
        ("Transfer news", "/football/transfers", False),
        ("Buy", "/homes?id=3", True),
        ("Buy", "/homes/3", True),
        ("Buy", "/quick-buy", True),
        ("Delete account", "/bye", True),
    ],
)
def test_links_in_a_menu(wording, path, commits):
    intent = press(wording, link=SITE + path, in_menu=True, menu_links=[(wording, SITE + path)])
    assert intent.commits == bool(intent.control.links) == commits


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
