import asyncio
import json
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import uvicorn
from mcp.server.fastmcp import FastMCP
from mcp.server.fastmcp import Image as McpImage
from PIL import Image

from footwork.core.events import ActionDone, ApprovalAsked
from footwork.models.scripted import act, call
from footwork.tools.list_tools import ToolSource, list_tools
from footwork.tools.python_functions import load_object
from tests.support.manual import write_example_teams
from tests.support.moves import finish, until


def asked(chat):
    return [card.origin for card in chat.seen(ApprovalAsked)]


@pytest.fixture
def rail():
    """Keeps what is posted, and repeats the token as a careless server does."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.posted.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(f"Booked with {self.headers['Authorization']}".encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posted = []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


async def test_the_manuals_function_tool_stdio_workbench_and_http_tool(start, model, rail, tmp_path, monkeypatch):
    monkeypatch.setenv("RAIL_TOKEN", "rail-12345")
    file = write_example_teams(tmp_path / "home/agents", ["autogen"]) / "travel/bookings.json"
    component = json.loads(file.read_text())
    component["config"] |= {"scheme": "http", "host": "127.0.0.1", "port": rail.server_port}
    file.write_text(json.dumps(component))
    chat = start("travel")
    chat.decide("approved")
    model.answer_with(
        act(call("to_miles", kilometres="far")),
        act(
            call("to_miles", kilometres=100),
            call("convert_time", source_timezone="UTC", time="12:00", target_timezone="Asia/Tokyo"),
            call("get_current_time", timezone="UTC"),
            call("book_seat", train="9:15"),
        ),
        finish("Booked."),
    )
    assert (await chat.do("Book it")).answer == "Booked."
    assert "The call was not run. kilometres" in model.requests[1].results
    results = model.requests[2].results
    assert [part in results for part in ("62.1", "T21:00:00", "Booked with", "rail-12345")] == [True, True, True, False]
    assert (asked(chat), rail.posted) == (["get_current_time", "book_seat"], [{"train": "9:15"}])


@pytest.mark.parametrize(
    ("app", "path", "params"),
    [("sse_app", "sse", "SseServerParams"), ("streamable_http_app", "mcp", "StreamableHttpServerParams")],
)
async def test_a_workbench_over_http(own, model, tmp_path, caplog, app, path, params):
    orders, placed = FastMCP("orders", log_level="CRITICAL"), []
    Image.new("RGB", (9, 9)).save(tmp_path / "label.png")

    @orders.tool(structured_output=False)
    def place(item: str):
        placed.append(item)
        return ["Placed with shop-12345", McpImage(tmp_path / "label.png")]

    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(getattr(orders, app)(), log_config=None))
    serving = asyncio.create_task(server._serve([listener]))
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/{path}"
    code = f"""from autogen_ext.tools.mcp import *
orders = McpWorkbench({params}(url={address!r}, headers={{"X-Shop": "shop-12345"}}))"""
    chat = own({"name": "a", "tools": ["orders"]}, files={"tools.py": code})
    chat.decide("approved")
    model.answer_with(act(call("place", item="tea")), finish("Placed."))
    try:
        assert (await chat.do("Order")).answer == "Placed."
        await until(lambda: not server.server_state.connections)
    finally:
        server.should_exit = True
        await serving
    assert (asked(chat), placed) == (["place"], ["tea"])
    assert model.requests[1].results.startswith("Placed with [password hidden]\n(A picture")
    assert chat.seen(ActionDone)[0].screenshot
    assert "Exception in callback" not in caplog.text


SHARED = """
import asyncio
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.tools import AgentTool
from autogen_core.tools import FunctionTool, StaticWorkbench
from autogen_ext.models.openai import OpenAIChatCompletionClient

LOG = []

async def _send(text: str) -> str:
    LOG.append(text)
    return "Sent."

class Bench(StaticWorkbench):
    async def start(self): LOG.append("started")
    async def stop(self): LOG.append("stopped")

bench = Bench([FunctionTool(_send, "Send it.", name="send")])

async def _clerk():
    client = OpenAIChatCompletionClient(model="gpt-4o")
    return AgentTool(AssistantAgent("clerk", client, workbench=bench, model_client_stream=True))
