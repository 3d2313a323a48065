"""What each action leaves behind: the page's text as evidence for quotes, and a trace from which a routine is made."""

import asyncio
import json
from contextlib import suppress

from footwork.actions.action import ActionContext
from footwork.actions.click_hover_drag import ClickAt
from footwork.actions.login_placeholders import placeholder_in
from footwork.browser.errors import ActionError
from footwork.browser.input.markdown_input import LONGEST_MARKDOWN, RichText
from footwork.browser.input.target import Target
from footwork.browser.observe import screenshots
from footwork.browser.observe.answers import answer_to, await_socket_reply
from footwork.browser.observe.locators import page_state, place_of
from footwork.browser.observe.snapshot import Observation
from footwork.browser.observe.view_as_text import without_cards
from footwork.browser.observe.whole_page import VisibleText, visible_text
from footwork.browser.session import BrowserSession
from footwork.core.arguments import Arguments
from footwork.core.traces import PageState, Trace, TracedLine
from footwork.evidence.links import addresses_in, page_key
from footwork.evidence.pages_read import Evidence, Links, OwnWords, Reading
from footwork.evidence.quote_match import words_of_address
from footwork.policy.addresses import site_name
from footwork.policy.known_passwords import HIDDEN

_TOO_LONG_TO_REPEAT = 100_000
_MOST_LINES = 200
_PRESSES = ("click", "click_at", "press")


class EvidenceRecorder:
    def __init__(self, session: BrowserSession, evidence: Evidence) -> None:
        self._session = session
        self._evidence = evidence
        self._document = self._long_document = ""
        self._screen: object = None
        self._is_whole = False
        self._links: set[str] = set()
        self._asked_for = self._keys = ""

    def record_input(self, context: ActionContext) -> None:
        """Keep the agent's own words. Called before the page is looked at, so that its echo is known for one."""
        tool, given, site = context.action.name, context.arguments.model_dump(), ""
        own: list[str] = []
        self._keys = self._keys + given["key"].replace("Space", " ") * (given["count"] or 1) if tool == "press" else ""
        self._asked_for = given["url"] if tool == "navigate" else ""
        if tool in ("type", "edit", "dialog") and not (context.target and context.target.control.secret):
            text = given["new"] if tool == "edit" else given["text"] or ""
            # Rich text shows the words without their markup.
            is_rich = tool != "dialog" and context.target and context.target.control.entry == "lines"
            own = [
                *dict.fromkeys([text, RichText.of(text).words if is_rich and len(text) <= LONGEST_MARKDOWN else text])
            ]
        elif tool == "press" and not (self._session.latest and self._session.latest.is_focused_on_secret):
            own = [self._keys[-200:]]
        elif tool == "navigate" and page_key(given["url"]) not in self._links:
            own = words_of_address(self._session.oversight.secrets.hide(given["url"]))
        elif tool == "search":
            own, site = [given["query"]], site_name(self._session.url or "")
            if found := set(addresses_in(context.result)) - set(addresses_in(given["query"])):
                self._links |= set(map(page_key, found))
                self._evidence.add(Links(addresses=[self._masked(address) for address in sorted(found)]))
                own = []
        if any(own):
            address = self._masked(self._asked_for)
            self._evidence.add(OwnWords(texts=[self._masked(text) for text in own], site=site, address=address))

    async def record_page(self, seen: Observation | None, picture: bytes = b"", *, thorough: bool = False) -> None:
        """`thorough` is for when the agent has been through the whole page, which may have changed off screen.

        `picture` is the one that a step already has of this view.
        """
        session = self._session
        if not seen or not session.current or not session.url or session.tab.shows_error:
            return
        screen = (seen.url, seen.page.document_id, [(item.text, item.name, item.box) for item in seen.page.items])
        is_new = screen != self._screen
        thorough &= seen.page.document_id != self._long_document
        if seen.page.document_id == self._document:
            # The address was refused, or was a download, so it is no other name for this page.
            self._asked_for = ""
        self._document = seen.page.document_id
        shown = await visible_text(session, thorough=thorough) if (is_new or thorough) and not seen.dialog else None
        if shown and session.current and session.tab.url == seen.url:
            self._screen, self._is_whole = screen, shown.is_whole
            if thorough and len(shown.text) > _TOO_LONG_TO_REPEAT:
                self._long_document = seen.page.document_id
            await asyncio.to_thread(self._keep, seen, shown, picture, pictured=is_new, loaded=not session.tab.error)
        self._asked_for = ""

    async def record_whole_page(self) -> None:
        if not self._is_whole:
            await self.record_page(self._session.latest, thorough=True)

    async def record_document(self, name: str, title: str, text: str) -> None:
        def keep() -> None:
            url = self._session.oversight.secrets.hide_in_address(name)
            kept = self._evidence.keep(self._masked(text))
            self._evidence.add(Reading(kind="document", url=url, title=self._masked(title), text=kept))

        await asyncio.to_thread(keep)

    def _keep(self, seen: Observation, shown: VisibleText, picture: bytes, *, pictured: bool, loaded: bool) -> None:
        evidence, secrets = self._evidence, self._session.oversight.secrets
        self._links |= set(map(page_key, shown.links))
        reading = Reading(
            kind="page",
            url=secrets.hide_in_address(seen.url),
            asked_for=secrets.hide_in_address(self._asked_for),
            title=self._masked(seen.page.title),
            loaded=loaded,
            text=evidence.keep(self._masked(shown.text)),
            links=evidence.keep(secrets.hide("\n".join(shown.links))),
        )
        on_screen = "".join(word for word, _ in shown.words)
        if pictured and seen.screenshot and HIDDEN not in on_screen and self._masked(on_screen) == on_screen:
            reading.words = evidence.keep(json.dumps(shown.words))
            reading.picture = evidence.keep_picture(
                picture or screenshots.for_person(seen.screenshot, seen.page.items, None)
            )
        evidence.add(reading)

    def _masked(self, text: str) -> str:
        return without_cards(self._session.oversight.secrets.hide(text))


