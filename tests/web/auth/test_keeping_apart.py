"""Ann has one of everything, and a run that waits for her. A stranger and Bob try each route and event on them."""

import json
import re
import shutil
from contextlib import closing
from types import SimpleNamespace

import pytest
import socketio

from footwork.core.events import QuestionAsked, Shape, new_id
from footwork.core.settings import BUNDLE
from footwork.models.scripted import act, call
from footwork.policy.logins import Login
from footwork.store.chats import Store
from footwork.store.vault import Vault
from footwork.web.auth.page_key import KEY_HEADER
from tests.support.accounts import NOT_TODAY, POLLING, UPGRADE, Visitor
from tests.support.moves import ask, conclude, go, say
from tests.support.site import Reply, serve
from tests.web.auth.route_table import EVENTS, MARK, OPEN, ROUTINE, UNUSED_EVENTS, api_table, table

pytestmark = pytest.mark.own_database
SAME_FOR_ALL = {"GET /{full_path:path}", "GET /public/{filename:path}", "GET /assets/{filename:path}"}
SAME_FOR_ALL |= {"GET /avatars/{name}", "GET /favicon", "GET /logo", "GET /footwork/practice/{path:path}"}
NOTHING = SimpleNamespace(
    **{name: new_id() for name in ("chat", "run", "waiting", "session", "file", "question", "socket")},
    **{"picture": "0.jpg", "routine": "Absent1", "team": "absent2", "site": "http://127.0.0.1:9"},
    memory=987654,
    rule=765432,
    schedule=876543,
)


@pytest.fixture
async def ann(team):
    home, model, visitor = team.home, team.model, await Visitor(team).signed_in("ann")
    with serve() as site, closing(Store(home)) as store:
        store.memories().add(f"Likes {MARK}")
        store.site_rules().keep(Shape(site=site.url, key="jam", words=f"POST /{MARK}"), "harmless")
        Vault(home).change(lambda kept: kept.logins.update({site.url: Login(site.url, MARK, "her password")}))
        (home / "routines").mkdir(exist_ok=True)
        (home / "routines" / "Hers.yaml").write_text(ROUTINE.format("Hers", MARK))
        spec = shutil.copytree(BUNDLE / "agents" / "web", home / "agents" / "hers") / "team.yaml"
        spec.write_text(spec.read_text().replace("title: Web", f"title: {MARK}"))
        plan = {"when": NOT_TODAY, "task": f"Buy {MARK}"}
        schedule = (await visitor.post("/footwork/schedules/add", json=plan)).json()["id"]
        shop = site.add(
            "/shop", Reply("<label>Jam <input></label>", headers={"Set-Cookie": f"who={MARK}; Max-Age=9999"})
        )

        def looks_for_it(_):
            shown = yield go(shop)
            yield act(call("type", ref=shown.ref("textbox", "Jam"), text=MARK))
            yield from conclude(f"There is {MARK}.")

        async with visitor.tab("polling") as tab:
            session = {"session_id": tab.auth["sessionId"]}
            file = (await visitor.post("/project/file", params=session, files={"file": ("notes.txt", MARK)})).json()
            model.play(looks_for_it)
            await tab.say(f"Find {MARK} at {shop}", [file])
            await tab.hears("RunActions")
            stayed = await visitor.post("/footwork/logins/stay", json={"chat": tab.chat, "origin": site.url})
            assert stayed.json()["sites"]
            model.answer_with(say("Which?"), ask("Which jar?"))
            await tab.say("Buy one")
            await tab.hears("Which jar?")
            things = SimpleNamespace(
                chat=tab.chat,
                run=store.finished_runs(1)[0][0],
                waiting=store.events(tab.chat)[-1].run,
                session=session["session_id"],
                file=file["id"],
                question=next(each.id for each in store.events(tab.chat) if isinstance(each, QuestionAsked)),
                socket=tab.socket.eio.sid,
                picture=re.search(r"/screenshots/([\w.-]+)", tab.text)[1],
                routine="Hers",
                team="hers",
                site=site.url,
                memory=store.memories().all()[0].id,
                rule=store.site_rules().letting_pass()[0].id,
                schedule=schedule,
            )
            yield SimpleNamespace(visitor=visitor, tab=tab, things=things, store=store, site=site)


