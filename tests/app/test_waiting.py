"""What waits for a person, as read from what any process has stored."""

import random
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from footwork.app.waiting import OLDEST_END, Waiting
from footwork.core.events import (
    EVENT,
    ApprovalAnswered,
    ApprovalAsked,
    ControlChanged,
    Notice,
    PersonSaid,
    QuestionAsked,
    RunEnded,
    RunStarted,
    new_id,
)
from footwork.routines.library import library_in
from footwork.schedules.manage import Schedules
from footwork.store.chats import Store
from footwork.teams.catalog import Catalog
from tests.support.accounts import NOT_TODAY

CARD = ApprovalAsked(kind="write", origin="https://shop.example", action="Click 'Buy'")
QUESTION = QuestionAsked(text="Which?")


def ended(status, **more):
    return RunEnded(status=status, answer="So far.", **more)


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path)) as store:
        yield store


def schedules_of(store):
    return Schedules(store, library_in(store.own_folder), Catalog(store.own_folder, store), str)


def waiting_in(store):
    return Waiting(store, schedules_of(store))


def add_run(store, *events, chat=None):
    chat, run = chat or new_id(), new_id()
    store.ensure_chat(chat, "Pears")
    for event in (RunStarted(team="web"), *events):
        store.append(chat, event.model_copy(update={"run": run}))
    return chat


def states(overview):
    return dict.fromkeys(overview.working, "working") | {each.chat: each.reason for each in overview.needs}


def test_each_chat_is_at_work_waits_or_is_left_out(store):
    long_ago = datetime.now(UTC) - OLDEST_END - timedelta(days=1)
    cases = [
        ("working", []),
        ("working", [Notice(text='"type":"question_asked"')]),
        ("approval", [CARD, *[Notice(text="More")] * 30]),
        ("working", [CARD, ApprovalAnswered(approval=CARD.id, decision="declined")]),
        ("question", [QUESTION]),
        ("working", [QUESTION, PersonSaid(text="That")]),
        ("paused", [ControlChanged(holder="nobody")]),
        ("browser", [ControlChanged(holder="person")]),
        ("working", [ControlChanged(holder="person"), ControlChanged(holder="team")]),
        ("question", [QUESTION, ended("interrupted", keeps_question=True, at=long_ago)]),
        (None, [QUESTION, ended("interrupted", keeps_question=True), ended("stopped")]),
        ("interrupted", [CARD, ended("interrupted")]),
        *((status, [ended(status)]) for status in ("needs_user", "limit", "failed")),
        *((None, [QUESTION, ended(status)]) for status in ("done", "incomplete", "stopped")),
        (None, [ended("limit", at=long_ago)]),
    ]
    wanted = {add_run(store, *events): state for state, events in cases}
    wanted[add_run(store, chat=add_run(store, CARD, ended("interrupted")))] = "working"
    wanted[add_run(store, ended("done"), chat=add_run(store, ended("limit")))] = None
    after_the_end = add_run(store, ended("done"), CARD)
    add_run(store.of(new_id()), QUESTION)
    with closing(Store(store.own_folder)) as dying:
        add_run(dying, CARD)

    found = waiting_in(store).look(with_cards=[after_the_end])
    assert states(found) == {chat: state for chat, state in wanted.items() if state} | {after_the_end: "approval"}
    assert not any(each.can_dismiss for each in found.needs[:5])


def test_what_is_over_can_be_dismissed_for_good_and_a_failure_goes_once_it_is_seen(store):
    asks, paused, failed = (add_run(store, each) for each in (QUESTION, ended("limit"), ended("failed")))
    waiting = waiting_in(store)
    for chat in asks, paused, failed:
        found = waiting.look(seen=chat)
    assert states(found) == {asks: "question", paused: "limit"}
    keys = [each.key for each in found.needs]
    assert waiting_in(store.of(new_id())).look(dismiss=keys).needs == []
    assert len(waiting_in(store).look().needs) == 2
    assert states(waiting.look(dismiss=keys)) == states(waiting_in(store).look()) == {asks: "question"}
    add_run(store, ended("limit"), chat=paused)
    assert states(waiting.look())[paused] == "limit"


def test_a_schedules_news_is_listed_once_until_it_is_seen_or_dismissed(store):
    schedules, waiting = schedules_of(store), waiting_in(store)
    changed, failed = (schedules.add(schedules.plan_task(NOT_TODAY, task, "web")) for task in ("Tents", "Stoves"))
    schedules.rows.change(changed.id, news="found a change")
    schedules.rows.change(failed.id, news="did not finish", chat_id=(chat := add_run(store, ended("failed"))))
    first, second = waiting.look().needs
    assert (first.chat, second.title, second.words) == (chat, "Tents", "This schedule found a change")
    assert waiting.look(seen=chat).needs == [second]
    assert waiting.look(dismiss=[second.key]).needs == waiting_in(store).look().needs == []
    assert [each.news for each in schedules.all()] == ["", ""]


def test_looking_often_reads_no_event_twice_and_finds_the_same_as_looking_once(store, monkeypatch):
    chance, waiting, chat = random.Random(18), waiting_in(store), add_run(store, ended("limit"))
    for _ in range(15):
        turns = [QUESTION, PersonSaid(text="That"), ControlChanged(holder="nobody"), ControlChanged(holder="team")]
        end = ended(chance.choice(["done", "limit", "failed"]))
        run = new_id()
        for event in RunStarted(team="web"), *chance.sample(turns, 3), end:
            store.append(chat, event.model_copy(update={"run": run}))
            assert waiting.look() == waiting_in(store).look()
    monkeypatch.setattr(EVENT, "validate_json", None)
    waiting.look()
