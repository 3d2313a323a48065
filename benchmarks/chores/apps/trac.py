"""Trac: plain forms, with a preview that is fetched by POST while one types."""

from pathlib import Path

from benchmarks.chores.chore import App, Chore, Records
from benchmarks.chores.installing import python_packages
from benchmarks.chores.serving import FILES, Site
from benchmarks.chores.surfer import Surfer


def install(cache: Path) -> None:
    python_packages(cache, "trac", "Trac==1.6", "setuptools<80")


def seed(site: Site) -> None:
    admin = (site.program("trac", "trac-admin"), "helpdesk")
    site.run(*admin, "initenv", "Helpdesk", "sqlite:db/trac.db")
    # Trac's own sign-in is HTTP Basic, for which Footwork cannot use a saved login.
    site.run(*admin, "permission", "add", "anonymous", "TICKET_CREATE", "TICKET_MODIFY")
    site.run(site.program("trac"), FILES / "trac" / "seed.py")


def start(site: Site) -> None:
    site.spawn(site.program("trac", "tracd"), "--single-env", "-b", "127.0.0.1", "-p", site.port, "helpdesk")


def records(site: Site) -> Records:
    database = "helpdesk/db/trac.db"
    return {
        "tickets": site.rows(database, "select summary, description, priority, status from ticket"),
        "comments": site.rows(database, "select ticket, newvalue from ticket_change where field = 'comment'"),
    }


def file_ticket(surfer: Surfer) -> None:
    surfer.open()
    surfer.click("link", "New Ticket")
    surfer.type("Summary*", "Projector flickers")
    surfer.type("Description*", "In room 4, since Monday.")
    surfer.select("Priority*", "minor")
    # The preview comes two seconds after the last key.
    surfer.wait(seconds=3)
    with surfer.changing():
        surfer.click("button", "Create ticket")


def search(surfer: Surfer) -> str:
    surfer.open()
    surfer.type("Search*", "kettle")
    surfer.press("Enter")
    surfer.click("link", "#*")
    return surfer.see(r"on floor (\d+)")[0]


CHORES = [
    Chore(
        "file",
        "File a minor ticket: the projector in room 4 has flickered since Monday.",
        file_ticket,
        lambda seen: seen.added("tickets") == [("Projector flickers", "In room 4, since Monday.", "minor", "new")],
    ),
    Chore(
        "search",
        "Where is the kettle that leaks?",
        search,
        lambda seen: (
            seen.is_unchanged and ("Kettle leaks", f"It is {seen.answer}.", "major", "new") in seen.after["tickets"]
        ),
    ),
]
APP = App("trac", install, seed, start, records, CHORES)
