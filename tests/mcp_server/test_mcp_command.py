import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from playwright.async_api import expect

from tests.support.forking import start_footwork
from tests.support.manual import reference_page
from tests.support.model_server import Hang
from tests.support.moves import until


async def test_the_manuals_configuration_and_an_approval_in_the_chat(app, visit, register, keep_routine, tmp_path):
    [example] = re.findall(r"^```json\n(.*?)^```", reference_page("mcp-server"), re.DOTALL | re.MULTILINE)
    entry = json.loads(example)["mcpServers"]["footwork"]
    (tmp_path / "Documents" / "Footwork").mkdir(parents=True)
    arguments = [each.replace("~", str(tmp_path)) for each in entry["args"]]
    command = str(Path(sys.executable).with_name(entry["command"]))
    keep_routine(app.home)
    try:
        async with (
            stdio_client(StdioServerParameters(command=command, args=arguments, env=app.env), sys.__stderr__) as pipes,
            ClientSession(*pipes) as client,
        ):
            await client.initialize()
            result = await client.call_tool("routine_add_a_guest", {"Name": "Bo", "Day": "2027-03-01"})
            waiting = result.structuredContent
            assert (result.isError, waiting["status"], "Bo" in waiting["answer"]) == (True, "needs_user", True)
            assert re.fullmatch(rf"{app.url}/thread/[\w-]+", waiting["link"])

            chat = await visit(app, waiting["link"].removeprefix(app.url))
            await chat.sees("This needs your approval")
            await chat.box.fill("yes")
            await chat.box.press("Enter")
            await expect(chat.page.get_by_text("Typing does not approve this")).to_be_visible()
            assert register.guests == []
            await chat.page.get_by_role("button", name="Approve", exact=True).click()
            await expect(chat.page.get_by_text("You approved this.")).to_be_visible()
            done = (await client.call_tool("get_result", {"run": waiting["run"]})).structuredContent
            assert (done["status"], done["run"], done["outputs"]) == ("done", waiting["run"], {"Number": "1"})
            assert register.guests == [("Bo", "2027-03-01")]
    finally:
        (app.home / "routines" / "Add a guest.yaml").unlink()


async def test_an_old_client_hears_only_the_protocol_and_its_leaving_ends_the_run(home, model):
    reading, writing = os.pipe()
    env = os.environ | model.env | {"FOOTWORK_HOME": str(home)}
    server = start_footwork(["mcp"], env=env, stdin=reading)
    os.close(reading)
    model.answer_with(Hang())
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "Old", "version": "1"}}
    messages = [
        # A newer client asks this first, and falls back when it is refused.
        {"id": 1, "method": "server/discover", "params": {}},
        {"id": 2, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 3, "method": "tools/call", "params": {"name": "do_chore", "arguments": "pw hunter2"}},
        {"id": 4, "method": "tools/call", "params": {"name": "do_chore", "arguments": {"task": "Think of Zoë"}}},
    ]
    with os.fdopen(writing, "w", encoding="utf-8") as requests:
        print(
            *(json.dumps({"jsonrpc": "2.0"} | each, ensure_ascii=False) for each in messages), sep="\n", file=requests
        )
        requests.flush()
        await until(lambda: model.requests)
    printed, complaints = await asyncio.to_thread(server.communicate, 100)
    refused, greeted, malformed = map(json.loads, printed.splitlines())
    assert ("error" in refused, greeted["result"]["protocolVersion"]) == (True, "2024-11-05")
    assert "error" in malformed
    assert "hunter2" not in (home / "footwork.log").read_text(encoding="utf-8")
    assert (server.returncode, complaints) == (0, "")
    await until(model.hung_up.is_set)


def test_the_handshake_needs_nothing_slow():
    code = "import sys, footwork.cli.main as _; print(*sys.modules); import footwork.mcp_server.standard_streams as _"
    printed = subprocess.check_output([sys.executable, "-c", f"{code}; print(*sys.modules)"], text=True)
    any_command, handshake = (set(line.split()) for line in printed.splitlines())
    assert "mcp" not in any_command
    assert not handshake & {"playwright", "sqlalchemy", "autogen_core", "pydantic_ai"}
