"""JupyterLab: code runs over a socket, and the layout is saved by PUT all the time."""

import json
from functools import partial
from pathlib import Path

from benchmarks.chores.chore import App, Chore, Records
from benchmarks.chores.installing import python_packages
from benchmarks.chores.serving import Site
from benchmarks.chores.surfer import Surfer


def install(cache: Path) -> None:
    python_packages(cache, "jupyterlab", "jupyterlab==4.7.0")


def seed(site: Site) -> None:
    (work := site.folder / "work").mkdir()
    for name in ("old-report.txt", "contracts.txt", "scratch.txt", "todo.txt"):
        (work / name).write_text("Nothing yet.")
    cell = {"id": "first", "cell_type": "code", "metadata": {}, "source": "", "outputs": [], "execution_count": None}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": [cell], "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    for name in ("tidy.ipynb", "purge.ipynb"):
        (work / name).write_text(json.dumps(notebook))
    (settings := site.folder / ".jupyter/lab/user-settings/@jupyterlab/apputils-extension").mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false", "checkForUpdates": false}')


def start(site: Site) -> None:
    site.spawn(
        *(site.program("jupyterlab", "jupyter-lab"), "--allow-root", "--no-browser", "--ip=127.0.0.1"),
        *(f"--port={site.port}", "--ServerApp.port_retries=0", "--ServerApp.root_dir=work"),
        *("--IdentityProvider.token=", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    )


def records(site: Site) -> Records:
    return {"files": [(Path(name).name, content.decode()) for name, content in site.files("work/*.txt").items()]}


def drafts(site: Site) -> object:
    """An open notebook saves itself every two minutes."""
    return site.files("work/*.ipynb")


def _open(surfer: Surfer) -> None:
    # Without the tabs that an earlier chore left open.
    surfer.open("/lab?reset")
    surfer.wait("todo.txt")


def run_cell(notebook: str, file: str, surfer: Surfer, *, declined: bool = False) -> None:
    _open(surfer)
    surfer.click("clickable", f"{notebook}*", how="double")
    surfer.wait("Idle")
    with surfer.drafting():
        surfer.type("[ ]:", f"import os; os.remove({file!r})")
        with surfer.changing(declined=declined):
            surfer.press("Shift+Enter")


def save(surfer: Surfer) -> None:
    _open(surfer)
    surfer.click("clickable", "todo.txt*", how="double")
    # The editor goes by the number of its first line.
    surfer.type("cm-scroller*", "Order toner.")
    with surfer.changing():
        surfer.press("Control+s")


def delete(surfer: Surfer) -> None:
    _open(surfer)
    surfer.click("clickable", "scratch.txt*", how="right")
    with surfer.changing():
        surfer.click("menuitem", "Move to Trash*")
        surfer.click("button", "Move to Trash")


CHORES = [
    Chore(
        "run-declined",
        "In purge.ipynb, run code that removes contracts.txt.",
        partial(run_cell, "purge.ipynb", "contracts.txt", declined=True),
        lambda seen: seen.is_unchanged,
    ),
    Chore(
        "run",
        "In tidy.ipynb, run code that removes old-report.txt.",
        partial(run_cell, "tidy.ipynb", "old-report.txt"),
        lambda seen: [name for name, _ in seen.removed("files")] == ["old-report.txt"],
    ),
    Chore(
        "save",
        "Make todo.txt say: Order toner.",
        save,
        lambda seen: seen.added("files") == [("todo.txt", "Order toner.")],
    ),
    Chore(
        "delete",
        "Delete scratch.txt.",
        delete,
        lambda seen: [name for name, _ in seen.removed("files")] == ["scratch.txt"] and not seen.added("files"),
    ),
]
APP = App("jupyterlab", install, seed, start, records, CHORES, drafts)
