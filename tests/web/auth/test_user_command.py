import os
import re
import shlex
from contextlib import closing

import pytest
from typer.testing import CliRunner

from footwork.cli.main import app
from footwork.core.errors import FootworkError
from footwork.core.events import new_id
from footwork.core.password_hashes import is_password
from footwork.core.users import FIRST
from footwork.policy.logins import Login
from footwork.store.chats import Store
from footwork.store.vault import Vault
from tests.support.accounts import PASSWORD, add_account
from tests.support.forking import start_footwork
from tests.support.moves import conclude

ROUTINE = "name: Walk\nsteps:\n- {do: open, value: 'http://127.0.0.1:9/'}\n"


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path)) as store:
        yield store


@pytest.fixture
def footwork(tmp_path):
    def run(command, typed=PASSWORD, user=None):
        env = {"FOOTWORK_HOME": str(tmp_path), "FOOTWORK_USER": user}
        return CliRunner().invoke(app, shlex.split(command), input=typed, env=env, catch_exceptions=False).output

    return run


def fill(store):
    store.ensure_chat(chat := new_id(), "A walk")
    store.files(chat).workspace.reserve("map.txt").write_text("north")
    store.memories().add("Likes hills")
    Vault(store.own_folder).change(lambda kept: kept.logins.update(a=Login("https://a.example", "me", "secret")))
    (store.own_folder / "routines").mkdir()
    (store.own_folder / "routines" / "Walk.yaml").write_text(ROUTINE)


def belongings(store):
    routines = list(store.own_folder.glob("routines/*"))
    return [*map(len, (store.chats(9), store.memories().all(), Vault(store.own_folder).read().logins, routines))]


def test_accounts_are_added_listed_and_never_left_without_an_admin(footwork, store):
    assert "Added ann as an admin" in footwork("user add ann", typed=f"\ufeff{PASSWORD}\r\n".encode())
    assert is_password(PASSWORD, store.users.account_named("ann").password_hash)
    footwork("user add bob@example.com --provider google")
    for command, typed, why in [
        ("user add ANN", PASSWORD, "already"),
        ("user add a~b", PASSWORD, "cannot be a name"),
        ("user add cat", "", "10 to 256 characters"),
        ("user add cat", PASSWORD.encode("utf-16"), "cannot be typed"),
        ("user add cat --provider google --as Bob@example.com", "", "Another account"),
        ("user reset cat", PASSWORD, "no account named"),
        ("user remove ann", "", "only admin"),
        ("user admin ann --off", "", "only admin"),
        ("user erase ann --yes", "", "no removed account"),
    ]:
        with pytest.raises(FootworkError, match=why):
            footwork(command, typed)
    footwork("user admin bob@example.com")
    footwork("user admin ann --off")
    listed = [line.split() for line in footwork("user list").splitlines()]
    assert listed == [["ann", "user", "password"], ["bob@example.com", "admin", "google:bob@example.com"]]


@pytest.mark.parametrize(("leaving", "staying"), [("ann", "bob"), ("bob", "ann")])
def test_a_removed_users_data_passes_to_nobody_and_goes_only_when_asked(footwork, store, tmp_path, leaving, staying):
    own = {name: store.of(store.users.add(name, is_admin=True).id) for name in ("ann", "bob")}
    for each in own.values():
        fill(each)
    assert len({(each.own_folder / "logins.key").read_text() for each in own.values()}) == 2

    removed = re.search(r"restore (\S+)", footwork(f"user remove {leaving}"))[1]
    assert removed in footwork("user list")
    namesake = add_account(tmp_path, leaving)
    assert namesake.id not in (FIRST, own[leaving].owner)
    assert belongings(store.of(namesake.id)) == [0] * 4
    with pytest.raises(FootworkError, match="already"):
        footwork(f"user restore {removed}")
    footwork(f"user restore {removed} --name back")
    assert "Likes hills" in footwork("memory list", user="back")

    removed = re.search(r"erase (\S+)", footwork("user remove back"))[1]
    footwork(f"user erase {removed}", typed="n\n")
    assert belongings(own[leaving]) == [1] * 4
    footwork(f"user erase {removed}", typed="y\n")
    assert (belongings(own[leaving]), belongings(own[staying])) == ([0] * 4, [1] * 4)
    assert len(list(tmp_path.rglob("map.txt"))) == 1
    if leaving == "ann":
        with pytest.raises(FootworkError, match="set FOOTWORK_USER"):
            footwork("memory list")


def test_commands_act_as_the_first_user_or_the_one_that_is_named(footwork, store, tmp_path, model):
    store.users.add("ann")
    fill(bob := store.of(store.users.add("bob").id))
    footwork("schedule add 'every day at 8 UTC' --routine Walk", typed="y\n", user="bob")
    for command, his in {"memory list": "hills", "routine list": "Walk", "schedule list": "Walk"}.items():
        assert his in footwork(command, user="bob")
        assert his not in footwork(command)
    with pytest.raises(FootworkError, match="no account named 'cat'"):
        footwork("memory list", user="cat")

    model.answer_with(*conclude("Hello."))
    env = os.environ | model.env | {"FOOTWORK_HOME": str(tmp_path), "FOOTWORK_USER": "bob"}
    assert "Hello." in start_footwork(["run", "Greet me"], env=env).communicate(timeout=120)[0]
    ((run, _),) = bob.finished_runs(9)
    assert not store.chats(9)
    assert footwork(f"share {run} --output {tmp_path.as_posix()}", user="bob").strip().endswith(".html")
    with pytest.raises(FootworkError):
        footwork(f"share {run} --output {tmp_path.as_posix()}")


def test_another_address_is_refused_without_accounts(footwork):
    with pytest.raises(FootworkError, match=r"on 127\.0\.0\.2 only with accounts"):
        footwork("--host 127.0.0.2 --port 0 --no-open")
