import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from footwork.core.errors import FootworkError
from footwork.store.chats import Store
from footwork.store.memories import MOST_MEMORIES


@pytest.mark.own_database
def test_a_database_from_before_memories_opens_whole(tmp_path):
    def rows():
        with closing(sqlite3.connect(tmp_path / "footwork.db")) as database:
            columns = {
                "chats": "id, title, title_words, updated_at, memory",
                "runs": "id, chat_id, process, status",
                "events": "position, chat_id, data, words",
            }
            return [database.execute(f"SELECT {names} FROM {table}").fetchall() for table, names in columns.items()]

    with closing(sqlite3.connect(tmp_path / "footwork.db")) as database:
        database.executescript(Path(__file__).with_name("schema_001.sql").read_text(encoding="utf-8"))
    before = rows()
    with closing(Store(tmp_path)) as store:
        [chat] = store.chats(10, search="école")
        assert store.events(chat.id)[-1].answer == "Found one."
        assert "Open on Mondays" in store.memory(chat.id)
        assert rows() == before
        store.memories().add("I fly from Leeds")
        store.delete(chat.id)
    with closing(Store(tmp_path)) as store:
        assert [each.text for each in store.memories().all()] == ["I fly from Leeds"]


def test_owners_are_apart_a_number_is_never_used_again_and_nothing_is_pushed_out(tmp_path):
    with closing(Store(tmp_path)) as store:
        ann, bob = store.of("ann").memories(), store.of("bob").memories()
        for number in range(MOST_MEMORIES):
            ann.add(f"Fact {number}")
        with pytest.raises(FootworkError, match="delete one first"):
            ann.add("One more")
        ids = [each.id for each in ann.all()]
        bob.delete(*ids)
        assert (len(ann.all()), bob.all()) == (MOST_MEMORIES, [])
        ann.delete(ids[-1])
        ann.add("One more")
        assert ann.all()[-1].id not in ids
