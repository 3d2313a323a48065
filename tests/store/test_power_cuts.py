"""What is on the disk, and not only in the system's memory, at the moment when a site receives a write."""

import json

import pytest
from sqlalchemy import Engine, event

from footwork.routines.batch.start import begin_rows
from footwork.routines.library import write_text
from footwork.routines.replay.work import begin_routine
from tests.routines.batch.register import Register
from tests.support.moves import click, conclude, go

pytestmark = pytest.mark.own_database

FULL = 2
ROUTINE = """\
name: Add a guest
inputs:
- {name: Name}
steps:
- {do: open, value: 'SITE'}
- {do: type, role: textbox, label: Name, value: '{{Name}}'}
- {do: click, role: button, label: Save, writes: true}
"""


@pytest.fixture
def synced():
    """The kind of each event, and the state of each row, whose commit waited for the disk."""
    found = []

    def note(connection, _cursor, statement, parameters, *_):
        connection.info.setdefault("changes", [])
        if statement.startswith("INSERT INTO events"):
            connection.info["changes"].append(json.loads(parameters[1])["type"])
        elif statement.startswith("UPDATE batch_rows SET status"):
            connection.info["changes"].append(parameters[0])

    def commit(connection):
        changes = connection.info.pop("changes", [])
        if connection.connection.cursor().execute("PRAGMA synchronous").fetchone()[0] >= FULL:
            found.extend(changes)

    listeners = {"before_cursor_execute": note, "commit": commit}
    for name, listener in listeners.items():
        event.listen(Engine, name, listener)
    yield found
    for name, listener in listeners.items():
        event.remove(Engine, name, listener)


async def test_the_note_of_each_kind_of_write_is_on_the_disk_before_it_goes(synced, start, model, tmp_path):
    driver, on_arrival = start(), []
    driver.decide("approved")
    with Register() as register:

        def arrive(_name):
            on_arrival.append(set(synced))
            synced.clear()

        def script(_):
            yield click((yield go(register.url)), "button", "Save")
            yield from conclude("Saved.")

        register.on_save = arrive
        model.play(script)
        await driver.do(f"Save the form at {register.url}")
        assert (on_arrival, synced) == ([{"write_begun"}], [])

        write_text(driver.chats.library.path("Add a guest"), ROUTINE.replace("SITE", register.url))
        routine = driver.chats.library.load("Add a guest")
        await begin_routine(driver.chat, routine, {"Name": "Bo"}, {})
        await driver.ended()
        assert (on_arrival[1:], synced) == ([{"send_begun", "write_begun"}], [])

        (sheet := tmp_path / "guests.csv").write_text("Name\nCy\n")
        await begin_rows(driver.chat, routine, sheet)
        await driver.asked()
        await driver.chat.say("start")
        await driver.ended()
        assert on_arrival[2:] == [{"sending", "write_begun"}]
