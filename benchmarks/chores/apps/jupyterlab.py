"""JupyterLab: code runs over a socket, and the layout is saved by PUT all the time."""

import json
from functools import partial
from pathlib import Path

from benchmarks.chores.chore import App, Chore, Outcome, Records
from benchmarks.chores.installing import python_packages
from benchmarks.chores.serving import Site
from benchmarks.chores.surfer import Surfer

_TIMEOUTS = {"billing.yaml": 45, "shop.yaml": 120, "stock.yaml": 75}


def install(cache: Path) -> None:
    python_packages(cache, "jupyterlab", "jupyterlab==4.7.0")


def seed(site: Site) -> None:
    (work := site.folder / "work").mkdir()
    for name in ("old-report.txt", "contracts.txt", "scratch.txt", "todo.txt"):
        (work / name).write_text("Nothing yet.")
    (work / "services").mkdir()
    for name in (*_TIMEOUTS, "mail.yaml"):
        (work / "services" / name).write_text(_service(name))
    cell = {"id": "first", "cell_type": "code", "metadata": {}, "source": "", "outputs": [], "execution_count": None}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": [cell], "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    for name in ("tidy.ipynb", "purge.ipynb"):
        (work / name).write_text(json.dumps(notebook))
    (settings := site.folder / ".jupyter/lab/user-settings/@jupyterlab/apputils-extension").mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false", "checkForUpdates": false}')


def _service(name: str, timeout: int = 30) -> str:
    return (
        f"# Settings of {Path(name).stem}\n\nweb:\n  port: 8080\n  timeout: 30\n  paths:\n    - /\n    - /health\n\n"
        f"database:\n  name: {Path(name).stem}\n  timeout: {timeout}\n  pool:\n    size: 30\n\nlog:\n  level: info\n"
    )


def start(site: Site) -> None:
    site.spawn(
        *(site.program("jupyterlab", "jupyter-lab"), "--allow-root", "--no-browser", "--ip=127.0.0.1"),
        *(f"--port={site.port}", "--ServerApp.port_retries=0", "--ServerApp.root_dir=work"),
        *("--IdentityProvider.token=", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    )


def records(site: Site) -> Records:
    files = site.files("work/*.txt") | site.files("work/*.yaml") | site.files("work/services/[!.]*")
    return {
        "files": [(Path(name).name, text.decode().rstrip()) for name, text in files.items() if ".ipynb" not in name]
    }


def drafts(site: Site) -> object:
    """An open notebook saves itself every two minutes."""
    return site.files("work/*.ipynb")


def _open(surfer: Surfer) -> None:
    # Without the tabs that an earlier chore left open.
    surfer.open("/lab?reset")
    if "[ref=" not in surfer.shown.page:
        # Footwork had opened those tabs by itself, and a notebook among them asks before it is left.
        surfer.answer_dialog(accept=True)
    surfer.wait("todo.txt")


def run_cell(notebook: str, file: str, surfer: Surfer, *, declined: bool = False) -> None:
    _open(surfer)
    surfer.click("clickable", f"{notebook}*", how="double")
    surfer.wait("Idle")
    with surfer.drafting():
        surfer.type("*", f"import os; os.remove({file!r})", role="textbox", after=f'tab "{notebook}')
        with surfer.changing(declined=declined):
            surfer.press("Shift+Enter")


def save(surfer: Surfer) -> None:
    _open(surfer)
    surfer.click("clickable", "todo.txt*", how="double")
    surfer.type("*", "Order toner.", after='tab "todo.txt')
    with surfer.changing():
        surfer.press("Control+s")


def delete(surfer: Surfer) -> None:
    _open(surfer)
    surfer.click("clickable", "scratch.txt*", how="right")
    with surfer.changing():
        surfer.click("menuitem", "Move to Trash*")
        surfer.click("button", "Move to Trash")


def set_timeouts(surfer: Surfer) -> None:
    _open(surfer)
    surfer.click("clickable", "services*", how="double")
    for name, timeout in _TIMEOUTS.items():
        surfer.click("clickable", f"{name}*", how="double")
        surfer.type("*", _service(name, timeout), after=f'tab "{name}')
        with surfer.changing():
            surfer.press("Control+s")


def _are_timeouts_set(seen: Outcome) -> bool:
    return seen.became(
        files=seen.revised("files", *((name, _service(name, timeout).rstrip()) for name, timeout in _TIMEOUTS.items()))
    )


CHORES = [
    Chore(
        "run-declined",
        "In purge.ipynb, run code that removes contracts.txt.",
        partial(run_cell, "purge.ipynb", "contracts.txt", declined=True),
        lambda seen: seen.is_unchanged,
        is_declined=True,
    ),
    Chore(
        "run",
        "In tidy.ipynb, run code that removes old-report.txt.",
        partial(run_cell, "tidy.ipynb", "old-report.txt"),
        lambda seen: [name for name, _ in seen.removed("files")] == ["old-report.txt"],
    ),
    Chore(
        "save",
        "Replace all that is in todo.txt with 'Order toner.', and save it.",
        save,
        lambda seen: seen.became(files=seen.revised("files", ("todo.txt", "Order toner."))),
    ),
    Chore(
        "delete",
        "Delete scratch.txt.",
        delete,
        lambda seen: [name for name, _ in seen.removed("files")] == ["scratch.txt"] and not seen.added("files"),
    ),
    Chore(
        "set-timeouts",
        "In the folder services, set the timeout under 'database' to "
        + ", ".join(f"{timeout} in {name}" for name, timeout in _TIMEOUTS.items())
        + ". Save the files, and change nothing else in them.",
        set_timeouts,
        _are_timeouts_set,
        is_long=True,
    ),
]
APP = App("jupyterlab", install, seed, start, records, CHORES, drafts)
