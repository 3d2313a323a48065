import asyncio
import os
import signal
from uuid import uuid4

import pytest

from footwork.core.events import Notice
from footwork.sandbox.kernels import ChatKernel, Kernels
from footwork.sandbox.run_block import BlockRun
from footwork.store.workspace import Workspace
from tests.network.world import PUBLIC
from tests.sandbox.harness import process_named, running
from tests.sandbox.test_network import GET, no_settings_of_this_machine, wheel  # noqa: F401
from tests.support.moves import until
from tests.support.site import Reply


@pytest.fixture
async def notebook(harness):
    harness.kernel = ChatKernel(harness.workspace)
    harness.new_run()
    yield harness
    await harness.kernel.end()


async def kernel_process(harness):
    """Its folder under this machine's /proc."""
    name = uuid4().hex[:15]
    assert (await harness.python(f"import pathlib; pathlib.Path('/proc/self/comm').write_text({name!r});")).ok
    return process_named(name)


def notices(harness):
    return [event.text for event in harness.person.events if isinstance(event, Notice)]


async def briefing(harness):
    return await harness.sandbox.briefing(keep_variables=True)


async def test_variables_last_and_the_files_stay_in_step_without_being_sent_again(notebook, monkeypatch):
    sent, send = [], BlockRun._send_file
    monkeypatch.setattr(BlockRun, "_send_file", lambda *given: sent.append(given[2]) or send(*given))
    notebook.attach("orders.csv", "north,5")
    first = await notebook.python("""
        import os
        rows = open("orders.csv").read()
        print("a"); os.system("echo b"); display("c")
        log = open("log.txt", "w"); log.write("begun")
        os.chdir("/tmp")
        type(get_ipython().kernel).__name__
    """)
    assert (first.output, first.files, notebook.read("log.txt")) == (
        "a\nb\n'c'\n'IPythonKernel'\n",
        ["log.txt"],
        "begun",
    )
    notebook.new_run()
    assert (await notebook.sh("cat log.txt; echo more > more.txt")).output == "begun"
    assert (await notebook.python("rows, open('more.txt').read()")).output == "('north,5', 'more\\n')\n"
    assert sent == ["orders.csv"]

    failed = await notebook.python("kept = 1; open('orders.csv', 'w').write('x'); os.symlink('/', 'link'); 1 / 0")
    assert not failed.ok
    assert "ZeroDivisionError" in failed.output
    notebook.attach("later.csv", "south")
    notebook.workspace.path("more.txt").unlink()
    after = await notebook.python("print(kept, open('orders.csv').read(), *sorted(os.listdir())); exit()")
    assert (after.ok, after.output) == (True, "1 north,5 later.csv log.txt orders.csv\n")
    assert (await notebook.python("exit(3)")).output == "The code ended with exit status 3."
    assert not (await notebook.python("input()")).ok
    assert (await notebook.python("kept")).output == "1\n"
    assert notices(notebook) == []


async def test_nothing_runs_or_stays_connected_between_blocks(notebook, site, monkeypatch):
    notebook.world.names, notebook.world.public_site = {"news.example": [PUBLIC]}, site
    site.add("/", Reply("titles"))
    site.add("/simple/greeting/", Reply('<a href="/greeting-1-py3-none-any.whl">greeting</a>'))
    site.add("/greeting-1-py3-none-any.whl", Reply(wheel()))
    monkeypatch.setenv("PIP_INDEX_URL", "http://news.example/simple")
    notebook.new_run()
    mark = uuid4().hex
    await notebook.python(GET)
    result = await notebook.python(f"""
        import os, socket, subprocess, sys, threading
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)", {mark!r}], start_new_session=True)
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        line = socket.create_connection(("127.0.0.1", int(os.environ["http_proxy"].rpartition(":")[2])))
        line.sendall(b"CONNECT news.example:80 HTTP/1.0\\r\\n\\r\\n")
        assert b" 200 " in line.recv(999) and get("http://news.example/") == b"titles"
    """)
    assert (result.output, running(mark), len(notebook.person.asked)) == ("", 0, 1)
    threads = (await kernel_process(notebook)).glob("task/*/status")
    assert all("State:\tT" in each.read_text() for each in threads)

    assert (await notebook.sh("pip -q install greeting")).ok
    assert (await notebook.python("import greeting; greeting.main()")).output == "hello\n"
    notebook.person.decide = lambda request: "declined"
    notebook.new_run()
    result = await notebook.python("line.recv(9), get('http://news.example/')")
    assert result.output.startswith("(b'', b'failed')\nThe code was not connected to news.example")


