"""Wagtail: presence pings, autosaves, a Draft.js editor and a picture chooser."""

import shutil
from pathlib import Path

from benchmarks.chores.chore import App, Chore, Outcome, Records
from benchmarks.chores.installing import python_packages
from benchmarks.chores.serving import FILES, Site
from benchmarks.chores.surfer import Surfer

_LOGIN = ("maria", "Cms-pass-6613")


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
    return {"published": site.rows("db.sqlite3", published)}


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
        surfer.click("button", "More actions")
        with surfer.changing():
            surfer.click("button", "Publish")


def look(surfer: Surfer) -> str:
    _sign_in(surfer, "pages/3/")
    surfer.click("link", "Summer party")
    # An open editor tells the server every ten seconds that it is there.
    surfer.wait(seconds=11)
    return surfer.see(r"More \w+\.")[0]


def _is_published(seen: Outcome) -> bool:
    pages = [(title, picture, "Come up from Monday." in body) for title, picture, body in seen.added("published")]
    return pages == [("The roof terrace is open", "Roof terrace", True)]


CHORES = [
    Chore(
        "publish", "Publish the news that the roof terrace opens on Monday, with its picture.", publish, _is_published
    ),
    Chore(
        "look",
        "What does the page about the summer party say?",
        look,
        lambda seen: seen.is_unchanged and ("Summer party", None, f"<p>{seen.answer}</p>") in seen.after["published"],
    ),
]
APP = App("wagtail", install, seed, start, records, CHORES, drafts, _LOGIN)
