"""The routes behind the admin's pages of Settings, and the commands that share their code."""

import csv
import io
import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from sqlalchemy import insert, update
from typer.testing import CliRunner

from footwork.app.admin import accounts
from footwork.app.admin.accounts import DeadLinkError
from footwork.cli.main import app
from footwork.core.errors import FootworkError
from footwork.core.events import ModelCalled, new_id
from footwork.models.scripted import say
from footwork.store import ledger
from footwork.store.backup import back_up
from footwork.store.chats import Store
from footwork.store.database import commit
from footwork.store.tables import approvals, invitations
from footwork.store.users import key_of
from tests.support.model_server import HttpError
from tests.web.auth.route_table import ADMIN_PAGES, ADMIN_STEPS


def secret_in(answer):
    return answer["link"]["path"].partition("#")[2]


async def csv_rows(member, page, **form):
    response = await member._http.post(f"/footwork/admin/{page}/csv", json=form)
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def spend(store, owner, dollars, model="wise", **more):
    with store._engine.begin() as connection:
        call = ModelCalled(
            agent="a", model=model, dollars=dollars, input_tokens=1_000_000, output_tokens=0, cached_tokens=0, **more
        )
        ledger.enter(connection, owner, "chat", call)


async def test_only_an_admin_gets_anything(office):
    form = {"id": "", "name": "eve", "admin": True, "dollars": "1", "allow": "wiki.corp", "check": "disk"}
    form |= {"model": "m", "reading": "1", "writing": "1"}
    for path in (*ADMIN_PAGES, *ADMIN_STEPS):
        assert await office.bob.post(f"admin/{path}", **form) == {
            "error": "Only an admin can see or change this; ask one."
        }


async def test_a_link_works_once_and_ends_with_its_time_its_account_or_its_maker(office):
    users, ann, bob = office.users, office.ann, office.users.named("bob")

    async def link(step="invite", by=ann, **form):
        return secret_in(await by.post(f"admin/accounts/{step}", **form))

    def is_dead(secret):
        with pytest.raises(DeadLinkError):
            accounts.accept(users, secret, "hash")
        return True

    replaced, secret = await link(name="cat"), await link(name="Cat", admin=True)
    listed = await ann.post("admin/accounts")
    assert [(each["name"], each["isNew"]) for each in listed["links"]] == [("Cat", True)]
    assert secret not in str(listed)
    assert is_dead(replaced)
    cat = accounts.accept(users, secret, "hash").user
    assert (cat.name, cat.is_admin) == ("Cat", True)
    assert is_dead(secret)
    assert "already" in (await ann.post("admin/accounts/invite", name="CAT"))["error"]

    secret = await link(name="dan")
    await ann.post("admin/accounts/withdraw", name="Dan")
    assert is_dead(secret)
    secret = await link(name="dan")
    commit(office.hub.store._engine, update(invitations).values(ends_at=datetime.now(UTC)))
    assert is_dead(secret)
    secret = await link(name="dan")
    users.remove(users.add("dan"))
    assert is_dead(secret)

    users.set_admin(bob, True)
    his, hers = await link(by=office.bob, name="eve", admin=True), await link("reset", id=cat.id)
    users.set_admin(bob, False)
    users.set_admin(bob, True)
    assert is_dead(his)
    key = key_of(users.sign_ins.begin(cat.id, (before := users.account_with_id(cat.id)).stamp))
    assert before.password_hash == "hash"
    assert accounts.accept(users, hers, "other").password_hash == "other"
    assert users.sign_ins.users_of([key]) == {}
    assert users.reset_if_unchanged(cat, before.stamp, "late") is None

    secret = await link("reset", id=cat.id, lock_out=True)
    assert not users.account_with_id(cat.id).can_sign_in
    users.remove(cat)
    assert is_dead(secret)


async def test_accounts_are_removed_brought_back_and_erased_and_an_admin_stays(office):
    users, bob = office.users, office.users.named("bob")

    async def do(step, **form):
        return await office.ann.post(f"admin/accounts/{step}", **form)

    assert "only admin" in (await do("remove", id=""))["error"]
    assert "only admin" in (await do("role", id="", admin=False))["error"]
    assert "lock you out" in (await do("reset", id="", lock_out=True))["error"]
    assert "not among the removed" in (await do("erase", id=bob.id))["error"]
    await do("role", id=bob.id, admin=True)
    assert "No other admin can sign in" in (await do("remove", id=""))["error"]

    users.reset(users.named("ann"), password_hash="hash")
    office.bob.chats.store.memories().add("Likes hills")
    await do("remove", id=bob.id)
    assert await do("invite", name="bob", provider="github", known_as="bob-codes") == {}
    assert users.account_named("bob").identity == "github:bob-codes"
    assert "already" in (await do("restore", id=bob.id, name="bob"))["error"]
    back = accounts.accept(users, secret_in(await do("restore", id=bob.id, name="rob")), "hash").user
    assert (back.id, back.name, back.is_admin) == (bob.id, "rob", False)
    assert len(office.bob.chats.store.memories().all()) == 1
    await do("remove", id=bob.id)
    assert await do("erase", id=bob.id) == {}
    assert office.bob.chats.store.memories().all() == []
    assert (await office.ann.post("admin/accounts"))["removed"] == []


