"""A chat's events as Chainlit's steps. A live chat and a reopened one go through this alike."""

from typing import Any

from chainlit.element import ElementDict
from chainlit.step import StepDict

from footwork.chat.markdown import as_message, as_plain_text
from footwork.chat.sheet import Changes, Sheet
from footwork.core.events import (
    ActionDone,
    AgentSaid,
    ApprovalAnswered,
    ApprovalAsked,
    Event,
    FileSaved,
    Notice,
    PersonSaid,
    PlanUpdated,
    QuestionAsked,
    RunEnded,
    RunStarted,
    TextStreamed,
    TurnStarted,
)
from footwork.core.wording import approval_question, count, describe_totals, with_steps
from footwork.runs.casting import NO_MODEL

AUTHOR = "Footwork"
_SCRIPTED = "*Scripted tour: no AI model wrote this.*"
_CHOOSE_A_MODEL = "To do that I need an AI model. Choose one below, and I will start on your request."
_LONGEST_OPEN_REPORT = 300
_OUTCOMES = {
    ("approved", True): "You approved this.",
    ("approved", False): "This was approved in advance, with --yes.",
    ("site", True): "You allowed this site for this task.",
    ("declined", True): "You declined this, so it did not happen.",
    ("declined", False): "This was not approved, so it did not happen.",
}


