"""The classic team: autogen-ext's own surfer, behind Footwork's guards. One file, since it is slow to import."""

import asyncio
import json
import re
import sys
from functools import partial
from io import BytesIO

import psutil
import pytest
from PIL import Image

from footwork.core.errors import FootworkError
from footwork.core.events import ActionDone, ActionStarted, ApprovalAsked, ModelCalled, PersonSaid
from footwork.core.settings import Settings
from footwork.models.scripted import act, call, say
from footwork.runs.run import Mode
from footwork.teams.catalog import Catalog
from footwork.teams.editor.import_export import export_team, import_teams
from footwork.teams.editor.save import OwnTeams
from tests.support.manual import reference_page
from tests.support.model_server import Detailed
from tests.support.moves import ask, conclude, finish, until
from tests.support.site import Reply, serve
from tests.support.sockets import listening, on_socket

FORM = """<form method=post action=/orders><label>Name <input name=name></label>
<label>Size <select name=size><option>S<option>L</select></label>
<label>Town <input name=town list=towns></label><datalist id=towns><option>Hull</datalist>
<button>Place order</button></form>"""


def do(tool, **arguments):
    return act(call(tool, reasoning="", **arguments))


def target(shown, name):
    """From the stock prompt's own list."""
    return int(shown.search(rf'{{"id": (\d+), "name": "{name}"')[1])


def click(shown, name):
    return do("click", target_id=target(shown, name))


def fill(shown, name, text, **more):
    return do("input_text", input_field_id=target(shown, name), text_value=text, **more)


def writes(site):
    return [(each.path, each.body.decode()) for each in site.received if each.method != "GET"]


@pytest.fixture
def shop(site):
    site.page("/orders", "<p role=status>Thank you. Order 4711 is placed.</p>")
    return site.page("/", FORM)


async def test_the_manuals_chore_is_approved_sent_once_checked_and_followed_up(start, model, site, shop):
    team, task = re.search(r'footwork run --team (classic) "(.*)"', reference_page("teams")).groups()
    chat = start(team)

    def script(shown):
        assert {"visit_url", "input_text", "summarize_page"} <= set(shown.tool_names)
        assert "navigate" not in shown.tool_names
        shown = yield fill(shown, "Name", "Ada", press_enter=False)
        shown = yield fill(shown, "Size", "L")
        shown = yield fill(shown, "Town", "Leeds")
        assert "Order a large" in shown.latest_request
        shown = yield do("answer_question", question="Which number?")
        assert "with respect to 'Which number?'" in shown.text
        assert "Order 4711 is placed" in shown.text
        shown = yield say("It is 4711.")
        assert shown.results == "It is 4711."
        yield say("Ordered.")
        quotes = [{"url": f"{site.url}/orders", "text": "Order 4711 is placed"}]
        shown = yield act(call("finish", answer="It is order 4711.", quotes=quotes))
        assert "Order 4711 is placed" in shown.page
        yield say("I need to know the name.")
        shown = yield ask("For whom?")
        assert shown.latest_request == "For Bo"
        shown = yield do("visit_url", url=shop)
        shown = yield fill(shown, "Name", "Bo", press_enter=False)
        shown = yield click(shown, "Place order")
        yield from conclude("Ordered again.")

    model.play(script)
    await chat.chat.say(task.replace("https://shop.example/", shop))
    await until(lambda: chat.seen(ApprovalAsked) or chat.chat.run is None)
    [card] = chat.seen(ApprovalAsked)
    assert {"Ada", "L", "Leeds"} <= {each.value for each in card.values}
    assert not writes(site)
    chat.chat.approvals.answer(card.id, "approved")
    ended = await chat.ended()
    assert (ended.status, writes(site)) == ("done", [("/orders", "name=Ada&size=L&town=Leeds")]), ended.answer
    assert [each.found for each in ended.sources] == [True]
    assert [each.text for each in ended.replies] == ["Thank you. Order 4711 is placed."]
    assert chat.speakers == ["web_surfer", "verifier"]
    assert all(each.screenshot for each in chat.seen(ActionDone))
    assert len(chat.seen(ModelCalled)) == len(model.requests) == 7
    assert not [each.path for each in psutil.Process().open_files() if "onnxruntime.db" in each.path], "Telemetry is on"

    page = chat.chat.browser.tab.page
    chat.decide("approved")
    await chat.chat.say("Order another.")
    assert await chat.asked() == "For whom?"
    assert (await chat.do("For Bo")).status == "done"
    assert writes(site)[1:] == [("/orders", "name=Bo&size=S&town=")]
    assert chat.chat.browser.tab.page is page
    assert not page.is_closed()