async def test_each_loss_is_told_to_the_person_once_and_to_the_model_before_its_code_runs(notebook):
    process = await kernel_process(notebook)
    notebook.new_run(seconds=0.3)
    result = await notebook.python("while True: pass")
    assert "limit of 0.3 seconds.\nThe Python kernel was lost, because the code reached a limit." in result.output
    assert not process.exists()
    notebook.new_run(seconds=60)
    assert "was lost, because the code reached a limit" in await briefing(notebook)
    assert "ran in a new kernel" in (await notebook.python("")).output
    assert "lost" not in await briefing(notebook)

    # It wakes while the model is writing, as a timer of its own could make it.
    os.kill(int((process := await kernel_process(notebook)).name), signal.SIGCONT)
    await until(lambda: not process.exists() and notebook.kernel._sandbox.process.returncode is not None)
    result = await notebook.python("open('ran', 'w')")
    assert result.output.startswith("The code was not run. The Python kernel was lost, because it ended unexpectedly.")
    assert (result.ok, notebook.workspace.names()) == (False, [])

    mark = uuid4().hex
    task = asyncio.create_task(notebook.python(f"!python -c 'import time; time.sleep(60)' {mark}"))
    await until(lambda: running(mark))
    task.cancel()
    await asyncio.wait([task])
    assert not running(mark)
    notebook.new_run(idle_minutes=0.001)
    assert "its code was stopped" in await briefing(notebook)

    await notebook.python("")
    await until(lambda: not notebook.kernel.is_alive)
    assert "not used for a while" in await briefing(notebook)
    assert len(notices(notebook)) == len(set(notices(notebook))) == 4


async def test_memory_counts_what_earlier_blocks_hold(notebook):
    notebook.new_run(memory_mb=400)
    assert (await notebook.python("first = b'x' * 150_000_000")).ok
    result = await notebook.python("second = b'x' * 270_000_000")
    assert result.output.endswith("limit of 400 MB of memory.")
    assert (await notebook.python("len(first)")).output == "150000000\n"


async def test_chats_share_nothing_and_the_oldest_idle_kernel_makes_room(harness, monkeypatch):
    monkeypatch.setenv("FOOTWORK_SANDBOX_IDLE_KERNELS", "1")
    kernels, processes = Kernels(most_runs=5), []
    for chat in "first", "second":
        harness.workspace = Workspace(harness.home / "chats" / chat / "workspace")
        async with kernels.for_run(harness.workspace) as harness.kernel:
            harness.new_run()
            assert (await harness.python("print('pathlib' in dir())")).output == "False\n"
            processes.append(await kernel_process(harness))
            assert processes[0].exists()
    assert [each.exists() for each in processes] == [False, True]
    await kernels.close()
    assert not processes[1].exists()
    harness.kernel = ChatKernel(harness.workspace)
    harness.new_run()
    assert "Footwork was restarted" in await briefing(harness)


async def test_with_no_sandbox_the_model_and_the_person_hear_that_variables_do_not_last(notebook, monkeypatch):
    monkeypatch.setenv("FOOTWORK_SANDBOX", "host")
    notebook.new_run()
    assert "variables do not carry over" in await briefing(notebook)
    assert (await notebook.python("print(1)")).output == "1\n"
    assert "needs a sandbox" in notices(notebook)[0]