def test_the_commands_make_list_and_withdraw_links(tmp_path, tmp_path_factory):
    def user(*words):
        env = {"FOOTWORK_HOME": str(tmp_path), "FOOTWORK_PUBLIC_URL": "https://footwork.example"}
        return CliRunner().invoke(app, ["user", *words], env=env, catch_exceptions=False).stdout

    with pytest.raises(FootworkError, match="your own account first"):
        user("invite", "bob")
    with closing(Store(tmp_path)) as store:
        store.users.add("ann")
        for words in (("invite", "bob"), ("link", "ann")):
            address, _, secret = user(*words).split()[-1].partition("#")
            assert address == "https://footwork.example/invitation"
            assert accounts.invitation_of(store.users, secret).name == words[1]
            assert secret.encode() not in b"".join(each.read_bytes() for each in tmp_path.glob("footwork.*"))
        assert [line.split()[:2] for line in user("list").splitlines()][1:] == [["ann", "link"], ["bob", "link"]]
        back_up(tmp_path, backup := tmp_path_factory.mktemp("backup") / "copy.zip", lambda: "")
        with (
            ZipFile(backup) as archive,
            closing(sqlite3.connect(archive.extract("footwork.db", backup.parent))) as copy,
        ):
            assert copy.execute("SELECT * FROM invitations").fetchall() == []
        user("withdraw", "bob")
        assert [each.name for each in store.users.invitations.all()] == ["ann"]


async def test_budgets_prices_and_hosts_are_those_of_the_commands(office, admin):
    store, ann, bob = office.hub.store, office.ann, office.users.named("bob")
    spend(store, "", 2.5)
    spend(store, bob.id, None, "local")
    spend(store, bob.id, 7, at=datetime(2020, 3, 1, tzinfo=UTC))
    assert await office.bob.post("own-spend") == {"dollars": 15, "budget": None}
    assert (await ann.post("admin/spend"))["prices"] == [{"model": "local", "price": None}]
    await ann.post("admin/spend/price", model="local", reading="$1", writing="0")
    await ann.post("admin/spend/budget", dollars="20")
    await ann.post("admin/spend/budget", user="", dollars="none")
    for wrong in ("-1", "nan", "1,5", "default"):
        assert "not an amount" in (await ann.post("admin/spend/budget", dollars=wrong))["error"]
    assert await office.bob.post("own-spend") == {"dollars": 1, "budget": 20}
    assert await ann.post("own-spend") == {"dollars": 2.5, "budget": None}
    assert [each["dollars"] for each in (await ann.post("admin/spend"))["spent"]] == [7, 2.5, 1]
    assert await csv_rows(ann, "spend") == list(csv.DictReader(io.StringIO(admin("spend", "--csv").lstrip("\ufeff"))))

    await ann.post("admin/hosts", allow="Wiki.corp, 10.1.0.0/16")
    assert "is not a host" in (await ann.post("admin/hosts", allow="ok.corp, not a host"))["error"]
    assert (await ann.post("admin/hosts", remove="10.1.0.0/16"))["hosts"] == admin("hosts").split() == ["wiki.corp"]


async def test_paging_gives_each_matching_approval_once_and_newest_first(office):
    chance, start, owners = random.Random(18), datetime(2026, 1, 1, tzinfo=UTC), ["", office.users.named("bob").id]
    same = {"chat_id": "c", "how": "card", "kind": "write", "action": "=Pay", "sent": "[]"}
    rows = [
        {"id": new_id(), "at": start + timedelta(days=chance.randrange(6)), "owner": chance.choice(owners), **same}
        | {"origin": chance.choice(["https://Shop.example", "https://a_b.example", "https://axb.example"])}
        for _ in range(200)
    ]
    commit(office.hub.store._engine, insert(approvals).values(rows))
    for _ in range(12):
        user, site = chance.choice([None, *owners]), chance.choice(["", "", "SHOP", "a_b", "%"])
        since, before = start + timedelta(days=chance.randrange(3)), start + timedelta(days=chance.randrange(3, 7))
        search = {"user": user, "site": site, "since": since.isoformat(), "before": before.isoformat()}
        matching = [
            each["id"]
            for each in sorted(rows, key=lambda each: (each["at"], each["id"]), reverse=True)
            if user in (None, each["owner"]) and site.lower() in each["origin"].lower() and since <= each["at"] < before
        ]
        seen, page = [], {"hasOlder": True}
        while page["hasOlder"]:
            page = await office.ann.post("admin/approvals", **search, older_than=seen[-1] if seen else None)
            seen += [each["id"] for each in page["entries"]]
        assert seen == matching
        assert [each["action"] for each in await csv_rows(office.ann, "approvals", **search)] == ["'=Pay"] * len(seen)
    assert "error" in await office.ann.post("admin/approvals", since="0001-01-01T00:00+14:00")


async def test_health_calls_the_model_only_when_asked_and_tells_of_a_full_disk(office, model, monkeypatch):
    async def found(check):
        answer = await office.ann.post("admin/health", check=check)
        assert model.key not in str(answer)
        return "; ".join(f"{each['verdict']}: {each['plain']}" for each in answer["findings"])

    assert "is set. To see whether" in await found("model")
    assert model.requests == []
    model.answer_with(say("ready"), say("ready"), HttpError(401, f"Incorrect key: {model.key}"))
    assert await found("model-test") == "ok: Model scripted answers."
    assert (await found("model-test")).startswith("problem: Model scripted: ")
    assert (await found("database")).startswith("ok")
    office.hub.store.workers.join()
    assert "Running: 1." in await found("workers")
    for free, told in (
        (5e9, "ok: Files can be saved, and 5.0 GB"),
        (5e8, "note: Only 500 MB"),
        (1e6, "problem: Only 1 MB"),
    ):
        monkeypatch.setattr("shutil.disk_usage", lambda _, free=free: SimpleNamespace(free=free))
        assert (await found("disk")).startswith(told)
