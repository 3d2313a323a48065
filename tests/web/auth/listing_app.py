"""`footwork`, which first writes down every route and socket event that the server is about to answer."""

import json
import os
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from fastapi.routing import iter_route_contexts

from footwork.cli.main import main
from footwork.web.late_app import LateApp


def names(routes, prefix=""):
    for route in iter_route_contexts(routes):
        inner = getattr(route.original_route, "app", None)
        if isinstance(inner := inner.load().app if isinstance(inner, LateApp) else inner, FastAPI):
            yield from names(inner.routes, route.path)
        else:
            methods = getattr(route, "methods", None) or [type(route.original_route).__name__.removeprefix("API")]
            path = route.path or route.original_route.path
            yield from (f"{method} {prefix}{path}" for method in methods if method != "HEAD")


def list_and_run(self, sockets, run=uvicorn.Server.run):
    from chainlit import server

    auth = next(each for each in server.app.user_middleware if each.cls.__name__ == "AuthMiddleware")
    listed = {
        "guarded": sorted({*names(server.app.routes)}),
        "open": sorted(names(next(each for each in auth.args if isinstance(each, list)))),
        "chainlit": sorted(names(server.router.routes)),
        "events": sorted(event for handlers in server.sio.handlers.values() for event in handlers),
    }
    Path(os.environ["FOOTWORK_HOME"], "listed.json").write_text(json.dumps(listed), encoding="utf-8")
    run(self, sockets)


if __name__ == "__main__":
    uvicorn.Server.run = list_and_run
    main()
