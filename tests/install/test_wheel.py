import json
import os
import re
import signal
import sys
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest
from hatchling.builders.wheel import WheelBuilder
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.support.accounts import free_port
from tests.support.moves import finish

ROOT = Path(__file__).parents[2]


# The slow imports are done once, and each interface gets a fork. The process itself becomes the MCP server.
ALL_INTERFACES = """
import os, sys, time
from pathlib import Path
import footwork.api, footwork.models.endpoint, footwork.teams.run_team, openai.resources, pydantic_ai.models.openai
from footwork.cli.main import main

def command(*arguments):
    sys.argv = ["footwork", *arguments]
    main()

def from_python():
    with footwork.api.Footwork() as own:
        print(footwork.__file__, own.run("Python!", team="quick-code").answer, sep="\\n")

def fork(name, work, *arguments):
    if not (child := os.fork()):
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(os.open(f"{name}.txt", os.O_WRONLY | os.O_CREAT), 1)
        sys.exit(work(*arguments))
    return child

chat = fork("chat", command, "--no-open", "--port", sys.argv[1])
Path("chat.pid").write_text(str(chat))
os.waitpid(fork("command", command, "run", "Command!", "--team", "quick-code", "--json"), 0)
os.waitpid(fork("python", from_python), 0)
os.waitpid(fork("token", command, "token", "add", "Script"), 0)
while "ready at" not in Path("chat.txt").read_text() and not os.waitpid(chat, os.WNOHANG)[0]:
    time.sleep(0.05)
command("mcp")
"""


def unpacked(kind: str, folder: Path) -> set[str]:
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=[kind])
    with ZipFile(wheel) as archive:
        archive.extractall(folder)
        return set(archive.namelist())


def files_under(folder: str) -> set[str]:
    files = (path.relative_to(ROOT) for path in (ROOT / folder).rglob("*") if path.is_file())
    return {path.as_posix() for path in files if "__pycache__" not in path.parts and not path.name.startswith(".")}


def test_the_wheel_carries_all_that_the_chat_reads(tmp_path: Path) -> None:
    chainlit = {"app.py", "chainlit.md", ".chainlit/config.toml", ".chainlit/translations/en-US.json"}
    bundled = {f"footwork/bundled/{name}" for name in chainlit | files_under("public") | files_under("agents")}
    assert unpacked("standard", tmp_path) >= bundled | files_under("footwork")


def test_an_editable_install_holds_no_copy_that_could_go_stale(tmp_path: Path) -> None:
    assert [name for name in unpacked("editable", tmp_path) if name.startswith("footwork/")] == []


@pytest.mark.skipif(sys.platform != "linux", reason="Only there is it safe to fork after any import.")
async def test_each_interface_does_a_chore_from_the_wheel(model, tmp_path):
    unpacked("standard", library := tmp_path / "library")
    model.respond_with(lambda shown: finish(f"Done for {re.search('(Command|Python|MCP|HTTP)!', shown.text)[1]}."))
    settings = {"PYTHONPATH": str(library), "FOOTWORK_HOME": str(tmp_path / "home"), "FOOTWORK_BROWSER": "none"}
    arguments, env = ["-c", ALL_INTERFACES, port := str(free_port())], os.environ | model.env | settings
    server = StdioServerParameters(command=sys.executable, args=arguments, env=env, cwd=tmp_path)

    def printed(name):
        return (tmp_path / name).read_text().splitlines()

    try:
        async with (
            stdio_client(server, sys.__stderr__) as pipes,
            ClientSession(*pipes) as client,
            httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}/api/v1", trust_env=False, timeout=90) as api,
        ):
            await client.initialize()
            by_mcp = await client.call_tool("do_chore", {"task": "MCP!", "team": "quick-code"})
            api.headers["authorization"] = f"Bearer {printed('token.txt')[-1]}"
            run = (await api.post("/runs", json={"task": "HTTP!", "team": "quick-code"})).json()["run"]
            by_http = await api.get(f"/runs/{run}?wait=60")
    finally:
        with suppress(FileNotFoundError, ProcessLookupError):
            os.kill(int(printed("chat.pid")[0]), signal.SIGKILL)
    source, by_python = printed("python.txt")
    results = json.loads(printed("command.txt")[-1]), by_mcp.structuredContent, by_http.json()
    answers = [by_python, *(each["answer"] for each in results)]
    assert answers == [f"Done for {each}." for each in ("Python", "Command", "MCP", "HTTP")]
    assert Path(source).is_relative_to(library)
