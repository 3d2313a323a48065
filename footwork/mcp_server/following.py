"""Waiting on one chore for a client, over as many calls as it takes, and putting its cards to the person."""

import asyncio
from contextlib import aclosing, suppress

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.core.event_wording import describe_approval, describe_code, describe_value, hidden_first
from footwork.core.events import (
    ActionDone,
    ApprovalAnswered,
    ApprovalAsked,
    CodeRan,
    Event,
    FileSaved,
    Notice,
    TurnStarted,
)
from footwork.mcp_server.client import Client
from footwork.service.run_handle import RunHandle
from footwork.service.run_state import RunState

_SECONDS_FOR_THE_PERSON = 10
"""How long a call waits for an answer in the chat, before it says again what the run waits for."""
_SECONDS_TO_MOVE = 3
_SECONDS_BETWEEN_LOOKS = 0.1


class Following:
    """It goes with the chore into the next run, when the person takes that up in the chat."""

    def __init__(self, chats: Chats, handle: RunHandle) -> None:
        self.handle = handle
        self._chats = chats
        self._events_reported = 0
        self._told = ""
        """The id of the card or the question that the client was last given."""
        self._form: asyncio.Task[None] | None = None
        self._form_about = ""

    @property
    def has_form(self) -> bool:
        return self._form is not None and not self._form.done()

    async def state(self) -> RunState:
        state = await self.handle.state()
        while state.next_run and state.status not in ("done", "incomplete"):
            self.handle, self._events_reported = RunHandle(self._chats, self.handle.chat_id, state.next_run), 0
            state = await self.handle.state()
        return state

    async def wait(self, client: Client, until: float) -> RunState:
        """Until it ends or needs somebody, or the loop's clock says `until`."""
        loop = asyncio.get_running_loop()
        patient_until, put_to_person = loop.time() + _SECONDS_FOR_THE_PERSON, ""
        moved_by = None
        while True:
            # Noted first, or a card that the form answers meanwhile would seem to be left waiting.
            had_form = self.has_form
            state = await self.state()
            await self._report(client)
            asked = state.card or state.question
            if state.card and state.card.id != put_to_person and client.can_ask and await self.is_here():
                put_to_person = state.card.id
                self._show_form(state.card, state.link, client)
            if asked:
                is_due = asked.id != self._told or loop.time() >= patient_until
                is_over = is_due and not (had_form or self.has_form)
            elif state.status == "stopped" and self._told:
                # An answer in the chat stops the run here, and starts the next one there a moment later.
                moved_by = moved_by or loop.time() + _SECONDS_TO_MOVE
                is_over = loop.time() >= moved_by
            else:
                is_over, self._told = state.status != "running", ""
            if is_over or loop.time() >= until:
                self._told = asked.id if asked else ""
                return state
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    async def answer(self, text: str) -> None:
        state = await self.state()
        if state.card:
            raise FootworkError(f"This run waits for an approval, which only the person can give, at {state.link}")
        if not state.question:
            raise FootworkError("This run waits on no question; call get_result to see where it stands.")
        await self.handle.reply(self._told or state.question.id, text)
        self._told = ""

    async def stop(self) -> None:
        await self.state()
        self._told = ""
        await self.handle.stop()

    async def close(self) -> None:
        if self._form:
            self._form.cancel()
            await asyncio.wait([self._form])

    async def is_here(self) -> bool:
        """Whether it is under way in this process."""
        return (await self._chats.open(self.handle.chat_id)).run is not None

    async def _report(self, client: Client) -> None:
        chat = await self._chats.open(self.handle.chat_id)
        events = [each for each in chat.log.shown if each.run == self.handle.run]
        new, self._events_reported = events[self._events_reported :], len(events)
        for doing in filter(None, map(_in_words, new)):
            await client.report(doing)

    def _show_form(self, card: ApprovalAsked, link: str, client: Client) -> None:
        """It outlives the call, since a person may take longer to read it than a client waits."""
        if not (self.has_form and self._form_about == card.id):
            self._form = asyncio.create_task(_ask(self.handle, card, link, client))
            self._form_about = card.id
            # Whoever is shown the form needs no message about it.
            self._chats.notifier.note_looking(self._form, self.handle.chat_id)
            self._form.add_done_callback(lambda form: self._chats.notifier.note_looking(form, None))


async def _ask(handle: RunHandle, card: ApprovalAsked, link: str, client: Client) -> None:
    asking = asyncio.create_task(client.approves(f"{_whole(card)}\nYou can also see it, and answer, at {link}"))
    answered_elsewhere = asyncio.create_task(_until_answered(handle, card))
    try:
        await asyncio.wait([asking, answered_elsewhere], return_when=asyncio.FIRST_COMPLETED)
        if asking.done() and (approve := asking.result()) is not None:
            # It may have been answered in the chat just now. If it cannot be stored, the run's end says so.
            with suppress(FootworkError):
                await handle.decide(card.id, approve=approve)
    finally:
        asking.cancel()
        answered_elsewhere.cancel()
        await asyncio.gather(asking, answered_elsewhere, return_exceptions=True)


async def _until_answered(handle: RunHandle, card: ApprovalAsked) -> None:
    async with aclosing(handle.events()) as events:
        async for event in events:
            if isinstance(event, ApprovalAnswered) and event.approval == card.id:
                return


def _whole(card: ApprovalAsked) -> str:
    """With all the details that the chat's card folds away."""
    details = ["Details:", *map(describe_value, hidden_first(card.details))] if card.details else []
    return "\n".join([describe_approval(card.model_copy(update={"details": []})), *details])


def _in_words(event: Event) -> str:
    match event:
        case TurnStarted(title=text) | ActionDone(title=text) | Notice(text=text):
            return text
        case CodeRan():
            return describe_code(event)
        case FileSaved():
            return f"Saved {event.name}"
        case ApprovalAsked():
            return "A change needs approval"
        case ApprovalAnswered():
            return "Not approved" if event.decision == "declined" else "Approved"
    return ""
