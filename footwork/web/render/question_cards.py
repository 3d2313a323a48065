"""The cards under a message that waits for the person: a question or an approval."""

from collections.abc import Iterable

from chainlit.element import ElementDict
from chainlit.step import StepDict

from footwork.core.event_wording import (
    HARMLESS,
    TEAM_SAYS,
    allowance,
    approval_question,
    describe_answer,
    has_lines,
    hidden_first,
    is_code,
    readable_code,
    remark_on,
    repeat_warning,
    sides,
)
from footwork.core.events import ApprovalAnswered, ApprovalAsked, QuestionAsked, SentValue
from footwork.core.wording import capitalized, shorten, spoken, with_steps
from footwork.web.render.markdown import as_plain_text
from footwork.web.render.step_list import StepList

# A longer one would leave a phone no room for the values.
_LONGEST_HEADLINE = 140


def _as_shown(asked: ApprovalAsked) -> ApprovalAsked:
    """A tool and what it is given have a programmer's names."""
    if asked.kind != "tool":
        return asked
    values = [each.model_copy(update={"label": capitalized(spoken(each.label))}) for each in asked.values]
    details = [*asked.details, SentValue(label="The tool's exact name", value=asked.origin)]
    shown = {"origin": f"“{capitalized(spoken(asked.origin))}”", "values": values, "details": details}
    return asked.model_copy(update=shown)


def words_above(asked: ApprovalAsked) -> str:
    """The message above an approval card. A card with a headline holds its own question, near the buttons."""
    return "This needs your approval." if asked.headline else as_plain_text(approval_question(_as_shown(asked)))


class QuestionCards:
    """Shows and closes the cards of questions and approvals."""

    def __init__(self, step_list: StepList) -> None:
        self.question: StepDict | None = None
        self.takes_corrections = True
        """Whether the run goes on after a message that is typed at its approval."""
        self._step_list = step_list
        self._card: ElementDict | None = None
        self._other_ways: ElementDict | None = None
        self._approvals: dict[str, ApprovalAsked] = {}

    def ask(self, event: QuestionAsked, message: StepDict) -> None:
        step_list, self.question = self._step_list, message
        if event.plan:
            self._card = step_list.card(event.id, "Plan", question=event.id, steps=event.plan)
        elif event.choices:
            self._card = step_list.card(event.id, "Choices", question=event.id, choices=event.choices)
        elif matching := event.matching:
            # As lists, because the page would sort columns whose names are numbers.
            header, cells = [*matching.first_row], [*matching.first_row.values()]
            self._card = step_list.card(
                event.id, "Matching", question=event.id, header=header, cells=cells, **matching.model_dump()
            )
        elif event.go_on:
            self._card = step_list.card(event.id, "GoOn", question=event.id, label=event.go_on)
        elif need := event.need:
            about = {"chat": step_list.chat_id, "question": event.id}
            # A sign-in that the browser itself asks for leaves no cookie to copy.
            if need.kind in ("sign_in", "code", "captcha"):
                self._other_ways = step_list.card(
                    event.id, "OwnBrowser", **about, origin=need.origin, turnedAway=need.turned_away
                )
            # Last, so that the site's name is in view together with the password's field.
            if not need.turned_away:
                self._card = step_list.card(event.id, "SignIn", **about, **need.model_dump())

    def close_question(self) -> None:
        card, question = self._card, self.question
        if card and question and card["name"] == "Plan":
            steps = [as_plain_text(step) for step in (card["props"] or {})["steps"]]
            self._step_list.put(question, output=with_steps(question["output"] + "\n", steps))
        self._step_list.remove_card(card)
        self._step_list.remove_card(self._other_ways)
        self.question = self._card = self._other_ways = None

    def ask_approval(self, event: ApprovalAsked) -> None:
        self._approvals[event.id] = event = _as_shown(event)
        self._step_list.screenshot(event.id, event.screenshot, "the page that this is about")
        self._approval_card(event, outcome=None)

    def remind(self, approval: str, reminder: str) -> None:
        if asked := self._approvals.get(approval):
            self._approval_card(asked, outcome=None, reminder=reminder)

    def close_approval(self, event: ApprovalAnswered) -> None:
        asked = self._approvals.pop(event.approval)
        way_back = " You can take that back in Settings." if event.decision == "harmless" else ""
        self._approval_card(asked, describe_answer(asked, event) + way_back)

    def _approval_card(self, asked: ApprovalAsked, outcome: str | None, reminder: str = "") -> None:
        details = [SentValue(label="In full", value=asked.headline)] if len(asked.headline) > _LONGEST_HEADLINE else []
        details += asked.details
        details += [SentValue(label="“Don't ask again” covers", value=each.words) for each in asked.shapes]
        self._step_list.card(
            asked.id,
            "Approval",
            headline=shorten(asked.headline, _LONGEST_HEADLINE),
            question=approval_question(asked),
            outcome=outcome,
            reminder=reminder,
            takesCorrections=self.takes_corrections,
            warning=repeat_warning(asked),
            allowance=allowance(asked),
            harmless=HARMLESS if asked.shapes else None,
            teamSays={"label": TEAM_SAYS, "text": asked.team_says} if asked.team_says else None,
            values=as_props(each for each in asked.values if not is_code(asked, each)),
            details=as_props(details),
            code=[readable_code(each.value) for each in asked.values if is_code(asked, each)],
            **asked.model_dump(include={"id", "kind", "origin", "action"}),
        )


def as_props(values: Iterable[SentValue]) -> list[dict[str, object]]:
    return [
        {
            "label": each.label,
            "sides": sides(each),
            "remark": remark_on(each),
            "isHidden": each.is_hidden,
            "hasLines": has_lines(each),
        }
        for each in hidden_first(values)
    ]
