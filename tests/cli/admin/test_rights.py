import pytest

from footwork.actions.login_placeholders import check_key
from footwork.browser.errors import ActionError
from footwork.browser.input.keyboard import key_combination
from footwork.browser.live.messages import Key, MousePress, Open
from footwork.browser.live.take_over import RemoteControl, _steer_browser
from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAsked, PersonSaid, RunEnded
from footwork.policy.practice_site import PRACTICE_SITE
from footwork.routines.replay.work import begin_routine
from footwork.runs.model_selection import NO_MODEL
from footwork.sandbox.code import Code, NoSandboxError
from footwork.sandbox.sandbox import Sandbox
from footwork.web.api.live_view import LiveViewer
from footwork.web.render.transcript import Transcript
from tests.support.site import Reply, serve

AGENT = {"name": "a", "kind": "assistant", "prompt": "Talk."}


def sandbox_of(driver):
    chat = driver.chat
    driver.chats.store.ensure_chat(chat.log.chat_id, "Code")
    return Sandbox(driver.chats.settings, chat.log.files.workspace, chat.oversight, chat.browser.network)


async def test_only_an_admin_decides_where_a_key_goes(office, model):
    choice = {"provider": "openai-chat", "model": "scripted", "key": model.key, "address": model.url}
    for path in ("model", "models"):
        assert "Only an admin" in (await office.bob.post(path, **choice))["error"]
    assert await office.bob.post("editor/models") == []
    assert "model" not in (await office.bob.post("editor/open"))["fields"]["assistant"]
    team = {"title": "Dear", "agents": [AGENT | {"model": "openai-chat:scripted"}]}
    assert "Only an admin" in (await office.bob.post("editor/save", team=team))["error"]
    (imported,) = await office.bob.post("editor/import", footwork_team=1, team=team)
    assert "model" not in imported["team"]["agents"][0]
    assert not [*model.raw, *model.lookups]
    assert (await office.ann.post("models", **choice))["names"] == ["scripted"]
    assert (await office.ann.post("editor/save", team=team))["name"] == "dear"

    shown = Transcript("c", offers_form=False, is_admin=False).apply(
        RunEnded(status="failed", answer=NO_MODEL, needs_model=True)
    )
    assert any("only an admin" in step.get("output", "") for step in shown.steps)
    assert "ModelForm" not in str(shown.elements)


async def test_what_runs_on_the_host_is_refused_where_a_team_is_loaded(office, model, site):
    agents = "title: T\nagents: [{name: a, kind: assistant, prompt: a.md%s}]\n"
    raising = "raise SystemExit('It ran.')"
    teams = {
        "tools": {"team.yaml": agents % "", "tools.py": raising},
        "stdio": {"team.yaml": agents % ", tools: [s]" + "mcp_servers: {s: {command: [echo]}}"},
        "http": {"team.yaml": agents % ", tools: [s]" + f"mcp_servers: {{s: {{url: '{site.url}/mcp'}}}}"},
        "order": {"team.yaml": agents % "" + "order: o.py:next", "o.py": raising},
        "class": {"team.yaml": "title: T\nagents: [{name: a, kind: python, class: 'o.py:A'}]", "o.py": raising},
        "model": {"team.yaml": agents % f", model: 'openai-chat:x key=OPENAI_API_KEY address={site.url}/mcp'"},
        "borrower": {"team.yaml": agents % ", tools: [stdio/s]"},
    }
    for name, files in teams.items():
        office.bob.write_team(name, files | {"a.md": "Talk."})
        assert "for admins only" in (await office.bob.chat(name).do("Hi")).answer
    assert not [*model.raw, *site.requests_to("/mcp")]
    office.users.set_admin(office.users.named("bob"), is_admin=True)
    assert office.bob.chats.teams.load_all()[1] == {}


async def test_a_users_copy_of_a_built_in_team_borrows_its_tools(office):
    draft = (await office.bob.post("editor/open", name="database"))["team"] | {"title": "Mine"}
    saved = await office.bob.post("editor/save", name="database", team=draft)
    assert "database/query_database" in saved["team"]["agents"][0]["tools"]
    assert not list(office.bob.chats.teams.own.rglob("*.py"))