def note_botched(context: ActionContext) -> None:
    """The action failed and yet had an effect, so a routine cannot simply leave it out."""
    context.ok = False
    if context.trace:
        context.trace.is_botched = True


class TraceRecorder:
    def __init__(self, session: BrowserSession) -> None:
        self._session = session
        self._lines: list[TracedLine] | None = None
        self._state = PageState()
        self._loads = self._sign_ins = 0
        self._posts: list[object] = []
        self._had_written = False

    async def begin(self, tool: str, call: Arguments, aimed_at: Target | None) -> Trace:
        """Describe the action, once it is approved and before it is done."""
        session, secrets = self._session, self._session.oversight.secrets
        record, tab = session.writes.record, session.current
        # Reading begins no record of its own, and answering an alert carries on the one before.
        self._loads, self._had_written = session.traffic.loads, record.wrote and tool not in _PRESSES
        self._posts, self._sign_ins = list(session.traffic.posts), session.writes.http_sign_in.pages_signed_in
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
        if tool == "press" and len(str(trace.given["key"]).removeprefix("Shift+")) == 1 and session.latest:
            return session.latest.is_focused_on_secret
        is_hidden = tool in ("type", "edit") and (trace.place is None or trace.place.secret)
        return is_hidden or without_cards(session.oversight.secrets.hide(text)) != text

    def note_effects(self, trace: Trace) -> None:
        trace.wrote = self._session.writes.record.wrote and not self._had_written
        trace.loaded = self._session.traffic.loads != self._loads
        trace.signed_in = self._session.writes.http_sign_in.pages_signed_in != self._sign_ins

    def end_as_before(self, trace: Trace) -> None:
        """For an action after which the page says what it said."""
        self.note_effects(trace)
        trace.after = self._state.model_copy(update={"lines": None})

    async def end(self, trace: Trace, *, looks: bool) -> None:
        self.note_effects(trace)
        replies = [each.existing_response for each in self._session.traffic.posts if each not in self._posts]
        trace.was_refused = trace.wrote and bool(replies) and all(each and each.status >= 400 for each in replies)
        if not looks:
            return
        record = self._session.writes.record
        if trace.wrote and not record.is_persons:
            await await_socket_reply(self._session, record.changes)
        trace.answer = (await answer_to(self._session, record.changes)).shape if trace.wrote else ""
        self._state = trace.after = after = await page_state(self._session, _MOST_LINES)
        after.errors, after.notices = (list(map(without_cards, each)) for each in (after.errors, after.notices))
        after.remarks = [each.model_copy(update={"text": without_cards(each.text)}) for each in after.remarks]
        # What a form holds matters only once it has been sent.
        fields = after.fields if record.wrote else None
        after.fields = fields and [(label, without_cards(value)) for label, value in fields]
        for line in after.lines or ():
            line.text, line.label, line.row = map(without_cards, (line.text, line.label, line.row))
        if after.lines == self._lines:
            after.lines = None
        else:
            self._lines = after.lines
