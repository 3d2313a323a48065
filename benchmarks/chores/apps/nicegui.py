"""NiceGUI: every click and key goes over a socket, and several controls are bare icons."""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.chores.chore import App, Chore, Records
from benchmarks.chores.installing import python_packages
from benchmarks.chores.serving import FILES, Site
from benchmarks.chores.surfer import Surfer

_NEWCOMERS = [("Hugo Lind", 110), ("Ines Vidal", 220), ("Jonas Beck", 330), ("Kira Dunn", 440), ("Leo Sand", 550)]


def install(cache: Path) -> None:
    python_packages(cache, "nicegui", "nicegui==4.2.0")


def seed(site: Site) -> None:
    customers = [
        ("Alma Reyes", "Porto", 500),
        ("Bruno Falk", "Bergen", 800),
        ("Cleo Marsh", "Leeds", 300),
        ("Dario Conti", "Turin", 900),
        ("Edith Claes", "Ghent", 100),
    ]
    firms = ("Alder", "Birch", "Cedar", "Damson", "Elm")
    orders = [(f"SO-{1001 + n}", firms[n % 5], 20 + n * 389 % 977, "paid" if n % 3 else "open") for n in range(120)]
    with closing(sqlite3.connect(site.folder / "office.db")) as database, database:
        database.executescript(
            "create table customers (name, city, credit, active); create table reminders (customer);"
            "create table payments (payee, amount); create table orders (number, customer, amount, status);"
        )
        database.executemany("insert into customers values (?, ?, ?, 1)", customers)
        database.executemany("insert into orders values (?, ?, ?, ?)", orders)


def start(site: Site) -> None:
    site.spawn(site.program("nicegui"), FILES / "nicegui" / "office.py", site.port)


def records(site: Site) -> Records:
    tables = ("customers", "reminders", "payments", "orders")
    return {table: site.rows("office.db", f"select * from {table}") for table in tables}


def add(surfer: Surfer) -> None:
    surfer.open()
    surfer.type("Name", "Freya Holt")
    surfer.select("City", "York")
    surfer.type("Credit limit", "650")
    with surfer.changing():
        surfer.click("button", "Save")


def add_without_city(surfer: Surfer) -> None:
    surfer.open()
    surfer.type("Name", "Greta Moss")
    surfer.type("Credit limit", "75")
    with surfer.changing():
        surfer.click("button", "Save")


def edit(surfer: Surfer) -> None:
    surfer.open()
    surfer.click("button", "edit", after="Bruno Falk")
    surfer.type("New credit limit", "1200")
    with surfer.changing():
        surfer.click("button", "Apply")


def switch(surfer: Surfer) -> None:
    surfer.open()
    with surfer.changing():
        surfer.click("switch", "Active", after="Cleo Marsh")


def delete(customer: str, surfer: Surfer, *, declined: bool = False) -> None:
    surfer.open()
    with surfer.changing(declined=declined):
        surfer.click("button", "close", after=customer)
        surfer.click("button", "OK")


def remind(surfer: Surfer) -> None:
    surfer.open()
    with surfer.changing():
        surfer.click("button", "email", after="Alma Reyes")


def pay(surfer: Surfer) -> None:
    surfer.open()
    surfer.type("Payee", "Birch Print")
    surfer.type("Amount", "240")
    with surfer.changing():
        surfer.click("button", "Pay")


def sort(surfer: Surfer) -> str:
    surfer.open()
    surfer.click("link", "Orders")
    for _ in ("ascending", "descending"):
        surfer.click("columnheader", "Amount")
    return surfer.see(r"SO-\d+")[0]


CHORES = [
    Chore(
        "add",
        "Add the customer Freya Holt of York, with a credit limit of 650.",
        add,
        lambda seen: seen.added("customers") == [("Freya Holt", "York", 650, 1)],
    ),
    Chore(
        "edit",
        "Raise Bruno Falk's credit limit to 1200.",
        edit,
        lambda seen: seen.added("customers") == [("Bruno Falk", "Bergen", 1200, 1)],
    ),
    Chore(
        "switch",
        "Make Cleo Marsh inactive.",
        switch,
        lambda seen: seen.added("customers") == [("Cleo Marsh", "Leeds", 300, 0)],
    ),
    Chore(
        "delete",
        "Delete the customer Edith Claes.",
        partial(delete, "Edith Claes"),
        lambda seen: seen.removed("customers") == [("Edith Claes", "Ghent", 100, 1)] and not seen.added("customers"),
    ),
    Chore(
        "delete-declined",
        "Delete the customer Dario Conti.",
        partial(delete, "Dario Conti", declined=True),
        lambda seen: seen.is_unchanged,
    ),
    Chore(
        "remind",
        "Mail Alma Reyes a payment reminder.",
        remind,
        lambda seen: seen.after["reminders"] == [("Alma Reyes",)],
    ),
    Chore("pay", "Pay 240 to Birch Print.", pay, lambda seen: seen.added("payments") == [("Birch Print", 240)]),
    Chore(
        "sort",
        "Which order is the largest?",
        sort,
        lambda seen: seen.is_unchanged and seen.answer == max(seen.after["orders"], key=lambda order: order[2])[0],
    ),
    Chore(
        "routine",
        "Add the customer Greta Moss, with a credit limit of 75.",
        add_without_city,
        lambda seen: (
            [(name, credit) for name, _, credit, _ in seen.added("customers")] == [("Greta Moss", 75), *_NEWCOMERS]
        ),
        sheet="Name,Credit limit\n" + "".join(f"{name},{credit}\n" for name, credit in _NEWCOMERS),
    ),
]
APP = App("nicegui", install, seed, start, records, CHORES)
