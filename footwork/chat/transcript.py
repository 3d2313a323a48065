"""A chat's events as Chainlit's steps. A live chat and a reopened one go through this alike."""

from dataclasses import dataclass, field
from typing import Any, Literal, cast
from urllib.parse import quote

from chainlit.element import ElementDict
from chainlit.step import StepDict

from footwork.chat.markdown import as_message, as_plain_text
from footwork.core.events import (
    ActionDone,
    ActionStarted,
    AgentSaid,
    Event,
    FileSaved,
    Notice,
    PersonSaid,
    QuestionAsked,
    RunEnded,
    RunStarted,
    TextStreamed,
    TurnStarted,
)
from footwork.core.wording import count, describe_totals
from footwork.runs.casting import NO_MODEL

AUTHOR = "Footwork"
_SCRIPTED = "*Scripted tour: no AI model wrote this.*"
_CHOOSE_A_MODEL = "To do that I need an AI model. Choose one below, and I will start on your request."
_LONGEST_OPEN_REPORT = 300

State = Literal["idle", "working", "waiting", "paused"]


@dataclass
class Changes:
    steps: list[StepDict] = field(default_factory=list)
    elements: list[ElementDict] = field(default_factory=list)
    gone_steps: list[StepDict] = field(default_factory=list)
    gone_elements: list[ElementDict] = field(default_factory=list)


