"""Redmine: lists that redraw the form by POST, and uploads that go before Create."""

import shutil
from pathlib import Path

from benchmarks.chores.chore import App, Chore, Outcome, Records
from benchmarks.chores.installing import system_packages
from benchmarks.chores.serving import FILES, Site
from benchmarks.chores.surfer import Surfer

_LOGIN = ("maria", "Desk-pass-3094")
_RUNNER = ("/usr/share/redmine/bin/rails", "runner")


def install(_: Path) -> None:
    question = "redmine redmine/instances/default"
    answers = f"{question}/dbconfig-install boolean true\n{question}/database-type select sqlite3\n"
    system_packages("redmine-sqlite", "redmine", "ruby-webrick", answers=answers)


def seed(site: Site) -> None:
    shutil.copy("/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default", site.folder / "desk.db")
    site.run(*_RUNNER, FILES / "redmine" / "seed.rb", PASSWORD=_LOGIN[1], **_variables(site))


def start(site: Site) -> None:
    site.spawn(*_RUNNER, FILES / "redmine" / "serve.rb", PORT=site.port, **_variables(site))


def _variables(site: Site) -> dict[str, str]:
    return {
        "RAILS_ENV": "production",
        "RAILS_SERVE_STATIC_FILES": "1",
        "REDMINE_INSTANCE": "default",
        "DATABASE_URL": f"sqlite3:{site.folder}/desk.db?timeout=30000",
    }


def records(site: Site) -> Records:
    tickets = (
        "select subject, t.name, s.name from issues join trackers t on t.id = tracker_id"
        " join issue_statuses s on s.id = status_id"
    )
    return {
        "tickets": site.rows("desk.db", tickets),
        "files": site.rows("desk.db", "select filename from attachments where container_id is not null"),
    }


def drafts(site: Site) -> object:
    return site.rows("desk.db", "select id from attachments")


def _sign_in(surfer: Surfer, path: str) -> None:
    surfer.open(f"/projects/helpdesk/{path}")
    surfer.sign_in("Login", "Password*", "Login")


def file_ticket(surfer: Surfer) -> None:
    _sign_in(surfer, "issues/new")
    surfer.select("Tracker*", "Support")
    surfer.type("Subject*", "Payroll export is cut off")
    surfer.select("Assignee", "Tom Okafor")
    with surfer.drafting():
        surfer.upload("button|file", "Files*", "payroll.csv")
        with surfer.changing():
            surfer.click("button", "Create")


def close_many(surfer: Surfer) -> None:
    _sign_in(surfer, "issues")
    for room in ("room 130", "room 129"):
        surfer.click("checkbox", "", after=room)
    surfer.click("link", "Actions", after="room 130")
    surfer.click("link", "Status", after='link "Bulk edit"')
    with surfer.changing():
        surfer.click("link", "Closed")


def export(surfer: Surfer) -> None:
    _sign_in(surfer, "issues")
    surfer.select("Status", "closed")
    surfer.click("link", "Apply")
    surfer.click("link", "CSV")
    surfer.click("button", "Export")


def _is_export_right(seen: Outcome) -> bool:
    exported = "".join(file.read_text(errors="replace") for file in seen.files)
    tickets = seen.after["tickets"]
    return seen.is_unchanged and all((subject in exported) == (status != "New") for subject, _, status in tickets)


CHORES = [
    Chore(
        "file",
        "File a support ticket for Tom, 'Payroll export is cut off', with this file.",
        file_ticket,
        lambda seen: (
            seen.added("tickets") == [("Payroll export is cut off", "Support", "New")]
            and seen.added("files") == [("payroll.csv",)]
        ),
        {"payroll.csv": b"name,pay\nTom,4100\nPriya,4600\n"},
    ),
    Chore(
        "close-many",
        "Close the tickets for rooms 129 and 130.",
        close_many,
        lambda seen: (
            sorted(seen.added("tickets"))
            == [("Chair wobbles in room 130", "Bug", "Closed"), ("Network drops in room 129", "Bug", "Closed")]
        ),
    ),
    Chore("export", "Export the closed tickets as CSV.", export, _is_export_right),
]
APP = App("redmine", install, seed, start, records, CHORES, drafts, _LOGIN)
