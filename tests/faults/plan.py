"""Which fault comes when. The seed and a case's number decide all of it."""

from dataclasses import dataclass
from random import Random

KINDS = ("kill-app", "kill-browser", "freeze-browser", "drop-socket", "fill-disk", "fail-model", "close-app")
# How often each happens in a chore that nothing disturbs, at the least.
MOMENTS = {"step": 18, "model": 6, "card": 1, "question": 1, "write": 3}


@dataclass(frozen=True)
class Case:
    seed: int
    number: int
    kind: str
    moment: str
    count: int
    """The fault comes after that moment has happened so many times."""
    delay: float
    holds: bool
    """Whoever has the next move, be it the site, the model or the person, waits until the fault has come."""
    allows_site: bool
    runs_code: bool
    variant: int

    def __str__(self):
        how = f"{self.moment} {self.count} + {self.delay * 1000:.0f} ms{', held' * self.holds}"
        return f"{self.number:3} {self.kind:14} at {how}{', site allowed' * self.allows_site}"


def plan(seed, number):
    random, kind = Random(f"{seed} {number}"), KINDS[number % len(KINDS)]
    # A write on its way is where most can go wrong.
    moment = random.choice([*MOMENTS, "step", "write", "write"])
    allows_site = random.random() < 0.5
    most = 3 if moment == "card" and not allows_site else MOMENTS[moment]
    return Case(
        seed,
        number,
        kind,
        moment,
        count=random.randint(1, most),
        delay=random.choice([0, random.uniform(0, 0.03), random.uniform(0, 0.3)]),
        holds=moment != "step" and random.random() < 0.6,
        allows_site=allows_site,
        runs_code=kind.endswith("-app") and random.random() < 0.25,
        variant=random.randrange(1000),
    )
