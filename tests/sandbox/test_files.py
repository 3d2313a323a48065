import os
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from footwork.core.errors import FootworkError
from footwork.sandbox.backend import BOOT
from footwork.sandbox.bubblewrap import Bubblewrap
from footwork.sandbox.code import SandboxSettings


async def test_a_table_is_totalled_and_charted_and_a_shown_chart_is_saved(harness):
    harness.attach("orders.csv", "region,total\n東京,5\nКиїв,7\n東京,1\n")
    result = await harness.python("""
        import matplotlib
        matplotlib.use("Agg")
        import matplotlib.pyplot as plt, pandas
        totals = pandas.read_csv("orders.csv").groupby("region").total.sum()
        print(totals["東京"])
        totals.to_excel("totals.xlsx")
        totals.plot.bar()
        plt.show()
        totals.plot.pie().figure.savefig("pie.png")
        plt.show()
    """)
    assert (result.ok, result.files) == (True, ["chart.png", "pie.png", "totals.xlsx"])
    with Image.open(harness.workspace.path("chart.png")) as chart:
        assert chart.width > 500
    assert list(harness.home.glob("sandbox/*/fontlist*.json"))
    assert result.output.startswith("6\n")
    if shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=ja"]):  # noqa: ASYNC221
        assert result.output == "6\nThe chart was saved as chart.png.\n"


async def test_a_traceback_shows_the_line_and_nothing_of_the_sandbox(harness):
    result = await harness.python("print('before')\ntotal = 1 / 0")
    assert not result.ok
    assert result.output.startswith("before\nTraceback")
    assert result.output.count('File "') == 1
    assert "line 2, in <module>\n    total = 1 / 0" in result.output
    assert result.output.endswith("division by zero\nThe code ended with exit status 1.")


async def test_folders_modules_and_scripts_carry_over_to_the_next_block(harness):
    first = await harness.sh(r"""
        mkdir -p out/north empty .cache __pycache__
        echo 5 | tee out/north/total.txt .hidden .cache/a __pycache__/a
        echo 'rate = 3' > rates.py
        printf '#!/bin/sh\necho tool' > tool
    """)
    assert first.files == harness.workspace.names() == ["out/north/total.txt", "rates.py", "tool"]
    second = await harness.sh("./tool; cat out/north/total.txt; mv tool empty/; rm -r out")
    assert (second.output, second.files) == ("tool\n5\n", ["empty/tool"])
    assert (harness.workspace.names(), harness.workspace.folders()) == (["empty/tool", "rates.py"], ["empty"])
    assert (await harness.python("import rates; print(rates.rate)")).output == "3\n"


async def test_the_persons_own_files_are_never_lost(harness):
    harness.attach("orders.csv", "theirs")
    failed = await harness.python("open('orders.csv', 'w'); raise SystemExit(3)")
    assert "The code failed, so these are as they were before: 'orders.csv'." in failed.output
    assert "cannot delete" in (await harness.sh("rm orders.csv")).output
    assert harness.read("orders.csv") == "theirs"
    for text in "first", "second":
        assert (await harness.sh(f"printf {text} > orders.csv")).files == ["orders.csv"]
    assert {name: harness.read(name) for name in harness.workspace.names()} == {
        "orders.csv": "second",
        "originals/orders.csv": "theirs",
    }


async def test_a_file_stays_executable_in_the_sandbox_and_never_is_on_the_host(harness):
    harness.attach("theirs.sh", "echo theirs")
    await harness.sh("echo echo mine > r.sh; cp r.sh 'x?y.sh'; cp r.sh plain.sh; chmod +x r.sh x*.sh theirs.sh")
    result = await harness.sh("./r.sh; ./x*.sh; ./theirs.sh; chmod -x r.sh")
    assert (result.output, result.files) == ("mine\nmine\ntheirs\n", [])
    assert (await harness.sh("test ! -x r.sh && test ! -x plain.sh && test -x theirs.sh")).ok
    assert not any(path.stat().st_mode & 0o111 for path in harness.workspace.folder.iterdir())


async def test_links_and_pipes_never_reach_the_host(harness, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    harness.attach("orders.csv", "theirs")
    result = await harness.sh(f"ln -s {secret} link; ln -s {tmp_path} folder; mkfifo pipe; ln -sf {secret} orders.csv")
    assert result.output.endswith("these were not: 'folder', 'link', 'orders.csv', 'pipe'.")
    assert (os.listdir(harness.workspace.folder), harness.read("orders.csv")) == (["orders.csv"], "theirs")  # noqa: PTH208


async def test_links_that_are_already_there_are_neither_read_nor_written_through(harness, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "secret.txt").write_text("secret")
    harness.attach("orders.csv", "")
    (harness.workspace.folder / "link.txt").symlink_to(outside / "secret.txt")
    (harness.workspace.folder / "folder").symlink_to(outside)
    os.mkfifo(harness.workspace.folder / "pipe")
    result = await harness.sh("ls; echo new > link.txt; mkdir folder; echo new > folder/new.txt")
    assert result.output.startswith("orders.csv\n'link.txt' was saved as 'link (2).txt'.")
    assert {each.name: each.read_text() for each in outside.iterdir()} == {"secret.txt": "secret"}
    for name in "link.txt", "folder/secret.txt", "pipe", "../workspace/orders.csv":
        with pytest.raises(FootworkError, match="no file named"):
            harness.workspace.path(name)


async def test_awkward_names_are_saved_under_plain_ones(harness):
    result = await harness.python(r"""
        for name in b"caf\xe9.txt", b"caf\xe8.txt", b"12:30\n.txt", b"a\\b.txt", "売上.csv".encode():
            open(name, "wb").write(name)
    """)
    assert result.files == harness.workspace.names()
    assert len(result.files) == 5
    assert {"12_30.txt", "caf�.txt", "売上.csv"} < set(result.files)


async def test_a_block_cannot_spoil_the_chat_for_later_ones(harness):
    await harness.sh("rm /packages/bin/python3; mkdir -p /packages/bin/python3 $(printf 'a/%.0s' $(seq 40))")
    assert len(harness.workspace.folders()) == 30
    result = await harness.sh("whoami; python3 -c 'import socket; print(socket.gethostbyname(\"localhost\"))'")
    assert result.output == "sandbox\n127.0.0.1\n"


async def test_a_file_too_large_for_the_sandbox_is_named_and_left_alone(harness):
    harness.attach("large.csv", "x" * 3_000_000)
    harness.attach("small.csv", "")
    harness.new_run(disk_mb=2)
    result = await harness.sh("ls; echo new > large.csv")
    assert result.output.startswith("small.csv\nThe sandbox holds 2 MB and 2,000 files, so the code did not see 'large")
    assert len(harness.read("large.csv")) == 3_000_000


def test_a_data_folder_inside_what_is_shown_is_covered(harness):
    home = Path(os.__file__).parent / "tomllib"
    command = Bubblewrap(shutil.which("bwrap"), sizes_folders=False).command(SandboxSettings(), home, 60600, "")
    command[command.index(BOOT)] = f"import os; print(os.listdir({str(home)!r}))"
    assert any(home.iterdir())
    assert subprocess.check_output(command, text=True) == "[]\n"


async def test_an_attachment_that_code_has_rewritten_still_cannot_be_deleted(harness):
    harness.attach("orders.csv", "first")
    await harness.python("open('orders.csv', 'w').write('second')")
    result = await harness.python("import os; os.remove('orders.csv')")
    assert "cannot delete" in result.output
    assert harness.workspace.path("orders.csv").read_text() == "second"
