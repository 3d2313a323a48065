"""A workspace's files as the coder is told of them, as they are let in, and as they are offered."""

import gzip
import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from io import BytesIO

import pytest
from openpyxl import Workbook
from PIL import Image

from footwork.core.errors import FootworkError
from footwork.files import previews, worker_client
from footwork.files.file_kind import LARGEST_ATTACHMENT, UnreadableError
from footwork.files.previews import offer_file
from footwork.files.survey_by_kind import check, survey
from footwork.policy.known_passwords import HIDDEN, Secrets
from footwork.store.workspace import Workspace
from tests.files.documents.samples import ROWS, price_docx, price_pdf, saved, workbook, zipped
from tests.support.overseeing import Overseer


def picture(image, kind="PNG"):
    return saved(lambda file: image.save(file, kind))


EXCEL = saved(workbook(ROWS).save)
OLD_OFFICE = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600)
DOT = picture(Image.new("RGB", (30, 20)))
READABLE = {
    "a.xlsx": (EXCEL, "2 rows of data"),
    "a.zip": (zipped({"in.csv": b"a"}), "'in.csv'"),
    "a.gz": (gzip.compress(b"a"), "compressed"),
    "a.json": (b'{"a": 1}', '{"a": 1}'),
    "a.png": (DOT, "30 x 20"),
    "a.pdf": (price_pdf(), "1 page"),
    "a.docx": (price_docx(), "Word"),
    "a.txt": (("Привет, мир. " * 20_000).encode("utf-16"), "Привет"),
    "b.txt": (("a" + "語" * 50_000).encode(), "語"),
    "MZ.csv": (b"MZ,Mozambique\nNA,Namibia\n", "2 columns"),
    "MZ utf-16.csv": ("MZ,Mozambique\nNA,Namibia\n".encode("utf-16"), "2 columns"),
}
REFUSED = {
    "program.csv": (b"\x7fELF" + bytes(99), "a program"),
    "setup.exe": (b"MZ\x90\0" + bytes(99), "a program"),
    "noise.csv": (random.Random(1).randbytes(5000), "cannot be read"),
    "nothing.csv": (b"", "empty"),
    "blank.csv": (b"\xef\xbb\xbf \r\n", "empty"),
    "blank.xlsx": (saved(Workbook().save), "empty"),
    "half.xlsx": (EXCEL[: len(EXCEL) // 2], "damaged"),
    "locked.xlsx": (OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
    "old.xls": (OLD_OFFICE, ".xlsx"),
    "open.ods": (zipped({"mimetype": b"", "content.xml": b""}), "OpenDocument"),
    "locked.pdf": (price_pdf(password="x"), "password"),
    "half.png": (DOT[:45], "damaged"),
    "half.db": (b"SQLite format 3\0" + bytes(200), "damaged"),
    "bomb.png": (picture(Image.new("1", (9000, 9000))), "64 megapixels"),
}


@pytest.mark.parametrize("name", READABLE)
def test_what_code_can_read_is_let_in_and_described(name):
    content, said = READABLE[name]
    check(content, name)
    assert said in survey(content, name).text


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(name):
    content, cause = REFUSED[name]
    with pytest.raises(UnreadableError, match=cause):
        check(content, name)


def test_a_database_is_told_by_its_tables(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        database.executescript('PRAGMA journal_mode=WAL; CREATE TABLE "my orders" (id, total)')
    assert "'my orders' ('id', 'total')" in survey((tmp_path / "a.db").read_bytes(), "a.db").text


async def test_an_attachment_is_checked_by_size_and_by_content(tmp_path):
    path = tmp_path / "upload"
    path.write_bytes(EXCEL)
    await previews.check_readable("orders.xlsx", path)
    path.write_bytes(EXCEL[:-40])
    with pytest.raises(FootworkError, match=r"'orders\.xlsx' was not attached\. The file is damaged"):
        await previews.check_readable("orders.xlsx", path)
    with path.open("wb") as file:
        file.truncate(LARGEST_ATTACHMENT)
        previews.check_size("big.csv", path)
        file.truncate(LARGEST_ATTACHMENT + 1)
    with pytest.raises(FootworkError, match="larger than the 100 MB"):
        previews.check_size("big.csv", path)


async def test_each_version_of_a_file_is_read_once_and_the_description_stays_short(tmp_path, monkeypatch):
    read = []

    async def counted(task, name, *rest, run=worker_client._run_worker):
        read.append(name)
        return await run(task, name, *rest)

    monkeypatch.setattr(worker_client, "_run_worker", counted)
    monkeypatch.setattr(previews, "_MOST_PREVIEWS", 1)
    workspace = Workspace(tmp_path / "workspace")
    assert await previews.describe_files(workspace) == ""
    workspace.reserve("orders.csv").write_text("a;n\nx;1,5\n")
    for number in range(500):
        workspace.reserve(f"{number} {'chart' * 20}.png")
    described = await previews.describe_files(workspace)
    assert "1 rows of data" in described
    assert len(described) < previews.LONGEST_DESCRIPTION
    assert await previews.describe_files(workspace) == described
    workspace.path("orders.csv").write_text("a;n\nx;1,5\ny;2\n")
    assert "2 rows of data" in await previews.describe_files(workspace)
    assert read == ["orders.csv"] * 2


async def test_files_are_offered_as_what_they_are(tmp_path):
    workspace, journal = Workspace(tmp_path / "workspace"), Overseer()
    chart = Image.new("RGBA", (40, 40))
    chart.paste("red", (20, 0, 21, 40))
    workspace.reserve("chart.png").write_bytes(picture(chart))
    workspace.reserve("fake.png").write_text("<svg onload=alert(1)>")
    workspace.reserve("long.csv").write_text("Export\nname;n\n" + "tr0ub4dor&3;007\n" * 50)
    (tmp_path / "private.csv").write_text("a,b\n1,2\n")
    (workspace.folder / "link.csv").symlink_to(tmp_path / "private.csv")
    for name in ("chart.png", "chart.png", "long.csv", "fake.png", "link.csv", "gone.csv"):
        await offer_file(journal, workspace, name)
    first, again, table, *others = journal.events
    assert first.picture
    assert again.picture
    shown = Image.open(BytesIO(journal.screenshots[0]))
    assert shown.getpixel((19, 5)) == pytest.approx((255, 255, 255), abs=12)
    assert shown.getpixel((20, 5)) == pytest.approx((255, 0, 0), abs=12)
    assert [(each.picture, each.table) for each in others] == [(None, None)] * 3
    secrets = Secrets()
    secrets.add("tr0ub4dor&3")
    secrets.hide_in_event(table)
    assert (table.table.header, table.table.rows, table.table.total_rows) == (["name", "n"], [[HIDDEN, "007"]] * 10, 50)


def test_footwork_itself_imports_no_table_library():
    modules = "footwork.files.previews, footwork.files.previews"
    code = f"import sys, {modules}; sys.exit(bool({{'pandas', 'openpyxl', 'numpy'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
