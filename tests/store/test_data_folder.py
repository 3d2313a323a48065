import asyncio
import hashlib
import os
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from typer.main import get_command

from footwork.app.hub import Hub
from footwork.cli.main import app
from footwork.core.errors import FootworkError
from footwork.core.events import ActionDone, ApprovalAnswered, ApprovalAsked, CodeRan, FileSaved, RunStarted
from footwork.core.settings import Settings
from footwork.evidence.pages_read import Evidence, Reading
from footwork.models.choice import saved_choice
from footwork.policy.logins import Login
from footwork.routines.batch.order import BatchPlan
from footwork.runs.run import Mode
from footwork.store.chats import Store
from footwork.store.version_check import known_schemas, schema_of
from footwork.teams.conversation import Conversation
from tests.store.contents import BATCH, BROWSING, CODE, ROWS, files_in, histories, only
from tests.support.driving import open_chat
from tests.support.moves import finish
from tests.support.postgres import FOR_ALL


@pytest.fixture
async def chats(home, model, monkeypatch):
    for name, value in model.env.items():
        monkeypatch.setenv(name, value)
    yield (chats := Hub(Settings(home=home), Mode()).chats_of())
    await chats.hub.close()


async def test_a_folder_from_schema_004_opens_whole(chats, home):
    store = chats.store
    assert FOR_ALL or schema_of(home) == known_schemas()[-1]
    assert [(chat.title, len(store.events(chat.id))) for chat in store.chats(10)] == [
        ("Write a poem about rain", 4),
        ("Scheduled: Add a guest", 1),
        ("What is six times seven?", 11),
        ("Add a guest for every row of guests.csv", 13),
        ("Add Ada", 20),
    ]
    assert [chat.id for chat in store.chats(10, search="BREAKFAST")] == [BROWSING]

    events, files = store.events(BROWSING), store.files(BROWSING)
    steps, (asked,), sources = only(ActionDone, events), only(ApprovalAsked, events), events[-1].sources
    assert [step.title for step in steps][1:] == [
        "Typed 'Ada' into 'Name'",
        "Typed 'Monday' into 'Day'",
        "Clicked 'Save'",
    ]
    assert [each.value for each in asked.values] == ["Ada", "Monday", "/"]
    assert [(each.approval, each.decision) for each in only(ApprovalAnswered, events)] == [(asked.id, "approved")]
    assert [(each.text, each.found) for each in sources] == [("Number: 1", True), ("Breakfast is included", False)]
    for name in [*(step.screenshot for step in steps), asked.screenshot, sources[0].picture]:
        assert hashlib.sha256(files.screenshots.path(name).read_bytes()).hexdigest()[:24] == name[:24]
    evidence = Evidence(files.evidence)
    assert "Ada was saved." in evidence.text(only(Reading, evidence.entries())[-1].text)
    assert Conversation.model_validate_json(store.memory(BROWSING)).said()[0].text.startswith("Add Ada for Monday")

    assert [each.output for each in only(CodeRan, store.events(CODE))] == ["42\n"]
    assert store.files(CODE).workspace.names() == ["bar.png"]
    assert "Zoë,Tuesday,Done,,2" in store.files(ROWS).workspace.path("guests results.csv").read_text("utf-8")
    assert [(row.inputs["Name"], row.status, row.outputs) for row in store.batches.rows(BATCH)] == [
        ("Zoë", "done", {"Number": "2"}),
        ("Nobody", "failed", {}),
        ("Cy", "done", {"Number": "3"}),
        ("Di", "waiting", {}),
    ]
    assert "click 'Save'" in BatchPlan.model_validate_json(store.batches.plan(BATCH)).permit.describe()

    assert [each.text for each in store.memories().all()] == ["I fly from Leeds"]
    assert chats.teams.load("poet").spec.title == "Poet"
    routine = chats.schedules.library.load("Add a guest")
    assert [step.do for step in routine.steps] == ["open", "type", "type", "click", "read"]
    (schedule,) = chats.schedules.all()
    assert (schedule.plan.when.cron, schedule.plan.when.zone, schedule.paused) == ("0 9 * * 1", "Europe/London", False)
    assert (schedule.plan.routine, schedule.plan.inputs) == ("Add a guest", {"Name": "Bo", "Day": "Monday"})
    choice = saved_choice(chats.settings)
    assert (choice.provider, choice.model, choice.key.get_secret_value()) == ("openai", "made-up-model", "made-up-key")
    await chats.saved_logins.refresh()
    assert chats.saved_logins.logins == [Login("https://shop.example", "ada@mail.example", "made-up-password")]
    assert [kept.cookies[0]["value"] for kept in chats.saved_logins.sites.values()] == ["made-up-cookie"]


