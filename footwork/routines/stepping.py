"""Doing one step after another, and checking each."""

from collections.abc import Sequence
from urllib.parse import quote

from footwork.browser.errors import ActionError
from footwork.browser.places import contents_of, place_of, standing
from footwork.browser.target import Target
from footwork.core.traces import Standing
from footwork.policy.addresses import origin_of
from footwork.routines.checks import Entry, StepError, judge, standing_before
from footwork.routines.escort import Escort
from footwork.routines.fields import enter, holds
from footwork.routines.hands import DeclinedStepError, Hands, Repair
from footwork.routines.naming import aimed_at
from footwork.routines.pages import is_page, page_of
from footwork.routines.readings import in_address, readings
from footwork.routines.routine import AIMED, OPENING, Step
from footwork.routines.signing_in import sign_in
from footwork.routines.templates import filled, fits, key_of, names_in

_ENTERING = ("type", "choose", "tick", "upload")
_CLICKS = {"click": "single", "double_click": "double", "right_click": "right"}


class Stepper:
    def __init__(self, hands: Hands, escort: Escort, values: dict[str, str], repair: Repair | None) -> None:
        self.read: dict[str, str] = {}
        self.reply = ""
        self._hands = hands
        self._session = hands.session
        self._escort = escort
        self._values = values
        self._repair = repair
        self._entries: dict[str, Entry] = {}
        """What has been filled in since the last press, by ref."""

    async def do(self, step: Step, following: Sequence[Step]) -> Step:
        """Returns the step, or what a repair has made of it."""
        self._escort.begin(step)
        if step.do in OPENING:
            await self._open(step, following[0] if following else None)
        elif step.do == "sign_in":
            await self._sign_in(step)
        elif step.do == "read":
            await self._read(step)
        elif step.do not in AIMED and not step.role:
            await self._act_and_check(step, None)
        else:
            step, target = await self._find(step)
            if target:
                await self._act_and_check(step, target)
        return step

    async def _open(self, step: Step, following: Step | None) -> None:
        hands, session = self._hands, self._session
        is_whole = step.value.startswith("{{") and len(names_in(step.value)) == 1 and step.value.endswith("}}")
        quoted = {key: value.strip() if is_whole else quote(value, safe="") for key, value in self._values.items()}
        address = filled(step.value, quoted)
        self._entries.clear()
        if step.writes:
            await self._escort.announce_write()
        try:
            await hands.perform("navigate", url=address, new_tab=step.do == "open_tab")
        except DeclinedStepError:
            raise
        except StepError:
            if not (session.current and session.tab.dialog and session.tab.dialog.type == "beforeunload"):
                raise
        if session.current and session.tab.dialog and session.tab.dialog.type == "beforeunload":
            # The replay before this one left a form half filled in.
            await session.replace_tab()
            await hands.perform("navigate", url=address)
        if following and following.do == "sign_in":
            return
        expected = step.leads_to or page_of(address).replace("{{", "")
        signed_in = not self._is_on(expected) and await sign_in(hands, self._escort, Step(do="sign_in"), self._values)
        if signed_in and not self._is_on(expected):
            await hands.perform("navigate", url=address)
        if step.writes or not self._is_on(expected) or step.says:
            await self._check(step.model_copy(update={"leads_to": expected}), Standing(), "")

    def _is_on(self, page: str) -> bool:
        return is_page(page, self._values, self._session.url or "")

    async def _sign_in(self, step: Step) -> None:
        """Its value is the page of the form."""
        hands = self._hands
        is_there = (await standing(self._session)).asks_password or bool(step.value and self._is_on(step.value))
        if not is_there and step.via:
            for role in ("link", "button"):
                _, way_in = await hands.find(Step(do="click", role=role, label=step.via), self._values, seconds=0)
                if way_in:
                    await hands.perform("click", ref=way_in.control.ref)
                    is_there = True
                    break
        url = self._session.url or ""
        if is_there and step.value and not step.via and origin_of(url) != origin_of(step.value):
            raise StepError(f"It led to {origin_of(url)} and not to {origin_of(step.value)}.")
        if is_there:
            await sign_in(hands, self._escort, step, self._values)

    async def _find(self, step: Step) -> tuple[Step, Target | None]:
        count, target = await self._hands.find(step, self._values, seconds=0 if step.optional else None)
        if target or (step.optional and not count):
            return step, target
        why = f"{count} controls fit it." if count else "The page has no such control."
        # A record that is not there is no fault of the routine's, and another must not be taken for it.
        view = await self._hands.look() if self._repair and not step.naming_inputs else None
        if self._repair is None or view is None:
            raise StepError(why)
        shown = step.model_copy(update={"value": filled(step.value, self._values)})
        if not (ref := await self._repair(shown, why, view)):
            raise StepError(why)
        try:
            target = await Target.find(self._session, ref)
        except ActionError:
            raise StepError(why) from None
        self._escort.is_repaired = True
        place = await place_of(self._session, target)
        aim = aimed_at(place, {}) if place else None
        return step.model_copy(update=aim or {}), target

    async def _act_and_check(self, step: Step, target: Target | None) -> None:
        session, escort = self._session, self._escort
        is_checked = step.writes or step.do not in _ENTERING or bool(step.leads_to or step.says)
        before = await standing_before(session, step) if is_checked else Standing()
        page, loads = session.url or "", session.traffic.loads
        if step.writes or (step.do not in _ENTERING and step.role != "radio"):
            await self._check_entries()
        # A field that saves itself has nothing to save when it holds the value already.
        if step.writes and target and await holds(step, target, filled(step.value, self._values)):
            return
        if step.writes and not escort.can_announce_late:
            await escort.announce_write()
        session.traffic.posts.clear()
        try:
            await self._act(step, target)
        except DeclinedStepError:
            raise
        except StepError:
            if escort.requests:
                # The site's answer tells more, such as that it refused.
                verdict = await judge(session, step, self._values, before, escort.requests, page)
                if verdict.error and verdict.error.refused:
                    raise verdict.error from None
            raise
        finally:
            # With other values, a press's write may have looked harmless.
            record = session.writes.record
            escort.sent |= step.writes and step.do not in _ENTERING and record.passed > 0 and not record.declined
            if escort.failure:
                raise escort.failure
        if (step.do not in _ENTERING and step.role != "radio") or loads != session.traffic.loads:
            # A press may rightly change a field, as choosing a suggestion does.
            self._entries.clear()
        if is_checked or escort.sent:
            await self._check(step, before, page)

    async def _act(self, step: Step, target: Target | None) -> None:
        hands, value = self._hands, filled(step.value, self._values)
        seen = step.writes and self._escort.may_be_asked
        ref = target.control.ref if target else None
        if target and step.do in _ENTERING:
            if entry := await enter(hands, step, target, value, seen=seen):
                self._entries[target.control.ref] = entry
        elif target and step.do in _CLICKS:
            await hands.use("click", target, seen=seen, how=_CLICKS[step.do])
            if step.role == "radio":
                self._entries[target.control.ref] = entry = Entry(target, "yes", target.control.name)
                entry.check((await contents_of([target]))[0])
        elif step.do in ("hover", "download"):
            await hands.perform(step.do, seen=seen, ref=ref)
        elif step.do == "press":
            await hands.perform("press", seen=seen or value not in ("Enter", "Tab", "Escape"), key=value)
        elif step.do in ("accept", "dismiss"):
            dialog = self._session.tab.dialog if self._session.current else None
            if dialog and step.label and not fits(step.label, self._values, dialog.message):
                raise StepError(f"The page asks something else: {dialog.message}")
            await hands.perform("dialog", accept=step.do == "accept", text=value if step.value else None)
        elif step.do in ("tab", "close_tab"):
            await hands.perform("tab", number=int(value), close=step.do == "close_tab")
        elif step.do == "back":
            await hands.perform("back")
        else:
            await hands.perform("wait", text=value, gone=step.do == "wait_until_gone", seconds=self._session.timeout)

    async def _check_entries(self) -> None:
        """A page can change one field when another is filled in."""
        entries = list(self._entries.values())
        for entry, held in zip(entries, await contents_of([each.field for each in entries]), strict=True):
            entry.check(held)

    async def _check(self, step: Step, before: Standing, page: str) -> None:
        session, escort = self._session, self._escort
        error = None
        async for _ in self._hands.patiently():
            verdict = await judge(session, step, self._values, before, escort.requests, page)
            error = verdict.error
            is_asking = session.current is not None and session.tab.dialog is not None
            record = session.writes.record
            # What was taught as a write may since be known as a redraw, an early upload, a read or tracking.
            is_harmless = step.do in _ENTERING or not record.intent.may_change
            has_sent = escort.sent or (is_harmless and (record.left != "nothing" or bool(record.dropped)))
            if not error and step.writes and not has_sent and not is_asking:
                sent = "only what looks like a read" if record.fetched else "nothing"
                error = StepError(f"The page sent {sent}.")
            elif not verdict.may_change:
                self.reply = verdict.reply if escort.sent else self.reply
                break
        if error:
            if step.writes and session.writes.record.fetched:
                # The site may have acted on that read, so the row must not be sent again unasked.
                await escort.note_sent()
            raise error

    async def _read(self, step: Step) -> None:
        found: set[str] = set()
        async for _ in self._hands.patiently():
            if step.role == "address":
                shown = in_address(self._session.url or "")
            else:
                shown = readings((await standing(self._session, lines=0)).lines or [])
            found = {
                each.value
                for each in shown
                if each.role == (step.role or "text")
                and fits(step.label, self._values, each.label)
                and (not step.near or any(fits(step.near, self._values, cell) for cell in each.row))
            }
            if len(found) == 1:
                self.read[key_of(step.value)] = found.pop()
                return
        label = filled(step.label, self._values)
        raise StepError(f"The page shows {len(found) or 'no'} values for '{label}'.")
