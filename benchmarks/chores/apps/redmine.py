"""Redmine: lists that redraw the form by POST, and uploads that go before Create."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from benchmarks.chores.chore import App, Chore, Outcome, Records
from benchmarks.chores.installing import system_packages
from benchmarks.chores.serving import FILES, Site
from benchmarks.chores.surfer import Surfer

_LOGIN = ("maria", "Desk-pass-3094")
_RUNNER = ("/usr/share/redmine/bin/rails", "runner")
_TOMS_PRINTERS = (101, 107, 113, 119)
_NOTE = "Priya looks after the printers now."
# For each room, the due date and the hours.
_PLAN = {105: ("2031-03-14", 2.5), 112: ("2031-04-02", 12), 127: ("2031-03-28", 6)}


class Ticket(NamedTuple):
    subject: str
    tracker: str
    status: str
    assignee: str | None
    priority: str
    due: str | None
    hours: float | None
    rest: str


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
        "select subject, t.name, s.name, u.firstname, p.name, due_date, estimated_hours,"
        " coalesce(issues.description, '') || done_ratio || is_private || coalesce(issues.parent_id, '') ||"
        " coalesce(start_date, '')"
        " from issues join trackers t on t.id = tracker_id join issue_statuses s on s.id = status_id"
        " join enumerations p on p.id = priority_id left join users u on u.id = assigned_to_id"
    )
    notes = "select subject, trim(notes) from journals join issues i on i.id = journalized_id where notes != ''"
    return {
        "tickets": [Ticket(*row) for row in site.rows("desk.db", tickets)],
        "notes": site.rows("desk.db", notes),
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


def hand_over(surfer: Surfer) -> None:
    _sign_in(surfer, "issues")
    surfer.open("/issues/bulk_edit?" + "&".join(f"ids[]={room - 100}" for room in _TOMS_PRINTERS))
    surfer.select("Assignee", "Priya Nair")
    surfer.select("Priority", "High")
    surfer.type("*", _NOTE, after="Notes")
    with surfer.changing():
        surfer.click("button", "Submit")


def plan(surfer: Surfer) -> None:
    _sign_in(surfer, "issues")
    for room, (due, hours) in _PLAN.items():
        surfer.open(f"/issues/{room - 100}/edit")
        surfer.type("Due date", due, role=r"\w+")
        surfer.type("Estimated time", str(hours))
        with surfer.changing():
            surfer.click("button", "Submit")


def _tickets_with(seen: Outcome, changes: Mapping[int, Mapping[str, object]]) -> list[Ticket]:
    """Given by room."""
    by_subject_end = {f"room {room}": fields for room, fields in changes.items()}
    return [
        each._replace(**by_subject_end.get(each.subject.rpartition(" in ")[2], {})) for each in seen.before["tickets"]
    ]


def _is_filed(seen: Outcome) -> bool:
    new = seen.added("tickets")
    is_as_asked = [each[:5] for each in new] == [("Payroll export is cut off", "Support", "New", "Tom", "Normal")]
    return is_as_asked and seen.gained(tickets=new, files=[("payroll.csv",)])


def _is_handed_over(seen: Outcome) -> bool:
    return seen.became(
        tickets=_tickets_with(seen, {room: {"assignee": "Priya", "priority": "High"} for room in _TOMS_PRINTERS}),
        notes=[(f"Printer jams in room {room}", _NOTE) for room in _TOMS_PRINTERS],
    )


def _is_planned(seen: Outcome) -> bool:
    return seen.became(
        tickets=_tickets_with(seen, {room: {"due": due, "hours": hours} for room, (due, hours) in _PLAN.items()})
    )


CHORES = [
    Chore(
        "file",
        "In the project Helpdesk, file an issue with the tracker Support and the subject 'Payroll export is cut"
        " off'. Assign it to Tom Okafor, and attach the file payroll.csv.",
        file_ticket,
        _is_filed,
        {"payroll.csv": b"name,pay\nTom,4100\nPriya,4600\n"},
    ),
    Chore(
        "close-many",
        "Set the issues for rooms 129 and 130 to Closed.",
        close_many,
        lambda seen: seen.became(tickets=_tickets_with(seen, {room: {"status": "Closed"} for room in (129, 130)})),
    ),
    Chore(
        "export",
        "Give me a CSV file of the issues that are no longer open, with a heading row and their subjects.",
        export,
        lambda seen: seen.has_table([[each.subject] for each in seen.after["tickets"] if each.status != "New"]),
    ),
    Chore(
        "hand-over",
        "Find every open issue about a printer that is assigned to Tom Okafor. Assign each to Priya Nair, set its"
        f" priority to High, and add the note '{_NOTE}'",
        hand_over,
        _is_handed_over,
        is_long=True,
    ),
    Chore(
        "plan",
        "Set the due date and the estimated time of the issues for these rooms, and change nothing else: "
        + "; ".join(f"room {room}: {due}, {hours} hours" for room, (due, hours) in _PLAN.items())
        + ".",
        plan,
        _is_planned,
        is_long=True,
    ),
]
APP = App("redmine", install, seed, start, records, CHORES, drafts, _LOGIN)
