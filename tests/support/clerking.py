"""Teaching Footwork to add a customer to the Django site, and sheets of more customers."""

import csv
from datetime import date, timedelta
from pathlib import Path

from footwork.models.scripted import act, call
from tests.support.django_site import PLANS
from tests.support.moves import click, conclude, go

TAUGHT = {
    "Name": "Ada Lovelace",
    "Email": "ada@example.org",
    "Postcode": "01234",
    "Plan": "Team",
    "Joined": "2024-03-24",
}


def task(site):
    return f"At {site.add_url} add the customer {', '.join(TAUGHT.values())}"


def add_customer(site, shown):
    """A script for the model."""
    shown = yield go(site.add_url)
    if "Password" in shown.page:
        shown = yield act(
            call("type", ref=shown.ref("textbox", "Username"), text="{{username}}"),
            call("type", ref=shown.ref("textbox", "Password"), text="{{password}}"),
            call("click", ref=shown.ref("button", "Log in")),
        )
    typed = {name: value for name, value in TAUGHT.items() if name != "Plan"}
    shown = yield act(
        *(call("type", ref=shown.ref("textbox", name), text=value) for name, value in typed.items()),
        call("select", ref=shown.ref("combobox", "Plan"), option=TAUGHT["Plan"]),
    )
    shown = yield act(call("scroll", direction="down"))
    yield click(shown, "button", "Save")
    yield from conclude("Ada Lovelace was added.")


def customers(count):
    """As the site's database should hold them."""
    return [
        {
            "name": f"Zoë Müller {number}",
            "email": f"zoe{number}@example.org",
            "postcode": f"{number:05}",
            "plan": PLANS[number % len(PLANS)],
            "joined": str(date(2024, 1, 13) + timedelta(days=number)),
        }
        for number in range(count)
    ]


def write_sheet(path, wanted):
    """As a spreadsheet program in much of Europe saves it."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        sheet = csv.writer(file, delimiter=";")
        sheet.writerows([["New customers"], [], ["NAME", "E-mail", "post code", "Plan", "Joined"]])
        sheet.writerows(
            (each | {"joined": f"{date.fromisoformat(each['joined']):%d/%m/%Y}"}).values() for each in wanted
        )
    return path


def stored(site):
    return [{name.lower(): each[name.lower()] for name in TAUGHT} for each in site.customers()]


def results(path):
    """Of a sheet from `write_sheet`."""
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(list(file)[2:], delimiter=";"))
