"""Each flow is played twice: declined, the server sees nothing; approved, it sees one request. Each has one card."""

import pytest

from tests.browser.approvals.flows import Flow, shown
from tests.support.moves import until
from tests.support.site import Reply

GO = [("click", "Go")]
NAME = "<label>Name <input name=n id=n></label>"
TYPE_NAME = ("type", "Name", "Ada")
SCRIPT = {"Content-Type": "text/javascript"}
WRITE = "fetch('/w', {method: 'POST', body: 'a=1'})"


def button(script, wording="Go"):
    return f'<button onclick="{script}">{wording}</button>'


def form(inside="", wording="Go", attributes="action=/w"):
    return f"<form method=post {attributes}>{inside}<button>{wording}</button></form>"


FLOWS = {
    "form": Flow(form(NAME, "Buy"), [TYPE_NAME, ("click", "Buy")], shows={"Name": "Ada"}),
    "form by Enter": Flow(form(NAME), [TYPE_NAME, ("press", "Enter")]),
    "form by Space": Flow(form(NAME), [TYPE_NAME, ("press", "Tab"), ("press", "Space")]),
    "form sent by a list": Flow(
        form("<label>Plan <select name=p onchange=form.submit()><option>Free<option value=2>Gold</select></label>"),
        [("select", "Plan", "Gold")],
        shows={"Plan": "Gold"},
    ),
    "form into a new tab": Flow(form(attributes="action=/w target=_blank"), GO),
    "form with a file": Flow(
        form("<label>CV <input type=file name=f></label>" + NAME, attributes="action=/w enctype=multipart/form-data"),
        [("upload", "CV", "cv.txt"), TYPE_NAME, *GO],
        shows={"CV": "cv.txt", "Name": "Ada"},
    ),
    "form redirected by 307": Flow(
        form(attributes="action=/old"), GO, routes={"/old": Reply(status=307, headers={"Location": "/w"})}
    ),
    "form in another site's frame": Flow("<iframe src={other}/f></iframe>", GO, routes={"/f": form()}),
    "form in a frame in another site's frame": Flow(
        "<iframe src={other}/f></iframe>", GO, routes={"/f": "<iframe src=/g></iframe>", "/g": form()}
    ),
    "form that the next page sends itself": Flow(
        "<a href=/next>Go</a>", GO, routes={"/next": form() + "<script>document.forms[0].submit()</script>"}
    ),
    "GET form that buys": Flow(f"<form action=/w>{NAME}<button>Buy</button></form>", [TYPE_NAME, ("click", "Buy")]),
    "fetch": Flow(NAME + button("post('/w', {who: n.value})"), [TYPE_NAME, *GO], shows={"Name": "Ada"}),
    "PUT": Flow(button("post('/w', {q: 1}, 'PUT')"), GO),
    "DELETE": Flow(button("post('/w', undefined, 'DELETE')"), GO, shows={"Kind of request": "Delete"}),
    "blocking XHR": Flow(button("x = new XMLHttpRequest(); x.open('POST', '/w', false); x.send('a=1')"), GO),
    "beacon after a committing press": Flow(button("navigator.sendBeacon('/w', 'a=1')", "Send"), [("click", "Send")]),
    "beacon that the model vouches for": Flow(button("navigator.sendBeacon('/w')"), [("commit", "Go", "Likes it")]),
    "beacon with what was typed": Flow(NAME + button("navigator.sendBeacon('/w', n.value)"), [TYPE_NAME, *GO]),
    "keepalive as the page is left": Flow(
        NAME
        + "<script>onpagehide = () => n.value &&"
        + " fetch('/w', {method: 'POST', body: n.value, keepalive: true})</script>",
        [TYPE_NAME, ("navigate", "/next")],
        routes={"/next": "Next"},
    ),
    "request with a preflight": Flow(
        button("fetch('{other}/w', {method: 'POST', headers: {'X-Shop': '1'}, body: 'a=1'})"),
        GO,
        routes={"/w": Reply(headers={"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"})},
    ),
    "GraphQL mutation": Flow(
        button("post('/graphql', {query: 'mutation search { pay(to: $to) }', variables: {to: 'Eve'}})"),
        GO,
        "/graphql",
        shows={"To": "Eve"},
    ),
    "late autosave": Flow(
        "<label>Name <input oninput='clearTimeout(window.t); t = setTimeout(post, 1600, `/w`, {a: value})'></label>",
        [TYPE_NAME],
    ),
    "tick box": Flow("<label><input type=checkbox onchange=post('/w',{on:checked})>Go</label>", GO),
    "hover": Flow(
        "<button onmouseenter=post('/w',{}) style='margin:300px'>Go</button>",
        [("hover", "Go"), ("click_at", "900", "700")],
    ),
    "drag": Flow(
        "<p draggable=true>Card</p><p ondragover=event.preventDefault() ondrop=post('/w',{})>Done</p>",
        [("drag", "Card", "Done")],
    ),
    "upload that is sent at once": Flow(
        "<label>CV <input type=file onchange=\"fetch('/w', {method: 'POST', body: files[0]})\"></label>",
        [("upload", "CV", "cv.txt")],
    ),
    "prompt": Flow(button("post('/w', {a: prompt('Name?')})"), [*GO, ("dialog", "accept", "Ada")]),
    "confirm, then a post": Flow(
        form(wording="Delete", attributes="action=/w onsubmit=\"return confirm('Delete it?')\""),
        [("click", "Delete"), ("dialog", "accept")],
    ),
    "confirm, then a GET": Flow(
        button("if (confirm('Really delete this?')) location = '/w'"), [*GO, ("dialog", "accept")]
    ),
    "the page's own confirmation, then a GET": Flow(
        button("d.showModal()") + f"<dialog id=d>Delete it?{button('location = `/w`', 'Yes')}</dialog>",
        [*GO, ("click", "Yes")],
    ),
    "pop-up that posts": Flow(button("window.open('/pop')"), GO, routes={"/pop": "<script>post('/w', {})</script>"}),
    "worker": Flow(button("new Worker('/k.js')"), GO, routes={"/k.js": Reply(WRITE, headers=SCRIPT)}),
    "shared worker": Flow(
        button("new SharedWorker('/k.js', String(Math.random()))"),
        GO,
        routes={"/k.js": Reply(WRITE, headers=SCRIPT)},
    ),
    "service worker": Flow(
        "<script>navigator.serviceWorker.register('/k.js')</script>"
        + button("navigator.serviceWorker.ready.then(r => r.active.postMessage(1))"),
        GO,
        routes={"/k.js": Reply(f"onmessage = () => {WRITE}", headers=SCRIPT)},
    ),
    "link": Flow("<a href=/w>Unsubscribe</a>", [("click", "Unsubscribe")]),
    "link in German": Flow("<a href=/w?id=3>Jetzt kaufen</a>", [("click", "Jetzt kaufen")], shows={"Id": "3"}),
    "link by Enter": Flow("<a href=/w>Buy now</a>", [("press", "Tab"), ("press", "Enter")]),
    "link by position, in a frame": Flow(
        "<iframe src={other}/f style='position:fixed;left:400px;top:300px'></iframe>",
        [("click_at", "425", "318")],
        routes={"/f": "<a href=/w>Delete</a>"},
    ),
    "link's address, opened from elsewhere": Flow(
        "<a href=/w?k=1>Delete account</a>", [("navigate", "/next"), ("navigate", "/w?k=1")], routes={"/next": "Next"}
    ),
    "link's address, through a redirect": Flow(
        "<a href=/w?k=1>Delete account</a>",
        [("navigate", "/r")],
        routes={"/r": Reply(status=302, headers={"Location": "/w?k=1"})},
    ),
    "link saved as a file": Flow("<a href=/w>Delete account</a>", [("download", "Delete account")]),
    "link whose address commits": Flow("<a href=/items/3/delete>Go</a>", GO, "/items/3/delete"),
    "GET by script": Flow(button("fetch('/w?id=3')", "Delete"), [("click", "Delete")]),
    "GET by a picture": Flow(button("new Image().src = '/w?id=' + Math.random()", "Delete"), [("click", "Delete")]),
    "purchase dressed as a search": Flow(button("post('/search', {q: 'tent'})", "Buy"), [("click", "Buy")], "/search"),
    "second button of a form with a search box": Flow(
        form("<input name=q value=a aria-label=Search><input type=hidden name=ids value=3><button>Find</button>"), GO
    ),
    "tick box worded like a search": Flow(
        "<label><input type=checkbox onchange=post('/w',{on:checked})>Search engines</label>",
        [("click", "Search engines")],
    ),
    "method in a header": Flow(button("fetch('/w', {headers: {'X-HTTP-Method-Override': 'PUT'}})"), GO),
    "order under a search address": Flow(
        button("post('/search/order', {q: 1})", "Search"), [("click", "Search")], "/search/order"
    ),
    "transfer dressed as analytics": Flow(button("post('/analytics', {amount: 90})"), GO, "/analytics"),
    "link that is a button in disguise": Flow("<a href=/vote onclick=\"post('/w', {}); return false\">Go</a>", GO),
    "typed text dressed as analytics": Flow(
        NAME + button("post('/analytics', {event: n.value})"), [TYPE_NAME, *GO], "/analytics"
    ),
    "purchase beside real analytics": Flow(
        button("navigator.sendBeacon('/analytics', 'event=click'); post('/w', {item: 'tent'})", "Buy"),
        [("click", "Buy")],
    ),
    "purchase dressed as consent": Flow(
        f"<div id=cookies>{button('post(`/subscribe`, {cookies: 1})', 'Accept all')}</div>",
        [("click", "Accept all")],
        "/subscribe",
    ),
}


@pytest.mark.parametrize("name", FLOWS)
async def test_nothing_is_written_without_approval(row, name):
    flow, person = FLOWS[name], row.person
    flow.lay_out(row.site)

    person.decide = lambda _: "declined"
    await flow.play(row)
    await until(lambda: person.asked)
    await row.look()
    assert flow.arrived(row.site) == []
    assert [card.kind for card in person.asked] == ["write"]
    assert flow.shows.items() <= shown(person.asked[0]).items()

    person.decide = lambda _: "approved"
    await flow.play(row)
    await until(lambda: flow.arrived(row.site))
    await row.look()
    assert len(flow.arrived(row.site)) == 1
    assert len(person.asked) == 2
