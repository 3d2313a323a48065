import asyncio
import os
import shutil
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.sandbox.code import BoundedOutput
from tests.sandbox import checks
from tests.sandbox.harness import running


@pytest.mark.parametrize("check", checks.ALL)
async def test_bubblewrap(anyones_harness, check):
    await check(anyones_harness)


async def test_bubblewrap_ends_with_footwork(harness):
    await checks.nothing_outlives_a_killed_footwork(harness)


async def test_a_daemon_ends_with_its_block(harness):
    mark = uuid4().hex
    result = await harness.sh(f"setsid python -c 'import time; time.sleep(60)' {mark} & sleep 0.1; echo done")
    assert (result.ok, result.output, running(mark)) == (True, "done\n", 0)


async def test_one_large_request_for_memory_fails_at_its_line(harness):
    harness.new_run(memory_mb=100)
    result = await harness.python("rows = bytearray(300_000_000)")
    assert "rows = bytearray" in result.output
    assert result.output.endswith("MemoryError\nThe code was stopped at the limit of 100 MB of memory.")


async def test_workers_that_share_memory_are_charged_for_it_once(harness):
    harness.new_run(memory_mb=100)
    result = await harness.python("""
        import multiprocessing, time
        table = b"x" * 40_000_000
        with multiprocessing.get_context("fork").Pool(4) as pool:
            print(len(pool.map(time.sleep, [0.1] * 4)))
    """)
    assert (result.ok, result.output) == (True, "4\n")


async def test_threads_count_as_processes(harness):
    harness.new_run(processes=8)
    result = await harness.python("""
        import threading, time
        for _ in range(40): threading.Thread(target=time.sleep, args=[20], daemon=True).start()
    """)
    assert result.output.endswith("The code was stopped at the limit of 8 processes and threads.")


async def test_memory_that_could_not_be_counted_is_refused(anyones_harness):
    result = await anyones_harness.sh("""python -c 'import os; os.memfd_create("a")'; unshare --user true""")
    assert result.output.count("Function not implemented") == 2


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("for number in range(2500): open(str(number), 'w').close()", "2,000 files and folders"),
        ("for number in range(52000): open(f'/tmp/{number}', 'w').close()", "temporary, hidden and installed files"),
        ("for name in 'abc': open(name, 'w').truncate(4_000_000)", "5 MB of files"),
    ],
)
async def test_many_files_and_hollow_ones_count_too(harness, source, limit):
    harness.new_run(disk_mb=5)
    assert f"limit of {limit}" in (await harness.python(source)).output
    assert harness.workspace.names() == []


async def test_an_old_bubblewrap_that_cannot_size_folders_is_still_capped(harness, tmp_path, monkeypatch):
    old = tmp_path / "bwrap"
    old.write_text(f'#!/bin/sh\ncase "$*" in --help | *--size*) exit 1 ;; esac\nexec {shutil.which("bwrap")} "$@"\n')
    old.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    harness.new_run(disk_mb=5)
    result = await harness.sh("head -c 8000000 /dev/zero > .big; sleep 20")
    assert "limit of 5 MB of files" in result.output


async def test_a_flood_of_output_is_cut_and_stopped(harness):
    result = await harness.python(r"""
        import sys
        sys.stdout.buffer.write(b"caf\xe9 \x00\x1b[31mred\n")
        for _ in range(100): print("x" * 1_000_000)
    """)
    assert result.output.startswith("caf� red\nxxx")
    assert "characters are left out here" in result.output
    assert result.output.endswith("write long results to a file.")
    assert len(result.output) < 20_200


@given(st.text(st.characters(categories=["L", "N"]), max_size=60), st.integers(1, 9))
def test_output_keeps_its_start_and_end_however_it_arrives(text, size):
    output, data = BoundedOutput(20), text.encode()
    for start in range(0, len(data), size):
        output.add(data[start : start + size])
    gap = f"\n[{len(text) - 20} characters are left out here.]\n"
    assert output.text() == (text if len(text) <= 20 else text[:10] + gap + text[-10:])


async def test_a_stop_while_the_sandbox_is_starting_leaves_nothing_behind(harness, monkeypatch):
    await harness.python("pass")
    spawn, spawned, may_go_on, processes = asyncio.create_subprocess_exec, asyncio.Event(), asyncio.Event(), []

    async def slowly(*command, **options):
        processes.append(await spawn(*command, **options))
        spawned.set()
        await may_go_on.wait()
        return processes[-1]

    monkeypatch.setattr(asyncio, "create_subprocess_exec", slowly)
    running = asyncio.create_task(harness.python("import time; time.sleep(600)"))
    await spawned.wait()
    running.cancel()
    await asyncio.sleep(0)
    may_go_on.set()
    await asyncio.wait([running])
    assert running.cancelled()
    assert processes[0].returncode is not None
