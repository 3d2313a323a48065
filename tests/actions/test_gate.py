"""Bad calls, stopping, and browsers that freeze or die."""

import asyncio
import json
import os
import signal
from collections.abc import AsyncIterator
from pathlib import Path

import pytest

from footwork.browser.chromium.find import find_browser
from footwork.browser.chromium.pool import BrowserPool
from footwork.core.arguments import ToolCall
from footwork.core.errors import FootworkError
from footwork.core.events import ActionDone
from footwork.core.settings import Settings
from footwork.store.workspace import Workspace
from tests.support.overseeing import Overseer
from tests.support.site import Reply, Site
from tests.support.surfing import Surfer


@pytest.fixture
async def own_browser(site: Site, tmp_path: Path) -> AsyncIterator[Surfer]:
    pool, workspace = BrowserPool(Settings()), Workspace(tmp_path)
    yield Surfer(pool.session(workspace, Overseer(site.url).oversight), workspace, site)
    await pool.close()


async def process_ids(surfer: Surfer, kind: str) -> list[int]:
    browser = surfer.session.tab.page.context.browser
    assert browser
    listing = await (await browser.new_browser_cdp_session()).send("SystemInfo.getProcessInfo")
    return [process["id"] for process in listing["processInfo"] if process["type"] == kind]


def be_impatient(surfer: Surfer) -> None:
    surfer.session.timeout = 3


async def test_the_schemas_are_small_and_keep_the_fixed_names(surfer: Surfer) -> None:
    required = {tool.name: tool.parameters.get("required") for tool in surfer.gate.tools}
    fixed = {"navigate": "url", "click": "ref", "type": "ref text", "select": "ref option", "upload": "ref file"}
    fixed |= {"dialog": "accept", "find": "text"}
    assert {name: required[name] for name in fixed} == {name: each.split() for name, each in fixed.items()}
    assert sum(len(json.dumps(vars(tool))) for tool in surfer.gate.tools) < 4900


@pytest.mark.parametrize(
    ("name", "arguments"), [("fly", "{}"), ("click", "{"), ("click", "{}"), ("scroll", '{"direction": 1}')]
)
async def test_a_malformed_call_is_answered_and_not_shown(surfer: Surfer, name: str, arguments: str) -> None:
    outcome = await surfer.gate.perform(ToolCall("1", name, arguments))
    assert not outcome.ok
    assert not any(isinstance(event, ActionDone) for event in surfer.journal.events)


async def test_refs_that_were_never_given_out(surfer: Surfer) -> None:
    await surfer.open("<button>Go</button>")
    for ref in ["e999", "Go", "", "');alert(1)//"]:
        assert "no such control" in (await surfer.attempt("click", ref=ref)).result
    await surfer.do("click", ref=f"[ref={surfer.ref('Go')}]")


async def test_a_note_needs_no_browser(surfer: Surfer) -> None:
    assert (await surfer.do("note", text="Kettle: £20")).note == "Kettle: £20"
    assert surfer.session.tabs == []


async def test_chats_share_no_cookies(surfer: Surfer, pool: BrowserPool, site: Site) -> None:
    page = "<script>document.write('Had: ' + document.cookie); document.cookie = 'a=1'</script>"
    await surfer.open(page)
    assert "Had: a=1" in await surfer.open(page)
    other = Surfer(pool.session(surfer.workspace, Overseer(site.url).oversight), surfer.workspace, site)
    assert "a=1" not in await other.open(page)
    await other.session.close()


async def test_a_chat_finds_its_page_again_after_a_restart(surfer: Surfer, site: Site) -> None:
    surfer.session.reopen_at(site.page("/last", "Where we were"))
    assert not site.received
    assert "Where we were" in await surfer.look()
    assert "reloaded" in surfer.view


