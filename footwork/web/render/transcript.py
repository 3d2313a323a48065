"""A chat's events as Chainlit's steps. A live chat and a reopened one go through this alike."""

from collections.abc import Collection
from typing import Any

from chainlit.element import ElementDict
from chainlit.step import StepDict

from footwork.core import turn_heading
from footwork.core.event_wording import ends_on_a_card
from footwork.core.events import (
    ActionDone,
    AgentSaid,
    Announced,
    ApprovalAnswered,
    ApprovalAsked,
    CodeRan,
    Event,
    FileSaved,
    Notice,
    PersonSaid,
    PlanUpdated,
    QuestionAsked,
    RowsCounted,
    RowsCounting,
    RunEnded,
    RunStarted,
    TextStreamed,
    TurnResumed,
    TurnStarted,
)
from footwork.core.turn_heading import AUTHOR
from footwork.core.wording import describe_totals
from footwork.demo.old_tours import OldTours
from footwork.demo.tours import tour_named
from footwork.evidence.links import mark_unseen
from footwork.runs.model_selection import NO_MODEL
from footwork.web.render.agent_turns import AgentTurns
from footwork.web.render.markdown import as_message, as_plain_lines, as_plain_text
from footwork.web.render.person_words import PersonWords
from footwork.web.render.question_cards import QuestionCards, words_above
from footwork.web.render.result_cards import RowsCard, RunActions, SavedFiles, show_images, show_sources
from footwork.web.render.search_offer import SearchOffer
from footwork.web.render.step_list import StepChanges, StepList
from footwork.web.render.tour_offer import TourOffer

_ASK_AN_ADMIN = "To do that I need an AI model, which only an admin can set up. Ask one, and then press Continue."
_CHOOSE_A_MODEL = "To do that I need an AI model. Choose one below, and I will start on your request."
_STILL_ASKING = "Interrupted because Footwork was closed. Your answer goes on from here."


