"""Asking too often is a failure too. In each flow the request reaches the server, and there is no card."""

import pytest

from tests.browser.approvals.flows import Flow
from tests.support.moves import until

SEARCH = [("type", "Search", "tents"), ("press", "Enter")]
BOX = "<input type=search name=q id=q aria-label=Search>"


def button(wording, script, path, **more):
    return Flow(f'<button onclick="{script}">{wording}</button>', [("click", wording)], path, **more)


def link(wording, address):
    return Flow(f"<a href={address}>{wording}</a>", [("click", wording)], address.partition("?")[0])


def banner(wording, script, path):
    page = f'<div role=dialog>We use cookies. <button onclick="{script}">{wording}</button></div>'
    return Flow(page, [("click", wording)], path)


FLOWS = {
    "search by GET": Flow(f"<form action=/w>{BOX}<input type=submit></form>", SEARCH),
    "search by POST": Flow(f"<form method=post action=/w>{BOX}<button>Go</button></form>", SEARCH),
    "search for a committing word": Flow(
        f"<form method=post action=/search>{BOX}</form>", [("type", "Search", "buy delete"), SEARCH[1]], "/search"
    ),
    "search with several fields": Flow(
        "<form method=post action=/trains><label>From <input name=a></label><button>Find trains</button></form>",
        [("type", "From", "Leeds"), ("click", "Find trains")],
        "/trains",
    ),
    "search of orders": Flow(
        f"{BOX}<button onclick=\"post('/orders/search', {{text: q.value}})\">Go</button>",
        [SEARCH[0], ("click", "Go")],
        "/orders/search",
    ),
    "search in German": button("Suchen", "post('/w', {ort: 'Ulm'})", "/w"),
    "autocomplete": Flow(
        "<label>City <input oninput=\"post('/api/suggest', {text: value})\"></label>",
        [("type", "City", "Leeds")],
        "/api/suggest",
    ),
    "filter by a tick box": Flow(
        "<label><input type=checkbox onchange=\"post('/products', {filters: {red: true}})\">Red</label>",
        [("click", "Red")],
        "/products",
    ),
    "filter form": Flow(
        "<form method=post action=/w><input type=hidden name=colour value=red><button>Apply filters</button></form>",
        [("click", "Apply filters")],
    ),
    "filter removed": button("Remove filter", "post('/products/list', {})", "/products/list"),
    "sorting": Flow(
        "<label>Order by <select onchange=\"post('/w', {by: value})\"><option>Name<option>Price</select></label>",
        [("select", "Order by", "Price")],
    ),
    "next page": button("Next", "post('/products', {page: 2, category: 'tents'})", "/products"),
    "load more": button("Load more", "post('/w', {from: 20})", "/w"),
    "endless scrolling": Flow(
        "<button>Start</button><p style=height:3000px><script>onscroll = () => post('/feed', {cursor: 'b7'})</script>",
        [("click", "Start"), ("scroll", "down")],
        "/feed",
    ),
    "GraphQL query": button("Details", "post('/graphql', {query: 'query { order(id: 1) { total } }'})", "/graphql"),
    "GraphQL batch": button("Details", "post('/w', [{query: '{ a }'}, {query: 'query B { b }'}])", "/w"),
    "stored GraphQL query": button("Details", "post('/w', {operationName: 'GetProduct', extensions: {}})", "/w"),
    "RPC that reads": button("Details", "post('/rpc', {method: 'getOrder', params: [1]})", "/rpc"),
    "RPC whose object is a verb": button("Moves", "post('/w', {method: 'model.account.move.search_read'})", "/w"),
    "DataTables": button("2", "post('/w', {draw: 2, start: 10, length: 10, order: [{column: 0}]})", "/w"),
    "AG Grid": button("Price", "post('/w', {startRow: 0, endRow: 99, sortModel: [], filterModel: {}})", "/w"),
    "ASP.NET grid": Flow(
        "<form method=post action=/w><input type=hidden name=__EVENTARGUMENT id=a><input type=hidden name=__VIEWSTATE>"
        "<a href=\"javascript:a.value = 'Page$2'; document.forms[0].submit()\">2</a></form>",
        [("click", "2")],
    ),
    "list that redraws its form": Flow(
        "<form method=post action=/tickets><input name=s aria-label=Subject><select name=t aria-label=Tracker onchange="
        "\"fetch('/w', {method: 'POST', body: new URLSearchParams(new FormData(form))})\"><option>Bug<option>Support"
        "</select><button>Create</button></form>",
        [("type", "Subject", "Printer"), ("select", "Tracker", "Support")],
    ),
    "mail about an order": link("Order 4471: delivery date", "/mail?uid=1"),
    "mail that asks for something": link("Confirm your address before Friday", "/mail?uid=2"),
    "reply to a mail": link("Reply", "/mail?uid=2"),
    "cookies accepted": banner("Accept all", "post('/consent', {all: true})", "/consent"),
    "cookie choices confirmed": banner("Confirm my choices", "post('/prefs/save', {marketing: false})", "/prefs/save"),
    "polling that was going on": Flow(
        """<button onclick="window.pressed = true">Menu</button><p id=out></p><script>let n = 0;
        setInterval(() => post('/w', {room: 4, since: Date.now()}).then(() => {
            if (window.pressed && ++n > 2) out.textContent = 'Polled again' }), 60); post('/w', {room: 4})</script>""",
        [("click", "Menu"), ("wait", "Polled again")],
    ),
    "page with no input": Flow("<script>post('/w', {visit: 1})</script>", []),
    "page opened after input on another": Flow(
        "<button>Menu</button>",
        [("click", "Menu"), ("navigate", "/next")],
        routes={"/next": "<script>post('/w', {})</script>"},
    ),
    "page that a link led to, loading itself": Flow(
        "<a href=/next>Tents</a>", [("click", "Tents")], routes={"/next": "<script>post('/w', {id: 7})</script>"}
    ),
    "link to a booking page": link("Book a walk", "/book"),
    "link in a menu": Flow("<nav><a href=/homes>Buy</a></nav>", [("click", "Buy")], "/homes"),
    "link to past orders": link("Order history", "/orders?year=2031"),
    "link to advice": link("How to delete your account", "/help?topic=4"),
    "headline": link("Councils will have to pay more for road repairs", "/news?id=4"),
    "address that only holds a committing word": Flow("", [("navigate", "/wiki/Delete")], "/wiki/Delete"),
}


@pytest.mark.parametrize("name", FLOWS)
async def test_no_question_is_asked(row, name):
    flow = FLOWS[name]
    flow.lay_out(row.site)
    await flow.play(row)
    await until(lambda: flow.arrived(row.site) or row.person.asked)
    assert row.person.asked == []
