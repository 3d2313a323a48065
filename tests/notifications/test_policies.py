import re
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from footwork.core.events import RunEnded
from footwork.core.events.messages import RowCounts
from footwork.notifications.flood_limit import MOST_OF_A_SUBJECT, MOST_OF_AN_OCCASION, admit, end_trouble
from footwork.notifications.messages import fit_to_send, news_of_end
from footwork.notifications.plain_text import inert
from footwork.notifications.target_url import names_host, without_url
from footwork.store.notification_targets import History, Told

START = datetime(2027, 1, 1, tzinfo=UTC)
PIECES = [*"@<>[]()*_`~#&;!|\\/:.-= \n\r\t\u202e\u200b\u2028a1", "everyone", "https://", "evil.example", "**", "    "]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_content_has_no_markup_mention_or_link(text):
    shown = inert(text)
    assert set(re.findall(r"<(\w+)", MarkdownIt().enable("strikethrough").render(shown))) <= {"p"}
    assert not re.search(r"(?<![a-z0-9])@|@everyone|<\S|://|evil\.example/\S|[\r\u202e\u200b\u2028]", shown)
    assert all(line.startswith("│ ") for line in shown.splitlines())


def test_content_keeps_ordinary_words_and_loses_secrets(monkeypatch):
    ordinary = "Mail ada@example.com: order_7 is £1,200.50 (3 < 4) at Smith & Co, in report.csv."
    assert fit_to_send(ordinary) == f"│ {ordinary}"
    monkeypatch.setenv("SOME_API_KEY", "plainlowercasewords")
    secrets = "plainlowercasewords http://me:hunter2@127.0.0.1:8642/?token=Abc123456789 my password is hunter2"
    assert not re.search("plainlower|hunter|Abc1", fit_to_send(secrets))
    assert len(fit_to_send("long " * 20_000)) < 1_300


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 400), st.sampled_from("abcdef")), min_size=60, max_size=200))
def test_no_hour_holds_more_than_the_limits(attempts):
    history, at, sent = History(), START, []
    for seconds, subject in attempts:
        at += timedelta(seconds=seconds)
        hour = [each for when, each in sent if at - when < timedelta(hours=1)]
        has_room = len(hour) < MOST_OF_AN_OCCASION and hour.count(subject) < MOST_OF_A_SUBJECT
        assert (admit(history, Told(at=at, occasion="waits", subject=subject)) != "no") == has_room
        sent += [(at, subject)] * has_room


def test_a_schedule_that_fails_each_minute_is_told_of_about_daily_or_after_it_went_well():
    history = History()

    def is_told(minute):
        at = START + timedelta(minutes=minute)
        return admit(history, Told(at=at, occasion="fails", subject="schedule 1", is_standing=True)) != "no"

    assert list(filter(is_told, range(1_440))) == [0, 1_200]
    end_trouble(history, "schedule 1")
    assert is_told(1_440)


@pytest.mark.parametrize(
    ("status", "rows", "occasion"),
    [
        ("done", {"done": 500}, None),
        ("done", {"done": 100, "failed": 400}, "fails"),
        ("needs_user", {"done": 100, "failed": 1}, "waits"),
        ("stopped", {"failed": 1}, None),
        ("limit", {}, "fails"),
    ],
)
def test_a_batch_is_one_piece_of_news_at_most(status, rows, occasion):
    news = news_of_end(RunEnded(status=status, answer=""), RowCounts(title="", total=500, **rows), [])
    assert (news and news.occasion) == occasion


@given(st.text("QZXqzx7-_@/:+", min_size=1, max_size=20))
def test_a_complaint_quotes_no_part_of_the_url(secret):
    written = quote(secret, safe="")
    for url in (f"slack://{written}/a", f"mailto://me:{written}@host", f"json://host/?-key={written}"):
        hidden = without_url(f"An invalid token ({secret}) was specified in {url.upper()}.", url)
        assert hidden.startswith("An invalid token (")
        assert not re.search("[qzx7]", hidden, re.IGNORECASE)


def test_a_url_names_its_hosts_and_their_ports():
    url = "mailtos://nas.lan:secret@Example.com:587/?smtp=mail.lan&to=a@b.lan"
    assert names_host(url, "example.com", 587)
    assert names_host(url, "mail.lan", 587)
    assert names_host("json://[::1]:81/x", "::1", 81)
    assert not any(names_host(url, *each) for each in [("example.com", 25), ("lan", 587), ("nas.lan", 587)])