class Transcript:
    def __init__(
        self, chat_id: str, *, offers_form: bool, is_admin: bool = True, starters: Collection[str] = ()
    ) -> None:
        self.step_list = StepList(chat_id)
        self.needs_model = False
        self._turns = AgentTurns(self.step_list)
        self._person = PersonWords(self.step_list, starters)
        self._cards = QuestionCards(self.step_list)
        self._run_actions = RunActions(self.step_list)
        self._rows = RowsCard(self.step_list)
        self._search_offer = SearchOffer(self.step_list)
        self._old_tours, self._tour_offer = OldTours(), TourOffer(self.step_list)
        self._offers_form = offers_form
        self._is_admin = is_admin
        self._form: ElementDict | None = None
        self._offer: StepDict | None = None
        self._plan: PlanUpdated | None = None
        self._files: SavedFiles | None = None
        self._answers: list[ApprovalAnswered] = []
        self._go_on: tuple[StepDict, StepDict] | None = None
        """The latest question and its answer, if that was only to go on."""

    @property
    def question(self) -> StepDict | None:
        return self._cards.question

    def apply(self, event: Event) -> StepChanges:
        event = self._old_tours.named(event)
        self._run_actions.hear(event)
        self.step_list.files.hear(event)
        match event:
            case PersonSaid():
                self._person_said(event)
            case RunStarted():
                self.step_list.scripted, self.needs_model = event.tour is not None, False
                self.step_list.remove_card(self._form)
                tour, is_routine = tour_named(event.tour), bool(event.job and event.job.runs_routine)
                self._cards.takes_corrections = tour.takes_corrections if tour else not is_routine
                self._turns.is_recording = bool(event.job and event.job.is_recording)
                if self._person.started(event):
                    self._turns.break_at(event.id)
            case TurnStarted():
                self._turns.start(event)
            case TurnResumed():
                self._turns.resume(event)
            case TextStreamed(text=""):
                self._turns.discard_draft()
            case TextStreamed() | AgentSaid():
                self._turns.wrote(event)
            case ActionDone():
                self._turns.acted(event)
            case CodeRan():
                self._turns.ran(event)
            case Notice(table=table) if table:
                self._message(event, as_plain_text(event.text))
                self.step_list.card(event.id, "Table", name="Rows to send", **table.model_dump())
            case Notice():
                self._turns.remark(event, event.text)
            case Announced():
                self._message(event, as_plain_text(event.text))
            case FileSaved():
                self._file_saved(event)
            case QuestionAsked():
                self._turns.show(event)
                if event.plan:
                    self._turns.did(turn_heading.PLANNED)
                self._cards.ask(event, self._message(event, as_message(self._turns.in_words(event.text))))
            case PlanUpdated():
                self._plan_updated(event)
            case ApprovalAsked():
                self._message(event, words_above(event))
                self._cards.ask_approval(event)
            case ApprovalAnswered():
                self._cards.close_approval(event)
                self._answers.append(event)
            case RowsCounting() | RowsCounted():
                self._rows.show(event)
            case RunEnded(keeps_question=True):
                self._turns.end(is_answered=False)
                self.step_list.step(event, event.id, "undefined", _STILL_ASKING, metadata={"avatarName": AUTHOR})
            case RunEnded():
                self._ended(event)
        self._search_offer.hear(event)
        self._person.hear(event)
        self._tour_offer.hear(event)
        return self.step_list.take_changes()

    def offer_form(self) -> StepChanges:
        """For a person who wants another model. It is no part of the chat's history."""
        offer = Notice(text="Which AI model should I use?")
        self._remove_form()
        self._offer = self.step_list.step(offer, offer.id, "assistant_message", AUTHOR, output=offer.text)
        self._form = self.step_list.card(offer.id, "ModelForm")
        return self.step_list.take_changes()

    def withdraw_form(self) -> StepChanges:
        self._remove_form()
        return self.step_list.take_changes()

    def _remove_form(self) -> None:
        self.step_list.remove_card(self._form)
        if self._offer:
            self.step_list.remove_step(self._offer)
        self._offer = None

    def remind(self, approval: str, reminder: str) -> StepChanges:
        """On a card that is waiting. It is no part of the chat's history."""
        self._cards.remind(approval, reminder)
        return self.step_list.take_changes()

    def _person_said(self, event: PersonSaid) -> None:
        self._turns.break_at(event.id)
        question = self.question
        self._cards.close_question()
        said = self._person.said(event)
        self._go_on = (question, said) if question and event.nothing_to_add else None
        for name in event.files:
            self.step_list.attachment(event.id, name)

    def _file_saved(self, event: FileSaved) -> None:
        self._turns.discard_draft()
        self._turns.saved(event.name)
        if not self._files or self._files.message_id != next(reversed(self.step_list.steps)):
            self._files = SavedFiles(self.step_list, self._message(event, "I saved a file")["id"])
        self._files.add(event)

    def _plan_updated(self, event: PlanUpdated) -> None:
        steps = enumerate(map(self._turns.in_words, event.steps), 1)
        checklist = "\n".join(f"{'☑' if number in event.done else '☐'} {as_plain_text(step)}" for number, step in steps)
        earlier = self._plan if event.done and self._plan and self._plan.steps == event.steps else None
        if earlier is None:
            self._message(event, checklist)
            self._plan = event
            return
        self.step_list.put(self.step_list.steps[earlier.id], output=checklist)
        # The list itself may have scrolled out of sight.
        for number in sorted({*event.done} - {*earlier.done}):
            self._turns.remark(event, f"☑ {self._turns.in_words(event.steps[number - 1])}", f"{event.id}-{number}")
        self._plan = earlier.model_copy(update={"done": event.done})

    def _ended(self, event: RunEnded) -> None:
        self._turns.discard_draft()
        self._cards.close_question()
        if event.status in ("done", "incomplete", "limit"):
            self._turns.show(event)
        else:
            self._turns.did(turn_heading.CUT_OFF)
        is_answered = event.status in ("done", "incomplete")
        self._turns.end(is_answered=is_answered)
        go_on, self._go_on = self._go_on, None
        answer = self.step_list.files.linked(as_message(event.answer), warns=True)
        if go_on and is_answered and go_on[0]["output"].startswith(answer + "\n"):
            # It asked whether this very answer was all, and the answer now follows with its sources.
            for step in go_on:
                self.step_list.remove_step(step)
        # Chainlit gives a copy button only to a message inside a step with this name.
        frame = self.step_list.step(event, f"{event.id}-frame", "run", "on_message")
        self.needs_model = event.needs_model and self._offers_form
        text = _CHOOSE_A_MODEL if self.needs_model and event.answer == NO_MODEL else event.answer
        if event.needs_model and not self._is_admin:
            text = _ASK_AN_ADMIN if text == NO_MODEL else f"The AI model cannot be used; tell an admin this: {text}"
        if event.status == "limit":
            text = self._turns.in_words(text)
        text = mark_unseen(text, event.unseen_links)
        # No model wrote a routine's answer, and its values are a page's own words.
        is_plain = (job := self._run_actions.job) and job.answers_in_plain_text
        shown = as_plain_lines if is_plain or ends_on_a_card(event, self._answers) else as_message
        self._message(event, as_plain_text(text) if event.status == "failed" else shown(text), parentId=frame["id"])
        if self.needs_model:
            # On a phone, the form pushes the message out of view.
            self._form = self.step_list.card(event.id, "ModelForm", problem="" if event.answer == NO_MODEL else text)
        show_images(self.step_list, event.id, event.answer)
        show_sources(self.step_list, event)
        self._run_actions.offer(event)
        if event.totals.model_calls or event.totals.steps:
            totals = describe_totals(event.totals, with_tokens=False) + (
                " · scripted" if self.step_list.scripted else ""
            )
            self.step_list.step(event, f"{event.id}-totals", "undefined", totals, metadata={"avatarName": AUTHOR})

    def _message(self, event: Event, text: str, **fields: Any) -> StepDict:
        self._turns.break_at(event.id)
        return self.step_list.step(
            event, event.id, "assistant_message", AUTHOR, output=self.step_list.marked(text), **fields
        )
