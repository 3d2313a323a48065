"""Serving MiniWoB++'s pages, one episode to a server."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from benchmarks.installing import unpacked
from benchmarks.serving import Request, Response, file_in, serve

_HIDE_HARNESS = "#reward-display, #click-canvas, #sync-task-cover { display: none !important }"


@cache
def _html_folder() -> Path:
    return unpacked("miniwob", "miniwob==1.1.0") / "miniwob" / "html"


def task_names() -> list[str]:
    return sorted(page.stem for page in (_html_folder() / "miniwob").glob("*.html"))


@contextmanager
def episode(task: str, seed: int, on_reward: Callable[[float, str], None] = lambda *_: None) -> Iterator[str]:
    """Yields the page's address. `on_reward` gets the raw reward and the page's reason, on the server's thread."""
    path = f"/miniwob/{task}.html"

    def respond(request: Request) -> Response:
        if request.path == "/reward" and request.body:
            report = json.loads(request.body)
            on_reward(float(report["reward"] or 0), str(report["reason"]))
            return Response()
        if request.path == path:
            return Response(file_in(_html_folder(), path[1:]).body + _harness(f"{seed} {task}"))
        # Another task's page would come with its reward panel.
        return file_in(_html_folder(), "" if request.path.startswith("/miniwob/") else request.path[1:])

    with serve(respond) as origin:
        yield origin + path


def _harness(seed: str) -> bytes:
    script = Path(__file__).with_name("episode.js").read_text("utf-8")
    # Added last, so this runs after the page's own load handler.
    start = f'addEventListener("load", () => startOneEpisode({json.dumps(seed)}));'
    return f"<style>{_HIDE_HARNESS}</style><script>{script}\n{start}</script>".encode()