class Transcript:
    def __init__(self, chat_id: str, *, offers_form: bool) -> None:
        self.sheet = Sheet(chat_id)
        self.question: StepDict | None = None
        self.needs_model = False
        self._offers_form = offers_form
        self._scripted = False
        self._form: ElementDict | None = None
        self._offer: StepDict | None = None
        self._question_card: ElementDict | None = None
        self._approvals: dict[str, ApprovalAsked] = {}
        self._plan: PlanUpdated | None = None
        self._turn: TurnStarted | None = None
        self._group: StepDict | None = None
        self._actions_in_group = 0
        self._draft: StepDict | None = None
        self._last_words: StepDict | None = None
        self._report: StepDict | None = None
        """How the turn before this one ended, if in words."""
        self._anchor = ""

    def apply(self, event: Event) -> Changes:
        match event:
            case PersonSaid():
                self._person_said(event)
            case RunStarted():
                self._scripted, self.needs_model = event.tour is not None, False
                self.sheet.remove_card(self._form)
                if event.continued:
                    self.sheet.step(event, event.id, "user_message", "You", output="Continue")
            case TurnStarted():
                self._turn, self._group, self._anchor = event, None, event.id
                self._report, self._last_words = self._last_words, None
            case TextStreamed(text=""):
                self._discard_draft()
            case TextStreamed() | AgentSaid():
                self._agent_wrote(event)
            case ActionDone():
                self._action(event)
            case Notice():
                self._child(event, event.id, "undefined", event.text)
            case FileSaved():
                self._message(event, f"I saved {as_plain_text(event.name)}")
                self.sheet.file(event.id, event.name)
            case QuestionAsked():
                self._asked(event)
            case PlanUpdated():
                self._plan_updated(event)
            case ApprovalAsked():
                self._approvals[event.id] = event
                self._message(event, as_plain_text(approval_question(event)))
                self.sheet.screenshot(event.id, event.screenshot, "the page that this is about")
                self._approval_card(event, outcome=None)
            case ApprovalAnswered():
                self._approval_card(self._approvals[event.approval], _OUTCOMES[event.decision, event.by_person])
            case RunEnded():
                self._ended(event)
        return self.sheet.take_changes()

    def offer_form(self) -> Changes:
        """For a person who wants another model. It is no part of the chat's history."""
        offer = Notice(text="Which AI model should I use?")
        self.sheet.remove_card(self._form)
        if self._offer:
            self.sheet.remove_step(self._offer)
        self._offer = self.sheet.step(offer, offer.id, "assistant_message", AUTHOR, output=offer.text)
        self._form = self.sheet.card(offer.id, "ModelForm")
        return self.sheet.take_changes()

    def _person_said(self, event: PersonSaid) -> None:
        self._discard_draft()
        self._close_question()
        self.sheet.step(event, event.id, "user_message", "You", output=event.text)
        for name in event.files:
            self.sheet.file(event.id, name)
        self._group, self._anchor = None, event.id

    def _agent_wrote(self, event: TextStreamed | AgentSaid) -> None:
        step_id = self._draft["id"] if self._draft else event.id
        step = self._child(event, step_id, "llm", "Said", output=as_message(event.text))
        self._draft = step if isinstance(event, TextStreamed) else None
        self._last_words = self._last_words if self._draft else step

    def _discard_draft(self) -> None:
        if self._draft:
            self.sheet.remove_step(self._draft)
            self._draft = None

    def _action(self, event: ActionDone) -> None:
        # Chainlit shows a step's picture only when the step has some text.
        detail = as_plain_text(event.detail) or "\u00a0"
        self._child(event, event.id, "tool", event.title, output=detail, isError=not event.ok)
        self.sheet.screenshot(event.id, event.screenshot, event.title)
        self._actions_in_group += 1
        self._last_words = None
        if self._group:
            self._group = self.sheet.put(self._group, name=f"{self._title()} · {count(self._actions_in_group, 'step')}")

    def _asked(self, event: QuestionAsked) -> None:
        self._show_turn(event)
        self.question = self._message(event, as_message(event.text))
        if event.plan:
            self._question_card = self.sheet.card(event.id, "Plan", question=event.id, steps=event.plan)
        elif event.need:
            need = event.need.model_dump()
            self._question_card = self.sheet.card(
                event.id, "SignIn", chat=self.sheet.chat_id, question=event.id, **need
            )

    def _close_question(self) -> None:
        card, question = self._question_card, self.question
        if card and question and card["name"] == "Plan":
            steps = [as_plain_text(step) for step in (card["props"] or {})["steps"]]
            self.sheet.put(question, output=with_steps(question["output"] + "\n", steps))
        self.sheet.remove_card(card)
        self.question = self._question_card = None

    def _plan_updated(self, event: PlanUpdated) -> None:
        steps = enumerate(event.steps, 1)
        checklist = "\n".join(f"{'☑' if number in event.done else '☐'} {as_plain_text(step)}" for number, step in steps)
        earlier = self._plan if event.done and self._plan and self._plan.steps == event.steps else None
        if earlier is None:
            self._message(event, checklist)
            self._plan = event
            return
        self.sheet.put(self.sheet.steps[earlier.id], output=checklist)
        # The list itself may have scrolled out of sight.
        for number in sorted({*event.done} - {*earlier.done}):
            self._child(event, f"{event.id}-{number}", "undefined", f"☑ {event.steps[number - 1]}")
        self._plan = earlier.model_copy(update={"done": event.done})

    def _approval_card(self, asked: ApprovalAsked, outcome: str | None) -> None:
        shown = asked.model_dump(include={"id", "kind", "origin", "action", "values"})
        self.sheet.card(asked.id, "Approval", outcome=outcome, **shown)

    def _ended(self, event: RunEnded) -> None:
        self._discard_draft()
        self._close_question()
        if event.status in ("done", "limit"):
            self._show_turn(event)
        if event.status == "done" and (report := self._report) and len(report["output"]) > _LONGEST_OPEN_REPORT:
            # It says much the same as the answer that follows.
            self.sheet.remove_step(report)
            self.sheet.put(report, id=f"{report['id']}-folded", type="retrieval", name="Full report", defaultOpen=False)
        # Chainlit gives a copy button only to a message inside a step with this name.
        frame = self.sheet.step(event, f"{event.id}-frame", "run", "on_message")
        self.needs_model = event.needs_model and self._offers_form
        text = _CHOOSE_A_MODEL if self.needs_model and event.answer == NO_MODEL else event.answer
        self._message(
            event, as_plain_text(text) if event.status == "failed" else as_message(text), parentId=frame["id"]
        )
        if self.needs_model:
            self._form = self.sheet.card(event.id, "ModelForm")
        if event.totals.model_calls or event.totals.steps:
            totals = describe_totals(event.totals) + (" · scripted" if self._scripted else "")
            self.sheet.step(event, f"{event.id}-totals", "undefined", totals, metadata={"avatarName": AUTHOR})
        self._turn = self._last_words = None

    def _title(self) -> str:
        return (self._turn.title if self._turn else AUTHOR) + (" (scripted)" if self._scripted else "")

    def _show_turn(self, event: Event) -> None:
        """A turn is a step even when all it did was decide."""
        if self._turn and self._anchor == self._turn.id and not self._group:
            self._open_group(event)

    def _open_group(self, event: Event) -> StepDict:
        """A turn's step. It starts anew after each message, so that the chat reads in the order things happened."""
        avatar = {"avatarName": self._turn.agent if self._turn else AUTHOR}
        self._group = self.sheet.step(event, f"{self._anchor}-turn", "run", self._title(), metadata=avatar)
        self._actions_in_group = 0
        return self._group

    def _child(self, event: Event, step_id: str, kind: str, name: str, **fields: Any) -> StepDict:
        group = self._group or self._open_group(event)
        return self.sheet.step(event, step_id, kind, name, parentId=group["id"], **fields)

    def _message(self, event: Event, text: str, **fields: Any) -> StepDict:
        self._discard_draft()
        self._group, self._anchor = None, event.id
        output = f"{_SCRIPTED}\n\n{text}" if self._scripted else text
        return self.sheet.step(event, event.id, "assistant_message", AUTHOR, output=output, **fields)
