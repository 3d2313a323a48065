"""A run's events as server-sent events, for as long as the token holds."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Any

from starlette.responses import Response

from footwork.core.errors import FootworkError
from footwork.core.events import Event, RunEnded
from footwork.service.run_handle import RunHandle
from footwork.web.http_api.access import SECONDS_BETWEEN_CHECKS, Program

_PATIENCE_SECONDS = 60


async def event_stream(program: Program, handle: RunHandle, after: int) -> Response:
    """An event's id is its number in the run, from 1."""
    from sse_starlette import EventSourceResponse

    if (await handle.state()).status != "running":
        async with aclosing(handle.events(after)) as events:
            if not await anext(events, None):
                # That tells a client not to connect again.
                return Response(status_code=204)
    messages = _messages(program, handle, after)
    return EventSourceResponse(messages, sep="\n", send_timeout=_PATIENCE_SECONDS, ping_message_factory=_ping)


def _ping() -> Any:
    """A comment with no empty line after it, which some clients would take for an event with no data."""
    return b": ping\n"


async def _messages(program: Program, handle: RunHandle, number: int) -> AsyncIterator[dict[str, str]]:
    fresh: list[Event] = []
    arrived = asyncio.Event()

    async def follow(after: int) -> None:
        # If its chat is deleted or the database is away, connecting again says so.
        with suppress(FootworkError):
            async with aclosing(handle.events(after)) as events:
                async for event in events:
                    fresh.append(event)
                    arrived.set()

    following = asyncio.create_task(follow(number))
    try:
        while fresh or not following.done():
            with suppress(TimeoutError):
                await asyncio.wait_for(arrived.wait(), SECONDS_BETWEEN_CHECKS)
            arrived.clear()
            # Taken before the check, so that nothing from after a revocation goes out.
            due, fresh[:] = list(fresh), []
            try:
                await program.refuse_if_revoked()
            except FootworkError:
                return
            for event in due:
                number += 1
                yield {"id": str(number), "event": event.type, "data": event.model_dump_json()}
                if isinstance(event, RunEnded):
                    return
    finally:
        following.cancel()