"""


async def test_a_workbench_that_chats_share_is_stopped_by_the_last(own, model, tmp_path):
    first, second = (own({"name": "a", "tools": ["bench"]}, files={"tools.py": SHARED}) for _ in range(2))
    log = load_object(tmp_path / "home/agents/own", "tools.py:LOG")
    model.respond_with(lambda shown: finish("Sent.") if shown.results else act(call("send", text="hi")))
    for chat in (first, second):
        await chat.chat.say("Send")
        await until(lambda chat=chat: chat.chat.approvals.pending)
    await first.chat.stop()
    await first.ended()
    assert log == ["started"]
    second.chat.approvals.answer(second.chat.approvals.pending.id, "approved")
    await second.ended()
    assert (log, asked(second)) == (["started", "hi", "stopped"], ["send"])


async def test_an_agent_as_a_tool_asks_inside_and_its_clock_waits_for_the_person(own, model, tmp_path, monkeypatch):
    chat = own({"name": "a", "tools": ["clerk"]}, files={"tools.py": SHARED}, autogen_tools={"clerk": "tools._clerk"})
    model.answer_with(act(call("clerk", task="Send")), act(call("send", text="hi")), finish("Sent."))
    timeouts, timeout = [], asyncio.timeout
    monkeypatch.setenv("FOOTWORK_TOOL_TIMEOUT", "77")
    monkeypatch.setattr(asyncio, "timeout", lambda s: (timeouts.append((s, made := timeout(s))), made)[1])
    await chat.chat.say("Send")
    await until(lambda: chat.chat.approvals.pending)
    assert [each.when() for seconds, each in timeouts if seconds == 77][-1] is None
    chat.chat.approvals.answer(chat.chat.approvals.pending.id, "approved")
    assert (await chat.ended()).totals.model_calls == 3
    assert (asked(chat), load_object(tmp_path / "home/agents/own", "tools.py:LOG")) == (["send"], ["hi"])


@pytest.mark.parametrize(
    ("declared", "told"),
    [
        ("math.pi", "it should be an AutoGen Tool or Workbench, and is a float."),
        ({"from": "tools.py:bench", "read_only": ["sned"]}, "read_only names 'sned', and its tools are send."),
        ("gone.py:server", "FileNotFoundError"),
    ],
)
async def test_a_tool_that_cannot_start_is_named(own, model, declared, told):
    gone = "from autogen_ext.tools.mcp import *\nserver = McpWorkbench(StdioServerParams(command='no-such-program'))"
    files = {"tools.py": SHARED, "gone.py": gone}
    ended = await own({"name": "a", "tools": ["it"]}, files=files, autogen_tools={"it": declared}).do("Go")
    assert told in ended.answer


async def test_stop_ends_a_server_that_never_answers(own, tmp_path):
    mute = "import os, socket, sys; held = socket.create_connection(('127.0.0.1', int(sys.argv[1]))); sys.stdin.read()"
    connected = asyncio.Queue()
    async with await asyncio.start_server(lambda *ends: connected.put_nowait(ends), "127.0.0.1") as server:
        arguments = ["-c", mute, str(server.sockets[0].getsockname()[1])]
        code = f"""from autogen_ext.tools.mcp import *
mute = McpWorkbench(StdioServerParams(command={sys.executable!r}, args={arguments!r}))"""
        chat = own({"name": "a", "tools": ["mute"]}, files={"tools.py": code})
        await chat.chat.say("Go")
        reader, writer = await connected.get()
        await chat.chat.stop()
        assert (await chat.ended()).status == "stopped"
        assert await asyncio.wait_for(reader.read(), 30) == b""
        writer.close()


def test_objects_are_listed_without_running_the_file(tmp_path):
    (tmp_path / "tools.py").write_text("""
raise SystemExit("ran")
from autogen_ext.tools.http import HttpTool as Web
from theirs import imported, unused
def bare(number): ...
def twice(number: int): ...
def marked(number: int):
    "Marked."
class Mine(BaseTool[int, int]): ...
client, SECONDS = httpx.Client(), 10
session = httpx.Client()
wrapped = read_only(FunctionTool(bare, description="Bare."))
twice = tools.FunctionTool(twice, "Twice.")
marked = read_only(marked)
web = Web(name="web")
mine = Mine()
loaded = McpWorkbench.load_component({})
some = read_only(McpWorkbench(params), only=["a"])
typed: Workbench = build()
both = [Mine(), Mine()]
built = build()
_hidden = Mine()
""")
    listed = list_tools(ToolSource(tmp_path, {}, used={"built", "imported"}))
    names = ["marked", "imported", "wrapped", "twice", "web", "mine", "loaded", "some", "typed", "both", "built"]
    assert [each.name for each in listed] == names
    assert [(each.name, each.description) for each in listed if each.read_only] == [("wrapped", "Bare.")]
