"""Starting the chat from any folder. Chainlit writes files as it is imported, so it is imported last."""

import os
import shutil
import socket
import sys
from pathlib import Path
from types import ModuleType

import uvicorn

from footwork.core.bundle import BUNDLE
from footwork.core.errors import FootworkError
from footwork.core.private_files import make_private_folder
from footwork.core.settings import Settings

_LOOPBACK = "127.0.0.1"


def launch(settings: Settings, port: int, *, open_browser: bool) -> None:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise FootworkError(
            f"Port {port} is taken or not allowed; if Footwork is already running, use the link that it printed, "
            "or else add --port with another number."
        ) from error
    root = _lay_out_root(settings.home)
    os.environ["CHAINLIT_APP_ROOT"] = str(root)
    # A stray .env in the current folder must not be able to point a key at another server.
    os.environ["CHAINLIT_ENV_FILE"] = str(root / ".env")
    _leave_out_tracing()

    from chainlit.config import config
    from chainlit.server import app

    from footwork.chat.wiring import wire

    config.run.host, config.run.port = listener.getsockname()
    config.run.headless = not open_browser
    wire()
    server = uvicorn.Config(app, loop="asyncio", log_config=None, access_log=False, timeout_graceful_shutdown=2)
    uvicorn.Server(server).run(sockets=[listener])


def _leave_out_tracing() -> None:
    """Chainlit imports a tracing service's whole SDK, and never calls it here. That costs time and memory."""
    sys.modules["traceloop.sdk"] = stand_in = ModuleType("traceloop.sdk")
    vars(stand_in)["Traceloop"] = None


def _lay_out_root(home: Path) -> Path:
    root = make_private_folder(make_private_folder(home) / "chainlit")
    shutil.copytree(BUNDLE / "public", root / "public", dirs_exist_ok=True, copy_function=shutil.copyfile)
    for name in ("chainlit.md", ".chainlit/config.toml", ".chainlit/translations/en-US.json"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(BUNDLE / name, root / name)
    return root