async def test_only_an_admin_runs_code_outside_the_sandbox(office, monkeypatch):
    monkeypatch.setenv("FOOTWORK_SANDBOX", "host")
    ann, bob = office.ann.chat(), office.bob.chat()
    for each in (ann, bob):
        each.decide("approved")
    assert (await sandbox_of(ann).run(Code("python", "print(6 * 7)"))).output.strip() == "42"
    with pytest.raises(NoSandboxError, match="Only an admin"):
        await sandbox_of(bob).run(Code("python", "print(6 * 7)"))
    assert not bob.seen(ApprovalAsked)


@pytest.mark.needs("bwrap")
async def test_a_users_code_finds_nothing_of_anothers_and_no_closed_host(office, site):
    ann, bob = office.ann.chat(), office.bob.chat()
    bob.decide("approved")
    assert (await sandbox_of(ann).run(Code("sh", "echo 1 | tee hers.txt /packages/hers.py /tmp/hers"))).ok
    home = office.hub.settings.home
    source = f"""
import os, urllib.request
print(os.path.exists({str(home)!r}), [f for d in (".", "/packages", "/tmp") for f in os.listdir(d) if "hers" in f])
urllib.request.urlopen({site.page("/wiki", "Private")!r})
"""
    result = await sandbox_of(bob).run(Code("python", source))
    assert "False []" in result.output
    assert "an admin can allow it" in result.output
    assert not site.requests_to("/wiki")


async def test_a_private_host_opens_only_as_far_as_the_admins_list_goes(office, admin, site, monkeypatch):
    routine, bob = office.bob.write_routine(site), office.bob.chat()
    bob.decide("approved")
    await begin_routine(bob.chat, routine, {}, {})
    assert "an admin can allow it" in (await bob.ended()).answer
    assert not bob.seen(ApprovalAsked)
    with pytest.raises(ActionError, match="an admin can allow it"):
        await _steer_browser(bob.chat.browser, Open(type="open", address=f"{site.url}/form"))
    assert not site.requests_to("/form")

    host = site.url.removeprefix("http://")
    assert admin("hosts", "--allow", host) == f"{host}\n"
    await begin_routine(bob.chat, routine, {}, {})
    assert (await bob.ended()).status == "done"
    # The list lets them name it. It opens nothing by itself.
    assert await office.bob.chat().chat.browser.network.obstacle(site.url) == "private"

    with serve() as other:
        bob.chat.emit(PersonSaid(text=other.url))
        away = site.add("/away", lambda _: Reply(status=302, headers={"location": other.page("/x", "Private")}))
        with pytest.raises(ActionError, match="an admin can allow it"):
            await _steer_browser(bob.chat.browser, Open(type="open", address=away))
        assert not other.requests_to("/x")
        assert await bob.chat.browser.network.obstacle(PRACTICE_SITE) is None

    admin("hosts", "--remove", host)
    assert await bob.chat.browser.network.obstacle(site.url) == "needs_admin"
    assert await office.ann.chat().chat.browser.network.obstacle(site.url) == "private"
    monkeypatch.setenv("FOOTWORK_PRIVATE_HOSTS", host)
    assert await office.bob.chat().chat.browser.network.obstacle(site.url) is None
    with pytest.raises(FootworkError, match="is not a host"):
        admin("hosts", "--allow", "two words")


async def test_nobody_pastes_what_another_has_selected_or_copied(office):
    ann, bob = office.ann.chat().chat, office.bob.chat().chat
    for chat, text in ((ann, "secret"), (bob, "")):
        await chat.browser.open_tab()
        await chat.browser.tab.page.set_content(f"<input value='{text}' style='position: fixed; inset: 0'>")
    await ann.browser.tab.page.dblclick("input", position={"x": 15, "y": 8})
    await ann.browser.tab.page.keyboard.press("ControlOrMeta+a")
    await ann.browser.tab.page.keyboard.press("ControlOrMeta+c")

    control, viewer = RemoteControl(bob.browser, bob.log.files.workspace, print), LiveViewer()
    for down in (True, False):
        control.accept(MousePress(type="press", x=15, y=8, button="middle", down=down), viewer)
    for key, modifiers in (("v", ["Meta"]), ("V", ["Control", "Shift"]), ("v", [])):
        for down in (True, False):
            control.accept(Key(type="key", key=key, modifiers=modifiers, down=down), viewer)
    await bob.browser.tab.page.wait_for_function("document.querySelector('input').value.endsWith('v')")
    assert await bob.browser.tab.page.input_value("input") == "v"
    for keys in ("Ctrl+V", "cmd+shift+v", "shift+control+v"):
        with pytest.raises(ActionError, match="Pasting is off"):
            check_key(bob.browser, key_combination(keys))