async def test_its_chats_can_be_continued(chats, model):
    model.answer_with(finish("Rain on the roof."), finish("It is 84."))
    poem = open_chat(chats, chats.store.chats(1)[0].id)
    assert poem.history()[-1].status == "interrupted"
    await poem.resume()
    assert (await poem.run.ended).answer == "Rain on the roof."
    assert all(words in model.requests[0].text for words in ("You write short poems.", "Write a poem about rain"))

    await (sums := open_chat(chats, CODE)).say("Double it")
    assert (await sums.run.ended).answer == "It is 84."
    assert all(words in model.requests[1].text for words in ("print(6 * 7)", "It is 42."))


@pytest.mark.own_database
async def test_a_deleted_chat_leaves_no_file_row_or_text(chats, home):
    for chat_id in (BROWSING, ROWS, CODE):
        await chats.delete(chat_id)
    assert files_in(home / "chats") == {}
    with closing(sqlite3.connect(home / "footwork.db")) as connection:
        everything = "\n".join(connection.iterdump())
    assert [each for each in (BROWSING, ROWS, CODE, BATCH) if each in everything] == []
    assert "Write a poem about rain" in everything
    on_disk = b"".join(filter(None, (await asyncio.to_thread(files_in, home)).values()))
    assert [words for words in (b"She gets breakfast", b"Nobody", b"six times seven") if words in on_disk] == []


def commands_of(group, *path):
    for name, each in group.commands.items():
        yield from commands_of(each, name) if hasattr(each, "commands") else [(*path, name)]


@pytest.mark.parametrize("left", ["closed", "crashed", "in another journal mode"])
@pytest.mark.own_database
def test_a_newer_folder_is_refused_untouched(home, command, tmp_path, left):
    newer = tmp_path / "100% newer #2"
    with closing(sqlite3.connect(home / "footwork.db", isolation_level=None)) as connection:
        if left == "in another journal mode":
            connection.execute("PRAGMA journal_mode=DELETE")
        connection.execute("UPDATE alembic_version SET version_num = '999'")
        if left != "crashed":
            connection.close()
        shutil.copytree(home, newer, ignore=shutil.ignore_patterns("*.lock", "processes"))

    def state():
        return files_in(newer), {path: path.stat().st_mtime_ns for path in (newer, *newer.rglob("*"))}

    before = state()
    for arguments in [("--port", "0", "--no-open"), *commands_of(get_command(app))]:
        with pytest.raises(FootworkError, match="saved by a newer Footwork"):
            command(newer, *arguments)
    with pytest.raises(FootworkError, match="saved by a newer Footwork"):
        Store(newer)
    assert state() == before


def test_old_screenshots_expire_and_the_chats_do_without(home, command, tmp_path):
    before = histories(home)
    recent = only(ActionDone, before[BROWSING])[0].screenshot
    for path in (home / "chats").rglob("*"):
        os.utime(path, (time.time() - (29 if path.stem == recent[:24] else 31) * 86_400,) * 2)
    with closing(Store(home)) as store:
        store.append(ROWS, RunStarted(run="at work", team="web"))
        assert "Deleted 6 screenshots older than 30 days" in command(home, "expire-screenshots", "--days", 30)

    after = histories(home)
    assert [each.screenshot for each in only(ActionDone | ApprovalAsked, after[BROWSING])] == [recent, *[None] * 4]
    assert [(each.found, each.picture) for each in after[BROWSING][-1].sources] == [(True, None), (False, None)]
    assert [each.id for each in after[BROWSING]] == [each.id for each in before[BROWSING]]
    chart, in_use = only(FileSaved, after[CODE])[0].picture, only(ApprovalAsked, after[ROWS])[0].screenshot
    pictures = [name for name, content in files_in(home / "chats").items() if content and content[:2] == b"\xff\xd8"]
    assert {name.rpartition("/")[2] for name in pictures} == {recent, f"{recent[:24]}.kept", chart, in_use}

    command(home, "share", after[BROWSING][-1].run, "--output", tmp_path / "run.html")
    shared = (tmp_path / "run.html").read_text("utf-8")
    assert (shared.count("<img"), "Number: 1" in shared) == (1, True)
