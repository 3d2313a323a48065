"""The agents' turns as folding steps, with what each said and did inside."""

from typing import Any

from chainlit.step import StepDict

from footwork.core import turn_heading
from footwork.core.event_wording import readable_code
from footwork.core.events import ActionDone, AgentSaid, CodeRan, Event, TextStreamed, TurnResumed, TurnStarted
from footwork.core.turn_heading import TurnHeading
from footwork.web.render.markdown import as_block, as_message, has_code, without_block
from footwork.web.render.plain_words import describe_action, describe_deed, with_spoken_names
from footwork.web.render.step_list import StepList

_LONGEST_OPEN_REPORT = 300
_SHOWN_EACH_TIME = ("web_surfer", "verifier")


def _marked_id(event: ActionDone | CodeRan) -> str:
    """Chainlit's own mark for an error is lost on a step that has ended, so the styles go by the id."""
    return event.id if event.ok else f"{event.id}-failed"


class AgentTurns:
    def __init__(self, step_list: StepList) -> None:
        self.is_recording = False
        self._step_list = step_list
        self._turns: dict[str, TurnStarted] = {}
        self._turn: TurnStarted | None = None
        self._headings: dict[str, TurnHeading] = {}
        """Of the turns that have had a step since the last message, by the id of that step."""
        self._agents: set[str] = set()
        self._anchor = ""
        self._is_unseen = False
        self._code: tuple[CodeRan, list[str]] | None = None
        """The code that has just run, and the files that it made."""
        self._draft: StepDict | None = None
        self._replies: dict[str, str] = {}
        """What was said in this run, as it was written, by the id of its step."""
        self._last_words: StepDict | None = None
        self._report: StepDict | None = None
        """How the turn before this one ended, if in words."""

    def start(self, turn: TurnStarted) -> None:
        self._agents.add(turn.agent)
        self._code = None
        if turn.lane:
            # Its step is made at once, so that the surfers stand in the order in which they were sent.
            self._turns[turn.id] = turn
            self._group(turn, turn)
            return
        self.discard_draft()
        # A coder who comes back only to give the answer is not "Writing code".
        is_back = any(earlier.agent == turn.agent for earlier in self._turns.values())
        self._is_unseen = turn.agent in _SHOWN_EACH_TIME or not is_back
        self._turn = self._turns[turn.id] = turn
        self._report, self._last_words = self._last_words, None
        self._settle(but=turn)

    def resume(self, event: TurnResumed) -> None:
        self.show(event)
        self._turn, self._last_words = self._turns.get(event.turn), None
        self._settle(but=self._turn)

    def break_at(self, message_id: str) -> None:
        """Turns start anew after each message, so that the chat reads in the order things happened."""
        self.discard_draft()
        self._settle()
        self._headings, self._anchor, self._is_unseen = {}, message_id, False

    def show(self, event: Event) -> None:
        """A turn is a step even when all it did was decide."""
        if self._is_unseen:
            self._group(event, self._turn)

    def did(self, deed: str) -> None:
        """For the heading of the turn that is under way."""
        if heading := self._headings.get(self._id_of(self._turn)):
            heading.deeds.add(deed)

    def in_words(self, text: str) -> str:
        return with_spoken_names(text, self._agents)

    def end(self, *, is_answered: bool) -> None:
        self._settle()
        if is_answered and (report := self._report) and len(report["output"]) > _LONGEST_OPEN_REPORT:
            # It says much the same as the answer that follows.
            self._step_list.remove_step(report)
            folded = {"type": "retrieval", "name": "Full report", "defaultOpen": False}
            self._step_list.put(report, id=f"{report['id']}-folded", **folded)
        self._turn = self._last_words = self._report = self._code = None
        self._turns, self._replies = {}, {}

    def wrote(self, event: TextStreamed | AgentSaid) -> None:
        output = as_message(self.in_words(event.text))
        if event.lane:
            self._child(event, event.id, "llm", "Said", output=output)
            return
        step_id = self._draft["id"] if self._draft else event.id
        self._draft = self._child(event, step_id, "llm", "Said", output=output)
        if isinstance(event, AgentSaid):
            self._last_words, self._draft = self._draft, None
            self._replies[step_id] = event.text
            if has_code(event.text):
                self.did(turn_heading.WROTE_CODE)

    def discard_draft(self) -> None:
        if self._draft:
            self._step_list.remove_step(self._draft)
            self._draft = None

    def remark(self, event: Event, text: str, step_id: str | None = None) -> None:
        self._child(event, step_id or event.id, "undefined", self.in_words(text))

    def acted(self, event: ActionDone) -> None:
        title, detail = describe_action(event)
        # Chainlit shows a step's picture only when the step has some text.
        self._child(event, _marked_id(event), "tool", title, output=detail or "\u00a0")
        self._step_list.screenshot(_marked_id(event), event.screenshot, title)
        self._last_words = self._code = None
        group = self._id_of(self._turn_of(event))
        self._headings[group].note_action(event)
        self._rename(group)

    def ran(self, event: CodeRan) -> None:
        for step_id, reply in reversed(self._replies.items()):
            if (rest := without_block(reply, event.code, "")) is not None:
                self._replies[step_id], step = rest, self._step_list.steps[step_id]
                if rest.strip():
                    self._step_list.put(step, output=as_message(self.in_words(rest)))
                else:
                    self._step_list.remove_step(step)
                break
        blocks = [as_block(readable_code(event.code), "python" if event.language == "python" else "bash")]
        blocks += [as_block(event.output, "output")] if event.output.strip() else []
        # "embedding" is a kind of step that Footwork has no other use for, so the styles can tell it apart.
        self._child(
            event, _marked_id(event), "embedding", describe_deed(event), output="\n".join(blocks), defaultOpen=False
        )
        self.did(turn_heading.RAN_CODE)
        self._last_words = self._report = None
        self._code = event, []

    def saved(self, name: str) -> None:
        if self._code:
            ran, files = self._code
            files.append(name)
            self._step_list.put(self._step_list.steps[_marked_id(ran)], name=describe_deed(ran, files))

    def _turn_of(self, event: Event) -> TurnStarted | None:
        return self._turns.get(event.lane or "", self._turn)

    def _outer(self, turn: TurnStarted | None) -> TurnStarted | None:
        return self._turns.get(turn.inside or "") if turn else None

    def _id_of(self, turn: TurnStarted | None) -> str:
        return f"{self._anchor}-{turn.id if turn else ''}-turn"

    def _settle(self, but: TurnStarted | None = None) -> None:
        """Every turn is over, but for this one and those that it is inside."""
        under_way = set()
        while but:
            under_way.add(self._id_of(but))
            but = self._outer(but)
        for group, heading in self._headings.items():
            if not heading.is_over and group not in under_way:
                heading.is_over = True
                self._rename(group)

    def _words(self, group: str) -> str:
        return self._headings[group].words + (" (scripted)" if self._step_list.scripted else "")

    def _rename(self, group: str) -> None:
        if (step := self._step_list.steps[group])["name"] != (name := self._words(group)):
            self._step_list.put(step, name=name)

    def _group(self, event: Event, turn: TurnStarted | None) -> str:
        if (group := self._id_of(turn)) not in self._headings:
            fields: dict[str, Any] = {}
            if outer := self._outer(turn):
                fields["parentId"] = self._group(event, outer)
                self._headings[fields["parentId"]].deeds.add(turn_heading.TEAMED_UP)
            heading = self._headings[group] = TurnHeading(turn, is_recording=self.is_recording)
            fields["metadata"] = {"avatarName": heading.avatar}
            self._step_list.step(event, group, "run", self._words(group), **fields)
        self._is_unseen = False
        return group

    def _child(self, event: Event, step_id: str, kind: str, name: str, **fields: Any) -> StepDict:
        group = self._group(event, self._turn_of(event))
        return self._step_list.step(event, step_id, kind, name, parentId=group, **fields)