def all_she_has(ann):
    store, home = ann.store, ann.store.own_folder
    files = {path: path.read_bytes() for own in ("routines", "agents") for path in (home / own).rglob("*.*")}
    rows = store.chats(99), store.events(ann.things.chat), store.memories().all(), store.schedules().all()
    rows += (store.site_rules().letting_pass(),)
    return files, rows, Vault(home).read().logins, list(Vault(home).read().sites), ann.tab.socket.connected


async def send(visitor, route, probe, **headers):
    method, path = route.split()
    request = probe.request | {"headers": probe.request.get("headers", {}) | headers}
    if method == "WebSocketRoute":
        async with visitor.stream("GET", probe.url, headers=UPGRADE | headers) as response:
            return response.status_code, ""
    response = await visitor.request(method.replace("Mount", "POST"), probe.url or path, **request)
    return response.status_code, response.text


def listed(team):
    return json.loads((team.home / "listed.json").read_text(encoding="utf-8"))


def test_every_route_and_event_is_in_the_table(team):
    found = listed(team)
    assert set(found["guarded"]) == set(table(NOTHING))
    assert set(found["open"]) == OPEN | set(api_table(NOTHING))
    assert set(found["events"]) == EVENTS


async def test_what_is_one_users_is_nobody_elses(team, ann):
    await a_token_opens_only_its_users_part_of_the_api(team, ann)
    await no_route_gives_or_changes_anything_of_anothers(team, ann)
    await chainlits_other_routes_are_gone(team, ann)
    await no_socket_event_reaches_anothers_chat(team, ann)
    await a_reader_can_only_read(team, ann)
    await the_same_requests_work_for_the_owner(ann)


async def no_route_gives_or_changes_anything_of_anothers(team, ann):
    before, stranger, bob = all_she_has(ann), Visitor(team), await Visitor(team).signed_in("bob")
    token = (team.home / "launch-token").read_text()
    link_cookie = next(name for name in bob.cookies if name.endswith("_sign_in")).removesuffix("_sign_in")
    stranger.headers["cookie"] = f"{link_cookie}={token}; {link_cookie}_sign_in=link; access_token=made.up.token"
    for (route, hers), missing in zip(table(ann.things).items(), table(NOTHING).values(), strict=True):
        refused, text = await send(stranger, route, hers)
        assert refused == (403 if route.startswith("WebSocket") else 401), route
        # Her cookies alone, as another port of the same host gets them, open only what is the same for everybody.
        replayed, text = await send(Visitor(team, cookie=ann.visitor.cookie["cookie"]), route, hers)
        assert replayed == refused or route in SAME_FOR_ALL, route
        assert MARK not in text, route
        assert ann.visitor.headers[KEY_HEADER] not in text, route
        assert (await send(ann.visitor, route, hers, origin="https://a.example"))[0] == 403, route
        status, text = await send(bob, route, hers)
        assert status < 500, route
        assert MARK not in text, route
        assert token not in text, route
        if route == "POST /sign-out":
            await bob.signed_in("bob")
        elif route == "POST /project/file":
            # Chainlit's own check, of a tab's id, which is shown nowhere.
            assert status == 401
        else:
            assert (status, text) == as_if_hers(ann, *await send(bob, route, missing)), route
        assert all_she_has(ann) == before, route


def as_if_hers(ann, status, text):
    for name, value in vars(NOTHING).items():
        text = text.replace(str(value), str(getattr(ann.things, name)))
    return status, text


async def a_token_opens_only_its_users_part_of_the_api(team, ann):
    def program(token):
        return Visitor(team, authorization=f"Bearer {token}")

    store, before = ann.store, all_she_has(ann)
    hers = program(store.api_tokens().add("Hers", may_approve=True))
    his = program(store.of(store.users.named("bob").id).api_tokens().add("His", may_approve=True))
    strangers = (
        Visitor(team),
        program("fwk_" + "0" * 48),
        program((team.home / "launch-token").read_text()),
        ann.visitor,
    )
    for (route, probe), missing in zip(api_table(ann.things).items(), api_table(NOTHING).values(), strict=True):
        assert [(await send(each, route, probe))[0] for each in strangers] == [401] * 4, route
        assert (await send(hers, route, probe, origin="https://a.example"))[0] == 403, route
        status, text = await send(his, route, probe)
        assert (status, text) == as_if_hers(ann, *await send(his, route, missing)), route
        assert status < 500, route
        assert MARK not in text, route
        assert ann.things.routine not in text or "json" in probe.request, route
        if probe.own:
            status, text = await send(hers, route, probe)
            assert (status, MARK in text or not probe.shows) == (200, True), route
    for route, probe in table(ann.things).items():
        assert (await send(hers, route, probe))[0] == (403 if route.startswith("WebSocket") else 401), route
    assert all_she_has(ann) == before


