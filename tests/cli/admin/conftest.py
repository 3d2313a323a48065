from types import SimpleNamespace

import httpx
import pytest
from starlette.routing import Router
from typer.testing import CliRunner

from footwork.cli.main import app
from footwork.routines.library import write_text
from footwork.web.api.app import api_mount
from tests.support.driving import Driver

SIGN_UP = """\
name: Sign up
inputs:
- {name: Name, example: Ada Private, default: Dee Fault}
steps:
- {do: open, value: 'SITE/form'}
- {do: type, role: textbox, label: Name, value: '{{Name}}'}
- {do: click, role: button, label: Save, writes: true, leads_to: 'SITE/saved'}
"""


class Member:
    """One user, with their chats and the routes that their page would call."""

    def __init__(self, hub, name):
        self.chats = chats = hub.chats_of(hub.store.users.add(name).id)
        self.id = chats.store.owner
        routes = [api_mount(lambda: chats)]
        self._http = httpx.AsyncClient(transport=httpx.ASGITransport(Router(routes)), base_url="http://localhost")

    def chat(self, team="web"):
        return Driver(self.chats, team)

    async def post(self, path, **form):
        return (await self._http.post(f"/footwork/{path}", json=form)).json()

    async def get(self, path):
        return await self._http.get(f"/footwork/{path}")

    async def share(self, kind, name, **whom):
        shown = await self.post(f"{kind}/share", name=name, **whom)
        assert await self.post(f"{kind}/share", name=name, version=shown["version"], **whom) == shown
        return shown

    def write_team(self, name, files):
        for file, text in files.items():
            write_text(self.chats.teams.own / name / file, text)

    def write_routine(self, site, text=SIGN_UP):
        site.page("/form", "<form method=post action=/saved><label>Name <input name=n></label><button>Save</button>")
        site.page("/saved", "<p role=status>Thank you.</p>")
        write_text(self.chats.library.path("Sign up"), text.replace("SITE", site.url))
        return self.chats.library.load("Sign up")


@pytest.fixture
def office(start):
    """Ann is an admin, and Bob is not."""
    hub = start(page_timeout=3).chats.hub
    return SimpleNamespace(hub=hub, users=hub.store.users, ann=Member(hub, "ann"), bob=Member(hub, "bob"))


@pytest.fixture
def admin(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTWORK_HOME", str(tmp_path / "home"))
    return lambda *words: CliRunner().invoke(app, ["admin", *words], catch_exceptions=False).stdout
