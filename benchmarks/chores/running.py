"""A Footwork of a chore's own, in this process."""

import asyncio
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from footwork.app.hub import Hub
from footwork.core.events import RunEnded
from footwork.core.settings import Settings
from footwork.policy.logins import Login
from footwork.runs.run import Mode
from footwork.teams.catalog import DEFAULT_TEAM
from tests.support.driving import Driver


def forget_own_settings() -> None:
    """No real model, search service or keyring of the developer's may be reached."""
    for name in list(os.environ):
        if (name.startswith("FOOTWORK_") and name != "FOOTWORK_BROWSER") or name.endswith("_API_KEY"):
            del os.environ[name]
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"


@asynccontextmanager
async def new_chat(settings: Settings, site_url: str, login: tuple[str, str] | None) -> AsyncIterator[Driver]:
    """Each chore has a new Footwork, so that nothing that another one taught it changes the counts."""
    hub = Hub(settings, Mode())
    try:
        if login:
            await hub.chats_of().saved_logins.save(Login(site_url, *login))
        yield Driver(hub.chats_of(), DEFAULT_TEAM)
    finally:
        await hub.close()


async def run_end(driver: Driver, seconds: float) -> RunEnded:
    """A run that takes longer is stopped."""
    deadline = time.monotonic() + seconds
    while driver.chat.run is not None and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    if driver.chat.run is not None:
        await driver.chat.stop()
    ended: RunEnded = await driver.ended()
    return ended
