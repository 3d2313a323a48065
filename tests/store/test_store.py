import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given
from hypothesis import strategies as st

from footwork.core.errors import FootworkError
from footwork.core.events import ActionDone, PersonSaid, RunEnded, RunStarted, new_id
from footwork.runs.crash_recovery import close_abandoned_runs
from footwork.store.chats import Store
from footwork.store.database import open_database
from footwork.store.tables import metadata
from footwork.store.workspace import Workspace, safe_name


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path)) as store:
        yield store


def chat_with(store, text):
    chat_id = new_id()
    store.ensure_chat(chat_id, "A chat")
    store.append(chat_id, PersonSaid(text=text))
    return chat_id


@pytest.mark.own_database
def test_the_migrations_make_the_schema_that_the_code_uses(tmp_path):
    engine = open_database(tmp_path / "100% sure?" if os.name != "nt" else tmp_path)
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    engine.dispose()


@pytest.mark.parametrize(
    ("search", "found"),
    [("ÉCOLE", [0]), ("100%", [1]), ("%", [1]), ("_", []), ("wool 100", [1]), ("' OR 1=1 --", []), ("", [1, 0])],
)
def test_a_search_takes_its_words_literally(store, search, found):
    ids = [chat_with(store, text) for text in ("Une école", "100% wool")]
    assert {chat.id for chat in store.chats(10, search=search)} == {ids[number] for number in found}


def test_paging_gives_every_chat_once(store):
    ids = {chat_with(store, "hi") for _ in range(7)}
    listed = store.chats(3)
    while page := store.chats(3, after=listed[-1].id):
        listed += page
    assert sorted(chat.id for chat in listed) == sorted(ids)
    assert listed == sorted(listed, key=lambda chat: chat.updated_at, reverse=True)


def test_any_text_from_a_page_is_stored(store):
    chat_id = chat_with(store, "nul \x00, emoji 🥾, half an emoji \ud83e")
    (said,) = store.events(chat_id)
    assert said.text == "nul \x00, emoji 🥾, half an emoji \ufffd"


@pytest.mark.own_database
def test_a_deleted_chat_leaves_no_text_behind(tmp_path):
    with closing(Store(tmp_path)) as store:
        store.delete(chat_with(store, "a-private-remark"))
    assert b"a-private-remark" not in b"".join(path.read_bytes() for path in tmp_path.glob("footwork.db*"))


def test_only_the_runs_of_dead_processes_are_closed(store, tmp_path):
    alive, dead = chat_with(store, "mine"), chat_with(store, "theirs")
    store.append(alive, RunStarted(run=new_id(), team="web"))
    crash = f"""
import os, pathlib, sys
from footwork.core.events import ActionDone, RunStarted
from footwork.store.chats import Store
store = Store(pathlib.Path(sys.argv[1]))
store.append({dead!r}, RunStarted(run="r", team="web"))
store.append({dead!r}, ActionDone(run="r", tool="click", title="Clicked"))
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", crash, tmp_path], check=True)
    with closing(Store(tmp_path)) as second:
        close_abandoned_runs(second)
        close_abandoned_runs(second)
    assert [type(event) for event in store.events(alive)] == [PersonSaid, RunStarted]
    assert [type(event) for event in store.events(dead)] == [PersonSaid, RunStarted, ActionDone, RunEnded]
    assert (store.events(dead)[-1].status, store.events(dead)[-1].totals.steps) == ("interrupted", 1)


@pytest.mark.own_database
def test_a_database_from_a_newer_version_is_refused(tmp_path):
    Store(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "footwork.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(FootworkError, match="newer Footwork"):
        Store(tmp_path)


@pytest.mark.own_database
def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "footwork.db").write_bytes(b"not a database " * 100)
    with pytest.raises(FootworkError, match=r"footwork\.db \(file is not a database\)"):
        Store(tmp_path)
    assert (tmp_path / "footwork.db").read_bytes() == b"not a database " * 100


def test_a_chat_id_cannot_name_another_folder(store):
    with pytest.raises(ValueError, match="UUID"):
        store.files("../..")


@given(
    st.text()
    | st.sampled_from(["..", "CON", "a/../b", "C:\\x\\y.exe", ".bashrc", "x" * 999 + ".pdf", "a\u202etxt.exe"])
)
def test_a_safe_name_is_one_plain_visible_file(wanted):
    name = safe_name(wanted)
    assert name
    assert not name.startswith(".")
    assert not set(name) & set('/\\:*?"<>|\u202e')
    assert len(name.encode()) < 200


def test_a_workspace_overwrites_nothing_and_gives_only_its_own_files(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    assert [workspace.reserve("a.txt").name for _ in range(3)] == ["a.txt", "a (2).txt", "a (3).txt"]
    (tmp_path / "secret").touch()
    for name in ("../secret", str(tmp_path / "secret")):
        with pytest.raises(FootworkError, match="no file named"):
            workspace.path(name)