@pytest.mark.parametrize("by_link", [True, False])
async def test_stopping_ends_a_pending_navigation(surfer: Surfer, site: Site, by_link: bool) -> None:
    slow = site.add("/slow", Reply("Too late", delay=600))
    await surfer.open("<a href=/slow>Slow</a><button onclick=\"this.after('Works')\">Next</button>")
    action = asyncio.create_task(surfer.click("Slow") if by_link else surfer.do("navigate", url=slow))
    while not site.requests_to("/slow"):  # noqa: ASYNC110 - the server runs in another thread
        await asyncio.sleep(0.01)
    action.cancel()
    with pytest.raises(asyncio.CancelledError):
        await action
    await surfer.session.halt()
    site.closing.set()
    await surfer.click("Next")
    assert "Works" in surfer.screen
    cut_off = ["Stopped while trying to click 'Slow'"] if by_link else []
    titles = [event.title for event in surfer.journal.events if isinstance(event, ActionDone)]
    assert titles[1:] == [*cut_off, "Clicked 'Next'"]


async def test_a_site_that_never_answers(surfer: Surfer, site: Site) -> None:
    site.add("/slow", Reply(delay=600))
    await surfer.open("<a href=/slow>Slow</a>")
    be_impatient(surfer)
    assert "too long" in (await surfer.attempt("click", ref=surfer.ref("Slow"))).result
    assert surfer.step.title == "Tried to click 'Slow'"
    assert surfer.ref("Slow")


async def test_a_frozen_page_is_recovered_with_its_form_intact(surfer: Surfer) -> None:
    await surfer.open("<input aria-label=Name><button onclick='for (;;);'>Freeze</button>")
    await surfer.do("type", ref=surfer.ref("Name"), text="Ada")
    be_impatient(surfer)
    outcome = await surfer.attempt("click", ref=surfer.ref("Freeze"))
    assert (outcome.ok, "froze" in outcome.result) == (False, True)
    assert 'value="Ada"' in surfer.line("Name")


async def test_a_page_that_keeps_freezing_can_be_left(surfer: Surfer, site: Site) -> None:
    await surfer.open("Start")
    be_impatient(surfer)
    outcome = await surfer.attempt(
        "navigate", url=site.page("/ice", "<script>setInterval(() => { for (;;); })</script>")
    )
    assert "froze" in outcome.result
    surfer.session.timeout = Settings().page_timeout
    assert "Fine" in await surfer.open("Fine")


@pytest.mark.parametrize("kind", ["browser", "renderer"])
async def test_a_dead_browser_or_tab_is_brought_back(own_browser: Surfer, kind: str) -> None:
    surfer = own_browser
    await surfer.open("<button onclick=\"this.after('Works')\">Go</button>")
    for process in await process_ids(surfer, kind):
        os.kill(process, getattr(signal, "SIGKILL", signal.SIGTERM))
    outcome = await surfer.attempt("click", ref=surfer.ref("Go"))
    assert (outcome.ok, "reloaded" in outcome.result) == (False, True)
    await surfer.click("Go")
    assert "Works" in surfer.screen


@pytest.mark.skipif(os.name == "nt", reason="The stand-in for a browser is a shell script")
async def test_a_browser_that_will_not_start_is_told_plainly_and_was_given_no_keys(
    site: Site, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("SOME_API_KEY", "not for the browser")
    program = tmp_path / "browser"
    program.write_text(f"#!/bin/sh\nenv > '{tmp_path}/environment'\nexit 1\n")
    program.chmod(0o700)
    settings, workspace = Settings(browser=str(program)), Workspace(tmp_path)
    pool = BrowserPool(settings)
    with pytest.raises(FootworkError, match="would not start"):
        await Surfer(pool.session(workspace, Overseer(site.url).oversight), workspace, site).open("Page")
    await pool.close()
    environment = (tmp_path / "environment").read_text()
    assert "PATH=" in environment
    assert "SOME_API_KEY" not in environment


def test_a_wrong_browser_setting_is_named() -> None:
    with pytest.raises(FootworkError, match=r"FOOTWORK_BROWSER.*no-such-browser"):
        find_browser(Settings(browser="no-such-browser"))
