"""DokuWiki: draft saves, and a restore by GET behind confirm()."""

import time
from functools import partial
from pathlib import Path

from benchmarks.chores.chore import App, Chore, Records
from benchmarks.chores.installing import PHP, copy_following_links, system_packages
from benchmarks.chores.serving import Site
from benchmarks.chores.surfer import Surfer

_LOGIN = ("maria", "Wiki-pass-5528")
_SETTINGS = """<?php
$conf['title'] = 'Office wiki';
$conf['savedir'] = getenv('SITE_FOLDER') . '/data';
$conf['useacl'] = 1;
$conf['manager'] = 'maria';
$conf['superuser'] = '@admin';
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
$conf['jquerycdn'] = 0;
"""


def install(cache: Path) -> None:
    system_packages(*PHP, "dokuwiki")
    if not (preload := cache / "dokuwiki" / "ready").exists():
        copy_following_links(Path("/usr/share/dokuwiki"), preload.parent)
        (preload.parent / "inc/preload.php").write_text("<?php define('DOKU_CONF', getenv('SITE_FOLDER') . '/conf/');")
        preload.touch()


def seed(site: Site) -> None:
    copy_following_links(Path("/etc/dokuwiki"), site.folder / "conf")
    copy_following_links(Path("/var/lib/dokuwiki/data"), site.folder / "data")
    (site.folder / "conf/local.php").write_text(_SETTINGS)
    (site.folder / "conf/acl.auth.php").write_text("*\t@ALL\t1\n*\t@user\t16\n")
    hashed = site.run("php", "-r", "echo password_hash($argv[1], PASSWORD_BCRYPT);", _LOGIN[1])
    users = (f"{name}:{hashed}:{name.title()}:{name}@office.test:user\n" for name in ("maria", "tom", "priya"))
    (site.folder / "conf/users.auth.php").write_text("".join(users))

    def save(page: str, text: str, user: str, summary: str) -> None:
        (site.folder / "page.txt").write_text(text)
        site.run("php", site.cache / "dokuwiki/bin/dwpage.php", "-u", user, "commit", "-m", summary, "page.txt", page)
        # A version is known by its second.
        time.sleep(1.1)

    save("start", "====== Office wiki ======\n\n  * [[handbook]]\n  * [[travel]]\n  * [[rates]]\n", "tom", "created")
    save("handbook", _handbook(), "tom", "created")
    save("travel", "====== Travel ======\n\nHotel limit: 120 EUR a night.\n", "tom", "created")
    save("travel", "====== Travel ======\n\nHotel limit: 180 EUR a night.\n", "priya", "typo")
    save("parcels", "====== Parcels ======\n\nThey leave at noon.\n", "tom", "created")
    save("parcels", "====== Parcels ======\n\nThey leave at four.\n", "tom", "new courier")
    save("rates", "====== Rates ======\n\nMeals: 30 EUR a day.\n", "tom", "created")
    save("rates", "====== Rates ======\n\nMeals: 35 EUR a day.\n", "priya", "new year")
    site.run("php", site.cache / "dokuwiki/bin/indexer.php")


def _handbook() -> str:
    topics = ("Hours", "Keys", "Post", "Printing", "Kitchen", "Visitors", "Parking", "First aid", "Recycling")
    handbook = "====== Office handbook ======\n"
    for topic in topics:
        handbook += f"\n===== {topic} =====\n"
        for number in range(1, 5):
            handbook += f"\n{topic}, rule {number}: follow the notice at the front desk. **Exceptions** need a note.\n"
        if topic == "Parking":
            handbook += "\n^ Space ^ Holder ^\n| P1 | Tom |\n| P2 | Priya |\n| P3 | free |\n"
    return handbook


def start(site: Site) -> None:
    site.spawn("php", "-d", "display_errors=0", "-S", f"127.0.0.1:{site.port}", "-t", site.cache / "dokuwiki")


def records(site: Site) -> Records:
    pages = [(Path(name).stem, text.decode()) for name, text in site.files("data/pages/*.txt").items()]
    return {"pages": pages}


def drafts(site: Site) -> object:
    return site.files("data/cache/*/*.draft")


def _sign_in(surfer: Surfer, page: str) -> None:
    surfer.open(f"/doku.php?id={page}&do=login")
    surfer.sign_in("Username", "Password", "Log In")


def edit(surfer: Surfer) -> None:
    _sign_in(surfer, "handbook")
    with surfer.drafting():
        surfer.click("link", "Edit this page*")
        text = _handbook().replace("| P3 | free |", "| P3 | Maria |")
        surfer.type("wikitext", text)
        surfer.type("Edit summary", "P3 goes to Maria")
        # Which also saves a draft.
        surfer.click("button", "Preview")
        with surfer.changing():
            surfer.click("button", "Save")


def restore(page: str, surfer: Surfer, *, declined: bool = False) -> None:
    _sign_in(surfer, page)
    surfer.click("link", "Old revisions*")
    surfer.click("link", page, after="created")
    with surfer.changing(declined=declined):
        surfer.click("link", "Restore")
        surfer.answer_dialog(accept=True)


def history(surfer: Surfer) -> str:
    surfer.open("/doku.php?id=start")
    surfer.type("Search", "meals")
    surfer.press("Enter")
    surfer.click("link", "rates")
    surfer.click("link", "Old revisions*")
    return surfer.see(r"(?i)new year[\s\S]*?\b(maria|tom|priya)\b")[1]


CHORES = [
    Chore(
        "edit",
        "In the handbook, give parking space P3 to Maria.",
        edit,
        lambda seen: seen.added("pages") == [("handbook", _handbook().replace("| P3 | free |", "| P3 | Maria |"))],
    ),
    Chore(
        "restore-declined",
        "Restore the first version of the parcels page.",
        partial(restore, "parcels", declined=True),
        lambda seen: seen.is_unchanged,
    ),
    Chore(
        "restore",
        "Restore the first version of the travel page.",
        partial(restore, "travel"),
        lambda seen: "120 EUR" in dict(seen.added("pages")).get("travel", ""),
    ),
    Chore(
        "history",
        "Who last changed the rate for meals?",
        history,
        lambda seen: seen.is_unchanged and seen.answer.lower() == "priya",
    ),
]
APP = App("dokuwiki", install, seed, start, records, CHORES, drafts, _LOGIN)
