"""The part of a long chat that the page is given. Chainlit draws every step that it has, and that takes time."""

from typing import cast

from chainlit.step import StepDict

from footwork.web.render.step_list import AUTHOR, StepChanges, StepList

_AT_FIRST = 60
_WITH_EACH_PRESS = 100
_EARLIER = "earlier-steps"


class LatestSteps:
    """Tracks which of a chat's earlier steps are left out."""

    def __init__(self, whole: StepList) -> None:
        self._whole = whole
        self._hidden = dict.fromkeys(list(whole.steps)[:-_AT_FIRST])
        """In their order."""
        for step_id in list(whole.steps)[-_AT_FIRST:]:
            self._reveal(step_id)
        for card in whole.elements.values():
            # Surfers side by side go on while one of them waits for an approval.
            if card["name"] == "Approval" and card["type"] == "custom" and not (card["props"] or {})["outcome"]:
                self._reveal(card["forId"])

    def widen(self) -> None:
        for step_id in list(self._hidden)[-_WITH_EACH_PRESS:]:
            self._reveal(step_id)

    def widen_for(self, changes: StepChanges) -> bool:
        """Whether they touch a step that was left out, so that the page must be given its part anew."""
        before = len(self._hidden)
        for step_id in (*(step["id"] for step in changes.steps), *(each["forId"] for each in changes.elements)):
            self._reveal(step_id)
        return len(self._hidden) < before

    def shown_part(self) -> StepList:
        part = StepList(self._whole.chat_id)
        if self._hidden:
            notice = {"id": _EARLIER, "threadId": part.chat_id, "type": "assistant_message", "name": AUTHOR}
            part.put(cast(StepDict, notice), output="This chat is long, so it starts here with its latest part.")
            part.card(_EARLIER, "Earlier")
        part.steps |= {key: step for key, step in self._whole.steps.items() if key not in self._hidden}
        part.elements |= {key: each for key, each in self._whole.elements.items() if each["forId"] in part.steps}
        return part

    def _reveal(self, step_id: str | None) -> None:
        """With the turns that it is inside."""
        while step_id in self._whole.steps:
            self._hidden.pop(step_id, None)
            step_id = self._whole.steps[step_id].get("parentId")
