"""A program that is a Jupyter kernel, with a thread that hands it each block over Jupyter's own protocol.

What a notebook would show is printed instead, so that it keeps its order and the limit on output holds. The
supervisor starts this as it does any code, and so it alone in this folder may import libraries.
"""

from __future__ import annotations

import importlib
import io
import os
import socket
import sys
import threading
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

_NO_KERNEL = "This sandbox has no Jupyter kernel. Run `pip install ipykernel` in a sh block, or add it to the image."


def main(channel: socket.socket, block: Path) -> None:
    channel.set_inheritable(False)
    # The debugger is slow to import, and nobody could use it.
    sys.modules["debugpy"] = None  # type: ignore[assignment]
    try:
        from ipykernel.kernelapp import IPKernelApp
    except ImportError:
        sys.exit(_NO_KERNEL)
    app: Any = IPKernelApp.instance(config=_settings(block.parent), outstream_class=None)
    app.initialize([])
    sys.argv = [str(block)]
    _behave_like_a_script(app.shell)
    threading.Thread(target=_serve, args=(app, channel, block), daemon=True).start()
    app.start()


def _settings(home: Path) -> Any:
    from traitlets.config import Config

    config: Any = Config()
    config.IPKernelApp.update(transport="ipc", ip=str(home / "kernel"), log_level="CRITICAL", ignore_cwd=True)
    # Earlier results would be kept for good, and with them their memory.
    config.InteractiveShell.update(cache_size=0, xmode="Plain")
    config.HistoryManager.enabled = False
    return config


def _behave_like_a_script(shell: Any) -> None:
    folder = Path.cwd()

    def show(data: dict[str, Any], *_: Any, **__: Any) -> None:
        print(data.get("text/plain", ""))

    def show_chart(figure: Any) -> None:
        # Importing this is what makes `show` save the chart.
        importlib.import_module("matplotlib.pyplot")
        figure.show()

    def show_error(kind: Any, error: Any, lines: list[str]) -> None:
        if not isinstance(error, SystemExit):
            print(shell.InteractiveTB.stb2text(lines).rstrip())
        elif not isinstance(error.code, (int, type(None))):
            print(error.code)

    def before(_: Any) -> None:
        os.chdir(folder)
        # A sh block may have installed a package.
        importlib.invalidate_caches()

    def after(result: Any) -> None:
        # The next block would otherwise draw on the same chart.
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            try:
                if result.success:
                    pyplot.show()
            finally:
                pyplot.close("all")
        for value in list(shell.user_ns.values()):
            with suppress(Exception):
                if isinstance(value, io.IOBase):
                    value.flush()
                elif pyplot and isinstance(value, pyplot.Figure):
                    # A later block may change it and show it again.
                    value.footwork_saved = False
        # IPython keeps a copy of all that was printed.
        getattr(shell.history_manager, "outputs", {}).clear()

    shell.displayhook.write_format_data = shell.display_pub.publish = show
    shell.display_formatter.active_types = ["text/plain"]
    shell.display_formatter.ipython_display_formatter.for_type_by_name("matplotlib.figure", "Figure", show_chart)
    shell._showtraceback = show_error
    # `%matplotlib inline` would send charts to a notebook that is not there.
    shell.enable_matplotlib = lambda *_: (None, "agg")
    # IPython's own would end the kernel.
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    warnings.filterwarnings("ignore", "To exit: use")
    shell.events.register("pre_run_cell", before)
    shell.events.register("post_run_cell", after)


def _serve(app: Any, channel: socket.socket, block: Path) -> None:
    """A byte from the supervisor says that a block is ready, and the byte sent back is its exit status."""
    try:
        client = app.blocking_client()
        client.start_channels(iopub=False, stdin=False, hb=False, control=False)
        while channel.recv(1):
            reply = client.execute(block.read_text("utf-8"), allow_stdin=False, stop_on_error=False, reply=True)
            channel.send(bytes([_exit_status(reply["content"])]))
    finally:
        os._exit(1)


def _exit_status(reply: dict[str, Any]) -> int:
    if reply.get("ename") != "SystemExit":
        return int(reply["status"] != "ok")
    code = reply["evalue"]
    return int(code) % 256 if code.isdecimal() else int(code not in ("", "None"))


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), Path(sys.argv[2]))
