"""`footwork`, which first writes down every route and socket event that the server is about to answer."""

import json
import os
from pathlib import Path

import uvicorn

from footwork.cli.main import main


def names(routes):
    from footwork.web.api.router import OwnRoutes, routes_for

    for route in routes:
        if isinstance(route.app, OwnRoutes):
            yield from names(routes_for(route.app._hub.chats_of()))
        else:
            methods = getattr(route, "methods", None) or [type(route).__name__]
            yield from (f"{method} {route.path}" for method in methods if method != "HEAD")


def list_and_run(self, sockets, run=uvicorn.Server.run):
    from chainlit import server

    door = next(each for each in server.app.user_middleware if each.cls.__name__ == "Door")
    listed = {
        "guarded": sorted({*names(server.app.routes)}),
        "open": sorted(names(next(each for each in door.args if isinstance(each, list)))),
        "chainlit": sorted(names(server.router.routes)),
        "events": sorted(event for handlers in server.sio.handlers.values() for event in handlers),
    }
    Path(os.environ["FOOTWORK_HOME"], "listed.json").write_text(json.dumps(listed), encoding="utf-8")
    run(self, sockets)


if __name__ == "__main__":
    uvicorn.Server.run = list_and_run
    main()
