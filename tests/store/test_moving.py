"""Between SQLite and PostgreSQL, by `footwork move-to-postgres` and by backups."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest
from cryptography.fernet import Fernet
from sqlalchemy import insert, select

from footwork.core.errors import FootworkError
from footwork.core.events import PersonSaid, new_id
from footwork.policy.logins import Login
from footwork.store.chats import Store
from footwork.store.database import open_database
from footwork.store.logins import BrowserState, read_state, write_state
from footwork.store.tables import metadata, sign_ins
from footwork.store.vault import Vault
from tests.browser.storage.test_vault import ring  # noqa: F401  (a fixture)
from tests.store.contents import BATCH, BROWSING, files_in, histories
from tests.support.forking import start_footwork
from tests.support.moves import conclude
from tests.support.postgres import PASSWORD

pytestmark = pytest.mark.own_database


def all_rows(home):
    engine = open_database(home)
    with engine.connect() as connection:
        tables = {name: connection.execute(select(table)).all() for name, table in metadata.tables.items()}
    engine.dispose()
    return {
        name: {tuple(each.replace(tzinfo=None) if isinstance(each, datetime) else each for each in row) for row in rows}
        for name, rows in tables.items()
    }


def test_a_store_moves_whole_and_a_chore_is_done_on_it(postgres, home, command, model, monkeypatch, tmp_path):
    with closing(sqlite3.connect(home / "footwork.db")) as connection, connection:
        connection.execute("UPDATE sqlite_sequence SET seq = 5000000000 WHERE name = 'memories'")
    file, stays = (home / "footwork.db").read_bytes(), shutil.copytree(home, tmp_path / "stays")
    assert "Moved 5 chats" in command(home, "move-to-postgres")
    assert (home / "footwork.db").read_bytes() == file
    with pytest.raises(FootworkError, match="in PostgreSQL already"):
        command(home, "move-to-postgres")
    with pytest.raises(FootworkError, match="is in use already"):
        command(stays, "move-to-postgres")
    with monkeypatch.context() as patch:
        patch.delenv("FOOTWORK_DATABASE_URL")
        expected = all_rows(stays)
    assert all_rows(home) == expected
    assert len(expected["events"]) > 40

    with closing(Store(home)) as store:
        store.memories().add("I like aisle seats")
        assert (store.memories().all()[-1].id, store.schedules().add("{}")) == (5_000_000_001, 2)
        store.schedules().delete(2)
        store.append(BROWSING, said := PersonSaid(text="And Bo"))
        assert store.events(BROWSING)[-1] == said

    def run(**env):
        process = start_footwork(["run", "--json", "Say hello"], env={**os.environ, **model.env, **env})
        printed, complaints = process.communicate(timeout=120)
        return json.loads(printed.splitlines()[-1]), complaints, process.returncode

    model.answer_with(*conclude("Hello."))
    monkeypatch.setenv("FOOTWORK_HOME", str(home))
    ended, logged, code = run(FOOTWORK_LOG_TO="stderr")
    lines = [json.loads(line) for line in logged.splitlines()]
    assert [each["message"] for each in lines if each.get("run") == ended["run"]] == ["Run started", "Run ended"]
    assert (ended["answer"], code) == ("Hello.", 0)
    assert postgres.sql("SELECT status FROM runs WHERE id = %s", [ended["run"]]) == [("done",)]
    postgres.sql("UPDATE alembic_version SET version_num = '999'")
    ended, complaints, code = run()
    assert (ended["status"], "newer Footwork" in ended["answer"], complaints, code) == ("failed", True, "", 1)
    assert (home / "footwork.db").read_bytes() == file
    assert not [name for name, content in files_in(home).items() if content and PASSWORD.encode() in content]


def test_a_move_that_cannot_be_whole_changes_nothing(postgres, home, command, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delenv("FOOTWORK_DATABASE_URL")
        running = Store(home)
    with closing(running), pytest.raises(FootworkError, match="Footwork is running"):
        command(home, "move-to-postgres")
    with monkeypatch.context() as patch:
        # As if a text arrived changed.
        patch.setattr(
            "footwork.store.postgres.connection._WithoutNul.dump",
            lambda _, text: text.replace("Leeds", "York").encode(),
        )
        with pytest.raises(FootworkError, match=r"The copy of the table .* differs"):
            command(home, "move-to-postgres")
    assert postgres.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == []
    monkeypatch.delenv("FOOTWORK_DATABASE_URL")
    assert len(histories(home)) == 5


def test_a_team_s_backup_goes_to_postgres_and_back(postgres, home, command, ring, monkeypatch, tmp_path):  # noqa: F811
    monkeypatch.delenv("FOOTWORK_DATABASE_URL")
    login, state = Login("https://shop.example", "bo", "made-up-too"), BrowserState(followed=["a choice"])
    folders = {}
    with closing(Store(home)) as store:
        for name, logins in (("ada", {}), ("bo", {login.origin: login}), ("cy", {})):
            theirs, key = store.of(store.users.add(name).id), Fernet.generate_key().decode()

            def fill(contents, logins=logins, key=key):
                contents.logins, contents.browser_key = contents.logins | logins, key

            Vault(theirs.own_folder).change(fill)
            theirs.ensure_chat(chat_id := new_id(), name)
            write_state(theirs.files(chat_id).browser_state, key, state)
            folders[name] = theirs.own_folder.relative_to(home), theirs.files(chat_id).browser_state.relative_to(home)
        store.memories().add("Soon deleted")
        store.memories().delete(2)
        with store._engine.begin() as connection:
            connection.execute(insert(sign_ins).values(key="k" * 64, user_id="", stamp="", ends_at=datetime.now(UTC)))
    assert not (home / folders["bo"][0] / "logins.key").exists()
    said = command(home, "backup", tmp_path / "first.zip")
    assert all(words in said for words in ("3 accounts, 8 chats", "2 saved logins"))
    before = all_rows(home)

    ring.keys.clear()
    monkeypatch.setenv("FOOTWORK_DATABASE_URL", postgres.url)
    command(shared := tmp_path / "shared", "restore", tmp_path / "first.zip")
    assert not list(shared.glob("footwork.db*"))
    with pytest.raises(FootworkError, match="is in use already"):
        command(tmp_path / "second", "restore", tmp_path / "first.zip")
    assert not (tmp_path / "second").exists()
    assert command(shared, "backup", tmp_path / "second.zip").partition("It holds")[2] == said.partition("It holds")[2]
    with ZipFile(tmp_path / "first.zip") as first, ZipFile(tmp_path / "second.zip") as second:
        assert first.namelist() == second.namelist()

    ring.keys.clear()
    monkeypatch.delenv("FOOTWORK_DATABASE_URL")
    command(back := tmp_path / "back", "restore", tmp_path / "second.zip")
    after = all_rows(back)
    made_safe = {"sign_ins", "runs", "batch_rows", "schedules"}
    assert ({name for name in before if after[name] != before[name]}, after["sign_ins"]) == (made_safe, set())
    for folder, file in folders.values():
        assert read_state(back / file, Vault(back / folder).read().browser_key) == state
    assert Vault(back / folders["bo"][0]).read().logins == {login.origin: login}
    with closing(Store(back)) as store:
        store.memories().add("New")
        assert store.memories().all()[-1].id == 3
        assert [row.status for row in store.batches.rows(BATCH)] == ["done", "unknown", "done", "unknown"]
