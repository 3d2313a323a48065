from contextlib import closing

import pytest

from footwork.core.errors import FootworkError
from footwork.core.events import PersonSaid, RunEnded, RunStarted, new_id
from footwork.core.users import FIRST, WITHOUT_ACCOUNT
from footwork.store.chats import NotYoursError, Store


def test_the_first_account_is_an_admin_and_inherits_what_there_is(tmp_path):
    with closing(Store(tmp_path)) as store:
        store.ensure_chat(chat := new_id(), "From before")
        assert store.users.get(FIRST) == WITHOUT_ACCOUNT
        ann, bob = store.users.add("ann"), store.users.add("bob")
        assert (ann.is_admin, bob.is_admin) == (True, False)
        assert [[each.id for each in store.of(user.id).chats(9)] for user in (ann, bob)] == [[chat], []]
        assert store.of(ann.id).own_folder == tmp_path != store.of(bob.id).own_folder
        with pytest.raises(FootworkError, match="removed"):
            store.users.get(new_id())


def test_another_users_chat_cannot_be_read_or_changed(tmp_path):
    with closing(Store(tmp_path)) as store:
        ann, bob, chat, run = store.of("ann"), store.of("bob"), new_id(), new_id()
        ann.ensure_chat(chat, "Hers")
        ann.save_memory(chat, "kept")
        for event in (PersonSaid(text="hello"), RunStarted(run=run, team="web")):
            ann.append(chat, event)
        ann.append(chat, RunEnded(run=run, status="done", answer="hi"))

        assert (bob.chat(chat), bob.chat_of(run), bob.memory(chat)) == (None, None, None)
        assert (bob.events(chat), bob.chats(9, search="hello"), bob.finished_runs(9)) == ([], [], [])
        bob.rename(chat, "His")
        bob.save_memory(chat, "changed")
        for attempt in (bob.files, bob.delete, lambda chat: bob.ensure_chat(chat, "His")):
            with pytest.raises(NotYoursError):
                attempt(chat)
        assert (ann.chat(chat).title, ann.memory(chat), len(ann.events(chat))) == ("Hers", "kept", 3)
        assert (ann.chat_of(run), ann.finished_runs(9)) == (chat, [(run, "Hers")])
