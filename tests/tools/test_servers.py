import asyncio
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from pydantic import ValidationError

from footwork.core.errors import FootworkError
from footwork.core.events import Notice
from footwork.tools.list_tools import ServerSpec
from tests.support.moves import until

UNRULY = {"command": ["python", "-S", str(Path(__file__).with_name("unruly_server.py"))]}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="looks for processes in /proc")


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


async def test_only_the_team_says_what_is_read_only_and_a_server_gets_only_what_it_is_given(tool_chat, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the model's key")
    monkeypatch.setenv("SHOP_TOKEN", "tok-123456789")
    server = {**UNRULY, "env": {"TOKEN": "Bearer ${SHOP_TOKEN}", "PORT": 80}, "read_only": ["environment"]}
    await tool_chat.take("shop", servers={"shop": server}, taken=["search"])
    assert [spec.name for spec in tool_chat.box.specs][-2:] == ["shop_search", "files_read"]

    given = json.loads((await tool_chat.use("environment")).result)
    assert (given["TOKEN"], given["PORT"]) == ("Bearer [key hidden]", "80")
    assert not {"OPENAI_API_KEY", "SHOP_TOKEN"} & given.keys()
    assert not tool_chat.asked

    assert [(await tool_chat.use(name)).result for name in ("shop_search", "files_read")] == ["search", "files.read"]
    assert not (await tool_chat.use("refuse")).ok
    assert [card.origin for card in tool_chat.asked] == ["shop_search", "files_read", "refuse"]


@linux_only
async def test_a_server_that_crashed_is_started_again_and_only_a_read_is_sent_again(tool_chat):
    await tool_chat.take("shop", servers={"shop": {**UNRULY, "read_only": ["crash_once"]}})
    first = int((await tool_chat.use("pid")).result)
    os.kill(first, signal.SIGKILL)
    await until(lambda: is_gone(first))
    assert int((await tool_chat.use("pid")).result) != first

    crashed = await tool_chat.use("crash")
    assert not crashed.ok
    assert "Out of cheese). It may have happened" in crashed.result
    assert (await tool_chat.use("crash_once")).ok
    assert (tool_chat.teams / "own/calls").read_text().split() == ["pid", "pid", "crash", "crash_once", "crash_once"]
    assert len(tool_chat.seen(Notice)) == 3


@linux_only
async def test_stop_ends_a_stubborn_server_and_what_it_started(tool_chat):
    await tool_chat.take("shop", servers={"shop": UNRULY})
    using = asyncio.create_task(tool_chat.use("hang"))
    pids = tool_chat.teams / "own/pids"
    await until(pids.exists)
    using.cancel()
    await asyncio.wait([using])
    await tool_chat.runs.aclose()
    await until(lambda: all(map(is_gone, pids.read_text().split())))


@pytest.mark.parametrize(
    ("server", "said"),
    [
        ({"command": ["no-such-program"]}, "shop could not be started: the program 'no-such-program' was not found"),
        (
            {"command": ["python", "-c", "import os; exit('Bad ' + os.environ['T'])"], "env": {"T": "${SHOP_TOKEN}"}},
            r"last printed: Bad \[key hidden\]; check its entry in .*team\.yaml",
        ),
        ({**UNRULY, "env": {"T": "${NOT_SET}"}}, "needs the environment variable NOT_SET"),
        ({**UNRULY, "read_only": ["pdi"]}, "read_only: the server has no tool 'pdi'; the choices are pid, "),
    ],
)
async def test_a_server_that_cannot_start_says_why(tool_chat, monkeypatch, server, said):
    monkeypatch.setenv("SHOP_TOKEN", "tok-123456789")
    with pytest.raises(FootworkError, match=said):
        await tool_chat.take("shop", servers={"shop": server})


async def test_a_server_that_never_answers_is_given_up(tool_chat, monkeypatch):
    monkeypatch.setenv("FOOTWORK_TOOL_TIMEOUT", "0.2")
    with pytest.raises(FootworkError, match=r"did not answer in 0\.2 seconds"):
        await tool_chat.take("shop", servers={"shop": {"command": ["python", "-c", "import sys; sys.stdin.read()"]}})


async def test_over_http_with_a_token_through_a_crash(tool_chat, http_server, monkeypatch):
    servers = {"orders": {"url": http_server.url, "headers": {"Authorization": "Bearer ${ORDERS_TOKEN}"}}}
    monkeypatch.setenv("ORDERS_TOKEN", "wrong")
    with pytest.raises(FootworkError, match="it answered 401 Unauthorized"):
        await tool_chat.take("orders", servers=servers)
    monkeypatch.setenv("ORDERS_TOKEN", http_server.token)
    await tool_chat.take("orders", servers=servers)
    assert (await tool_chat.use("find_order", number=7)).result == "Order 7 has shipped."
    assert "It needs number" in (await tool_chat.use("find_order")).result
    assert "valid integer" in (await tool_chat.use("find_order", number="seven")).result

    assert "It may have happened" in (await tool_chat.use("crash")).result
    assert "no connection could be made" in (await tool_chat.use("find_order", number=8)).result
    await http_server.start()
    assert (await tool_chat.use("find_order", number=9)).result == "Order 9 has shipped."


@pytest.mark.parametrize(
    ("server", "said"),
    [
        ({}, "either command or url"),
        ({"command": ["a"], "url": "http://127.0.0.1"}, "not both"),
        ({"command": "uvx mcp-server-time"}, "a list of the program and its arguments"),
        ({"url": "localhost:80"}, "starts with http"),
        ({"url": "http://127.0.0.1/?key=${KEY}"}, "only in env and headers"),
        ({"url": "http://127.0.0.1", "env": {"A": "b"}}, "env goes with command"),
        ({"command": ["a"], "env": {"A": "${B:-c}"}}, "should name an environment variable"),
        ({"command": ["a"], "read_only": "search"}, "true, false, or a list"),
    ],
)
def test_a_mistake_in_a_servers_entry_is_named(server, said):
    with pytest.raises(ValidationError, match=said):
        ServerSpec.model_validate(server)


def test_the_library_is_imported_only_for_a_team_that_has_a_server():
    code = "import sys, footwork.tools.toolbox; print('mcp' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
