"""Starting the chat from any folder. Chainlit writes files as it is imported, so it is imported last."""

import ctypes
import errno
import gc
import os
import platform
import shutil
import socket
from contextlib import closing
from pathlib import Path

import uvicorn

from footwork.core.errors import FootworkError
from footwork.core.private_files import make_private_folder
from footwork.core.settings import BUNDLE, Settings, load_settings
from footwork.network.server_address import ServerAddress
from footwork.store.chats import Store
from footwork.web.chainlit_patches import chainlit_app, check_chainlit, import_chainlit, run_settings

_M_ARENA_MAX = -8


def launch(settings: Settings, port: int, *, host: str | None = None, open_browser: bool) -> None:
    _share_one_heap()
    # What is made while starting stays, so there is nothing to collect yet, and no need to look through it later.
    gc.disable()
    address = load_settings(ServerAddress).model_copy(update={"host": host} if host else {})
    if not address.is_local:
        # Before the port is open even for a moment.
        with closing(Store(settings.home)) as store:
            address.refuse_if_open(has_accounts=store.users.exist())
    listener = _listen(address.host, port)
    root = _lay_out_root(settings.home)
    os.environ["CHAINLIT_APP_ROOT"] = str(root)
    # A stray .env in the current folder must not be able to point a key at another server.
    os.environ["CHAINLIT_ENV_FILE"] = str(root / ".env")
    import_chainlit()
    check_chainlit()
    from footwork.web.chainlit_hooks import wire

    run = run_settings()
    run.host, run.port, run.headless = address.host, listener.getsockname()[1], not open_browser
    wire()
    app = chainlit_app()
    server = uvicorn.Config(app, loop="asyncio", log_config=None, access_log=False, timeout_graceful_shutdown=2)
    gc.freeze()
    gc.enable()
    uvicorn.Server(server).run(sockets=[listener])


def _share_one_heap() -> None:
    """glibc gives each thread a heap, and each slowly fills with holes. Python's threads take turns anyway."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as error:
        if getattr(error, "errno", None) not in (errno.EADDRINUSE, errno.EACCES):
            raise FootworkError(f"{host} is no address of this machine; 0.0.0.0 stands for all of them.") from error
        raise FootworkError(
            f"Port {port} is taken or not allowed; if Footwork is already running, use the link that it printed, "
            "or else add --port with another number."
        ) from error
    # Its connections inherit this, which asyncio does not set on them. Or an answer's body waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _lay_out_root(home: Path) -> Path:
    root = make_private_folder(make_private_folder(home) / "chainlit")
    shutil.copytree(BUNDLE / "public", root / "public", dirs_exist_ok=True, copy_function=shutil.copyfile)
    for name in ("chainlit.md", ".chainlit/config.toml", ".chainlit/translations/en-US.json"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(BUNDLE / name, root / name)
    return root
