import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from footwork.core.errors import FootworkError
from footwork.core.events import PersonSaid, RunStarted, new_id
from footwork.store.chats import Store
from footwork.store.database import open_database
from footwork.store.errors import TakenForDeadError
from footwork.store.postgres.connection import DatabaseDownError, lock_key, own_metadata
from footwork.store.tables import metadata
from tests.store.contents import files_in
from tests.support.postgres import PASSWORD

pytestmark = pytest.mark.own_database


@pytest.fixture
def store(postgres, tmp_path, monkeypatch):
    monkeypatch.setattr("footwork.store.postgres.live_processes._BEAT_SECONDS", 0.02)
    with closing(Store(tmp_path)) as store:
        yield store


def new_chat(store, title="A chat"):
    store.ensure_chat(chat_id := new_id(), title)
    return chat_id


def test_the_migrations_make_the_schema_that_the_code_uses(postgres, tmp_path):
    engine = open_database(tmp_path)
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), [metadata, own_metadata]) == []
        columns = [each for table in metadata.tables for each in inspect(connection).get_columns(table)]
    engine.dispose()
    assert {type(each["type"]).__visit_name__ for each in columns if each["autoincrement"]} == {"BIGINT"}
    assert not (tmp_path / "footwork.db").exists()


def test_text_times_and_numbers_come_back_as_from_sqlite(store):
    chat_id = new_chat(store, "nul \x00")
    store.append(chat_id, said := PersonSaid(text="École nul\x00here 🥾 100%"))
    assert store.events(chat_id) == [said]
    assert [len(store.chats(9, search=words)) for words in ("éCOLE", "l\x00h", "0%", "_", "\\")] == [1, 1, 1, 0, 0]
    assert store.chat(chat_id).updated_at == said.at
    assert store.chat("\x00" + "too long " * 9) is None
    store.memories().add("A fact")
    store.memories().delete(2**40)
    assert abs(store.memories().all()[0].created_at - datetime.now(UTC)) < timedelta(hours=1)


def test_a_reader_never_sees_an_event_before_an_earlier_one(store):
    chat_id, seen = new_chat(store), []
    with ThreadPoolExecutor(4) as threads:
        writes = [threads.submit(store.append, chat_id, PersonSaid(text="hi")) for _ in range(80)]
        while not all(each.done() for each in writes):
            seen.append(store.events(chat_id))
    whole = store.events(chat_id)
    assert len(whole) == 80
    assert all(each == whole[: len(each)] for each in seen)


def test_processes_start_at_once_and_one_that_is_killed_is_known_dead(postgres, tmp_path):
    program = (
        "import pathlib, sys; from footwork.store.chats import Store; print(flush=True); input();"
        "print(Store(pathlib.Path(sys.argv[1])).process, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program, tmp_path], **pipes) as other:
        other.stdout.readline()
        print(file=other.stdin, flush=True)
        with closing(Store(tmp_path)) as store:
            process = other.stdout.readline().strip()
            assert store.is_alive(process)
            other.kill()
            postgres.sql("SELECT pg_advisory_xact_lock(%s)", [lock_key(process)])
            assert (store.is_alive(process), store.is_alive(store.process)) == (False, True)


def test_work_goes_on_after_the_server_restarts(store, postgres, tmp_path, monkeypatch):
    store.append(chat_id := new_chat(store), RunStarted(run=new_id(), team="web"))
    monkeypatch.setattr("footwork.store.postgres.live_processes._BEAT_SECONDS", 600)
    with closing(Store(tmp_path)) as slow:
        postgres.server.stop()
        try:
            with pytest.raises(DatabaseDownError, match=f"cannot reach the PostgreSQL database {postgres.name} on 127"):
                store.events(chat_id)
        finally:
            postgres.server.start()
        assert store.is_alive(slow.process)
        assert slow.abandoned_runs() == []
        store.append(chat_id, PersonSaid(text="Still here"))
        while not postgres.sql("SELECT 1 FROM live_processes WHERE server_start = pg_postmaster_start_time()"):
            pass
        monkeypatch.setattr("footwork.store.postgres.live_processes.GRACE", timedelta(0))
        assert (store.is_alive(slow.process), slow.is_alive(store.process)) == (False, True)


def test_a_process_that_was_taken_for_dead_stores_nothing_more(store, postgres, tmp_path, monkeypatch):
    chat_id, may_return, told = new_chat(store), threading.Event(), threading.Event()
    # Keeps it away, as a broken network would.
    monkeypatch.setattr("footwork.store.postgres.live_processes._log.warning", lambda *_: may_return.wait())
    store.when_lost(told.set)
    postgres.sql("SELECT pg_terminate_backend(pid, 60000) FROM pg_locks WHERE locktype = 'advisory'")
    with closing(Store(tmp_path)) as other:
        try:
            assert not other.is_alive(store.process)
            with pytest.raises(TakenForDeadError):
                store.append(chat_id, PersonSaid(text="Too late"))
        finally:
            may_return.set()
        assert told.wait(60)
        assert (store.events(chat_id), other.events(chat_id), store.is_alive(store.process)) == ([], [], False)


def test_a_folder_and_a_database_are_used_only_together(store, postgres, tmp_path, monkeypatch, command):
    def refusal(home, url):
        monkeypatch.setenv("FOOTWORK_DATABASE_URL", url)
        before = files_in(tmp_path)
        with pytest.raises(FootworkError) as by_the_store:
            Store(home)
        with pytest.raises(FootworkError) as by_a_command:
            command(home, "memory", "list")
        assert (files_in(tmp_path), str(by_a_command.value)) == (before, str(by_the_store.value))
        assert PASSWORD not in str(by_the_store.value)
        return str(by_the_store.value)

    empty = postgres.server.new_database()
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "footwork.db").touch()
    assert "are in PostgreSQL; set FOOTWORK_DATABASE_URL" in refusal(tmp_path, "")
    assert "is not the data folder of" in refusal(tmp_path / "new", postgres.url)
    assert "belongs to another database" in refusal(tmp_path, empty.url)
    assert "footwork move-to-postgres" in refusal(tmp_path / "old", empty.url)
    empty.sql("CREATE TABLE invoices ()")
    assert "Another program has tables" in refusal(tmp_path / "new", empty.url)
    assert "password authentication failed" in refusal(tmp_path, postgres.url.replace(PASSWORD, PASSWORD * 2))
    for wrong in (f"mysql://me:{PASSWORD}@127.0.0.1/x", f"postgresql://me:a@{PASSWORD}@127.0.0.1/x", PASSWORD):
        assert "must look like" in refusal(tmp_path, wrong)
    postgres.sql("UPDATE alembic_version SET version_num = '999'")
    assert "saved by a newer Footwork" in refusal(tmp_path, postgres.url)
