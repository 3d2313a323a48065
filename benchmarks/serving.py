"""A small HTTP server on loopback, for the sites and the scripted model."""

import mimetypes
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Request:
    path: str
    body: bytes
    arrived_at: float


@dataclass(frozen=True)
class Response:
    body: bytes = b""
    content_type: str = "text/html; charset=utf-8"
    status: int = 200


NOT_FOUND = Response(b"Not found", status=404)


def file_in(folder: Path, name: str) -> Response:
    path = folder / name
    if ".." in Path(name).parts or not path.is_relative_to(folder) or not path.is_file():
        return NOT_FOUND
    return Response(path.read_bytes(), mimetypes.guess_type(name)[0] or "application/octet-stream")


class _Server(ThreadingHTTPServer):
    # With the default of 5, a browser's burst of connections can stall for a second.
    request_queue_size = 128


@contextmanager
def serve(respond: Callable[[Request], Response]) -> Iterator[str]:
    """Yields the server's origin. Each request is answered on a thread of its own."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def do_GET(self) -> None:
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            response = respond(Request(urlsplit(self.path).path, body, time.perf_counter()))
            self.send_response(response.status)
            self.send_header("content-type", response.content_type)
            self.send_header("content-length", str(len(response.body)))
            self.end_headers()
            self.wfile.write(response.body)

        def do_POST(self) -> None:
            self.do_GET()

        def log_message(self, format: str, *args: object) -> None:
            pass

    with _Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
