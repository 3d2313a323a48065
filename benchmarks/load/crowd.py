"""Many people at once, each with an account, and a model that takes 2 s for each reply."""

import asyncio
import random
from pathlib import Path
from statistics import median

from benchmarks.load.figures import Figure
from benchmarks.load.rig import Rig, add_accounts, running
from benchmarks.load.tab import PATIENCE_SECONDS, Tab
from benchmarks.load.world import World
from benchmarks.serving import serve

_SECONDS_PER_REPLY = 2


async def measure(home: Path, people: int) -> list[Figure]:
    world = World(_SECONDS_PER_REPLY)
    add_accounts(home, people)
    with serve(world.site) as site, serve(world.model) as model, running(home, model, site) as rig:
        signed_in = [rig.sign_in(number) for number in range(people)]
        # The first chat pays for the browser and for all that is loaded once.
        first = await Tab().open(rig.origin, signed_in[0])
        await _fill_in(first, site)
        with_one = rig.process.megabytes()

        filling = [await Tab().open(rig.origin, cookies) for cookies in signed_in]
        peak = await _peak_during(rig, asyncio.gather(*(_fill_in(tab, site) for tab in filling)))
        at_once = world.most_browsing

        roaming = [await Tab().open(rig.origin, cookies) for cookies in signed_in]
        singly, together = await _stop_in_the_midst(roaming, site, world)

        tabs = [first, *filling, *roaming]
        await asyncio.gather(*(tab.close() for tab in tabs))
        errors = [*(error for tab in tabs for error in tab.errors), *rig.logged_errors()]
    if sorted(world.saved) != sorted(tab.mark for tab in (first, *filling)):
        errors.append("The site did not get each form exactly once.")
    added, weights = (peak - with_one) / people, f"{with_one:.0f} MB with one, then {peak:.0f} MB"
    return [
        Figure(f"Of {people} people, not browsing at once", people - at_once, 0),
        Figure("Errors", len(errors), 0, note=errors[0] if errors else ""),
        Figure("Crossed messages", world.crossed + sum(tab.crossed for tab in tabs), 0),
        Figure("Memory for each added chat", added, 100, "MB", weights),
        Figure(f"Slowest of {len(singly)} Stops, one by one", max(singly), 2, "s", f"median {median(singly):.2f} s"),
        Figure(f"Slowest of {len(together)} Stops at the same moment", max(together), 2, "s"),
    ]


async def _fill_in(tab: Tab, site: str) -> None:
    await tab.ask("Fill in", site)
    await tab.expect(f"The answer is saved-{tab.mark}")


async def _peak_during(rig: Rig, work: asyncio.Future[list[None]]) -> float:
    peak = 0.0
    while not work.done():
        peak = max(peak, await asyncio.to_thread(rig.process.megabytes))
        await asyncio.wait([work], timeout=2)
    await work
    return peak


async def _stop_in_the_midst(tabs: list[Tab], site: str, world: World) -> tuple[list[float], list[float]]:
    """Half of them at random moments while the others go on, and then the others together."""
    await asyncio.gather(*(tab.ask("Roam", site) for tab in tabs))
    async with asyncio.timeout(PATIENCE_SECONDS):
        # A run that has ended by itself is counted as an error when it is stopped.
        while not all(tab.mark in world.browsing or tab.ended.is_set() for tab in tabs):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    chance, singly, half = random.Random(0), [], len(tabs) // 2
    for tab in tabs[:half]:
        await asyncio.sleep(chance.uniform(0, _SECONDS_PER_REPLY))
        singly.append(await tab.stop())
    return singly, await asyncio.gather(*(tab.stop() for tab in tabs[half:]))
