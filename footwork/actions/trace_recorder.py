"""Leave a description of each action in its event, from which a routine can be made."""

from contextlib import suppress

from footwork.actions.click_hover_drag import ClickAt
from footwork.actions.login_placeholders import placeholder_in
from footwork.browser.errors import ActionError
from footwork.browser.input.target import Target
from footwork.browser.observe.control_lines import without_cards
from footwork.browser.observe.locators import page_state, place_of
from footwork.browser.session import BrowserSession
from footwork.core.arguments import Arguments
from footwork.core.traces import Trace, TracedLine

_MOST_LINES = 200
_PRESSES = ("click", "click_at", "press")


class TraceRecorder:
    def __init__(self, session: BrowserSession) -> None:
        self._session = session
        self._lines: list[TracedLine] | None = None
        self._loads = 0
        self._posts: list[object] = []
        self._had_written = False

    async def begin(self, tool: str, call: Arguments, aimed_at: Target | None) -> Trace:
        """Describe the action, once it is approved and before it is done."""
        session, secrets = self._session, self._session.oversight.secrets
        record, tab = session.writes.record, session.current
        # Reading begins no record of its own, and answering an alert carries on the one before.
        self._loads, self._had_written = session.traffic.loads, record.wrote and tool not in _PRESSES
        self._posts = list(session.traffic.posts)
        trace = Trace(page=secrets.hide_in_address(session.url or ""))
        trace.dialog = without_cards(secrets.hide(tab.dialog.message)) if tab and tab.dialog else ""
        trace.in_consent, trace.changes = record.intent.control.in_consent, record.intent.may_change
        if isinstance(call, ClickAt):
            trace.place = await place_of(session, (call.x, call.y))
        elif tool != "scroll" and (ref := getattr(call, "ref", None)):
            with suppress(ActionError):
                trace.place = await place_of(session, aimed_at or await Target.find(session, ref))
        for name, value in call.model_dump(exclude={"ref", "commits"}, exclude_none=True).items():
            trace.given[name] = value if isinstance(value, bool | list) else str(value)
        if self._is_secret(tool, trace):
            trace.given = {"secret": True}
        return trace

    def _is_secret(self, tool: str, trace: Trace) -> bool:
        session = self._session
        text = " ".join(map(str, trace.given.values()))
        if tool == "type" and placeholder_in(text):
            return False
        if tool == "press" and len(text.removeprefix("Shift+")) == 1 and session.latest:
            return session.latest.is_focused_on_secret
        is_hidden = tool == "type" and (trace.place is None or trace.place.secret)
        return is_hidden or without_cards(session.oversight.secrets.hide(text)) != text

    def note_effects(self, trace: Trace) -> None:
        trace.wrote = self._session.writes.record.wrote and not self._had_written
        trace.loaded = self._session.traffic.loads != self._loads

    async def end(self, trace: Trace, *, looks: bool) -> None:
        self.note_effects(trace)
        replies = [each.existing_response for each in self._session.traffic.posts if each not in self._posts]
        trace.was_refused = trace.wrote and bool(replies) and all(each and each.status >= 400 for each in replies)
        if not looks:
            return
        trace.after = after = await page_state(self._session, _MOST_LINES)
        after.errors, after.notices = (list(map(without_cards, each)) for each in (after.errors, after.notices))
        for line in after.lines or ():
            line.text, line.label, line.row = map(without_cards, (line.text, line.label, line.row))
        if after.lines == self._lines:
            after.lines = None
        else:
            self._lines = after.lines
