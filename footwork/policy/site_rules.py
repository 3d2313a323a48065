"""What the judge or the person has said of a kind of request on a site, so that neither is asked twice."""

from typing import Literal

from footwork.core.events import ApprovalAnswered, ApprovalAsked, Event, Shape

Judgement = Literal["read", "background", "change"]
Rule = Judgement | Literal["harmless"]
"""The last is the person's own word."""


class SiteRules:
    """Kept in memory. A chat's own are stored for its owner."""

    def __init__(self) -> None:
        self._rules: dict[tuple[str, str], Rule | None] = {}
        self._offered: dict[str, list[Shape]] = {}

    async def refresh(self, shape: Shape) -> None:
        """Reads this rule again, so that one which is taken back stops at once."""

    def about(self, shape: Shape) -> Rule | None:
        return self._rules.get((shape.site, shape.key))

    def keep(self, shape: Shape, rule: Rule) -> None:
        if self.about(shape) != "harmless":
            self._rules[shape.site, shape.key] = rule

    def hear(self, event: Event) -> None:
        """Only for events as they happen. A chat's history would bring back a rule that has been taken back."""
        if isinstance(event, ApprovalAsked) and event.shapes:
            self._offered[event.id] = event.shapes
        elif isinstance(event, ApprovalAnswered):
            shapes = self._offered.pop(event.approval, [])
            for shape in shapes if event.decision == "harmless" else ():
                self.keep(shape, "harmless")
