"""The cards under a message that waits for the person: a question or an approval."""

from chainlit.element import ElementDict
from chainlit.step import StepDict

from footwork.chat.showing.markdown import as_plain_text
from footwork.chat.showing.sheet import Sheet
from footwork.core.event_wording import allowance, is_code, readable_code, repeat_warning
from footwork.core.events import ApprovalAnswered, ApprovalAsked, QuestionAsked
from footwork.core.wording import with_steps

_OUTCOMES = {
    ("approved", True): "You approved this.",
    ("approved", False): "This was approved in advance, with --yes.",
    ("site", True): "You allowed this {} for this task.",
    ("declined", True): "You declined this, so it did not happen.",
    ("declined", False): "This was not approved, so it did not happen.",
}


class Requests:
    def __init__(self, sheet: Sheet) -> None:
        self.question: StepDict | None = None
        self._sheet = sheet
        self._card: ElementDict | None = None
        self._approvals: dict[str, ApprovalAsked] = {}

    def ask(self, event: QuestionAsked, message: StepDict) -> None:
        sheet, self.question = self._sheet, message
        if event.plan:
            self._card = sheet.card(event.id, "Plan", question=event.id, steps=event.plan)
        elif event.choices:
            self._card = sheet.card(event.id, "Choices", question=event.id, choices=event.choices)
        elif matching := event.matching:
            # As lists, because the page would sort columns whose names are numbers.
            header, cells = [*matching.first_row], [*matching.first_row.values()]
            self._card = sheet.card(
                event.id, "Matching", question=event.id, header=header, cells=cells, **matching.model_dump()
            )
        elif event.go_on:
            self._card = sheet.card(event.id, "GoOn", question=event.id, label=event.go_on)
        elif event.need:
            self._card = sheet.card(
                event.id, "SignIn", chat=sheet.chat_id, question=event.id, **event.need.model_dump()
            )

    def close_question(self) -> None:
        card, question = self._card, self.question
        if card and question and card["name"] == "Plan":
            steps = [as_plain_text(step) for step in (card["props"] or {})["steps"]]
            self._sheet.put(question, output=with_steps(question["output"] + "\n", steps))
        self._sheet.remove_card(card)
        self.question = self._card = None

    def ask_approval(self, event: ApprovalAsked) -> None:
        self._approvals[event.id] = event
        self._sheet.screenshot(event.id, event.screenshot, "the page that this is about")
        self._approval_card(event, outcome=None)

    def close_approval(self, event: ApprovalAnswered) -> None:
        asked = self._approvals.pop(event.approval)
        decision = "approved" if event.decision == "site" and not allowance(asked) else event.decision
        self._approval_card(asked, _OUTCOMES[decision, event.by_person].format(allowance(asked)))

    def _approval_card(self, asked: ApprovalAsked, outcome: str | None) -> None:
        self._sheet.card(
            asked.id,
            "Approval",
            outcome=outcome,
            warning=repeat_warning(asked),
            allowance=allowance(asked),
            values=[each.model_dump() for each in asked.values if not is_code(asked, each)],
            code=[readable_code(each.value) for each in asked.values if is_code(asked, each)],
            **asked.model_dump(include={"id", "kind", "origin", "action"}),
        )
