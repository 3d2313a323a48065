"""Serves the practice site on loopback, from a thread of this process."""

import asyncio
import logging
import socket
import threading
from contextlib import ExitStack
from functools import cached_property
from typing import Self

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from footwork.demo.site import articles_sales, shop, walks
from footwork.demo.site.pages import Records, render


def build_app(records: Records) -> Starlette:
    static = Mount("/static", StaticFiles(packages=[("footwork.demo.site", "static")]))
    app = Starlette(
        routes=[Route("/", _home), *shop.ROUTES, *walks.ROUTES, *articles_sales.ROUTES, static],
        exception_handlers={404: _not_found},
    )
    app.state.records = records
    return app


async def _home(request: Request) -> Response:
    return render(request, "home.html")


async def _not_found(request: Request, _error: Exception) -> Response:
    return render(request, "not_found.html", status=404)


class PracticeSite:
    def __init__(self) -> None:
        self._records = Records()
        self.bookings = self._records.bookings
        self.orders = self._records.orders
        self._url: str | None = None
        self._cleanup = ExitStack()

    @cached_property
    def app(self) -> Starlette:
        return build_app(self._records)

    @property
    def url(self) -> str:
        """Where it listens, with no trailing slash. A chat's browser knows it by its name instead."""
        if self._url is None:
            raise RuntimeError("The practice site is not running.")
        return self._url

    def start(self) -> str:
        """Start on a free port, unless already running, and return the address."""
        if self._url is None:
            # The socket listens from here on, so an early visitor waits in its queue and is never refused.
            listener = self._cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
            self._url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            self._serve(listener)
        return self._url

    def stop(self) -> None:
        self._cleanup.close()
        self._url = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()

    def _serve(self, listener: socket.socket) -> None:
        config = uvicorn.Config(self.app, log_config=None, lifespan="off", ws="none", timeout_graceful_shutdown=2)
        server = uvicorn.Server(config)
        thread = threading.Thread(
            target=lambda: asyncio.run(server.serve([listener])), name="practice-site", daemon=True
        )

        # uvicorn's own options for quiet would also silence the chat's server, which shares these loggers.
        def is_worth_logging(record: logging.LogRecord) -> bool:
            return record.thread != thread.ident or record.levelno >= logging.ERROR

        for logger in map(logging.getLogger, ("uvicorn.error", "uvicorn.access")):
            logger.addFilter(is_worth_logging)
            self._cleanup.callback(logger.removeFilter, is_worth_logging)

        def shut_down() -> None:
            server.should_exit = True
            thread.join()

        thread.start()
        self._cleanup.callback(shut_down)
