"""How long comparing five shops takes side by side, against one surfer that visits them in turn."""

import asyncio
import os
import re
import secrets
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import typer

from benchmarks.serving import Request, Response, serve
from footwork.app.hub import Hub
from footwork.core.events import new_id
from footwork.core.settings import Settings
from footwork.models.protocol import FromModel
from footwork.models.scripted import Shown, act, call, say
from footwork.runs.run import Mode
from tests.support.driving import open_chat
from tests.support.model_server import ModelServer

_SHOPS = 5
_SECONDS_PER_REPLY = 2
_TARGET = 0.4


def _shop(price: str, clicks: int, request: Request) -> Response:
    depth = int(request.path[1:]) if request.path[1:].isdecimal() else 0
    way_on = f"<p>The kettle costs {price}.</p>" if depth == clicks else f'<a href="/{depth + 1}">Kettles</a>'
    filler = "".join(
        f'<p><a href="/{depth}#{n}">Offer {n}</a> Something else that is sold here.</p>' for n in range(40)
    )
    return Response(f"<!doctype html><title>Shop</title><h1>Shop</h1>{way_on}{filler}".encode())


def _reply(shops: list[str], at_once: bool, shown: Shown) -> FromModel:
    """It asks for as much in each reply as it can, either way."""
    time.sleep(_SECONDS_PER_REPLY)
    prices = list(dict.fromkeys(re.findall(r"costs (\$\w+)", shown.text)))
    if "finish" in shown.tool_names:
        return act(call("finish", answer=" ".join(prices)))
    if 'link "Kettles"' in shown.page:
        return act(call("click", ref=shown.ref("link", "Kettles")))
    is_lead = "side_by_side" in shown.tool_names
    if is_lead and at_once:
        return act(call("side_by_side", errands=[{"url": url, "task": "Find the kettle's price."} for url in shops]))
    if not is_lead or len(prices) == len(shops):
        return say(" ".join(f"It costs {price}." for price in prices))
    notes = [call("note", text=f"It costs {price}.") for price in prices[-1:]]
    return act(*notes, call("navigate", url=shops[len(prices)]))


async def _measure(clicks: int, rounds: int) -> dict[bool, list[float]]:
    prices = [f"${secrets.randbelow(10**6)}" for _ in range(_SHOPS)]
    seconds: dict[bool, list[float]] = {False: [], True: []}
    with ExitStack() as stack:
        shops = [stack.enter_context(serve(partial(_shop, price, clicks))) for price in prices]
        model = stack.enter_context(ModelServer())
        os.environ.update(model.env)
        chats = Hub(
            Settings(home=Path(stack.enter_context(tempfile.TemporaryDirectory()))), Mode(attended=False)
        ).chats_of()
        try:
            await chats.hub.warm()
            for at_once in (False, True) * rounds:
                model.respond_with(partial(_reply, shops, at_once))
                chat, began = open_chat(chats, new_id()), time.perf_counter()
                await chat.say(f"Compare the kettle's price at {' and '.join(shops)}")
                assert chat.run
                ended = await chat.run.ended
                seconds[at_once].append(time.perf_counter() - began)
                if sorted(ended.answer.split()) != sorted(prices):
                    sys.exit(f"The answer was wrong: {ended.answer}")
                await chat.page.release()
        finally:
            await chats.hub.close()
    return seconds


def main(clicks: int = 2, rounds: int = 3) -> None:
    """CLICKS is how far each price is from its shop's front page."""
    seconds = asyncio.run(_measure(clicks, rounds))
    in_turn, at_once = (statistics.median(seconds[each]) for each in (False, True))
    print(f"In turn {in_turn:.1f} s, side by side {at_once:.1f} s: {at_once / in_turn:.2f} (target {_TARGET})")
    sys.exit(at_once / in_turn > _TARGET)


if __name__ == "__main__":
    typer.run(main)
