"""Passing a batch's rows through the engine's queue, to one page and in the sheet's order."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from footwork.core.events import new_id
from footwork.runs.engine import Engine


async def work_through(
    engine: Engine, batch: str, numbers: Sequence[int], do: Callable[[int], Awaitable[None]]
) -> None:
    """Each row is queued while the one before it is at work, so the page never waits for the queue.

    A row's workflow lasts until its outcome is stored. The work itself stays in the run's task, for Stop to reach.
    """
    loop = asyncio.get_running_loop()
    arrivals: asyncio.Queue[tuple[int, asyncio.Future[None]]] = asyncio.Queue()
    open_rows: set[asyncio.Future[None]] = set()

    async def arrive(number: str) -> None:
        open_rows.add(over := loop.create_future())
        over.add_done_callback(open_rows.discard)
        arrivals.put_nowait((int(number), over))
        await over

    async def too_late(_number: str) -> None:
        """The batch has stopped, and the row still waits in the store."""

    # A row that was queued before a Stop must not arrive among those of the next try.
    kind = f"rows of {batch}, try {new_id()}"
    engine.handlers[kind] = arrive
    queueing = asyncio.create_task(engine.enqueue(kind, str(numbers[0])))
    try:
        for following in [*numbers[1:], None]:
            await queueing
            number, over = await arrivals.get()
            if following is not None:
                queueing = asyncio.create_task(engine.enqueue(kind, str(following)))
            await do(number)
            over.set_result(None)
    finally:
        await asyncio.gather(queueing, return_exceptions=True)
        engine.handlers[kind] = too_late
        for over in list(open_rows):
            over.cancel()
