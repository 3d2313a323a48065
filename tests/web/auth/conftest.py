import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from footwork.store.chats import Store
from tests.support.accounts import add_account, free_port
from tests.support.app import App
from tests.support.model_server import ModelServer
from tests.support.site import Reply, serve


@pytest.fixture(scope="session")
def provider():
    """An OAuth provider. It says of everybody what a test has put at /me."""

    def token(received):
        sent = parse_qs(received.body.decode())
        is_right = (sent["code"], sent["client_secret"]) == (["granted"], ["hush"])
        return Reply('{"access_token": "key"}') if is_right else Reply("{}", 400)

    with serve() as site:
        site.add("/token", token)
        yield site


@pytest.fixture(scope="session")
def team_app(provider, tmp_path_factory):
    """A Footwork with accounts, a provider and a public address. Ann is the first admin."""
    home, port, public_port = tmp_path_factory.mktemp("team"), free_port(), free_port()
    add_account(home, "ann")
    add_account(home, "bob")
    with closing(Store(home)) as store:
        store.rules.set_reachable("127.0.0.1:*", allowed=True)
    generic = {"CLIENT_ID": "footwork", "CLIENT_SECRET": "hush", "SCOPES": "openid email"}
    paths = {"AUTH_URL": "/authorize", "TOKEN_URL": "/token", "USER_INFO_URL": "/me"}
    generic |= {name: provider.url + path for name, path in paths.items()}
    env = {f"OAUTH_GENERIC_{name}": value for name, value in generic.items()}
    env |= {"FOOTWORK_PUBLIC_URL": f"https://127.0.0.1:{public_port}", "no_proxy": "127.0.0.1"}
    command = [sys.executable, str(Path(__file__).with_name("listing_app.py")), "--no-open", "--port", str(port)]
    with ModelServer() as model:
        app = App(home, model.env | env, command)
        app.port, app.public_port, app.model = port, public_port, model
        with app:
            yield app


@pytest.fixture
def team(team_app):
    before = len(team_app.log)
    yield team_app
    assert "Traceback" not in team_app.log[before:]
