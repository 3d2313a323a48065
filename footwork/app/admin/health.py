"""Trying each thing that Footwork needs, for `footwork doctor` and the Health page."""

import asyncio
import platform
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from footwork.browser.chromium.find import find_browser
from footwork.browser.chromium.pool import BrowserPool
from footwork.browser.remote.addresses import UnusableError
from footwork.browser.remote.connection import TakenError
from footwork.browser.remote.server_pool import PooledServer, ServerPool
from footwork.core.errors import FootworkError
from footwork.core.events import Event, Notice
from footwork.core.private_files import make_private_folder
from footwork.core.secret_patterns import hide_keys
from footwork.core.settings import Settings, load_settings
from footwork.models.choice import Choice, configured_choices, selector_choices
from footwork.models.connection_test import try_model
from footwork.network.dns_connect import SystemResolver
from footwork.network.resolver_check import public_names_are_found
from footwork.sandbox.code import NoSandboxError, SandboxSettings
from footwork.sandbox.detect import find_backend
from footwork.store.chats import Store
from footwork.store.database import describe_database
from footwork.teams.usual_tools import usual_tools

Verdict = Literal["ok", "note", "problem"]
_LITTLE_ROOM, _NO_ROOM = 1e9, 5e7


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    text: str
    """For whoever installed Footwork."""
    plain: str
    """For a page, under the check's name."""