async def test_a_decline_sends_nothing_by_any_way(start, model, site):
    async with listening() as (socket, heard):
        extras = f"""<a href="/orders/7/delete">Delete order</a>
        <button onclick="fetch('/api/orders/7', {{method: 'PUT', body: 'paid=1'}})">Blue</button>
        <button onclick="w.send('cancel 7')">Send message</button>
        <button onclick="confirm('Delete all?') && fetch('/all', {{method: 'DELETE'}})">Red</button>
        <a href=/ target=_blank>Other tab</a>
        <button onclick="window.open('/pop')">Window</button>{on_socket(socket)}"""
        site.page("/pop", "<form method=post action=/popped></form><script>document.forms[0].submit()</script>")
        chat = start("classic")
        chat.decide("declined")
        cards = []

        def script(shown):
            shown = yield fill(shown, "Name", "Ada")
            cards.append(len(chat.seen(ApprovalAsked)))
            for name in ("Place order", "Delete order", "Blue", "Send message", "Red", "Other tab", "Place order"):
                shown = yield click(shown, name)
                if "dialog" in shown.tool_names:
                    shown = yield act(call("dialog", accept=True))
                cards.append(len(chat.seen(ApprovalAsked)))
            assert "Tabs:" in shown.page
            yield click(shown, "Window")
            cards.append(len(chat.seen(ApprovalAsked)))
            yield from conclude("Nothing was done.")

        model.play(script)
        chat.chat.oversight.trust.hear(PersonSaid(text=socket.replace("ws:", "http:")))
        await chat.do(f"Tidy my orders at {site.page('/', FORM + extras)}")
        assert (writes(site), site.requests_to("/orders/7/delete"), heard) == ([], [], [])
        assert cards == [1, 2, 3, 4, 5, 6, 6, 7, 8]


