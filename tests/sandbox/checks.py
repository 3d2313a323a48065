"""What every kind of sandbox must do. Each piece of code is bounded, so a limit that failed would do no harm."""

import asyncio
import sys
from uuid import uuid4

import pytest

from tests.sandbox.harness import running, stubborn
from tests.support.moves import until

_FOOTWORK = """
import asyncio, pathlib, sys
from tests.sandbox.harness import SandboxHarness
asyncio.run(SandboxHarness(pathlib.Path(sys.argv[1]), None).python(sys.stdin.read()))
"""


async def nothing_outlives_a_killed_footwork(harness, code=stubborn):
    mark = uuid4().hex
    footwork = await asyncio.create_subprocess_exec(
        sys.executable, "-c", _FOOTWORK, harness.home, stdin=asyncio.subprocess.PIPE
    )
    footwork.stdin.write(code(mark).encode())
    footwork.stdin.close()
    try:
        await until(lambda: running(mark) == 2)
    finally:
        footwork.kill()
    await footwork.wait()
    await until(lambda: not running(mark))


async def time_is_capped(harness):
    mark = uuid4().hex
    harness.new_run(seconds=0.6)
    result = await harness.python(stubborn(mark))
    assert not result.ok
    assert result.output.endswith("The code was stopped at the limit of 0.6 seconds.")
    assert not running(mark)


async def stop_ends_everything(harness):
    mark = uuid4().hex
    task = asyncio.create_task(harness.python(stubborn(mark)))
    await until(lambda: running(mark) == 2)
    task.cancel()
    await asyncio.sleep(0)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert not running(mark)


async def memory_is_capped_over_processes_and_scratch_files(harness):
    harness.new_run(memory_mb=100)
    result = await harness.python("""
        import os, time
        for path in "/tmp/a", "/dev/shm/a":
            open(path, "wb").write(b"x" * 20_000_000)
        os.fork()
        held = b"x" * 33_000_000
        time.sleep(20)
    """)
    assert result.output == "The code was stopped at the limit of 100 MB of memory."


async def processes_are_capped(harness):
    harness.new_run(processes=8)
    result = await harness.python("""
        import os, time
        for number in range(1, 40):
            if os.fork() == 0:
                time.sleep(20)
                os._exit(0)
            print("child", number)
    """)
    assert "child 8" not in result.output
    assert result.output.endswith("The code was stopped at the limit of 8 processes and threads.")


async def disk_is_capped_and_earlier_files_survive(harness):
    harness.attach("orders.csv", "north,5")
    harness.new_run(disk_mb=5)
    result = await harness.python("""
        open("orders.csv", "w").close()
        for number in range(20):
            open(f"part{number}", "wb").write(b"x" * 1_000_000)
            print("wrote", number)
    """)
    assert "wrote 6" not in result.output
    assert result.output.endswith("limit of 5 MB of files, and none of its changes to files were kept.")
    assert (harness.workspace.names(), harness.read("orders.csv")) == (["orders.csv"], "north,5")


async def nothing_of_the_host_is_there(harness):
    harness.attach("mine.txt", "")
    result = await harness.python(f"""
        import importlib.util, os, socket
        assert os.getuid() != 0 and os.listdir() == ["mine.txt"]
        assert "CapEff:\\t0000000000000000" in open("/proc/self/status").read()
        assert not any(map(os.path.exists, [{str(harness.home)!r}, {__file__!r}]))
        assert not importlib.util.find_spec("footwork")
        assert "PYTEST_CURRENT_TEST" not in os.environ
        assert [name for _, name in socket.if_nameindex()] == ["lo"]
        assert not any(os.access(each, os.W_OK) for each in ("/", "/usr", "/etc", "/dev", os.__file__))
        assert not os.access("/proc/1/environ", os.R_OK)
    """)
    assert (result.ok, result.output) == (True, "")


ALL = [
    time_is_capped,
    stop_ends_everything,
    memory_is_capped_over_processes_and_scratch_files,
    processes_are_capped,
    disk_is_capped_and_earlier_files_survive,
    nothing_of_the_host_is_there,
]
