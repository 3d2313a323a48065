"""Putting a burst of unclear requests to the judge in one call."""

import asyncio

from footwork.core.events import Shape
from footwork.policy.oversight import Oversight

BURST_SECONDS = 0.06
_MOST_ITEMS = 20


class JudgeQueue:
    def __init__(self, oversight: Oversight) -> None:
        self._oversight = oversight
        self._waiting: dict[str, Shape] = {}
        self._unanswered: set[str] = set()
        self._one_at_a_time = asyncio.Lock()

    def can_judge(self, shape: Shape) -> bool:
        return self._oversight.judge is not None and shape.key not in self._unanswered

    async def place(self, shape: Shape) -> None:
        """Afterwards the site has a rule for it, or it cannot be judged. Either way it is not asked for again."""
        oversight = self._oversight
        self._waiting[shape.key] = shape
        async with self._one_at_a_time:
            await oversight.site_rules.refresh(shape)
            if oversight.site_rules.about(shape) or not self.can_judge(shape):
                self._waiting.pop(shape.key, None)
                return
            await asyncio.sleep(BURST_SECONDS)
            burst = [*({shape.key: shape} | self._waiting).values()][:_MOST_ITEMS]
            items = [oversight.secrets.hide(each.words) for each in burst]
            verdicts = await oversight.judge(items) if oversight.judge else None
            for place, each in enumerate(burst):
                self._waiting.pop(each.key, None)
                if verdicts:
                    oversight.site_rules.keep(each, verdicts[place])
                if not oversight.site_rules.about(each):
                    self._unanswered.add(each.key)
