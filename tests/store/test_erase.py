"""After a user is erased, no byte of the data folder or the database holds what was theirs."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from sqlalchemy import Boolean, DateTime, String, insert, select

from footwork.core.events import new_id
from footwork.core.settings import Settings
from footwork.models.choice import saved_choice
from footwork.store.chats import Store
from footwork.store.database import open_database
from footwork.store.tables import metadata
from footwork.store.vault import Vault
from tests.store.contents import holders_of, unpack_released

pytestmark = pytest.mark.own_database

# A new table is filled with the user's mark unless it is named here, and so must be erased with them.
HOLD_NO_WORDS_OF_USERS = {
    "users",
    "sign_ins",
    "invitations",
    "spend",
    "budgets",
    "workers",
    "listeners",
    "model_prices",
    "reachable_hosts",
}
# What the frozen folder holds of each.
THEIRS = {
    "ann": ("Zoë", "Tuesday", "Add Ada", "I fly from Leeds", "short poems", "six times seven", "127.0.0.1:46031"),
    "bob": ("I take the train", "Find a ticket", "Where to?"),
}


def mark_every_table(home, owner, mark):
    """One more row in each, with the mark in all its text, and tied to that user's other rows."""
    engine, added = open_database(home), {}

    def value_of(column):
        if column.name == "owner":
            return owner
        for key in column.foreign_keys:
            return added[key.column.table.name][key.column.name] if key.column.table.name != "users" else owner
        if isinstance(column.type, String):
            # Text of a fixed length is an id or a state.
            return new_id()[: column.type.length] if column.type.length else json.dumps([{"label": mark, "value": ""}])
        return {DateTime: datetime.now(UTC), Boolean: False}.get(type(column.type), 1)

    with engine.begin() as connection:
        for table in (each for each in metadata.sorted_tables if each.name not in HOLD_NO_WORDS_OF_USERS):
            row = {each.name: value_of(each) for each in table.c if each is not table.autoincrement_column}
            added[table.name] = connection.execute(insert(table).values(row).returning(table)).one()._mapping
    engine.dispose()
    with (home / "footwork.log").open("a") as log:
        log.write(json.dumps({"message": f"An error that quotes {mark}", "user": owner}) + "\n")


def all_rows(home):
    engine = open_database(home)
    with engine.connect() as connection:
        rows = {name: str(connection.execute(select(table)).all()) for name, table in metadata.tables.items()}
    engine.dispose()
    return rows


@pytest.mark.parametrize(
    ("leaving", "staying", "database"), [("ann", "bob", "postgres"), ("ann", "bob", "sqlite"), ("bob", "ann", "sqlite")]
)
def test_nothing_of_theirs_is_left(tmp_path, command, request, leaving, staying, database):
    home = unpack_released(tmp_path / "home")
    with closing(Store(home)) as store:
        ids = {user.name: user.id for user in store.users.all()}
        store.users.set_admin(store.users.named("bob"), True)
    for name, owner in ids.items():
        mark_every_table(home, owner, f"mark of {name}")
    folders = [home]
    if database == "postgres":
        postgres = request.getfixturevalue("postgres")
        command(home, "move-to-postgres")
        # So that one table ends up empty.
        postgres.sql("DELETE FROM batch_rows WHERE inputs LIKE '%mark of bob%'")
        postgres.sql("CHECKPOINT")
        ((data, number),) = postgres.sql(
            "SELECT current_setting('data_directory'), oid FROM pg_database WHERE datname = current_database()"
        )
        folders.append(home.joinpath(data, "base", str(number)))
    marked = [name for name, rows in all_rows(home).items() if f"mark of {staying}" in rows]
    words = (*THEIRS[leaving], f"mark of {leaving}")
    assert all(holders_of(home, word) for word in words)
    assert all(holders_of(folder, *words) for folder in folders)

    # The chat is running meanwhile, so closing the database does not tidy it.
    with closing(Store(home)) as running:
        removed = re.search(r"erase (\S+)", command(home, "user", "remove", leaving))[1]
        command(home, "user", "erase", removed, "--yes")
        if database == "postgres":
            postgres.sql("CHECKPOINT")
        assert [holders_of(folder, *words) for folder in folders] == [[]] * len(folders)
        assert len(list(home.glob("chats/*/*.state"))) == {"ann": 1, "bob": 3}[leaving]
        assert not running.of(ids[leaving]).own_folder.joinpath("logins.vault").exists()
        assert Vault(running.of(ids[staying]).own_folder).read().logins

    assert [name for name, rows in all_rows(home).items() if f"mark of {staying}" in rows] == marked
    assert all(holders_of(home, word) for word in THEIRS[staying])
    assert "footwork.log" in holders_of(home, f"mark of {staying}")
    assert f"{leaving} (removed)" in command(home, "admin", "approvals")
    assert saved_choice(Settings(home=home)).key.get_secret_value() == "made-up-key"


def test_what_an_earlier_version_left_of_an_erased_user_goes_at_the_upgrade(tmp_path):
    home = unpack_released(tmp_path / "home")
    with closing(sqlite3.connect(home / "footwork.db")) as connection, connection:
        connection.execute("UPDATE users SET state = 'erased' WHERE name = 'ann'")
    with closing(Store(home)) as store:
        assert {(each.origin, each.action, *each.values) for each in store.ledger.approved()} == {("", "")}
