"""A worker reads one order a line, and says when it has ended."""

import asyncio
import json
import sys
import traceback
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from importlib.metadata import version


@dataclass(frozen=True)
class Order:
    task: str
    address: str
    browser: str
    model_url: str
    flash: bool


def take_orders(package: str, carry_out: Callable[[Order], Awaitable[None]]) -> None:
    async def work() -> None:
        print(f"ready {version(package)}", flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            try:
                await carry_out(Order(**json.loads(line)))
            except Exception as error:
                traceback.print_exc()
                print(f"ended {error!r}"[:200], flush=True)
            else:
                print("ended", flush=True)

    asyncio.run(work())
