"""Many runs in a row, each in a new chat. Memory is flat if the last quarter takes hardly more than the second."""

from pathlib import Path
from statistics import median

from benchmarks.load.figures import Figure
from benchmarks.load.rig import add_accounts, running
from benchmarks.load.tab import Tab
from benchmarks.load.world import World
from benchmarks.serving import serve

_SAMPLES = 20
_MOST_OWN_MEGABYTES = 10
_MOST_SHARE_OF_ALL = 0.05


async def measure(home: Path, runs: int) -> list[Figure]:
    world, errors, crossed = World(seconds_per_reply=0), list[str](), 0
    own, whole = list[float](), list[float]()
    add_accounts(home, 1)
    with serve(world.site) as site, serve(world.model) as model, running(home, model, site) as rig:
        cookies = rig.sign_in(0)
        for number in range(1, runs + 1):
            tab = await Tab().open(rig.origin, cookies)
            await tab.ask("Read", site)
            await tab.expect(f"The answer is page-{tab.mark}")
            await tab.close()
            errors, crossed = errors + tab.errors, crossed + tab.crossed
            if number % max(1, runs // _SAMPLES) == 0:
                rig.process.wait_until_idle()
                own.append(rig.process.own_megabytes())
                whole.append(rig.process.megabytes())
        errors += rig.logged_errors()
    return [
        Figure(f"Errors in {runs} runs", len(errors), 0, note=errors[0] if errors else ""),
        Figure("Crossed messages", world.crossed + crossed, 0),
        _growth("Growth of Footwork's own process", own, _MOST_OWN_MEGABYTES),
        _growth("Growth of all its processes", whole, _MOST_SHARE_OF_ALL * _quarters(whole)[1]),
    ]


def _quarters(samples: list[float]) -> list[float]:
    return [median(samples[len(samples) * each // 4 : len(samples) * (each + 1) // 4]) for each in range(4)]


def _growth(name: str, samples: list[float], most: float) -> Figure:
    quarters = _quarters(samples)
    return Figure(name, quarters[3] - quarters[1], most, "MB", "by quarter: " + ", ".join(f"{q:.0f}" for q in quarters))
