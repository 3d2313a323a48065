from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.core.events import ModelCalled, PersonSaid, QuestionAsked, RunStarted
from footwork.core.secret_patterns import HIDDEN_KEY, hide_keys
from footwork.core.wording import describe_totals
from footwork.policy.run_limits import RepetitionWatch, Tally

START = datetime(2027, 1, 1, tzinfo=UTC)


def after(seconds):
    return START + timedelta(seconds=seconds)


def test_time_spent_waiting_for_the_person_does_not_count():
    tally = Tally()
    tally.add(RunStarted(team="web", at=START))
    tally.add(QuestionAsked(text="Where?", at=after(10)))
    assert tally.totals(after(5_000)).seconds == 10
    tally.add(PersonSaid(text="Oslo", at=after(9_000)))
    assert tally.totals(after(9_065)).seconds == 75


@pytest.mark.parametrize(
    ("prices", "shown"),
    [
        ([0.02, 0.015], "$0.04"),
        ([0.001], "under $0.01"),
        ([0], "$0.00"),
        ([None], "counted as $0.06 (an estimate)"),
        ([1.5, None], "counted as $1.56 (an estimate)"),
    ],
)
def test_a_cost_is_never_shown_as_more_certain_than_it_is(prices, shown):
    tally = Tally()
    for dollars in prices:
        tally.add(ModelCalled(model="m", input_tokens=0, cached_tokens=0, output_tokens=0, dollars=dollars, at=START))
    assert describe_totals(tally.totals(after(75))) == f"1 min 15 s · {shown}"


@given(st.lists(st.integers(0, 3), max_size=50))
def test_actions_that_change_something_are_never_fruitless(actions):
    watch = RepetitionWatch()
    assert all(watch.after_action(action, changed=True) == "fine" for action in actions)


def test_a_fruitless_action_counts_until_something_changes():
    watch = RepetitionWatch()
    moves = [("a", False), ("b", False), ("a", False), ("c", True), ("a", False), ("a", False), ("a", False)]
    assert [watch.after_action(*move) for move in moves] == ["fine", "fine", "warn", "fine", "fine", "warn", "stop"]


@given(st.lists(st.integers(), max_size=10), st.lists(st.integers(), min_size=1, max_size=4))
def test_any_short_circle_is_stopped_by_its_fourth_lap(before, circle):
    watch = RepetitionWatch()
    assert [watch.after_reply(reply) for reply in before + circle * 4][-1] == "stop"


@given(st.integers(1, 30))
def test_the_same_steps_with_new_values_are_no_circle(records):
    watch = RepetitionWatch()
    replies = [reply for number in range(records) for reply in ("open the form", f"type {number}", "save")]
    assert {watch.after_reply(reply) for reply in replies} == {"fine"}


@given(
    st.sampled_from(["sk-", "sk-proj-", "sk-ant-api03-", "sk-or-v1-"]),
    st.from_regex(r"[A-Za-z0-9]{24,90}", fullmatch=True),
)
def test_a_pasted_key_is_hidden(prefix, secret):
    assert hide_keys(f"use '{prefix}{secret}' please") == f"use '{HIDDEN_KEY}' please"


@pytest.mark.parametrize(
    "text", ["https://news.example/sk-telecom-announces-its-2026-results", "none of the task-lists"]
)
def test_ordinary_text_is_not_taken_for_a_key(text):
    assert hide_keys(text, ["none"]) == text


def test_a_configured_key_is_hidden_whatever_its_shape():
    assert hide_keys("it is 0123456789abcdef.", ["0123456789abcdef"]) == f"it is {HIDDEN_KEY}."
