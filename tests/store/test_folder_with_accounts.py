from zipfile import ZipFile

import pytest

from footwork.core.password_hashes import is_password
from tests.store.write_folder import FOLDERS
from tests.support.moves import conclude, go


@pytest.mark.own_database
async def test_a_folder_from_schema_005_opens_whole(start, model, site, tmp_path):
    with ZipFile(FOLDERS / "005.zip") as archive:
        archive.extractall(tmp_path / "home")
    hub = start().chats.hub
    accounts = hub.store.users.accounts()
    assert [is_password(f"made-up for {each.user.name}", each.password_hash) for each in accounts] == [True, True]
    ann, bob = (hub.chats_of(each.user.id) for each in accounts)
    assert (ann.user.is_admin, bob.user.is_admin) == (True, False)
    sizes = [[len(each.store.events(chat.id)) for chat in each.store.chats(9)] for each in (ann, bob)]
    assert sizes == [[4, 1, 11, 15, 22], [12]]
    assert (ann.library.names(), len(ann.schedules.all()), "poet" in ann.teams.folders()) == (["Add a guest"], 1, True)
    for each in (ann, bob):
        await each.saved_logins.refresh()
    assert [(each.saved_logins.logins[0].password, each.store.memories().all()[0].text) for each in (ann, bob)] == [
        ("made-up-password", "I fly from Leeds"),
        ("bobs-made-up-password", "I take the train"),
    ]
    assert (hub.store.rules.budget_of(bob.user.id), hub.store.rules.reachable_hosts()) == (20, ["127.0.0.1:*"])
    assert [each.calls for each in hub.store.ledger.spent(owner=bob.user.id)] == [3]
    assert [each.values[0].value for each in hub.store.ledger.approved()] == ["Ada", "Zoë", "Nobody", "Cy"]

    chat = await bob.open(bob.store.chats(1)[0].id)
    assert chat.question.text == "Where to?"
    model.answer_with(go(page := site.page("/", "Tickets")), *conclude("Found."))
    await chat.say(f"To York, at {page}")
    assert (await chat.run.ended).answer == "Found."
    assert site.requests_to("/")[0].cookies == "visit=bobs-made-up-cookie"
