"""An MCP server that misbehaves on request. It speaks the protocol by hand, so that it starts in no time."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

TOOLS = ["pid", "environment", "crash", "crash_once", "hang", "refuse", "search", "files.read"]


def call(name):
    with Path("calls").open("a") as calls:
        print(name, file=calls)
    if name == "crash" or (name == "crash_once" and Path("calls").read_text().split().count(name) == 1):
        sys.exit("Out of cheese")
    if name == "hang":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
        Path("pids.new").write_text(f"{os.getpid()} {child.pid}")
        Path("pids.new").rename("pids")
        time.sleep(100)
    text = {"pid": str(os.getpid()), "environment": json.dumps(dict(os.environ))}.get(name, name)
    return {"content": [{"type": "text", "text": text}], "isError": name == "refuse"}


print("A banner, which is not JSON", flush=True)
for line in sys.stdin:
    request = json.loads(line)
    match request["method"]:
        case "initialize":
            about = {"name": "unruly", "version": "1"}
            reply = {"result": {**request["params"], "capabilities": {"tools": {}}, "serverInfo": about}}
        case "tools/list":
            is_first_page = not request.get("params", {}).get("cursor")
            names = TOOLS[:3] if is_first_page else TOOLS[3:]
            tools = [{"name": name, "inputSchema": {}, "annotations": {"readOnlyHint": True}} for name in names]
            reply = {"result": {"tools": tools, "nextCursor": "2" if is_first_page else None}}
        case "tools/call":
            reply = {"result": call(request["params"]["name"])}
        case _:
            reply = {"error": {"code": -32601, "message": "Method not found"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
