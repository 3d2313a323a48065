"""The configured model plays, through Footwork's own team, and the pages keep the score."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from benchmarks.miniwob.pages import episode
from footwork.app.hub import Chats, Hub
from footwork.core.errors import FootworkError
from footwork.core.events import ActionDone, new_id
from footwork.core.settings import Settings
from footwork.models.choice import configured_choices
from footwork.runs.run import Mode
from tests.support.driving import open_chat


@dataclass(frozen=True)
class Result:
    task: str
    seed: int
    model: str
    reward: float | None
    """The page's first raw reward, from -1 to 1. None when the run ended without one."""
    reason: str
    model_calls: int
    actions: list[str]


async def play(tasks: Sequence[str], seed: int, settings: Settings, output: Path) -> None:
    choices = configured_choices(settings)
    if not choices:
        raise FootworkError("No model is set; set FOOTWORK_MODEL and its provider's key.")
    output.parent.mkdir(parents=True, exist_ok=True)
    chats = Hub(settings, Mode(attended=False, approves_writes=True)).chats_of()
    results: list[Result] = []
    try:
        await chats.hub.warm()
        with output.open("w", encoding="utf-8") as lines:
            for task in tasks:
                results.append(await _attempt(chats, task, seed, f"{choices[0].provider}:{choices[0].model}"))
                print(json.dumps(asdict(results[-1]), ensure_ascii=False), file=lines, flush=True)
                print(line_of(results[-1]), flush=True)
    finally:
        await chats.hub.close()
    print(f"{total_of(results)}\nSaved in {output}")


async def _attempt(chats: Chats, task: str, seed: int, model: str) -> Result:
    chat, loop = open_chat(chats, new_id()), asyncio.get_running_loop()
    rewards: list[tuple[float, str]] = []

    def on_reward(reward: float, reason: str) -> None:
        rewards.append((reward, reason))
        asyncio.run_coroutine_threadsafe(chat.stop(), loop)

    with episode(task, seed, on_reward) as address:
        await chat.say(f"Open {address} and do what the page says.")
        assert chat.run is not None
        ended = await chat.run.ended
        await chat.page.release()
    reward, reason = rewards[0] if rewards else (None, f"{ended.status}: {ended.answer}")
    actions = [f"{each.title}. {each.detail}".strip() for each in chat.history() if isinstance(each, ActionDone)]
    return Result(task, seed, model, reward, reason, ended.totals.model_calls, actions)


def line_of(result: Result) -> str:
    reward = "no reward" if result.reward is None else f"{result.reward:+.2f}"
    reason = " ".join(result.reason.split())[:100]
    return f"{result.task:30} {reward:>9} {result.model_calls:3} model calls  {reason}".rstrip()


def total_of(results: Sequence[Result]) -> str:
    rewards = [result.reward or 0 for result in results]
    positive, full = sum(reward > 0 for reward in rewards), sum(reward >= 1 for reward in rewards)
    return f"{positive} of {len(results)} tasks got a positive reward, and {full} the full reward."


def read_results(path: Path) -> list[Result]:
    return [Result(**json.loads(line)) for line in path.read_text("utf-8").splitlines()]