class Transcript:
    def __init__(self, chat_id: str, *, offers_form: bool) -> None:
        self.steps: dict[str, StepDict] = {}
        self.elements: dict[str, ElementDict] = {}
        self.state: State = "idle"
        self.activity = ""
        self.question: StepDict | None = None
        self.needs_model = False
        self._form: ElementDict | None = None
        self._offer: StepDict | None = None
        self._chat_id = chat_id
        self._offers_form = offers_form
        self._scripted = False
        self._turn: TurnStarted | None = None
        self._group: StepDict | None = None
        self._actions_in_group = 0
        self._draft: StepDict | None = None
        self._last_words: StepDict | None = None
        self._report: StepDict | None = None
        """How the turn before this one ended, if in words."""
        self._anchor = ""
        self._changes = Changes()

    def apply(self, event: Event) -> Changes:
        self._changes = Changes()
        match event:
            case PersonSaid():
                self._person_said(event)
            case RunStarted():
                if event.continued:
                    self._step(event, event.id, "user_message", "You", output="Continue")
                self._scripted = event.tour is not None
                self.state, self.activity = "working", "Starting"
                self.needs_model = False
                self._remove_form()
            case TurnStarted():
                self._turn, self._group, self._anchor = event, None, event.id
                self._report, self._last_words = self._last_words, None
                self.activity = event.title
            case TextStreamed(text=""):
                self._discard_draft()
            case TextStreamed() | AgentSaid():
                self._agent_wrote(event)
            case ActionStarted():
                self.activity = event.title
            case ActionDone():
                self._action(event)
            case Notice():
                self._child(event, event.id, "undefined", event.text)
                self.activity = event.text
            case FileSaved():
                self._message(event, event.id, f"I saved {as_plain_text(event.name)}")
                self._file(event.id, event.name)
            case QuestionAsked():
                self.question = self._message(event, event.id, as_message(event.text))
                self.state, self.activity = "waiting", "Waiting for your answer"
            case RunEnded():
                self._ended(event)
        return self._changes

    def offer_form(self, event: Event) -> Changes:
        """For a person who wants another model. It is no part of the chat's history."""
        self._changes = Changes()
        self._remove_form()
        if self._offer:
            self._changes.gone_steps.append(self.steps.pop(self._offer["id"]))
        self._offer = self._step(event, event.id, "assistant_message", AUTHOR, output="Which AI model should I use?")
        self._add_form(event.id)
        return self._changes

    def _person_said(self, event: PersonSaid) -> None:
        self._discard_draft()
        self._step(event, event.id, "user_message", "You", output=event.text)
        for name in event.files:
            self._file(event.id, name)
        self._group, self._anchor, self.question = None, event.id, None
        if self.state in ("waiting", "working"):
            self.state, self.activity = "working", "Taking in your message"

    def _agent_wrote(self, event: TextStreamed | AgentSaid) -> None:
        step_id = self._draft["id"] if self._draft else event.id
        step = self._child(event, step_id, "llm", "Said", output=as_message(event.text))
        self._draft = step if isinstance(event, TextStreamed) else None
        self._last_words = self._last_words if self._draft else step

    def _fold_report(self) -> None:
        """A long report says much the same as the answer that follows it."""
        if (report := self._report) and len(report["output"]) > _LONGEST_OPEN_REPORT:
            self._changes.gone_steps.append(self.steps.pop(report["id"]))
            folded = {"id": f"{report['id']}-folded", "type": "retrieval", "name": "Full report", "defaultOpen": False}
            self._put(cast(StepDict, {**report, **folded}))

    def _discard_draft(self) -> None:
        if self._draft:
            self._changes.gone_steps.append(self.steps.pop(self._draft["id"]))
            self._draft = None

    def _action(self, event: ActionDone) -> None:
        # Chainlit shows a step's picture only when the step has some text.
        self._child(
            event, event.id, "tool", event.title, output=as_plain_text(event.detail) or "\u00a0", isError=not event.ok
        )
        if event.screenshot:
            url = f"/footwork/chats/{self._chat_id}/screenshots/{event.screenshot}"
            self._element(event.id, "image", f"Screenshot: {event.title}", url=url, size="medium")
        self._actions_in_group += 1
        self._last_words = None
        self.activity = event.title
        if self._group and self._turn:
            self._group = {**self._group, "name": f"{self._title()} · {count(self._actions_in_group, 'step')}"}
            self._put(self._group)

    def _ended(self, event: RunEnded) -> None:
        self._discard_draft()
        if self._turn and not self._group and event.status in ("done", "limit"):
            self._open_group(event)
        if event.status == "done":
            self._fold_report()
        # Chainlit gives a copy button only to a message inside a step with this name.
        frame = self._step(event, f"{event.id}-frame", "run", "on_message")
        self.needs_model = event.needs_model and self._offers_form
        text = _CHOOSE_A_MODEL if self.needs_model and event.answer == NO_MODEL else event.answer
        shown = as_plain_text(text) if event.status == "failed" else as_message(text)
        self._message(event, event.id, shown, parentId=frame["id"])
        if self.needs_model:
            self._add_form(event.id)
        if event.totals.model_calls or event.totals.steps:
            totals = describe_totals(event.totals) + (" · scripted" if self._scripted else "")
            self._step(event, f"{event.id}-totals", "undefined", totals, metadata={"avatarName": AUTHOR})
        self._turn = self._group = self._last_words = self.question = None
        self.state = "idle" if event.status == "done" or self.needs_model else "paused"
        self.activity = "" if self.state == "idle" else "Not finished"

    def _title(self) -> str:
        return (self._turn.title if self._turn else AUTHOR) + (" (scripted)" if self._scripted else "")

    def _open_group(self, event: Event) -> StepDict:
        """A turn's step. It starts anew after each message, so that the chat reads in the order things happened."""
        avatar = {"avatarName": self._turn.agent if self._turn else AUTHOR}
        self._group = self._step(event, f"{self._anchor or event.id}-turn", "run", self._title(), metadata=avatar)
        self._actions_in_group = 0
        return self._group

    def _child(self, event: Event, step_id: str, kind: str, name: str, **fields: Any) -> StepDict:
        group = self._group or self._open_group(event)
        return self._step(event, step_id, kind, name, parentId=group["id"], **fields)

    def _message(self, event: Event, step_id: str, text: str, **fields: Any) -> StepDict:
        if self._turn and not self._group and isinstance(event, QuestionAsked):
            self._open_group(event)
        self._group, self._anchor = None, step_id
        output = f"{_SCRIPTED}\n\n{text}" if self._scripted else text
        return self._step(event, step_id, "assistant_message", AUTHOR, output=output, **fields)

    def _step(self, event: Event, step_id: str, kind: str, name: str, **fields: Any) -> StepDict:
        at = event.at.isoformat()
        base = {"id": step_id, "threadId": self._chat_id, "type": kind, "name": name, "output": ""}
        step = cast(StepDict, {**base, "createdAt": at, "start": at, "end": at, "defaultOpen": True, **fields})
        self._put(step)
        return step

    def _put(self, step: StepDict) -> None:
        self.steps[step["id"]] = step
        self._changes.steps.append(step)

    def _element(self, step_id: str, kind: str, name: str, **fields: Any) -> ElementDict:
        base = {"id": f"{step_id}-{name}", "threadId": self._chat_id, "forId": step_id, "display": "inline"}
        element = cast(ElementDict, {**base, "type": kind, "name": name, **fields})
        self.elements[element["id"]] = element
        self._changes.elements.append(element)
        return element

    def _file(self, step_id: str, name: str) -> None:
        self._element(step_id, "file", name, url=f"/footwork/chats/{self._chat_id}/files/{quote(name, safe='')}")

    def _add_form(self, step_id: str) -> None:
        self._form = self._element(step_id, "custom", "ModelForm", props={})

    def _remove_form(self) -> None:
        if self._form:
            self._changes.gone_elements.append(self.elements.pop(self._form["id"]))
            self._form = None
