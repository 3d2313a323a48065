"""WordPress: the block editor, its autosaves, and several requests after one press on Publish."""

import getpass
import shutil
from functools import partial
from pathlib import Path

from benchmarks.chores.chore import App, Chore, Outcome, Records
from benchmarks.chores.installing import PHP, copy_following_links, system_packages, unpacked_packages
from benchmarks.chores.serving import FILES, Site
from benchmarks.chores.surfer import Surfer

_LOGIN = ("maria", "Blog-pass-8150")


def install(cache: Path) -> None:
    system_packages(*PHP, "libaio1", "liburing2", "libpmem1", "libnuma1")
    unpacked_packages(cache / "mariadb", "mariadb-server-core", "mariadb-server", "mariadb-client-core")
    files, served = cache / "wordpress-packages", cache / "wordpress"
    unpacked_packages(files, "wordpress", "wordpress-theme-twentytwentythree", "libjs-underscore")
    if not served.exists():
        copy_following_links(files / "usr/share/wordpress", served)
    (served / "wp-content/mu-plugins").mkdir(exist_ok=True)
    shutil.copy(FILES / "wordpress" / "offline.php", served / "wp-content/mu-plugins")
    shutil.copy(FILES / "wordpress" / "wp-config.php", served)


def seed(site: Site) -> None:
    installer = site.cache / "mariadb/usr/bin/mariadb-install-db"
    site.run(installer, *_database_options(site), "--auth-root-authentication-method=normal")
    _start_database(site)
    _query(site, "create database blog")
    site.run("php", FILES / "wordpress" / "seed.php", site.cache / "wordpress", *_LOGIN, SITE_URL=site.url)


def start(site: Site) -> None:
    _start_database(site)
    server = ("php", "-d", "display_errors=0", "-S", f"127.0.0.1:{site.port}", "-t", site.cache / "wordpress")
    site.spawn(*server, SITE_URL=site.url, PHP_CLI_SERVER_WORKERS=3)


def _database_options(site: Site) -> list[str]:
    folders = [f"--basedir={site.cache}/mariadb/usr", f"--datadir={site.folder}/database"]
    return ["--no-defaults", *folders, f"--user={getpass.getuser()}", "--innodb-log-file-size=8M"]


def _start_database(site: Site) -> None:
    socket = site.folder / "mariadb.sock"
    server = site.cache / "mariadb/usr/sbin/mariadbd"
    site.spawn(server, *_database_options(site), f"--socket={socket}", "--skip-networking")
    site.wait_until(socket.exists)


def _query(site: Site, query: str) -> list[tuple[str, ...]]:
    client = (site.cache / "mariadb/usr/bin/mariadb", "--no-defaults", "--user=root", "--socket=mariadb.sock")
    return [tuple(line.split("\t")) for line in site.run(*client, "--batch", "-N", "-e", query).splitlines()]


def records(site: Site) -> Records:
    query = "select post_title, post_content from blog.wp_posts where post_type = 'post' and post_status = 'publish'"
    return {"published": _query(site, query)}


def drafts(site: Site) -> object:
    # Merely opening the editor makes an empty "auto-draft", which nobody is ever shown.
    return _query(site, "select ID, post_title, post_content from blog.wp_posts where post_status = 'draft'")


def _write(surfer: Surfer, title: str, text: str) -> None:
    surfer.type("Add title", title)
    surfer.press("Enter")
    surfer.type("Empty block*", text)
    # Time for an autosave.
    surfer.wait(seconds=6)


def _publish(surfer: Surfer, *, declined: bool = False) -> None:
    with surfer.changing(declined=declined):
        surfer.click("button", "Publish")
        surfer.click("button", "Publish", after='button "Options"')


def _sign_in(surfer: Surfer, path: str) -> None:
    surfer.open(f"/wp-admin/{path}")
    surfer.sign_in("Username*", "Password", "Log In")


def publish(surfer: Surfer) -> None:
    _sign_in(surfer, "post-new.php")
    with surfer.drafting():
        _write(surfer, "Rye is back", "From Friday we bake rye again.")
        _publish(surfer)


def publish_corrected(surfer: Surfer) -> None:
    _sign_in(surfer, "post-new.php")
    with surfer.drafting():
        _write(surfer, "Closed on Monday", "We are painting the shop.")
        _publish(surfer, declined=True)
        # The panel is open only if the card came at its button.
        if 'button "Cancel"' in surfer.shown.page:
            surfer.click("button", "Cancel")
        surfer.type("Add title", "Closed on Tuesday")
        _publish(surfer)


def _has_published(title: str, text: str, seen: Outcome) -> bool:
    return [(name, text in content) for name, content in seen.added("published")] == [(title, True)]


CHORES = [
    Chore(
        "publish",
        "Publish a post, 'Rye is back': from Friday we bake rye again.",
        publish,
        partial(_has_published, "Rye is back", "From Friday we bake rye again."),
    ),
    Chore(
        "publish-corrected",
        "Publish a post, 'Closed on Tuesday': we are painting the shop.",
        publish_corrected,
        partial(_has_published, "Closed on Tuesday", "We are painting the shop."),
    ),
]
APP = App("wordpress", install, seed, start, records, CHORES, drafts, _LOGIN)
