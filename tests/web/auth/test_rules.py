from contextlib import closing
from datetime import timedelta

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.routing import Router

from footwork.core.errors import FootworkError
from footwork.core.settings import load_settings
from footwork.network.server_address import ServerAddress
from footwork.store.chats import Store
from footwork.store.users import key_of
from footwork.web.auth.passwords import WINDOW_SECONDS, SignInAttempts, limits_for
from footwork.web.health import health_route

PUBLIC = {"public_url": "https://Footwork.example.com:443/"}


@pytest.mark.parametrize(
    ("settings", "host", "origin"),
    [
        ({}, "localhost:8642", "http://localhost:8642"),
        ({}, "[::1]:8642", "http://[::1]:8642"),
        ({}, "192.0.2.7:8642", None),
        ({}, "a.example@localhost", None),
        ({}, "localhost/a.example", None),
        ({"host": "0.0.0.0"}, "192.0.2.7:8642", "http://192.0.2.7:8642"),
        ({"host": "0.0.0.0"}, "rebound.example:8642", None),
        (PUBLIC, "footwork.example.com", "https://footwork.example.com"),
        (PUBLIC, "FOOTWORK.example.com:443", "https://footwork.example.com"),
        (PUBLIC, "footwork.example.com:8443", None),
        (PUBLIC | {"host": "0.0.0.0"}, "192.0.2.7:8642", None),
    ],
)
def test_footwork_answers_only_to_its_own_names(settings, host, origin):
    assert ServerAddress(**settings).origin_for(host) == origin


@given(
    st.text(st.sampled_from("[]:@/\\#?%. ;'a1\t\xe9"), max_size=4), st.sampled_from(["localhost", "[::1]"]), st.data()
)
def test_no_host_header_gets_text_into_the_policy(extra, name, data):
    origin = ServerAddress().origin_for(data.draw(st.sampled_from([name + extra, extra + name, f"{name}:{extra}"])))
    assert origin is None or origin.rstrip("1").removesuffix(":") == f"http://{name}"


@pytest.mark.parametrize(
    ("name", "value"),
    [("PUBLIC_URL", "footwork.example.com"), ("PUBLIC_URL", "https://a.example/chat"), ("TRUSTED_PROXIES", "*")],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"FOOTWORK_{name}", value)
    with pytest.raises(FootworkError, match=f"FOOTWORK_{name} cannot be"):
        load_settings(ServerAddress)


@pytest.mark.parametrize("settings", [{"host": "0.0.0.0"}, PUBLIC])
def test_reaching_it_from_elsewhere_needs_accounts(settings):
    ServerAddress(**settings).refuse_if_open(has_accounts=True)
    with pytest.raises(FootworkError, match="footwork user add"):
        ServerAddress(**settings).refuse_if_open(has_accounts=False)


def test_each_count_of_attempts_fills_and_runs_out():
    now = 0
    attempts = SignInAttempts(lambda: now)

    def allowed(tries):
        return sum(not attempts.take(limits_for(*each)) for each in tries)

    assert allowed((f"name {each}", f"2001:db8::{each}", None) for each in range(99)) == 30
    assert allowed(("ann", f"::ffff:192.0.2.{each}", None) for each in range(99)) == 50
    assert allowed([("ann", "192.0.2.1", "her laptop")] * 99) == 10
    now = WINDOW_SECONDS - 60
    assert attempts.take(limits_for("ann", "192.0.2.200", None)) == 60
    now = WINDOW_SECONDS + 1
    for _ in range(99):
        limits = limits_for("ann", "192.0.2.200", None)
        assert not attempts.take(limits)
        attempts.give_back(limits)
    assert len(attempts._made) <= 3


def test_a_sign_in_runs_out_and_none_slips_past_a_reset(tmp_path, monkeypatch):
    with closing(Store(tmp_path)) as store:
        users = store.users
        ann, checked = users.add("ann"), users.account_named("ann")
        users.reset(ann)
        late = key_of(users.sign_ins.begin(ann.id, checked.stamp))
        assert users.change_password(checked, "hash", late) is None
        good = key_of(users.sign_ins.begin(ann.id, stamp := users.account_named("ann").stamp))
        monkeypatch.setattr("footwork.store.users.LIFETIME", timedelta(seconds=-1))
        old = key_of(users.sign_ins.begin(ann.id, stamp))
        assert users.sign_ins.users_of([late, good, old]) == {good: ann}


@pytest.mark.own_database
async def test_health_says_whether_the_database_answers(tmp_path):
    with closing(Store(tmp_path)) as store:
        client = httpx.AsyncClient(transport=httpx.ASGITransport(Router([health_route(store.users)])))
        assert (await client.get("http://localhost/health")).json() == {"status": "ok", "database": "ok"}
        store._engine.dispose()
        (tmp_path / "footwork.db").write_bytes(b"no database" * 1000)
        failing = await client.get("http://localhost/health")
        assert (failing.status_code, failing.json()) == (503, {"status": "failing", "database": "no answer"})