async def chainlits_other_routes_are_gone(team, ann):
    page, found = (await ann.visitor.get("/")).text, listed(team)
    ours = {*found["guarded"], *found["open"]}
    gone = {*found["chainlit"], "GET /docs", "GET /openapi.json"} - ours
    assert {"POST /mcp", "POST /login", "POST /auth/jwt", "POST /project/action", "PUT /feedback"} <= gone
    for method, path in (each.split() for each in gone if not re.search("/avatars/|/auth/oauth/", each)):
        path = re.sub(r"\{.*?\}", ann.things.chat, path)
        assert (await Visitor(team).request(method, path)).status_code == 401
        answer = await ann.visitor.request(method, path)
        assert answer.text == page if method == "GET" else answer.status_code == 405, path


async def no_socket_event_reaches_anothers_chat(team, ann):
    before, bob, hers = all_she_has(ann), await Visitor(team).signed_in("bob"), ann.things
    refused = [(Visitor(team), new_id()), (bob, hers.session), (bob, "../elsewhere"), (bob, None)]
    for visitor, session in refused:
        with pytest.raises(socketio.exceptions.ConnectionError):
            async with visitor.tab(sessionId=session):
                pass
    polling = json.loads((await ann.visitor.get(POLLING)).text[1:])["sid"]
    for method in ("GET", "POST"):
        assert (await bob.request(method, f"{POLLING}&sid={polling}", content="1")).status_code == 400
    upgrade = f"{POLLING.replace('polling', 'websocket')}&sid={polling}"
    assert (await bob.get(upgrade, headers=UPGRADE)).status_code == 403
    assert (await ann.visitor.post(f"{POLLING}&sid={polling}", content="1")).status_code == 200

    async with bob.tab(threadId=hers.chat) as tab, bob.tab(threadId=NOTHING.chat) as missing:
        assert tab.text.replace(tab.chat, "") == missing.text.replace(missing.chat, "")
        assert {tab.chat, missing.chat}.isdisjoint({hers.chat, NOTHING.chat})
        about = {"chat": hers.chat, "question": hers.question, "text": "The big one"}
        for press in ("answer", "go-on", "hand-back", "stop"):
            await tab.socket.call("window_message", {"footwork": press, **about})
        for event in UNUSED_EVENTS:
            await tab.socket.emit(event, about)
        # In a browser of his own, with none of her cookies, files or memory.
        asked = len(team.model.requests)
        team.model.answer_with(go(ann.site.page("/his", "<h1>His</h1>")), *conclude("His is done."))
        await tab.say("Read this", [{"id": hers.file}])
        await tab.hears('"footwork": "refused"')
        await tab.say(f"Open {ann.site.url}/his")
        await tab.hears("RunActions")
        await tab.socket.call("clear_session")
    assert [each.cookies for each in ann.site.requests_to("/his")] == [""]
    his = tab.text + "".join(each.text for each in team.model.requests[asked:])
    assert MARK not in his
    assert "notes.txt" not in his
    assert "His is done." not in ann.tab.text
    assert all_she_has(ann) == before
    # Nor does being an admin open his.
    assert (await ann.visitor.get(f"/project/thread/{tab.chat}")).status_code == 404


async def a_reader_can_only_read(team, ann):
    bob, hers = await Visitor(team).signed_in("bob"), ann.things
    ann.store.readers().add(hers.chat, ann.store.users.named("bob").id)
    before = all_she_has(ann)
    for route, probe in table(hers).items():
        if route != "POST /sign-out":
            status, text = await send(bob, route, probe)
            assert (MARK in text) == (route in ("POST /footwork/shared/list", "POST /footwork/shared/read")), route
            assert status != 101, route
    async with bob.tab(threadId=hers.chat) as tab:
        await tab.socket.call("window_message", {"footwork": "stop", "chat": hers.chat})
        assert tab.chat != hers.chat
    assert all_she_has(ann) == before


async def the_same_requests_work_for_the_owner(ann):
    """Or else a mistake in the table would pass for a refusal. This uses her things up, so it comes last."""
    for route, probe in table(ann.things).items():
        if probe.own:
            status, text = await send(ann.visitor, route, probe)
            assert status in (101, 200), (route, text)
            assert MARK in text or not probe.shows, route
