import json
import sqlite3
from contextlib import closing

import pytest

from footwork.core.settings import BUNDLE
from footwork.tools.python_functions import load_object

TEAM = BUNDLE / "agents" / "database"
ODD = 'a "b" `c`; DROP TABLE 顧客 --'


@pytest.fixture
async def shop(tool_chat):
    path = tool_chat.workspace.reserve("100% #1 shop.db")
    with closing(sqlite3.connect(path)) as database:
        database.executescript("""
            PRAGMA journal_mode = WAL;
            CREATE TABLE 顧客 (name, "order", photo);
            INSERT INTO 顧客 VALUES ('ÉLODIE Straße', 12.5, x'00ff'), ('100% Bob', 30, CAST(x'e9' AS TEXT));
            CREATE TABLE "a ""b"" `c`; DROP TABLE 顧客 --" (note);
            INSERT INTO "a ""b"" `c`; DROP TABLE 顧客 --" VALUES ('Ask élodie');
            CREATE VIRTUAL TABLE notes USING fts5(body);
            INSERT INTO notes VALUES ('late parcel');
        """)
    await tool_chat.take("list_tables", "search_database", "query_database", folder=TEAM)
    return path


async def answer(tool_chat, tool, **arguments):
    outcome = await tool_chat.use(tool, **arguments)
    assert outcome.ok, outcome.result
    return json.loads(outcome.result)


async def test_it_finds_and_adds_whatever_the_names(tool_chat, shop):
    assert {"顧客", ODD, "notes"} <= (await answer(tool_chat, "list_tables")).keys()
    found = await answer(tool_chat, "search_database", words="élodie")
    assert {table: each["rows"] for table, each in found.items()} == {
        "顧客": [["ÉLODIE Straße", 12.5, "(2 bytes)"]],
        ODD: [["Ask élodie"]],
    }
    assert (await answer(tool_chat, "search_database", words="%"))["顧客"]["rows"] == [["100% Bob", 30, "\ufffd"]]
    for sql, rows in [
        ("SELECT sum(`order`) FROM 顧客;", [[42.5]]),
        ("SELECT body FROM notes WHERE notes MATCH 'parcel'", [["late parcel"]]),
        ("SELECT value FROM json_each('[1]')", [[1]]),
    ]:
        assert (await answer(tool_chat, "query_database", sql=sql))["rows"] == rows
    assert not tool_chat.asked


async def test_nothing_can_be_changed_or_reached(tool_chat, shop, tmp_path):
    before, other = shop.read_bytes(), tmp_path / "other.db"
    for sql in [
        "DELETE FROM 顧客 RETURNING name",
        "WITH t AS (SELECT 1) UPDATE 顧客 SET name = 'x' RETURNING name",
        "SELECT 1; DROP TABLE 顧客",
        "CREATE TEMP TABLE t (a)",
        f"ATTACH '{other}' AS other",
        f"VACUUM INTO '{other}'",
        "PRAGMA journal_mode = DELETE",
        "PRAGMA hard_heap_limit",
        "SELECT * FROM pragma_database_list",
        f"SELECT load_extension('{other}')",
        "SELECT zeroblob(900000000)",
    ]:
        assert "SQLite says" in (await tool_chat.use("query_database", sql=sql)).result, sql
    assert "no file named" in (await tool_chat.use("list_tables", file="../../../footwork.db")).result
    assert shop.read_bytes() == before
    assert not other.exists()
    assert tool_chat.workspace.names() == [shop.name]


async def test_a_query_with_no_end_is_cut_short(tool_chat, shop, monkeypatch):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"
    first = await answer(tool_chat, "query_database", sql=endless.format("i"))
    assert (len(first["rows"]), first["note"]) == (50, "There are more rows than these 50.")
    monkeypatch.setitem(load_object(TEAM, "tools.py:query_database").__globals__, "SECONDS", 0.1)
    assert "stopped after 0.1 seconds" in (await tool_chat.use("query_database", sql=endless.format("max(i)"))).result


async def test_it_never_guesses_which_database_or_reads_half_of_one(tool_chat, shop):
    tool_chat.workspace.reserve("notes.db").write_text("Not a database")
    assert (await tool_chat.use("list_tables")).ok
    assert "notes.db is not an SQLite database" in (await tool_chat.use("list_tables", file="notes.db")).result
    tool_chat.workspace.reserve("copy").write_bytes(shop.read_bytes())
    assert "Several databases are attached" in (await tool_chat.use("list_tables")).result
    tool_chat.workspace.reserve("copy-wal").write_text("Rows that are not in the main file yet")
    assert "in its -wal file" in (await tool_chat.use("list_tables", file="copy")).result
