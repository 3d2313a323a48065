"""Streamlit: binary socket messages, each of which holds the state of every widget."""

import sqlite3
from contextlib import closing
from pathlib import Path

from benchmarks.chores.chore import App, Chore, Records
from benchmarks.chores.installing import python_packages
from benchmarks.chores.serving import FILES, Site
from benchmarks.chores.surfer import Surfer

_COUNTED = [("K007", "Part 7", 60), ("K018", "Part 18", 196), ("K033", "Part 33", 371)]


def install(cache: Path) -> None:
    python_packages(cache, "streamlit", "streamlit==1.69.0")


def seed(site: Site) -> None:
    with closing(sqlite3.connect(site.folder / "stock.db")) as database, database:
        database.execute("create table stock (sku, name, quantity)")
        parts = [(f"K{n:03}", f"Part {n}", 10 + n * 11) for n in range(1, 41)]
        database.executemany("insert into stock values (?, ?, ?)", parts)


def start(site: Site) -> None:
    site.spawn(
        *(site.program("streamlit", "streamlit"), "run", FILES / "streamlit" / "stock.py"),
        *("--server.address=127.0.0.1", f"--server.port={site.port}", "--server.headless=true"),
        *("--server.fileWatcherType=none", "--browser.gatherUsageStats=false", "--browser.serverAddress=127.0.0.1"),
    )


def records(site: Site) -> Records:
    return {"stock": site.rows("stock.db", "select * from stock")}


def _open(surfer: Surfer) -> None:
    surfer.open()
    surfer.wait("Write off")


def _fill(surfer: Surfer, sku: str, name: str, quantity: str) -> None:
    surfer.type("SKU", sku)
    surfer.type("Item name", name)
    surfer.type("Quantity", quantity)


def add_corrected(surfer: Surfer) -> None:
    _open(surfer)
    _fill(surfer, "K200", "Oak dowel", "400")
    with surfer.changing(declined=True):
        surfer.click("button", "Submit")
    _fill(surfer, "K200", "Oak dowel", "40")
    with surfer.changing():
        surfer.click("button", "Submit")


def write_off(surfer: Surfer) -> None:
    _open(surfer)
    surfer.select("Item", "K003")
    surfer.type("Units", "4")
    with surfer.changing():
        surfer.click("button", "Write off")


def look_up(surfer: Surfer) -> str:
    _open(surfer)
    surfer.select("Item", "K005")
    return surfer.see(r"In stock: (\d+) of K005")[1]


def take_stock(surfer: Surfer) -> None:
    _open(surfer)
    for sku, _, counted in _COUNTED:
        surfer.select("Item", sku)
        surfer.type("Units", str(int(surfer.see(rf"In stock: (\d+) of {sku}")[1]) - counted))
        with surfer.changing():
            surfer.click("button", "Write off")


CHORES = [
    Chore(
        "add-corrected",
        "Add 40 of K200, Oak dowel, to the stock.",
        add_corrected,
        lambda seen: seen.gained(stock=[("K200", "Oak dowel", 40)]),
    ),
    Chore(
        "write-off",
        "Write off 4 units of K003.",
        write_off,
        lambda seen: seen.became(stock=seen.revised("stock", ("K003", "Part 3", 39))),
    ),
    Chore(
        "look-up",
        "How many of K005 are in stock?",
        look_up,
        lambda seen: seen.tells(65),
    ),
    Chore(
        "take-stock",
        "We counted "
        + ", ".join(f"{counted} of {sku}" for sku, _, counted in _COUNTED)
        + ". For each of these, write off the units that are missing, so that the stock matches the count.",
        take_stock,
        lambda seen: seen.became(stock=seen.revised("stock", *_COUNTED)),
        is_long=True,
    ),
]
APP = App("streamlit", install, seed, start, records, CHORES)