class Checkup:
    """Passes on each finding as it comes, since a browser or a model can take a while. No check raises."""

    def __init__(self, found: Callable[[Finding], None]) -> None:
        self._found = found
        self._keys: list[str] = []

    async def everything(self) -> None:
        self._python()
        # The checks inside depend on the settings, so they are skipped when those cannot be read.
        with self._checking("Settings"):
            settings = load_settings(Settings)
            self._say("ok", "Settings")
            self.disk(settings)
            self.database(settings)
            await self.browser(settings)
            await self.network()
            await self.sandbox(settings)
            await self.models(settings, call=True)

    def _python(self) -> None:
        with self._checking("Python"):
            version = platform.python_version()
            if not (3, 11) <= sys.version_info < (3, 14):
                raise FootworkError(f"This is version {version}; install Footwork with Python 3.11, 3.12 or 3.13.")
            self._say("ok", f"Python {version}")

    def disk(self, settings: Settings) -> None:
        with self._checking("Data folder"):
            try:
                with tempfile.TemporaryFile(dir=make_private_folder(settings.home)) as probe:
                    probe.write(b"Footwork")
            except OSError as error:
                raise FootworkError(
                    f"Footwork cannot write to {settings.home} ({error.strerror}); "
                    "set FOOTWORK_HOME to a folder you can write to."
                ) from error
            free = shutil.disk_usage(settings.home).free
            room = f"{free / 1e9:,.1f} GB are free" if free >= _LITTLE_ROOM else f"Only {free / 1e6:.0f} MB are free"
            if free < _NO_ROOM:
                raise FootworkError(f"{room}, so chats may not be saved. Make room on the disk.")
            if free < _LITTLE_ROOM:
                self._say("note", f"Data folder: {settings.home}. {room}.", f"{room}. Make room on the disk soon.")
            else:
                self._say("ok", f"Data folder: {settings.home}", f"Files can be saved, and {room}.")

    def database(self, settings: Settings) -> None:
        with self._checking("Database"):
            self._say("ok", f"Database: {describe_database(settings.home)}", "It holds the chats, and it answers.")

    def workers(self, store: Store) -> None:
        with self._checking("Workers"):
            awake = store.workers.awake()
            taking = sum(awake.values())
            plain = f"Workers do rows and schedules. Running: {len(awake)}. Taking new work: {taking}."
            alone = "None is running, and none is needed: Footwork does rows and schedules itself while it is open."
            self._say("ok", "", plain if awake else alone)

    async def browser(self, settings: Settings, running: BrowserPool | None = None) -> None:
        """`running` is that of the app, which holds its browser servers and has no need of a second browser."""
        with self._checking("Browser"):
            if settings.browser_servers and not running:
                for member in ServerPool(settings).servers:
                    await self._browser_server(member)
                return
            pool = running or BrowserPool(settings)
            try:
                await pool.warm()
            finally:
                if not running:
                    await pool.close()
            text = "" if settings.browser_servers else f"Browser: {find_browser(settings)} starts."
            self._say("ok", text, "The browser in which chores are done is running.")

    async def _browser_server(self, member: PooledServer) -> None:
        with self._checking("Browser"):
            try:
                await member.connection()
            except TakenError as error:
                # Most likely by the app that this checks on.
                self._say("note", f"Browser: The server {member.server} {error}.")
            except UnusableError as error:
                raise FootworkError(f"The server {member.server} {error}.") from None
            else:
                self._say("ok", f"Browser: The server {member.server} answers, and its guards hold.")
            finally:
                await member.close()

    async def network(self) -> None:
        with self._checking("Network"):
            if await public_names_are_found(SystemResolver()):
                self._say("ok", "Network: public sites are found.", "Public sites are found.")
            else:
                why = "That is right offline, or behind a company's proxy."
                self._say("note", f"Network: no public site was found. {why}", f"No public site was found. {why}")

    async def sandbox(self, settings: Settings) -> None:
        with self._checking("Sandbox"):
            caps = load_settings(SandboxSettings)
            if caps.sandbox == "host":
                asked = "Code runs on this computer, and you are asked before each block."
                self._say("note", f"Sandbox: none. {asked}", f"There is no sandbox. {asked}")
                return
            try:
                backend = await find_backend(caps, settings.home, self._note)
            except NoSandboxError as error:
                # All else works without one, so it is a problem only for someone who chose one.
                if caps.sandbox not in ("auto", "off"):
                    raise
                plain = "Code cannot run, so there are no charts or calculations. Chores in the browser still work."
                self._say("note", f"Sandbox: {error}", plain)
            else:
                plain = "Code for charts and calculations runs shut off from the rest of this computer."
                self._say("ok", f"Sandbox: code runs in {backend.name}.", plain)

    async def models(self, settings: Settings, *, call: bool) -> None:
        """Calls cost money."""
        with self._checking("Model"):
            choices = await asyncio.to_thread(configured_choices, settings)
            if not choices:
                works = "The tour works without one, and the chat asks when it needs one."
                self._say("note", f"Model: none is set. {works}", f"None is set. {works}")
            for position, choice in enumerate(choices):
                await self._model("Fallback model" if position else "Model", choice, settings, call)
            for choice in await asyncio.to_thread(selector_choices, settings):
                await self._model("Model for picking speakers", choice, settings, call)

    async def _model(self, role: str, choice: Choice, settings: Settings, call: bool) -> None:
        self._keys.append(choice.key.get_secret_value())
        subject = f"{role} {choice.provider}:{choice.model}"
        if not call:
            self._say("note", "", f"{role} {choice.model} is set. To see whether it answers now, press Test the model.")
            return
        with self._checking(subject, f"{role} {choice.model}: "):
            await try_model(choice, settings, usual_tools())
            self._say("ok", f"{subject} answers.", f"{role} {choice.model} answers.")

    def _note(self, event: Event) -> None:
        if isinstance(event, Notice):
            self._say("note", event.text)

    def _say(self, verdict: Verdict, text: str, plain: str = "") -> None:
        self._found(Finding(verdict, hide_keys(text, self._keys), hide_keys(plain or text, self._keys)))

    @contextmanager
    def _checking(self, subject: str, plain_subject: str = "") -> Iterator[None]:
        """A failure in the block becomes a finding, and the other checks still run."""
        try:
            yield
        except Exception as error:
            # An unforeseen error's own text could quote a request, and so a key.
            unforeseen = f"The check failed unexpectedly ({type(error).__name__}); run scripts/setup, or reinstall."
            why = str(error) if isinstance(error, FootworkError) else unforeseen
            self._say("problem", f"{subject}: {why}", plain_subject + why)
