"""An MCP server over HTTP that wants a token. Its arguments are the port and the token."""

import asyncio
import os
import socket
import sys

import uvicorn
from mcp.server.fastmcp import FastMCP
from starlette.responses import Response

server = FastMCP("orders", log_level="CRITICAL")


@server.tool()
def find_order(number: int) -> str:
    return f"Order {number} has shipped."


@server.tool()
async def crash() -> str:
    # By then the reply has begun.
    await asyncio.sleep(0.05)
    os._exit(1)


served = server.streamable_http_app()


async def guarded(scope, receive, send):
    is_known = scope["type"] != "http" or (b"authorization", f"Bearer {sys.argv[2]}".encode()) in scope["headers"]
    await (served if is_known else Response(status_code=401))(scope, receive, send)


listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(guarded, log_level="critical")).run([listener])
