"""Whether Footwork can work, for whatever watches over it. Anybody may ask, so it tells nothing else."""

import asyncio
import logging

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from footwork.store.users import Users

HEALTH = "/health"
_PATIENCE_SECONDS = 3
_log = logging.getLogger(__name__)


def health_route(users: Users) -> Route:
    asking: asyncio.Task[bool] | None = None

    def database_answers() -> bool:
        try:
            users.exist()
        except Exception as error:  # Each database has errors of its own.
            _log.warning("The database does not answer: %s", type(error).__name__)
            return False
        return True

    async def health(_: Request) -> Response:
        nonlocal asking
        # One question at a time, or a database that hangs would use up the threads.
        if asking is None or asking.done():
            asking = asyncio.create_task(asyncio.to_thread(database_answers))
        answered, _waiting = await asyncio.wait([asking], timeout=_PATIENCE_SECONDS)
        if any(each.result() for each in answered):
            return JSONResponse({"status": "ok", "database": "ok"})
        return JSONResponse({"status": "failing", "database": "no answer"}, 503)

    return Route(HEALTH, health)
