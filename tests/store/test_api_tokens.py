import logging
from contextlib import closing

import pytest

from footwork.core.errors import FootworkError
from footwork.core.logs import _JsonLines
from footwork.store.api_starts import Claim
from footwork.store.chats import Store
from tests.store.contents import holders_of

pytestmark = pytest.mark.own_database


def test_a_tokens_life(tmp_path, command, monkeypatch):
    home = tmp_path / "home"
    first = command(home, "token", "add", "My script").splitlines()[-1]
    assert "cannot approve" in (listed := command(home, "token", "list"))
    assert "never used" in listed
    for name in ("My script", "", "<b>", "a\nb"):
        with pytest.raises(FootworkError):
            command(home, "token", "add", name)
    assert first not in _JsonLines().format(logging.makeLogRecord({"msg": f"Bad header b'Bearer {first}'"}))

    with closing(Store(home)) as store:
        ann, bob = (store.users.add(name, identity=name) for name in ("ann", "bob"))
        assert store.token_check.use(first).owner == ann.id
        assert "last used" in command(home, "token", "list")
        monkeypatch.setenv("FOOTWORK_USER", "bob")
        with pytest.raises(FootworkError, match="there are none"):
            command(home, "token", "revoke", "My script")
        his = command(home, "token", "add", "My script", "--approve").splitlines()[-1]
        assert ((token := store.token_check.use(his)).owner, token.may_approve) == (bob.id, True)
        assert holders_of(home, first, his) == []

        store.users.remove(bob)
        assert not store.token_check.still_holds(token)
        assert store.token_check.use(store.of(bob.id).api_tokens().add("Too late")) is None
        store.users.restore(bob, "bob", identity="bob")
        assert store.token_check.use(his) is None

        command(home, "backup", tmp_path / "backup.zip", "--no-secrets")
        monkeypatch.delenv("FOOTWORK_USER")
        command(home, "token", "revoke", "My script")
        assert store.token_check.use(first) is None
    command(tmp_path / "restored", "restore", tmp_path / "backup.zip")
    with closing(Store(tmp_path / "restored")) as store:
        assert store.token_check.use(first) is None


def test_tokens_and_keys_move_to_postgres(tmp_path, command, request):
    with closing(Store(tmp_path)) as store:
        secret = store.api_tokens().add("Script")
        store.api_starts().claim("key", Claim("body", "chat"))
        store.api_starts().note_run("key", "run")
    request.getfixturevalue("postgres")
    command(tmp_path, "move-to-postgres")
    with closing(Store(tmp_path)) as store, closing(Store(tmp_path)) as other:
        assert store.token_check.use(secret).name == "Script"
        assert store.api_tokens().all()[0].used_at
        assert store.api_starts().claim("key", Claim("body", "new")) == Claim("body", "chat", "run")
        assert store.api_starts().claim("fresh", wanted := Claim("body", "new")) is wanted
        assert other.api_starts().claim("fresh", Claim("body", "newer")) == wanted
        with pytest.raises(FootworkError, match="already"):
            store.api_tokens().add("Script")
