import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.core.errors import FootworkError
from footwork.models.scripted import act, call, say
from footwork.policy.logins import Login
from footwork.policy.redaction import Redactor
from footwork.publishing.preview import without_secrets
from footwork.publishing.routines import routine_snapshot
from footwork.routines.file_format import Routine, Step
from footwork.routines.record.save import read_routine
from footwork.service.orders import RoutineOrder
from tests.cli.admin.conftest import SIGN_UP
from tests.support.driving import open_chat
from tests.support.moves import until

_PLACES = ("me:{}@a.example/", "a.example/?q=1&api_key={}", "a.example/#access_token={}", "a.example/;jsessionid={}")
DESK = {
    "team.yaml": """\
title: Desk
agents:
- {name: a, kind: assistant, prompt: a.md, tools: [stock]}
- {name: b, kind: assistant, prompt: a.md, tools: [crm]}
order: handoffs
mcp_servers:
  crm: {url: 'http://127.0.0.1:9/mcp', headers: {X-Key: leak-header, Authorization: 'Bearer ${CRM}'}}
  unused: {command: [echo], env: {A: leak-env}}
starters: [{label: Hello, message: 'Open 127.0.0.1:9'}, {label: Stock, message: Count}]
""",
    "a.md": "Sign in with leak-vault. The password is leak-77. Use sk-leak0123456789abcdefghijklmn.",
    "tools.py": 'from footwork.tools import read_only\n@read_only\ndef stock():\n "Count."\n return "7 tents"',
    ".env": "leak-file",
}


async def test_a_shared_team_is_a_snapshot_with_no_secrets_whose_tools_others_can_use(office, model):
    ann, bob = office.ann, office.bob
    await ann.chats.saved_logins.save(Login("https://shop.example", "ann", "leak-vault"))
    ann.write_team("web", DESK)
    shown = await ann.post("editor/share", name="web")
    assert "web@ann" not in bob.chats.teams.folders()
    ann.write_team("web", {"a.md": DESK["a.md"] + " More."})
    assert "changed since you looked" in (await ann.post("editor/share", name="web", version=shown["version"]))["error"]

    shown = await ann.share("editor", "web")
    assert {path.name: path.read_text() for path in (ann.chats.teams.published / "web").iterdir()} == shown["files"]
    assert "leak" not in str(shown)
    assert "Bearer ${CRM}" in shown["files"]["team.yaml"]
    assert [each.label for each in bob.chats.teams.load("web@ann").spec.starters] == ["Stock"]
    listed = {each["name"]: each for each in await bob.post("editor/list")}
    assert (listed["web@ann"]["by"], listed["web"]["title"] != "Desk") == ("ann", True)

    ann.write_team("web", {"tools.py": DESK["tools.py"].replace("7", "8")})
    model.answer_with(act(call("stock")), say("Seven."))
    assert (await bob.chat("web@ann").do("How many?")).status == "done"
    assert "7 tents" in str(model.raw[-1].body)

    offer = await bob.post("editor/open", name="web@ann")
    assert "CRM" not in str(offer)
    assert "error" in await bob.post("editor/save", name="web@ann", version=offer["version"], team=offer["team"])
    for path in ("delete", "share"):
        assert "not one of your own" in (await bob.post(f"editor/{path}", name="web@ann"))["error"]
    await bob.post("editor/unshare", name="web@ann")
    copy = await bob.post("editor/save", name="web@ann", team=offer["team"])
    assert [agent["tools"] for agent in copy["team"]["agents"]] == [["web@ann/stock"], ["web@ann/crm"]]
    assert {path.suffix for path in (bob.chats.teams.own / "desk").iterdir()} == {".yaml", ".md"}

    office.users.set_admin(office.users.add("cy"), is_admin=True)
    office.users.set_admin(office.users.named("ann"), is_admin=False)
    assert set(bob.chats.teams.load_all()[1]) == {"web@ann"}
    await ann.post("editor/delete", name="web")
    assert "web@ann" not in bob.chats.teams.folders()


