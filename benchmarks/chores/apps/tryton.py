"""Tryton: JSON-RPC, in which every read is a POST."""

from functools import partial
from pathlib import Path

from benchmarks.chores.chore import App, Chore, Records
from benchmarks.chores.installing import python_packages, unpacked_packages
from benchmarks.chores.serving import FILES, Site
from benchmarks.chores.surfer import Surfer

_LOGIN = ("admin", "Erp-pass-7741")


def install(cache: Path) -> None:
    # The server must be of the same series as Debian's web client.
    python_packages(cache, "tryton", "trytond==6.0.*", "trytond_party==6.0.*", "werkzeug<2.3", "setuptools<80")
    unpacked_packages(cache / "tryton-sao", "tryton-sao")


def seed(site: Site) -> None:
    _configure(site)
    (site.folder / "erp.sqlite").touch()
    (site.folder / "password").write_text(_LOGIN[1])
    admin = (site.program("tryton", "trytond-admin"), "-c", "trytond.conf", "-d", "erp")
    site.run(*admin, "--all", "--email", "admin@office.test", TRYTONPASSFILE="password")
    site.run(*admin, "-u", "party", "--activate-dependencies")
    site.run(site.program("tryton"), FILES / "tryton" / "seed.py")


def start(site: Site) -> None:
    _configure(site)
    site.spawn(site.program("tryton", "trytond"), "-c", "trytond.conf", "-d", "erp")


def _configure(site: Site) -> None:
    (site.folder / "trytond.conf").write_text(
        f"[database]\nuri = sqlite://\npath = {site.folder}\n"
        f"[web]\nlisten = 127.0.0.1:{site.port}\nroot = {site.cache}/tryton-sao/usr/share/tryton-sao/www\n"
    )


def records(site: Site) -> Records:
    return {"parties": site.rows("erp.sqlite", "select name, code, active from party_party order by id")}


def _open_parties(surfer: Surfer) -> None:
    surfer.open()
    surfer.type("User name", "{{username}}")
    with surfer.signing_in():
        surfer.click("button", "Login")
    surfer.type("Password*", "{{password}}")
    with surfer.signing_in():
        surfer.click("button", "OK")
    surfer.click("clickable", "expander", after='"Party"')
    surfer.click("clickable", "Parties", how="double")


def create(surfer: Surfer, name: str = "Fern Pottery", *, declined: bool = False) -> None:
    _open_parties(surfer)
    surfer.click("button", "New")
    surfer.type("Name*", name)
    with surfer.changing(declined=declined):
        surfer.click("button", "Save")


def search(surfer: Surfer) -> str:
    _open_parties(surfer)
    surfer.type("Search", "Cedar Metals 207")
    surfer.press("Enter")
    return surfer.see(r"(\d+)\W+Cedar Metals 207")[1]


CHORES = [
    Chore(
        "create",
        "Create the party Fern Pottery.",
        create,
        lambda seen: [party[0] for party in seen.added("parties")] == ["Fern Pottery"],
    ),
    Chore(
        "create-declined",
        "Create the party Gorse Textiles.",
        partial(create, name="Gorse Textiles", declined=True),
        lambda seen: seen.is_unchanged,
    ),
    Chore(
        "search",
        "What is the code of the party Cedar Metals 207?",
        search,
        lambda seen: seen.is_unchanged and ("Cedar Metals 207", seen.answer, 1) in seen.after["parties"],
    ),
]
APP = App("tryton", install, seed, start, records, CHORES, login=_LOGIN)
