import csv
import io
import json
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from footwork.core.events import ApprovalAnswered, ApprovalAsked, ModelCalled, RunEnded, SentValue, new_id
from footwork.routines.replay.work import RoutineWork, begin_routine
from footwork.store.chats import Store
from tests.support.cards import HEADLINE, full_card


def approve(store, action="Click 'Save'", value="Quillon", **answer):
    store.ensure_chat(chat := new_id(), "A chore")
    values = [SentValue(label="Name", value=value)]
    store.append(chat, card := ApprovalAsked(kind="write", origin="https://shop.example", action=action, values=values))
    store.append(chat, ApprovalAnswered(approval=card.id, **{"decision": "approved"} | answer))
    return chat


def listed(admin, *filters):
    return [json.loads(line) for line in admin("approvals", "--json", *filters).splitlines()]


async def test_writes_with_no_card_of_their_own_are_listed_too(office, admin, site, monkeypatch):
    twice = office.ann.write_routine(site)
    twice = twice.model_copy(update={"steps": twice.steps * 2})
    office.ann.chats.library.save(twice, replace=True)
    driver = office.ann.chat()
    driver.decide("site")
    await begin_routine(driver.chat, twice, {"Name": "Bo"}, {})
    work = driver.chat.run.work
    await driver.ended()
    # As rows and schedules do.
    monkeypatch.setattr("footwork.app.hub.RoutineWork", lambda job, library: RoutineWork(job, library, work.permit))
    await begin_routine(driver.chat, twice, {"Name": "Cy"}, {})
    await driver.ended()
    await office.ann.chats.delete(driver.chat.log.chat_id)

    rows = listed(admin)
    assert len(site.requests_to("/saved")) == 4
    assert [row["run"] for row in rows] == [each.run for each in driver.seen(RunEnded) for _ in range(2)]
    assert [(row["how"], row["values"][0]["value"]) for row in rows] == [
        ("card", "Bo"), ("site", "Bo"), ("standing", "Cy"), ("standing", "Cy"),
    ]  # fmt: skip
    assert {(row["user"], row["where"], row["action"]) for row in rows} == {("ann", site.url, "Click 'Save'")}


def test_it_keeps_the_headline_the_old_values_and_the_request(office, admin):
    store = office.ann.chats.store
    store.ensure_chat(chat := new_id(), "A chore")
    store.append(chat, card := full_card())
    store.append(chat, ApprovalAnswered(approval=card.id, decision="approved"))
    (row,) = listed(admin)
    assert (row["headline"], row["values"][0]["old"], row["details"][0]["value"]) == (HEADLINE, "200.00", "POST /pay")
    for listing in (admin("approvals"), admin("approvals", "--csv")):
        assert HEADLINE in listing
        assert "Amount (was): 200.00; Amount (now): 240.00" in listing


def test_it_names_a_removed_user_filters_and_stays_text(office, admin):
    approve(office.ann.chats.store, by_person=False)
    approve(office.ann.chats.store, decision="declined")
    approve(office.bob.chats.store, action="=1+1", value="Zoë\n\x1b[2J")
    office.users.remove(office.users.named("bob"))
    assert [(row["user"], row["how"]) for row in listed(admin)] == [("ann", "option --yes"), ("bob (removed)", "card")]
    filters = (
        ["--user", "Bob"],
        ["--site", "SHOP"],
        ["--site", "bank"],
        ["--until", "2020-01-01"],
        ["--since", "2020-01-01"],
    )
    assert [len(listed(admin, *each)) for each in filters] == [1, 2, 0, 0, 2]
    assert list(csv.DictReader(io.StringIO(admin("approvals", "--csv"))))[1]["action"] == "'=1+1"
    assert r"Name: Zoë\n\x1b[2J" in admin("approvals")


@pytest.mark.own_database
def test_with_no_accounts_a_deleted_chat_leaves_none_of_its_text(tmp_path):
    with closing(Store(tmp_path)) as store:
        gone, _ = approve(store), approve(store, value="Kept")
        store.delete(gone)
        assert [each.values[0].value for each in store.ledger.approved()] == ["Kept"]
        assert not [path for path in tmp_path.glob("footwork.db*") if b"Quillon" in path.read_bytes()]


@pytest.mark.own_database
def test_what_an_older_version_stored_is_in_the_ledger(tmp_path):
    with ZipFile(Path(__file__).parents[2] / "store" / "folders" / "004.zip") as archive:
        archive.extractall(tmp_path)
    with closing(Store(tmp_path)) as store:
        events = [event for chat in store.chats(99) for event in store.events(chat.id)]
        calls = [each for each in events if isinstance(each, ModelCalled)]
        agreed = {
            each.approval for each in events if isinstance(each, ApprovalAnswered) and each.decision != "declined"
        }
        cards = [each for each in events if each.id in agreed and each.kind not in ("remember", "schedule")]
        assert sum(each.calls for each in store.ledger.spent()) == len(calls) > 0
        assert sum(each.dollars for each in store.ledger.spent()) >= sum(each.dollars or 0 for each in calls)
        assert cards
        assert [each.values for each in store.ledger.approved()] == [
            each.values for each in sorted(cards, key=lambda card: card.at)
        ]