async def test_a_team_is_not_shared_with_a_secret_that_it_cannot_do_without(office):
    for file, was, now in (
        ("team.yaml", "9/mcp", "9/mcp?token=a1b2c3d4e5"),
        ("team.yaml", "http://", "http://me:pw@"),
        ("tools.py", "@read_only", "API_KEY = 'abc123xyz'\n@read_only"),
    ):
        office.ann.write_team("desk", DESK | {file: DESK[file].replace(was, now)})
        assert "seems to hold a secret" in (await office.ann.post("editor/share", name="desk"))["error"]


async def test_a_program_is_told_to_copy_a_routine_that_was_shared_with_its_user_by_name(office, site):
    ann, bob = office.ann, office.bob
    bob.write_routine(site)
    shown = await bob.post("routines/share", name="Sign up")
    await bob.post("routines/share", name="Sign up", version=shown["version"], chosen=[ann.chats.store.owner])
    assert (await bob.post("routines/list"))[0]["whom"] == "ann"
    with pytest.raises(FootworkError, match=r"shared by bob.*copy it"):
        RoutineOrder("Sign up").checked(ann.chats)


async def test_a_shared_routine_runs_only_as_it_was_seen_and_asks_its_runner(office, site):
    ann, bob = office.ann, office.bob
    ann.write_routine(site, SIGN_UP.replace("Name, value", "Mine, value"))
    bob.write_routine(site, SIGN_UP.replace("/form", "/form?token=a1b2c3d4e5&sid={{Name}}"))
    shown = await bob.share("routines", "Sign up")
    assert not [secret for secret in ("a1b2", "Ada", "Dee") if secret in str(shown)]
    assert "/form?token={{Secret for step 1}}&sid={{Name}}" in shown["files"]["Sign up.yaml"]
    own, seen = await ann.post("routines/list")
    assert (own["shared"], seen["by"], seen["sites"]) == (False, "bob", [site.url])
    assert ann.chats.library.load("Sign up").steps[1].label == "Mine"
    assert (await bob.post("routines/list"))[0]["whom"] == "everybody"

    bob.write_routine(site)
    await bob.share("routines", "Sign up")
    order = {"name": "Sign up", "by": "bob", "inputs": {"Name": "Bo"}}
    for path in ("run", "copy"):
        assert "look again" in (await ann.post(f"routines/{path}", **order, version=seen["version"]))["error"]
    order["version"] = (await ann.post("routines/list"))[1]["version"]
    assert "already" in (await ann.post("routines/copy", **order))["error"]
    assert await ann.post("routines/copy", **order | {"name": "His"}) == {"name": "His"}
    chat = open_chat(ann.chats, (await ann.post("routines/run", **order))["chat"])
    await bob.post("routines/delete", name="Sign up")
    await until(lambda: chat.approvals.pending or not chat.run)
    assert chat.approvals.pending.values[0].value == "Bo"
    assert not site.requests_to("/saved")
    assert [each["name"] for each in await ann.post("routines/list")] == ["His", "Sign up"]


@pytest.mark.parametrize(
    ("text", "shared"),
    [
        ("Password: swordfish", "Password: HIDDEN"),
        ("**Password:** swordfish, then go", "**Password:** HIDDEN, then go"),
        ('the passphrase is "two words".', "the passphrase is HIDDEN."),
        ("API_KEY=abc with PIN 4711.", "API_KEY=HIDDEN with PIN HIDDEN."),
        ("https://me:pw@a.example/?token=a1b2c3d4&q=1", "https://a.example/?token=HIDDEN&q=1"),
        *[(same, same) for same in ("The password is never shown.", "Press the key `Enter`.", "A monkey: yes")],
    ],
)
def test_what_a_text_calls_a_secret_is_taken_out(text, shared):
    assert without_secrets(text, Redactor([], [], {})) == shared


@given(st.from_regex(r"[a-z]{4}[0-9]{4}[A-Za-z0-9]{0,9}", fullmatch=True), st.sampled_from(_PLACES))
def test_a_routine_loses_its_token_and_stays_a_routine(token, place):
    address = "https://" + place.format(token)
    typed = Step(do="type", role="textbox", label="Password", value=token, frame=address, leads_to=address)
    routine = Routine(name="R", steps=[Step(do="open", value=address), typed])
    (text,) = routine_snapshot(routine, Redactor([], [], {})).files.values()
    assert token not in text
    assert read_routine(text).sites == ["https://a.example"]
