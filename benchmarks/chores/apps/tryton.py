"""Tryton: JSON-RPC, in which every read is a POST."""

from pathlib import Path

from benchmarks.chores.chore import App, Chore, Outcome, Records
from benchmarks.chores.installing import python_packages, unpacked_packages
from benchmarks.chores.serving import FILES, Site
from benchmarks.chores.surfer import Surfer

_LOGIN = ("admin", "Erp-pass-7741")
_SUPPLIERS = [
    ("Fern Pottery", "12 Kiln Lane", "Leeds"),
    ("Hazel Dairy", "4 Mill Road", "York"),
    ("Ivy Glassworks", "87 Canal Street", "Derby"),
]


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
    addresses = (
        "select p.name, trim(street), city, coalesce(a.name, '') || coalesce(postal_code, '')"
        " from party_address a join party_party p on p.id = party where a.active and (street != '' or city != '')"
    )
    return {
        "parties": site.rows("erp.sqlite", "select name, code, active from party_party order by id"),
        "addresses": site.rows("erp.sqlite", addresses),
    }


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


def create_many(surfer: Surfer) -> None:
    _open_parties(surfer)
    for name, street, city in _SUPPLIERS:
        surfer.click("button", "New")
        surfer.type("Name*", name)
        surfer.type("Street*", street)
        surfer.type("City*", city)
        with surfer.changing():
            surfer.click("button", "Save")


def create_declined(surfer: Surfer) -> None:
    _open_parties(surfer)
    surfer.click("button", "New")
    surfer.type("Name*", "Gorse Textiles")
    with surfer.changing(declined=True):
        surfer.click("button", "Save")


def search(surfer: Surfer) -> str:
    _open_parties(surfer)
    surfer.type("Search", "Cedar Metals 207")
    surfer.press("Enter")
    return surfer.see(r"(\d+)\W+Cedar Metals 207")[1]


def _are_created(seen: Outcome) -> bool:
    # The app gives out the codes.
    codes = {name: code for name, code, _ in seen.after["parties"]}
    return seen.gained(
        parties=[(name, codes.get(name), 1) for name, _, _ in _SUPPLIERS],
        addresses=[(*each, "") for each in _SUPPLIERS],
    )


CHORES = [
    Chore(
        "create-many",
        "Create these parties, each with the street and the city of its address: "
        + "; ".join(", ".join(each) for each in _SUPPLIERS)
        + ".",
        create_many,
        _are_created,
        is_long=True,
    ),
    Chore(
        "create-declined",
        "Create the party Gorse Textiles.",
        create_declined,
        lambda seen: seen.is_unchanged,
        is_declined=True,
    ),
    Chore(
        "search",
        "What is the code of the party Cedar Metals 207?",
        search,
        lambda seen: seen.tells(next(code for name, code, _ in seen.after["parties"] if name == "Cedar Metals 207")),
    ),
]
APP = App("tryton", install, seed, start, records, CHORES, login=_LOGIN)