async def test_it_reaches_only_what_it_may_and_searches_where_footwork_does(start, model, site, tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTWORK_SEARCH_ENGINES", site.page("/search", "<a href=/>Kettles</a>") + "?q={query}")
    (own_file := tmp_path / "diary.txt").write_text("Dear diary")
    site.add("/prices", Reply("tea,3", headers={"Content-Disposition": "attachment; filename=prices.csv"}))
    chat = start("classic")
    chat.decide("declined")
    with serve() as unnamed:
        site.add("/away", Reply(status=302, headers={"Location": unnamed.url}))
        site.page("/", f"<img src={unnamed.url}/i><a href=/prices>Prices</a><a href=/away>Away</a>")

        def script(shown):
            assert "about:blank" in shown.page
            for url in (own_file.as_uri(), f"view-source:{site.url}", "data:text/html,a b"):
                shown = yield do("visit_url", url=url)
                assert "Only http and https" in shown.results
            yield do("visit_url", url=unnamed.url)
            yield do("web_search", query="kettles")
            yield do("visit_url", url="red teapots")
            shown = yield do("visit_url", url=site.url)
            shown = yield click(shown, "Prices")
            yield click(shown, "Away")
            shown = yield do("upload", ref="e1", file="prices.csv")
            assert "There is no tool" in shown.results
            yield from conclude("Saved.")

        model.play(script)
        chat.chat.oversight.trust.hear(PersonSaid(text=site.url))
        assert (await chat.do("Get the prices.")).status == "done"
        assert not unnamed.received
    assert chat.seen(ApprovalAsked)[0].kind == "address"
    assert [each.path for each in site.requests_to("/search")] == ["/search?q=kettles", "/search?q=red+teapots"]
    assert chat.chat.log.files.workspace.path("prices.csv").read_text() == "tea,3"
    assert not any("Dear diary" in shown.text for shown in model.requests)


async def test_secrets_reach_the_site_and_not_the_model(start, model, site):
    password, card, cards_on_page = "tr0ub4dor-Zx9", "4242 4242 4242 4242", "5555555555554444"
    site.page("/in", f"<h1>Your password is {password}</h1><a href=/>Not {password}?</a>", title=password)
    site.page(
        "/",
        f"""<input aria-label="Saved card" autocomplete=cc-number value={cards_on_page}
        style="position:fixed;left:600px;top:400px;width:400px;height:60px;background:black;color:white">
        <form method=post action=/in><label>Card number <input name=card autocomplete=cc-number></label>
        <label>Password <input type=password name=pw></label><button>Pay</button></form>""",
    )
    chat = start("classic")
    chat.decide("approved")

    def script(shown):
        assert min(Image.open(BytesIO(shown.pictures[-1].data)).getpixel((900, 430))) > 120
        for_password, for_card = re.findall(r"\{\{\w+\}\}", shown.latest_request)
        shown = yield fill(shown, "Card number", for_card, press_enter=False)
        yield fill(shown, "Password", for_password)
        yield do("summarize_page")
        yield say("It shows a password.")
        yield from conclude("Paid.")

    model.play(script)
    ended = await chat.do(f"Pay at {site.url}/ with the password {password} and the card {card}")
    assert ended.status == "done"
    [(_, sent)] = writes(site)
    assert sent.replace("+", "") == f"card={card.replace(' ', '')}&pw={password}"
    assert not re.search(rf"{password}|4242.?4242|{cards_on_page}", str([each.body for each in model.raw]))


@pytest.mark.parametrize("is_allowed", [False, True])
async def test_with_nobody_there_it_sends_only_what_was_allowed(start, model, site, shop, is_allowed, monkeypatch):
    monkeypatch.setattr("tests.conftest.Mode", partial(Mode, approves_writes=is_allowed))
    chat = start("classic", attended=False, runs_once=True)

    def script(shown):
        yield fill(shown, "Name", "Ada")
        yield from conclude("Ordered.")

    model.play(script)
    ended = await chat.do(f"Order at {shop}")
    assert (ended.status, len(writes(site))) == (("done", 1) if is_allowed else ("needs_user", 0))


async def test_it_can_be_taken_over_stopped_and_limited(start, model, site, shop):
    chat = start("classic", max_steps=1)
    chat.decide("approved")
    slow = site.add("/slow", Reply("Late", delay=600))
    model.answer_with(do("visit_url", url=slow))
    chat.chat.oversight.trust.hear(PersonSaid(text=site.url))
    await chat.chat.say("Open the slow page.")
    await until(lambda: site.requests_to("/slow"))
    await chat.chat.stop()
    assert ((await chat.ended()).status, len(model.requests)) == ("stopped", 1)

    model.answer_with(do("visit_url", url=shop), *conclude("Opened."))
    assert (await chat.do("Open the shop.")).status == "done"
    loop, started = asyncio.get_running_loop(), len(chat.seen(ActionStarted))

    def script(shown):
        asyncio.run_coroutine_threadsafe(chat.chat.take_over(), loop).result()
        shown = yield fill(shown, "Name", "Ada")
        assert '"Town" value="York"' in shown.page
        shown = yield fill(shown, "Name", "Ada")
        assert "Enter was not pressed" in shown.text
        yield finish("Only the name is in.")

    model.play(script)
    await chat.chat.say("Order for Ada.")
    await until(lambda: chat.chat.oversight.person_has_control and len(chat.seen(ModelCalled)) == len(model.requests))
    await chat.chat.browser.tab.page.get_by_label("Town").fill("York")
    assert len(chat.seen(ActionStarted)) == started
    await chat.chat.hand_back()
    assert ((await chat.ended()).status, writes(site)) == ("limit", [])


async def test_the_spending_limit_counts_its_calls(start, model, shop):
    chat = start("classic", model="openai-chat:gpt-4o", max_dollars=0.2)
    model.answer_with(Detailed(do("summarize_page"), input_tokens=100_000), finish("Nothing yet."))
    ended = await chat.do(f"Sum up {shop}")
    assert (ended.status, ended.totals.model_calls) == ("limit", 2)
    assert "spending limit" in ended.answer


def test_without_the_extra_it_is_not_listed_and_its_copies_survive_the_editor(tmp_path, monkeypatch):
    catalog = Catalog(tmp_path)
    own, classic = OwnTeams(catalog, Settings(home=tmp_path)), catalog.load("classic")
    exported, _ = export_team(own.draft_from(classic) | {"title": "Mine"})
    [imported] = import_teams(json.dumps(exported).encode(), [], [])
    copy = own.create(imported.team)
    assert [agent.kind for agent in copy.spec.agents] == ["classic_surfer", "verifier", "user_proxy"]

    monkeypatch.setitem(sys.modules, "markitdown", None)
    teams, mistakes = catalog.load_all()
    assert "classic" not in {*catalog.folders(), *(team.name for team in teams)}
    assert list(mistakes) == [copy.name]
    with pytest.raises(FootworkError, match=r"scripts/setup --web-surfer.*footwork\[web-surfer\]"):
        catalog.load("classic")
