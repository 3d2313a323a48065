"""browser-use, in the environment that the speed benchmark installs for it."""

import json
from functools import partial
from pathlib import Path

from benchmarks.chores.played.counting import PATIENCE_SECONDS
from benchmarks.chores.played.side import Assignment, Ending, Side
from benchmarks.chores.serving import SetUpError
from benchmarks.processes import Process
from benchmarks.speed.contenders import _OFFLINE_BROWSER_USE, BROWSER_USE, python_for
from benchmarks.speed.dialects import ChoreFailedError
from benchmarks.speed.wire import Prompt
from footwork.browser.chromium.find import find_browser
from footwork.core.settings import Settings, load_settings

# A busy machine must not fail it before it has begun.
_TIME_LIMITS = ("BROWSER_USE_ACTION_TIMEOUT_S", "TIMEOUT_BrowserStartEvent", "TIMEOUT_BrowserLaunchEvent")
_KINDS = {'"action"': "act", '"verdict"': "verify"}


def _kind_of(prompt: Prompt) -> str:
    """The others extract from a page, or shorten the history."""
    return next((kind for field, kind in _KINDS.items() if field in prompt.schemas), "other")


def _carry_out(given: Assignment) -> Ending:
    if (browser := find_browser(load_settings(Settings))) is None:
        raise SetUpError("No browser was found; set FOOTWORK_BROWSER to one.")
    (home := given.folder / "home").mkdir()
    variables = _OFFLINE_BROWSER_USE | dict.fromkeys(_TIME_LIMITS, str(PATIENCE_SECONDS))
    command = (python_for(BROWSER_USE), "-m", "benchmarks.chores.played.browser_use_worker")
    worker = Process(command, variables, home, given.log)
    try:
        worker.tell(json.dumps(vars(given) | {"browser": browser, "seconds": PATIENCE_SECONDS}, default=str))
        ended = json.loads(worker.expect(r"^ended (.+)", PATIENCE_SECONDS)[1])
    except ChoreFailedError as error:
        return Ending("failed", f"No answer: {error}. See {given.log}.")
    finally:
        worker.stop()
    return Ending(ended["status"], ended["answer"], list(map(Path, ended["files"])))


SIDE = Side(_carry_out, _kind_of, partial(python_for, BROWSER_USE))
