"""The steps and elements that a chat's page holds, what has changed, and which part of a long chat is sent."""

from dataclasses import dataclass, field
from typing import Any, cast

from chainlit.element import ElementDict
from chainlit.step import StepDict

from footwork.core.events import Event
from footwork.core.turn_heading import AUTHOR
from footwork.web.render.offered_files import OfferedFile, OfferedFiles

_SCRIPTED = "*Scripted tour: no AI model wrote this.*"
_AT_FIRST = 60
_WITH_EACH_PRESS = 100
_EARLIER = "earlier-steps"


@dataclass
class StepChanges:
    steps: list[StepDict] = field(default_factory=list)
    elements: list[ElementDict] = field(default_factory=list)
    gone_steps: list[StepDict] = field(default_factory=list)
    gone_elements: list[ElementDict] = field(default_factory=list)


class StepList:
    def __init__(self, chat_id: str) -> None:
        self.chat_id = chat_id
        self.steps: dict[str, StepDict] = {}
        self.elements: dict[str, ElementDict] = {}
        self.files = OfferedFiles(chat_id)
        self.scripted = False
        self._changes = StepChanges()

    def marked(self, message: str) -> str:
        return f"{_SCRIPTED}\n\n{message}" if self.scripted else message

    def take_changes(self) -> StepChanges:
        changes, self._changes = self._changes, StepChanges()
        return changes

    def step(self, event: Event, step_id: str, kind: str, name: str, **fields: Any) -> StepDict:
        at = event.at.isoformat()
        base = {"id": step_id, "threadId": self.chat_id, "type": kind, "name": name, "output": ""}
        return self.put(
            cast(StepDict, {**base, "createdAt": at, "start": at, "end": at, "defaultOpen": True}), **fields
        )

    def put(self, step: StepDict, **fields: Any) -> StepDict:
        """Adds the step with these fields changed, or replaces the one with its id."""
        step = cast(StepDict, {**step, **fields})
        if step["type"] in ("assistant_message", "llm") and (output := fields.get("output")):
            step["output"] = self.files.linked(output, warns=step["type"] != "llm")
        self.steps[step["id"]] = step
        self._changes.steps.append(step)
        return step

    def remove_step(self, step: StepDict) -> None:
        self._changes.gone_steps.append(self.steps.pop(step["id"]))

    def screenshot(self, step_id: str, name: str | None, caption: str) -> None:
        if name:
            self.picture(step_id, name, f"Screenshot: {caption}", size="medium")

    def picture(self, step_id: str, name: str, caption: str, size: str) -> None:
        self._element(step_id, "image", caption, url=f"/footwork/chats/{self.chat_id}/screenshots/{name}", size=size)

    def file(self, step_id: str, name: str) -> None:
        self._element(step_id, "file", name, url=self.files[name].address)

    def attachment(self, step_id: str, name: str) -> None:
        self.picture_of(step_id, self.files[name], size="medium")
        self.file(step_id, name)

    def picture_of(self, step_id: str, file: OfferedFile, size: str) -> None:
        if file.picture:
            self._element(step_id, "image", f"Picture: {file.name}", url=file.picture, size=size)

    def card(self, step_id: str, component: str, /, key: str = "", **props: object) -> ElementDict:
        """One of the components in public/elements. The key tells apart several under one step."""
        return self._element(step_id, "custom", component, id=f"{step_id}-{component}{key}", props=props)

    def remove_card(self, card: ElementDict | None) -> None:
        if card and card["id"] in self.elements:
            self._changes.gone_elements.append(self.elements.pop(card["id"]))

    def _element(self, step_id: str, kind: str, name: str, **fields: Any) -> ElementDict:
        base = {"id": f"{step_id}-{name}", "threadId": self.chat_id, "forId": step_id, "display": "inline"}
        element = cast(ElementDict, {**base, "type": kind, "name": name, **fields})
        self.elements[element["id"]] = element
        self._changes.elements.append(element)
        return element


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
