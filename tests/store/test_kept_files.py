"""Each answer keeps its own files."""

import errno
import os
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from footwork.core.errors import FootworkError
from footwork.core.events import FileSaved, PersonSaid, new_id
from footwork.models.scripted import act, call
from footwork.runs.inbox import Attachment
from footwork.service.run_handle import find_run
from footwork.store.backup import back_up
from footwork.store.chat_files import ChatFiles
from footwork.store.kept_files import kept_name
from footwork.store.restore import restore
from tests.support.moves import finish, python

TEAM = """title: Scribe
agents: [{name: scribe, kind: assistant, prompt: p.md, tools: [scribble], finishes: true}]
"""
TOOL = '''from footwork.tools import read_only, workspace

@read_only
def scribble(text: str) -> str:
    """Write into the files."""
    for name in ("totals.txt", "orders.txt"):
        (workspace().folder / name).write_text(text)
    return "Written."
'''


def texts(paths):
    return {Path(path).name: Path(path).read_text() for path in paths}


def room_taken(folder):
    return sum({stat.st_ino: stat.st_size for stat in map(Path.stat, filter(Path.is_file, folder.rglob("*")))}.values())


def attached(tmp_path, **files):
    for name, text in files.items():
        (tmp_path / f"{name}.txt").write_text(text)
    return [Attachment(f"{name}.txt", tmp_path / f"{name}.txt") for name in files]


def attachment_in(driver, name):
    return driver.chat.log.files.kept.path(kept_name(driver.seen(PersonSaid)[0], name)).read_text()


def writing(text):
    return python(f"for name in 'totals.txt', 'orders.txt':\n    open(name, 'w').write({text!r})")


@pytest.mark.parametrize("writer", [pytest.param("sandbox", marks=pytest.mark.needs("bwrap")), "host", "tool"])
async def test_a_later_run_changes_no_earlier_file_and_the_rest_take_no_more_room(
    start, model, tmp_path, monkeypatch, writer
):
    if writer == "host":
        monkeypatch.setenv("FOOTWORK_SANDBOX", "host")
    (team := tmp_path / "home" / "agents" / "scribe").mkdir(parents=True)
    for name, text in {"team.yaml": TEAM, "p.md": "Write.", "tools.py": TOOL}.items():
        (team / name).write_text(text)
    driver = start("scribe" if writer == "tool" else "quick-code")
    driver.decide("approved")
    big = "a,b\n" + "1,2\n" * 50_000

    async def write(text, attachments=()):
        model.answer_with(act(call("scribble", text=text)) if writer == "tool" else writing(text), finish("Done."))
        return await driver.do("Total it", attachments)

    first = await write("by month", attached(tmp_path, orders="a,b\n1,2\n", big=big))
    second = await write("by shop")
    assert texts(first.files) == {"totals.txt": "by month", "orders.txt": "by month"}
    assert texts(second.files) == {"totals.txt": "by shop", "orders.txt": "by shop"}
    assert (attachment_in(driver, "orders.txt"), attachment_in(driver, "big.txt")) == ("a,b\n1,2\n", big)
    files = driver.chat.log.files
    assert room_taken(files.kept.folder.parent) < 1.1 * len(big)

    files.workspace.path("totals.txt").unlink()
    handle = await find_run(driver.chats, first.run)
    assert texts([await handle.file("totals.txt")]) == {"totals.txt": "by month"}
    assert (await handle.state()).files == first.files
    with pytest.raises(FootworkError):
        await handle.file("big.txt")
    await driver.chats.delete(driver.chat.log.chat_id)
    assert not files.kept.folder.exists()


@pytest.mark.needs("bwrap")
async def test_a_chat_from_before_keeps_what_it_still_has(start, model, tmp_path):
    driver = start("quick-code")
    model.answer_with(writing("by month"), finish("Done."), writing("by shop"), finish("Done."))
    first = await driver.do("Total it", attached(tmp_path, orders="a,b\n1,2\n"))
    files = driver.chat.log.files
    shutil.rmtree(files.kept.folder)
    first.files = [f"/moved/chats/{driver.chat.log.chat_id}/workspace/totals.txt"]
    handle = await find_run(driver.chats, first.run)
    assert texts((await handle.state()).files) == {"totals.txt": "by month"}
    assert files.kept.path(kept_name(driver.seen(FileSaved)[-1], "totals.txt")) == files.workspace.path("totals.txt")
    await driver.do("Now by shop")
    assert texts((await handle.state()).files) == {"totals.txt": "by month"}
    assert attachment_in(driver, "orders.txt") == "a,b\n1,2\n"


def saved(files, name, text):
    files.workspace.reserve(name).write_text(text)
    files.kept.keep(event := FileSaved(name=name))
    return kept_name(event, name)


def test_a_disk_with_no_hard_links_gets_copies(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    files = ChatFiles(tmp_path, new_id())
    name = saved(files, "a.txt", "first")
    files.kept.join_unchanged()
    files.workspace.path("a.txt").write_text("second")
    assert files.kept.path(name).read_text() == "first"


def test_nothing_outside_the_workspace_is_kept_or_given(tmp_path):
    files = ChatFiles(tmp_path, new_id())
    version = saved(files, "a.txt", "first").partition("/")[0]
    (tmp_path / "private.txt").write_text("private")
    (files.workspace.folder / "out").symlink_to(tmp_path)
    files.kept.keep(linked := FileSaved(name="out/private.txt"))
    for name in (kept_name(linked, linked.name), f"{version}/../../../../private.txt", version, f"{version}/b.txt"):
        with pytest.raises(FootworkError):
            files.kept.path(name)


@pytest.mark.own_database
def test_a_backup_holds_an_unchanged_file_once_and_restores_every_version(home, tmp_path):
    chat = next((home / "chats").iterdir()).name
    files = ChatFiles(home, chat)
    first = saved(files, "t.txt", "by month")
    files.workspace.path("t.txt").unlink()
    second = saved(files, "t.txt", "by shop")
    back_up(home, tmp_path / "backup.zip")
    with ZipFile(tmp_path / "backup.zip") as archive:
        assert sum(name.endswith("/t.txt") for name in archive.namelist()) == 2
    restore(tmp_path / "backup.zip", tmp_path / "new")
    new = ChatFiles(tmp_path / "new", chat)
    assert [new.kept.path(name).read_text() for name in (first, second, "t.txt")] == ["by month", "by shop", "by shop"]
    assert new.kept.path(second).samefile(new.workspace.path("t.txt"))
