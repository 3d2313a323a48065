import asyncio
from contextlib import closing

import pytest
from bs4 import BeautifulSoup

from footwork.core import events as e
from footwork.policy.logins import Login
from footwork.publishing.routines import shared_with
from footwork.store.backup import back_up
from footwork.store.chats import Store
from footwork.store.restore import restore
from tests.cli.admin.conftest import Member
from tests.support.shared_chat import add_run, picture, totals_chat


async def shared_by(owner, reader):
    chat = totals_chat(owner.chats.store)
    assert {"id": reader.id, "name": reader.chats.user.name, "reads": True} in await owner.post(
        "shared/add", chat=chat, reader=reader.id
    )
    return chat


async def page_of(reader, chat):
    return BeautifulSoup("".join((await reader.post("shared/read", chat=chat))["runs"]), "lxml")


async def test_a_reader_gets_the_chat_as_it_goes_on_and_nothing_once_it_is_taken_back(office):
    ann, bob, cy = office.ann, office.bob, Member(office.hub, "cy")
    chat, store = await shared_by(ann, bob), ann.chats.store
    assert (await bob.post("shared/list"))["received"] == [{"chat": chat, "title": "Totals by month", "by": "ann"}]
    assert (await ann.post("shared/list"))["own"] == [chat]
    page = await page_of(bob, chat)
    assert (page.strong.text, page.script) == ("45.5", None)
    shown, file = (
        f"shared/{chat}/pictures/{page.img['data-picture']}",
        f"shared/{chat}/files/{page.button['data-file']}",
    )
    assert (await bob.get(file)).text == "May,45.5"
    assert (await bob.get(shown)).content.startswith(b"\xff\xd8")
    assert (await bob.get(f"shared/{chat}/files/orders.csv")).status_code == 400
    assert "error" in await bob.post("shared/add", chat=chat, reader=cy.id)
    assert "error" in await bob.post("shared/remove", chat=chat, reader=bob.id)
    assert await cy.post("shared/read", chat=chat) == await cy.post("shared/read", chat=e.new_id())
    assert [(await cy.get(each)).status_code for each in (shown, file)] == [400, 400]

    seen = (await bob.post("shared/read", chat=chat))["progress"]
    assert (await bob.post("shared/read", chat=chat, seen=seen))["runs"] is None
    revealing = picture(store.files(chat), "red")
    step = e.ActionDone(tool="click", title="It shows plum-jam-77", screenshot=revealing)
    add_run(store, chat, e.PersonSaid(text="Now by shop"), step, e.QuestionAsked(text="Which shop?"))
    store.rename(chat, "About plum-jam-77")
    await ann.chats.saved_logins.save(Login("https://shop.example", "ann", "plum-jam-77"))
    later = str([await bob.post("shared/read", chat=chat, seen=seen), await bob.post("shared/list")])
    assert all(words in later for words in ("Now by shop", "Which shop?", "Not finished yet"))
    assert "plum-jam" not in later
    assert (await bob.get(f"shared/{chat}/pictures/{revealing}")).status_code == 400

    await ann.post("shared/remove", chat=chat, reader=bob.id)
    assert (await bob.post("shared/read", chat=chat, seen=seen))["ended"]
    assert [(await bob.get(each)).status_code for each in (shown, file)] == [400, 400]
    assert (await bob.post("shared/list"))["received"] == []


async def test_sharing_ends_for_good_with_the_chat_or_either_account(office):
    ann, bob, users = office.ann, office.bob, office.users
    deleted = await shared_by(bob, ann)
    await bob.chats.delete(deleted)
    assert (await ann.post("shared/read", chat=deleted))["ended"]

    hers, his, account = await shared_by(ann, bob), await shared_by(bob, ann), bob.chats.user
    users.remove(account)
    assert (await ann.post("shared/read", chat=his))["ended"]
    assert "no longer has an account" in (await ann.post("shared/add", chat=hers, reader=bob.id))["error"]
    assert (await Member(office.hub, "bob").post("shared/read", chat=hers))["ended"]
    users.restore(account, "robert")
    assert [(await each.post("shared/list"))["received"] for each in (ann, bob)] == [[], []]


@pytest.mark.own_database
async def test_a_backup_keeps_who_may_have_what(office, site, tmp_path):
    ann, bob, cy = office.ann, office.bob, Member(office.hub, "cy")
    chat = await shared_by(ann, bob)
    ann.write_routine(site)
    await ann.share("routines", "Sign up", chosen=[bob.id])
    await asyncio.to_thread(back_up, office.hub.settings.home, tmp_path / "all.zip")
    await asyncio.to_thread(restore, tmp_path / "all.zip", tmp_path / "again")
    with closing(Store(tmp_path / "again")) as store:
        assert [bool(store.of(each.id).readers().find(chat)) for each in (bob, cy)] == [True, False]
        assert [len(shared_with(store.of(each.id))) for each in (bob, cy)] == [1, 0]
