"""Several servers, other people in them, and those that are refused."""

import logging
import socket
import traceback

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.async_api import async_playwright

from footwork.browser.remote.addresses import servers_in
from footwork.browser.remote.guard_check import faults_in, server_flags, switches_in
from footwork.core.errors import FootworkError
from footwork.core.settings import Settings
from tests.browser.remote.servers import Cable, browser_server
from tests.support.moves import until


@pytest.fixture
def nobody():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        yield f"ws://127.0.0.1:{unanswered.getsockname()[1]}/s3cret"


async def test_chats_are_spread_and_move_on_and_nothing_is_left(servers, nobody, pool_of, chat_in, site):
    async with Cable(servers["playwright"]) as cable, async_playwright() as playwright:
        pool = pool_of(nobody, cable.address, servers["cdp"])
        first, second = chat_in(pool), chat_in(pool)
        for chat in (first, second):
            await chat.open("<h1>Opening hours</h1>")
        survivor = second.session.tab.page.context.browser
        assert first.session.tab.page.context.browser is not survivor

        cable.unplug()
        await until(lambda: not first.session.tabs)
        assert "Opening hours" in await first.look()
        assert first.session.tab.page.context.browser is survivor

        stranger = await playwright.chromium.connect_over_cdp(servers["cdp"], no_defaults=True)
        page = await stranger.new_page()
        await page.goto(site.url)
        await page.evaluate("fetch('/theirs', { method: 'POST' })")
        assert site.requests_to("/theirs")

        await pool.close()
        devtools = await stranger.new_browser_cdp_session()
        assert len((await devtools.send("Target.getBrowserContexts"))["browserContextIds"]) == 1
        with pytest.raises(FootworkError, match="somebody else's pages"):
            await pool_of(servers["cdp"]).warm()
        await stranger.close()

        # A connection that was cut must leave nothing that pauses the next client's requests.
        later = await playwright.chromium.connect(servers["playwright"])
        await (await later.new_page()).goto(site.url)
        devtools = await later.new_browser_cdp_session()
        assert len((await devtools.send("Target.getBrowserContexts"))["browserContextIds"]) == 1
        await later.close()


async def test_with_none_left_each_is_named_and_no_token_is(servers, nobody, pool_of, chat_in, caplog):
    caplog.set_level(logging.DEBUG)
    async with browser_server("cdp", lambda command: command.replace("--disable-quic", "")) as careless:
        chat = chat_in(pool_of(nobody, f"{servers['playwright']}s3cret", f"{careless}?token=s3cret"))
        with pytest.raises(FootworkError) as refusal:
            await chat.open("Hello")
    for reason in ("does not answer", "gave no browser as a Playwright server", "started without --disable-quic ("):
        assert reason in str(refusal.value)
    assert "s3cret" not in "".join(traceback.format_exception(refusal.value)) + caplog.text


async def test_a_browser_whose_flags_are_right_is_still_tried(servers, pool_of, monkeypatch):
    async def hold_nothing(_):
        """As behind a service that swallows the command."""

    monkeypatch.setattr("footwork.browser.requests.interception.Interceptor.tune", hold_nothing)
    monkeypatch.setattr("footwork.browser.chromium.contexts.ProxySettings", _with_password_and_no_loopback(monkeypatch))
    with pytest.raises(FootworkError, match="own machine without the proxy, and it sends writes"):
        await pool_of(servers["cdp"]).warm()


def _with_password_and_no_loopback(monkeypatch):
    monkeypatch.setattr("footwork.network.proxy.secrets.token_urlsafe", lambda _: "known")
    return lambda server, bypass: {"server": server, "bypass": "127.0.0.1", "username": "footwork", "password": "known"}


@pytest.mark.parametrize(
    ("added", "named"),
    [
        ("", None),
        ("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 10.0.0.5, EXCLUDE 10.*", "--host-resolver-rules"),
        ("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "EXCLUDE 10.0.0.5"),
        ("--host-resolver-rules=EXCLUDE 10.0.0.5", "--host-resolver-rules"),
        ("--webrtc-ip-handling-policy=default", "without --webrtc-ip-handling-policy"),
        ("--allow-file-access-from-files about:blank", "with --allow-file-access-from-files"),
    ],
)
def test_the_last_word_on_the_command_line_counts(added, named):
    line = " ".join(["/opt/my browser/chrome", *server_flags(["10.0.0.0/29", "App"]), added])
    faults = faults_in(switches_in(line), "10.0.0.5")
    assert [named in fault for fault in faults] == ([True] if named else [])


def test_the_address_tells_the_kind_of_server():
    setting = "ws://a:1/x, http://b:2\nwss://c/devtools/browser/1,CDP+wss://d?token=1,ws://a:1/x,"
    found = [(str(server), server.speaks_cdp) for server in servers_in(setting)]
    assert found == [("a:1", False), ("b:2", True), ("c:443", True), ("d:443", True)]


@given(st.sampled_from(["", "ws://", "ws://a:", "ws://me:s3cret@a", "ftp://a", "http://[", "ws://a/"]), st.text())
def test_no_setting_gives_its_token_away(start, more):
    setting = f"{start}/s3cret{more}"
    try:
        said = repr(servers_in(setting))
    except FootworkError as error:
        said = str(error)
    assert "s3cret" not in said + repr(Settings(browser_servers=setting))
