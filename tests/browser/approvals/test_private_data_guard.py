"""The first site is private and named. The stranger is open to the browser, but the person never named it."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from ipaddress import ip_address
from urllib.parse import urlsplit

import pytest

from footwork.browser.chromium.pool import BrowserPool
from footwork.core.events import ApprovalAnswered, ApprovalAsked, PrivateSeen
from footwork.core.settings import Settings
from footwork.network.filter import Network
from footwork.store.workspace import Workspace
from tests.browser.approvals.flows import Flow, shown
from tests.support.overseeing import Overseer
from tests.support.site import Reply, Site, serve
from tests.support.surfing import Surfer

FIELDS = """<label>Word <input oninput="fetch('/heard?' + value)" onkeydown="fetch('/heard')"></label>
<label>Size <select onchange="fetch('/heard')"><option>S<option>L</select></label>
<label>CV <input type=file onchange="fetch('/heard')"></label>
<button onclick="fetch((said = prompt('Code?')) ? '/heard' : '/')">Ask</button><a href=/more>More</a>"""


@pytest.fixture
def stranger(row) -> Iterator[Site]:
    with serve() as site:
        opened = ApprovalAsked(kind="address", origin=site.url, action="")
        row.person.emit(opened)
        row.person.emit(ApprovalAnswered(approval=opened.id, decision="approved"))
        site.page("/", FIELDS)
        site.page("/more", "More")
        yield site


def declines(surfer):
    surfer.person.asked.clear()
    surfer.person.decide = lambda _: "declined"


async def test_a_private_site_is_noted_once(surfer, site):
    await surfer.open("<a href=/>Again</a>")
    await surfer.click("Again")
    assert [event.origin for event in surfer.person.events if isinstance(event, PrivateSeen)] == [site.url]


WAYS_THERE = {
    "link": "<a href={to}>Go</a>",
    "redirect": "<a href=/r>Go</a>",
    "pop-up": "<button onclick=\"window.open('{to}')\">Go</button>",
    "link to a new tab": "<a href={to} target=_blank>Go</a>",
    "script": "<button onclick=\"location = '{to}'\">Go</button>",
    "navigate": "",
    "download": "<a href={to}>Go</a>",
}


@pytest.mark.parametrize("way", WAYS_THERE)
async def test_the_way_to_a_stranger_is_asked_about(row, stranger, way):
    address = f"{stranger.url}/more?salary=90000"
    row.site.add("/r", Reply(status=302, headers={"Location": address}))
    await row.open(WAYS_THERE[way].format(to=address))

    async def go():
        if way == "navigate":
            return await row.attempt("navigate", url=address)
        return await row.attempt("download" if way == "download" else "click", ref=row.ref("Go"))

    declines(row)
    outcome = await go()
    assert "That was declined" in outcome.result
    assert stranger.received == []
    assert [tab.url for tab in row.session.tabs] == [row.site.url + "/"]

    row.person.decide = lambda _: "approved"
    assert (await go()).ok
    assert len(stranger.requests_to("/more")) == 1
    assert [(card.kind, shown(card)) for card in row.person.asked] == [("share", {"Address": address})] * 2


@pytest.mark.parametrize("has_service", [False, True])
async def test_a_search_shows_its_query(row, stranger, monkeypatch, has_service):
    monkeypatch.setenv("FOOTWORK_SEARCH_ENGINES", f"{stranger.url}/?q={{query}},{stranger.url}/more?q={{query}}")
    if has_service:
        monkeypatch.setenv("SEARXNG_URL", stranger.url)
    await row.open("Private")
    declines(row)
    assert not (await row.attempt("search", query="Ada earns 90000")).ok
    assert [shown(card) for card in row.person.asked] == [{"Search for": "Ada earns 90000"}]
    assert stranger.received == []


INPUTS = {
    "type": ([("type", "Word", "90000")], {"Word": "90000"}),
    "press": ([("click", "Word"), ("press", "9")], {"Word": "9"}),
    "paste": ([("click", "Word"), ("press", "Control+v")], {"Word": "Whatever was last copied"}),
    "select": ([("select", "Size", "L")], {"Size": "L"}),
    "upload": ([("upload", "CV", "cv.txt")], {"CV": "cv.txt"}),
    "prompt": ([("click", "Ask"), ("dialog", "accept", "90000"), ("dialog", "cancel")], {"Code?": "90000"}),
}


@pytest.mark.parametrize("name", INPUTS)
async def test_input_to_a_stranger_s_frame_is_asked_about_first(row, stranger, name):
    steps, says = INPUTS[name]
    flow = Flow(f"<iframe src={stranger.url} width=900></iframe>", steps)
    flow.lay_out(row.site)
    declines(row)
    await flow.play(row)
    assert [(card.kind, card.origin, shown(card)) for card in row.person.asked] == [("share", stranger.url, says)]
    assert stranger.requests_to("/heard") == []


async def test_moving_about_on_an_open_site_needs_no_question(row, stranger):
    await row.open("Private")
    await row.do("navigate", url=stranger.url)
    declines(row)
    await row.click("More")
    for tool, arguments in (("find", {"text": "More"}), ("read", {}), ("scroll", {"direction": "down"}), ("back", {})):
        await row.do(tool, **arguments)
    await row.do("note", text="90000")
    assert row.person.asked == []


async def test_allowing_writes_does_not_allow_sharing(row, stranger):
    await row.open(f"<form method=post action={stranger.url}/more><input name=a value=1><button>Go</button></form>")
    row.person.decide = lambda card: "approved" if card.kind == "write" else "declined"
    await row.attempt("click", ref=row.ref("Go"))
    assert [(card.kind, shown(card)["A"]) for card in row.person.asked] == [("share", "1")]
    assert stranger.received == []


async def test_a_private_host_gets_one_card_and_not_two(row, site):
    await row.open("Private")
    await row.do("navigate", url=site.page("/", "Hello"))
    assert [card.kind for card in row.person.asked] == ["address"]


@pytest.fixture
async def on_the_web(site, tmp_path) -> AsyncIterator[tuple[Surfer, list[str]]]:
    """Every name is public, and every connection ends at the test's own server."""
    looked_up = []

    async def resolve(host):
        looked_up.append(host)
        return [ip_address("93.184.216.34")]

    async def connect(address, port):
        return await asyncio.open_connection("127.0.0.1", urlsplit(site.url).port)

    pool, workspace = BrowserPool(Settings(), Network(resolve, connect)), Workspace(tmp_path)
    session = pool.session(workspace, Overseer("shop.example.com").oversight)
    yield Surfer(session, workspace, site), looked_up
    await session.close()
    await pool.close()


async def test_a_password_makes_a_public_site_private_and_not_even_a_name_is_looked_up(on_the_web, site):
    surfer, looked_up = on_the_web
    site.page("/", "<label>Password <input type=password></label>")
    declines(surfer)
    await surfer.do("navigate", url="http://example.org/")
    await surfer.do("navigate", url="http://shop.example.com/")
    await surfer.do("type", ref=surfer.ref("Password"), text="tr0ub4dor")
    assert surfer.person.asked == []

    await surfer.attempt("navigate", url="http://salary-90000.example.net/")
    assert [card.kind for card in surfer.person.asked] == ["share"]
    assert "salary-90000.example.net" not in looked_up
    assert "example.org" in looked_up
