"""The person's side of a chat. Only what they typed is their message; a button or a job gets a line of its own."""

from collections.abc import Collection

from chainlit.step import StepDict

from footwork.core.events import ControlChanged, Event, PageNeed, PersonSaid, QuestionAsked, RunEnded, RunStarted
from footwork.core.turn_heading import AUTHOR
from footwork.web.render.markdown import as_plain_lines
from footwork.web.render.step_list import StepList

_NOTE = "system_message"


class PersonWords:
    def __init__(self, step_list: StepList, starters: Collection[str]) -> None:
        """`starters` are the messages that the buttons of an empty chat send."""
        self._step_list = step_list
        self._starters = starters
        self._question: QuestionAsked | None = None
        self._has_browser = False
        self._untaken: StepDict | None = None
        """The message that the next run is for."""

    def hear(self, event: Event) -> None:
        """After the event has been drawn."""
        match event:
            case QuestionAsked():
                self._question = event
            case ControlChanged():
                self._has_browser = event.holder == "person"
            case PersonSaid():
                self._question = None
            case RunStarted():
                self._untaken = None
            case RunEnded(keeps_question=False):
                self._question = None

    def said(self, event: PersonSaid) -> StepDict:
        if event.pressed:
            return self._note(event, self._describe_press(event))
        message = self._step_list.step(event, event.id, "user_message", "You", output=event.text)
        self._untaken = None if event.run else message
        return message

    def started(self, event: RunStarted) -> StepDict | None:
        """The line that the run starts with, if it has one of its own."""
        if event.answered:
            return None
        sender = f"Sent by the program “{event.called_by}”" if event.called_by else ""
        if event.continued:
            return self._note(event, f"Continued by the program “{event.called_by}”" if sender else "Continued")
        if (task := self._untaken) and (sender or event.tour or task["output"] in self._starters):
            lead_in = sender or f"You chose {'a tour' if event.tour else 'an example'}, with this task"
            words = as_plain_lines(f"{lead_in}:\n{task['output']}")
            self._step_list.put(task, type=_NOTE, name=AUTHOR, output=words)
            sender = ""
        title = event.job.title if event.job and event.job.kind in ("routine", "schedule") else ""
        return self._note(event, "\n".join(filter(None, [title, sender]))) if title or sender else None

    def _note(self, event: Event, text: str) -> StepDict:
        return self._step_list.step(event, event.id, _NOTE, AUTHOR, output=as_plain_lines(text))

    def _describe_press(self, event: PersonSaid) -> str:
        """The event's own text is written for the model."""
        question = self._question
        if event.plan:
            return "You approved the plan."
        if question and event.nothing_to_add:
            return f"You chose “{question.go_on}”."
        if question and event.text in question.choices:
            return f"You chose “{event.text}”."
        if self._has_browser:
            return "You handed the browser back."
        if question and question.matching:
            return "You chose the columns."
        return _describe_help(question.need) if question and question.need else "You pressed a button."


def _describe_help(need: PageNeed) -> str:
    if need.kind == "captcha":
        return f"You chose another way into {need.origin}."
    return f"You gave {'a code' if need.kind == 'code' else 'your sign-in'} for {need.origin} privately."
