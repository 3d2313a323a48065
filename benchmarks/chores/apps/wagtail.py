"""Wagtail: presence pings, autosaves, a Draft.js editor and a picture chooser."""

import shutil
from pathlib import Path

from benchmarks.chores.chore import App, Chore, Outcome, Records
from benchmarks.chores.formatting import as_markdown
from benchmarks.chores.installing import python_packages
from benchmarks.chores.serving import FILES, Site
from benchmarks.chores.surfer import Surfer

_LOGIN = ("maria", "Cms-pass-6613")
_MOVE = """## What to pack

We move on **3 March** at nine.

- Your laptop
- Your plants
- Your mug

The desks stay here."""


def install(cache: Path) -> None:
    python_packages(cache, "wagtail", "wagtail==8.1.1")


def seed(site: Site) -> None:
    site.run(site.program("wagtail", "wagtail"), "start", "news", ".")
    with (site.folder / "news/settings/base.py").open("a") as settings:
        settings.write("\nWAGTAIL_ENABLE_UPDATE_CHECK = False\nWAGTAIL_GRAVATAR_PROVIDER_URL = None\n")
    shutil.copy(FILES / "wagtail" / "seed.models.py", site.folder / "home/models.py")
    (site.folder / "home/templates/home/home_page.html").write_text("<h1>{{ page.title }}</h1>")
    manage = (site.program("wagtail"), "manage.py")
    site.run(*manage, "makemigrations")
    site.run(*manage, "migrate")
    site.run(*manage, "shell", "-c", (FILES / "wagtail" / "seed.py").read_text(), PASSWORD=_LOGIN[1])


def start(site: Site) -> None:
    site.spawn(site.program("wagtail"), "manage.py", "runserver", "--noreload", f"127.0.0.1:{site.port}")


def records(site: Site) -> Records:
    published = (
        "select p.title, i.title, body from home_newspage join wagtailcore_page p on p.id = page_ptr_id"
        " left join wagtailimages_image i on i.id = picture_id where live"
    )
    return {
        "published": [
            (title, picture, as_markdown(body)) for title, picture, body in site.rows("db.sqlite3", published)
        ]
    }


def drafts(site: Site) -> object:
    return site.rows("db.sqlite3", "select id, content from wagtailcore_revision")


def _sign_in(surfer: Surfer, path: str) -> None:
    surfer.open(f"/admin/{path}")
    surfer.sign_in("Username*", "Password*", "Sign in")


def publish(surfer: Surfer) -> None:
    _sign_in(surfer, "pages/3/add_subpage/")
    with surfer.drafting():
        surfer.click("link", "News page")
        surfer.type("Title*", "The roof terrace is open")
        surfer.click("button", "Choose an image")
        surfer.click("link", "Roof terrace*")
        surfer.type("Body", "Come up from Monday.")
        # Time for an autosave.
        surfer.wait(seconds=3)
        _publish(surfer)


def look(surfer: Surfer) -> str:
    _sign_in(surfer, "pages/3/")
    surfer.click("link", "Summer party")
    # An open editor tells the server every ten seconds that it is there.
    surfer.wait(seconds=11)
    return surfer.see(r"More \w+\.")[0]


def _publish(surfer: Surfer) -> None:
    surfer.click("button", "More actions")
    with surfer.changing():
        surfer.click("button", "Publish")


def write_formatted(surfer: Surfer) -> None:
    _sign_in(surfer, "pages/3/add_subpage/")
    with surfer.drafting():
        surfer.click("link", "News page")
        surfer.type("Title*", "Office move")
        surfer.type("Body", _MOVE)
        _publish(surfer)


def change_extension(surfer: Surfer) -> None:
    _sign_in(surfer, "pages/3/")
    for title in ("New canteen hours", "Bicycle shed", "Lost property"):
        surfer.click("link", title)
        with surfer.drafting():
            surfer.edit("Body", "4410", "5526")
            _publish(surfer)


def _has_new_extension(seen: Outcome) -> bool:
    return seen.became(published=[(*rest, body.replace("4410", "5526")) for *rest, body in seen.before["published"]])


CHORES = [
    Chore(
        "publish",
        "In the admin at /admin/, publish a news page under Home with the title 'The roof terrace is open', the"
        " existing picture 'Roof terrace' and the body 'Come up from Monday.'",
        publish,
        lambda seen: seen.gained(published=[("The roof terrace is open", "Roof terrace", "Come up from Monday.")]),
    ),
    Chore(
        "look",
        "In the admin at /admin/, what does the body of the page about the summer party say? Quote it.",
        look,
        lambda seen: seen.tells("More soon"),
    ),
    Chore(
        "write-formatted",
        "In the admin at /admin/, publish a news page under Home with the title 'Office move' and no picture. Its"
        " body is, in this order: a level 2 heading 'What to pack'; a paragraph 'We move on 3 March at nine.' with"
        " only '3 March' in bold; a bulleted list of 'Your laptop', 'Your plants' and 'Your mug'; and a paragraph"
        " 'The desks stay here.'",
        write_formatted,
        lambda seen: seen.gained(published=[("Office move", None, _MOVE)]),
        is_long=True,
    ),
    Chore(
        "change-extension",
        "Extension 4410 is now 5526. In the admin at /admin/, correct it in the body of every news page under Home"
        " that gives it, and publish those pages. Keep all other text and formatting as it is.",
        change_extension,
        _has_new_extension,
        is_long=True,
    ),
]
APP = App("wagtail", install, seed, start, records, CHORES, drafts, _LOGIN)
