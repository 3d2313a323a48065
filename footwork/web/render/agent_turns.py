"""The agents' turns as folding steps, with what each said and did inside."""

from typing import Any

from chainlit.step import StepDict

from footwork.core.event_wording import describe_code, readable_code
from footwork.core.events import ActionDone, AgentSaid, CodeRan, Event, TextStreamed, TurnResumed, TurnStarted
from footwork.core.wording import capitalized, count
from footwork.web.render.markdown import as_block, as_message, as_plain_text, without_block
from footwork.web.render.step_list import AUTHOR, StepList

_LONGEST_OPEN_REPORT = 300
_KNOWN_BY_TITLE = ("web_surfer", "verifier")
_MOVED = "*The code is below, with its output.*"


def _marked_id(event: ActionDone | CodeRan) -> str:
    """Chainlit's own mark for an error is lost on a step that has ended, so the styles go by the id."""
    return event.id if event.ok else f"{event.id}-failed"


class AgentTurns:
    def __init__(self, step_list: StepList) -> None:
        self._step_list = step_list
        self._turns: dict[str, TurnStarted] = {}
        self._turn: TurnStarted | None = None
        self._groups: dict[str, StepDict] = {}
        """The steps of the turns that have had one since the last message."""
        self._anchor = ""
        self._is_unseen = False
        self._actions: dict[str, int] = {}
        self._draft: StepDict | None = None
        self._replies: dict[str, str] = {}
        """What was said in this run, as it was written, by the id of its step."""
        self._last_words: StepDict | None = None
        self._report: StepDict | None = None
        """How the turn before this one ended, if in words."""

    def start(self, turn: TurnStarted) -> None:
        if turn.lane:
            # Its step is made at once, so that the surfers stand in the order in which they were sent.
            self._turns[turn.id] = turn
            self._group(turn, turn)
            return
        self.discard_draft()
        # A coder who comes back only to give the answer is not "Writing code".
        is_back = any(earlier.agent == turn.agent for earlier in self._turns.values())
        self._is_unseen = turn.agent in _KNOWN_BY_TITLE or not is_back
        self._turn = self._turns[turn.id] = turn
        self._report, self._last_words = self._last_words, None

    def resume(self, event: TurnResumed) -> None:
        self.show(event)
        self._turn, self._last_words = self._turns.get(event.turn), None

    def break_at(self, message_id: str) -> None:
        """Turns start anew after each message, so that the chat reads in the order things happened."""
        self.discard_draft()
        self._groups, self._anchor, self._is_unseen = {}, message_id, False

    def show(self, event: Event) -> None:
        """A turn is a step even when all it did was decide."""
        if self._is_unseen:
            self._group(event, self._turn)

    def end(self, *, is_answered: bool) -> None:
        if is_answered and (report := self._report) and len(report["output"]) > _LONGEST_OPEN_REPORT:
            # It says much the same as the answer that follows.
            self._step_list.remove_step(report)
            folded = {"type": "retrieval", "name": "Full report", "defaultOpen": False}
            self._step_list.put(report, id=f"{report['id']}-folded", **folded)
        self._turn = self._last_words = self._report = None
        self._turns, self._replies = {}, {}

    def wrote(self, event: TextStreamed | AgentSaid) -> None:
        if event.lane:
            self._child(event, event.id, "llm", "Said", output=as_message(event.text))
            return
        step_id = self._draft["id"] if self._draft else event.id
        self._draft = self._child(event, step_id, "llm", "Said", output=as_message(event.text))
        if isinstance(event, AgentSaid):
            self._last_words, self._draft = self._draft, None
            self._replies[step_id] = event.text

    def discard_draft(self) -> None:
        if self._draft:
            self._step_list.remove_step(self._draft)
            self._draft = None

    def remark(self, event: Event, text: str, step_id: str | None = None) -> None:
        self._child(event, step_id or event.id, "undefined", text)

    def acted(self, event: ActionDone) -> None:
        # Chainlit shows a step's picture only when the step has some text.
        detail = as_plain_text(event.detail) or "\u00a0"
        self._child(event, _marked_id(event), "tool", event.title, output=detail)
        self._step_list.screenshot(_marked_id(event), event.screenshot, event.title)
        self._last_words = None
        turn = self._turn_of(event)
        group = self._group(event, turn)
        actions = self._actions[group["id"]] = self._actions.get(group["id"], 0) + 1
        self._step_list.put(group, name=f"{self._title(turn)} · {count(actions, 'step')}")

    def ran(self, event: CodeRan) -> None:
        for step_id, reply in reversed(self._replies.items()):
            if (rest := without_block(reply, event.code, _MOVED)) is not None:
                self._replies[step_id] = rest
                self._step_list.put(self._step_list.steps[step_id], output=as_message(rest))
                break
        blocks = [as_block(readable_code(event.code), "python" if event.language == "python" else "bash")]
        blocks += [as_block(event.output, "output")] if event.output.strip() else []
        # "embedding" is a kind of step that Footwork has no other use for, so the styles can tell it apart.
        self._child(event, _marked_id(event), "embedding", describe_code(event), output="\n".join(blocks))
        self._last_words = self._report = None

    def _turn_of(self, event: Event) -> TurnStarted | None:
        return self._turns.get(event.lane or "", self._turn)

    def _title(self, turn: TurnStarted | None) -> str:
        title = turn.title if turn else AUTHOR
        if turn and turn.agent not in _KNOWN_BY_TITLE:
            name = turn.agent.replace("_", " ").strip()
            title = f"{capitalized(name)}: {title}"
        return title + (" (scripted)" if self._step_list.scripted else "")

    def _group(self, event: Event, turn: TurnStarted | None) -> StepDict:
        key = turn.id if turn else ""
        if key not in self._groups:
            outer = self._turns.get(turn.inside or "") if turn else None
            fields: dict[str, Any] = {"parentId": self._group(event, outer)["id"]} if outer else {}
            fields["metadata"] = {"avatarName": turn.agent if turn else AUTHOR}
            step_id = f"{self._anchor}-{key}-turn"
            self._groups[key] = self._step_list.step(event, step_id, "run", self._title(turn), **fields)
        self._is_unseen = False
        return self._groups[key]

    def _child(self, event: Event, step_id: str, kind: str, name: str, **fields: Any) -> StepDict:
        return self._step_list.step(
            event, step_id, kind, name, parentId=self._group(event, self._turn_of(event))["id"], **fields
        )
