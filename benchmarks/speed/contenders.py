"""Who is measured, and how each is started and handed a chore."""

import asyncio
import json
import sys
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from benchmarks.installing import environment
from benchmarks.processes import Process
from benchmarks.speed.chat_client import ask_in_new_chat
from benchmarks.speed.dialects import BrowserUseDialect, ChoreFailedError, Dialect, FootworkDialect, StockDialect
from footwork.browser.chromium.find import find_browser
from footwork.core.errors import FootworkError
from footwork.core.settings import Settings, load_settings

FOOTWORK, STOCK, BROWSER_USE, PLAYWRIGHT = CONTENDERS = ("footwork", "stock", "browser-use", "playwright")
_START_SECONDS = 120
_CHORE_SECONDS = 240
_OFFLINE_BROWSER_USE = {
    "ANONYMIZED_TELEMETRY": "false",
    "BROWSER_USE_CLOUD_SYNC": "false",
    "BROWSER_USE_VERSION_CHECK": "false",
    "BROWSER_USE_CALCULATE_COST": "false",
    "BROWSER_USE_DISABLE_EXTENSIONS": "true",
    "PYTHON_DOTENV_DISABLED": "true",
}


@dataclass(frozen=True)
class Venue:
    """What all the contenders share."""

    browser: Path
    model_url: str
    homes: Path
    logs: Path


def shared_browser() -> Path:
    try:
        return find_browser(load_settings(Settings)) or sys.exit("No browser was found; set FOOTWORK_BROWSER to one.")
    except FootworkError as error:
        sys.exit(str(error))


def python_for(name: str, *, afresh: bool = False) -> Path:
    if name == BROWSER_USE:
        return environment(name, ["browser-use"], afresh=afresh)
    if name == STOCK:
        # The same AutoGen and Playwright as Footwork's, so that the difference is in the agents.
        autogen = version("autogen-agentchat")
        packages = [f"autogen-agentchat=={autogen}", f"autogen-ext[web-surfer,openai]=={autogen}"]
        return environment(name, [*packages, f"playwright=={version('playwright')}"], afresh=afresh)
    return Path(sys.executable)


def footwork_variables(venue: Venue, home: Path) -> dict[str, str]:
    return {
        "FOOTWORK_HOME": str(home),
        "FOOTWORK_BROWSER": str(venue.browser),
        "FOOTWORK_MODEL": "openai-chat:scripted",
        "OPENAI_BASE_URL": venue.model_url,
        "OPENAI_API_KEY": "scripted-model-key",
    }


class ChatServer:
    """Footwork as people start it. Each chore is a new chat."""

    dialect: Dialect = FootworkDialect()

    def __init__(self, venue: Venue, home: Path) -> None:
        command = [sys.executable, "-m", "footwork", "--no-open", "--port", "0"]
        self.process = Process(command, footwork_variables(venue, home), home, venue.logs / f"{FOOTWORK}.log")
        self._link = ""

    def wait_until_ready(self) -> str:
        """Returns its version."""
        self._link = self.process.expect(r"http://\S+token=\S+", _START_SECONDS)[0]
        return version("footwork")

    def do(self, task: str, address: str, *, flash: bool) -> None:
        asyncio.run(ask_in_new_chat(self._link, task, _CHORE_SECONDS))


class Worker:
    """One of the programs in workers/."""

    def __init__(self, name: str, venue: Venue, home: Path) -> None:
        module, self.dialect, variables = _WORKERS[name]
        command = [python_for(name), "-m", f"benchmarks.speed.workers.{module}"]
        self.process = Process(command, variables, home, venue.logs / f"{name}.log")
        self._venue = venue

    def wait_until_ready(self) -> str:
        return self.process.expect(r"^ready (.+)", _START_SECONDS)[1]

    def do(self, task: str, address: str, *, flash: bool) -> None:
        shared = {"browser": str(self._venue.browser), "model_url": self._venue.model_url}
        self.process.tell(json.dumps({"task": task, "address": address, "flash": flash, **shared}))
        if problem := self.process.expect(r"^ended ?(.*)", _CHORE_SECONDS)[1]:
            raise ChoreFailedError(problem)


_WORKERS: dict[str, tuple[str, Dialect, dict[str, str]]] = {
    STOCK: ("stock_team", StockDialect(), {}),
    BROWSER_USE: ("browser_use_agent", BrowserUseDialect(), _OFFLINE_BROWSER_USE),
    PLAYWRIGHT: ("bare_playwright", FootworkDialect(), {}),
}
Contender = ChatServer | Worker
