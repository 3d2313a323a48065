"""Keeping each open browser tab in step with its chat. A tab comes and goes, and the run never notices."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, cast
from weakref import WeakValueDictionary

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.core.events import Decision, Event, RunStarted, TextStreamed, new_id
from footwork.policy.region import Region
from footwork.runs.approvals import OnlyAgreedError
from footwork.runs.budget import describe_spend
from footwork.runs.chat import Chat
from footwork.runs.inbox import LONGEST_MESSAGE, MOST_ATTACHMENTS, Attachment, check_message_size
from footwork.runs.private_messages import Draft
from footwork.runs.team_work import TEAM_IS_GONE
from footwork.teams.catalog import DEFAULT_TEAM
from footwork.web.auth.page_key import PageKeys
from footwork.web.chainlit_patches import TabSocket
from footwork.web.past_chats import PastChats, as_thread
from footwork.web.render.status_bar import StatusBar
from footwork.web.render.step_list import LatestSteps, StepChanges
from footwork.web.render.transcript import Transcript
from footwork.web.shared_chat_page import why_not_open

if TYPE_CHECKING:
    from chainlit.element import ElementDict

# On a phone there is no side bar to wait for.
_SECONDS_FOR_SIDE_BAR = 10
# A fast model writes more often than a page can redraw.
_SECONDS_BETWEEN_DRAFTS = 0.04


class OpenTabs:
    """Every user's connected tabs."""

    def __init__(self, own_chats: Callable[[], Chats], past_chats: PastChats, page_keys: PageKeys) -> None:
        self._own_chats, self._past_chats, self._page_keys = own_chats, past_chats, page_keys
        self._tabs: dict[str, OpenTab] = {}
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def tab_of(self, socket: TabSocket, *, anew: bool = False) -> "OpenTab":
        """Opens it if need be: what was typed or pressed while offline comes before the page says that it is back."""
        # A tab's events keep their order while it is being opened.
        async with self._locks.setdefault(socket.id, asyncio.Lock()):
            if anew:
                self.close(socket)
            if not (tab := self._tabs.get(socket.id)):
                chats = self._own_chats()
                is_admin = await asyncio.to_thread(lambda: chats.user.is_admin)
                chat = await chats.open(socket.chat_id)
                await chat.log.reread()
                ticket = self._page_keys.ticket_for(socket.chat_id)
                starters = await asyncio.to_thread(_starters_of, chats, {chat.team, socket.team or chat.team})
                tab = self._tabs[socket.id] = OpenTab(
                    chats, chat, socket, self._past_chats, ticket, is_admin=is_admin, starters=starters
                )
            if not socket.is_connected:
                self.close(socket)
            return tab

    def close(self, socket: TabSocket) -> None:
        if tab := self._tabs.pop(socket.id, None):
            tab.close()


class OpenTab:
    """Sends a chat's events to one tab's page, and passes on what is typed and pressed there."""

    def __init__(
        self,
        chats: Chats,
        chat: Chat,
        socket: TabSocket,
        past_chats: PastChats,
        ticket: str,
        *,
        is_admin: bool,
        starters: set[str],
    ) -> None:
        self._chats, self._chat, self._socket, self._past_chats = chats, chat, socket, past_chats
        self._ticket_query = f"?ticket={ticket}"
        # A model named in the environment wins over the form, so the form would change nothing.
        self._offers_form = chats.settings.model is None and is_admin
        self._transcript = Transcript(
            socket.chat_id, offers_form=self._offers_form, is_admin=is_admin, starters=starters
        )
        self._transcript.step_list.files.ticket_query = self._ticket_query
        self._status = StatusBar()
        self._pending: list[Event] = []
        self._woken = asyncio.Event()

        # No await between reading the past and subscribing, so no event is missed or doubled.
        history = chat.log.shown
        for event in history:
            self._apply(event)
        self._has_run = any(isinstance(event, RunStarted) for event in history)
        """The first run settles the chat's team."""
        self._status.place = chat.run.queue_place.place if chat.run else 0
        chat.log.subscribers.append(self._hear)
        chat.log.when_deleted.append(self._woken.set)
        self._latest = LatestSteps(self._transcript.step_list)
        self._showing = asyncio.create_task(self._show())
        self._leaving = contextlib.ExitStack()
        self._leaving.enter_context(chats.hub.idle.viewing(chat))
        chats.notifier.note_looking(self, chat.log.chat_id)
        self._leaving.callback(chats.notifier.note_looking, self, None)

    def close(self) -> None:
        self._chat.log.subscribers.remove(self._hear)
        self._chat.log.when_deleted.remove(self._woken.set)
        self._leaving.close()
        self._showing.cancel()

    async def say(self, message_id: str, text: str, attachments: list[Attachment]) -> None:
        if self._socket.team and not self._has_run:
            self._chat.team = self._socket.team
        async with self._telling_errors():
            try:
                await self._chat.say(text, attachments, message_id, secrets="hold")
                if message_id in self._chat.private.held:
                    await self._socket.delete_step({"id": message_id})
                    self._woken.set()
            except OnlyAgreedError as agreed:
                await self._point_at_button(message_id, agreed)
            except FootworkError:
                await self._give_back(message_id, text)
                raise
            finally:
                # The chat has its own copies, which go when it is deleted.
                for each in attachments:
                    each.path.unlink(missing_ok=True)

    async def pressed(self, press: object) -> None:
        """A button of Footwork's own, as the page reports it."""
        async with self._telling_errors():
            await self._handle_press(press)

    async def _handle_press(self, press: object) -> None:
        chat, question = self._chat, self._chat.question
        match press:
            case {"footwork": "stop"}:
                # The run's end is shown only once it is stored, and the database may be busy.
                self._status.is_stopping = chat.run is not None
                self._woken.set()
                await chat.stop()
            case {"footwork": "continue"}:
                await chat.resume()
            case {"footwork": "hand-back"}:
                await chat.hand_back()
            case {
                "footwork": "decide",
                "approval": str(approval),
                "decision": "approved" | "site" | "harmless" | "declined" as said,
            }:
                await chat.decide(approval, cast(Decision, said))
            case {"footwork": "approve-plan", "question": asked, "steps": list(steps)} if (
                question and asked == question.id
            ):
                await chat.approve_plan([str(step) for step in steps])
                self._woken.set()
            case {"footwork": "held", "id": str(held), "way": "edit"}:
                await self._edit_held(held)
            case {"footwork": "held", "id": str(held), "way": "private" | "send" as way, "site": str(site), **more}:
                await chat.send_held(held, privately=way == "private", site=site, save=more.get("save") is True)
                self._woken.set()
            case {"footwork": "go-on", "question": asked} if question and asked == question.id:
                await chat.go_on()
            case {"footwork": "answer", "question": asked, "text": str(text)} if question and asked == question.id:
                await chat.pressed(text)
            case {"footwork": "plan-first", "on": bool(on)}:
                chat.plan_first = on
                self._woken.set()
            case {"footwork": "region", "language": str(language), "timeZone": str(time_zone)}:
                chat.oversight.region = Region.reported(language, time_zone)
            case {"footwork": "looking", "on": bool(on)}:
                self._chats.notifier.note_looking(self, chat.log.chat_id if on else None)
            case {"footwork": "choose-model"} if self._offers_form:
                await self._send(self._transcript.offer_form())
            case {"footwork": "model-cancelled"}:
                await self._send(self._transcript.withdraw_form())
            case {"footwork": "model-saved"}:
                if self._transcript.needs_model:
                    await chat.resume()
                # The page asks for its starters only as it loads, and they depend on there being a model.
                await self._socket.reload_page()
            case {"footwork": "too-large", "characters": int(characters), "files": int(files)}:
                check_message_size(characters, files)
            case {"footwork": "show-earlier"}:
                self._latest.widen()
                await self._send_thread()
            case {"footwork": "list-chats"}:
                await self._list_chats_again()

    async def _point_at_button(self, message_id: str, agreed: OnlyAgreedError) -> None:
        """On the card itself, since more messages beneath it would push it out of view."""
        await self._socket.delete_step({"id": message_id})
        if (changes := self._transcript.remind(agreed.approval, str(agreed))).elements:
            await self._send(changes)
            await self._socket.send_window_message({"footwork": "show-card"})
        else:
            await self._socket.send_toast(str(agreed), "info")

    async def _give_back(self, message_id: str, text: str) -> None:
        """A message that the chat did not take returns to the box."""
        if message_id not in (*self._transcript.step_list.steps, *(event.id for event in self._pending)):
            await self._socket.delete_step({"id": message_id})
            await self._socket.send_window_message({"footwork": "refused", "text": text})

    async def _edit_held(self, draft_id: str) -> None:
        self._woken.set()
        # A plan's own card still has its steps.
        if (draft := self._chat.private.take_back(draft_id)) and not draft.plan_for:
            await self._socket.send_window_message({"footwork": "refused", "text": draft.text})
            if draft.files:
                await self._socket.send_toast("The files that you attached will go with your next message.", "info")

    async def _list_chats_again(self) -> None:
        """Chainlit's side bar does that only when it hears of a new first message."""
        listed = self._past_chats.next_listing()
        await self._socket.send_first_interaction(new_id())
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_FOR_SIDE_BAR):
                await listed.wait()
        # Or a blank page would ask before it changes its team. Any sooner, the side bar could miss the change.
        if not self._socket.has_begun:
            await self._socket.send_first_interaction(None)

    @contextlib.asynccontextmanager
    async def _telling_errors(self) -> AsyncIterator[None]:
        try:
            yield
        except FootworkError as error:
            await self._socket.send_toast(str(error), "error")

    def _apply(self, event: Event) -> StepChanges:
        self._status.hear(event)
        return self._transcript.apply(event)

    def _hear(self, event: Event) -> None:
        if isinstance(event, TextStreamed) and self._pending and isinstance(self._pending[-1], TextStreamed):
            self._pending.pop()
        self._has_run |= isinstance(event, RunStarted)
        self._pending.append(event)
        self._woken.set()

    async def _show(self) -> None:
        await self._socket.unlock_message_box()
        if await asyncio.to_thread(self._chats.store.chat, self._socket.chat_id):
            await self._socket.mark_resumed()
            await self._send_thread()
        elif self._socket.asked_for_chat and not self._chat.log.is_deleted:
            await self._socket.send_toast(await asyncio.to_thread(why_not_open, self._chats.store), "error")
            await self._socket.send_window_message({"footwork": "chat-not-open"})
        while not self._chat.log.is_deleted:
            await self._send_status()
            await self._woken.wait()
            self._woken.clear()
            while self._pending:
                event = self._pending.pop(0)
                await self._send(self._apply(event))
                if isinstance(event, TextStreamed) and not self._pending:
                    await asyncio.sleep(_SECONDS_BETWEEN_DRAFTS)
        await self._socket.send_window_message({"footwork": "chat-deleted"})

    async def _send_thread(self) -> None:
        if summary := await asyncio.to_thread(self._chats.store.chat, self._socket.chat_id):
            team = await self._team_to_show()
            thread = as_thread(summary, self._latest.shown_part(), team)
            thread["elements"] = list(map(self._with_ticket, thread["elements"] or ()))
            await self._socket.send_thread(thread)

    def _with_ticket(self, element: "ElementDict") -> "ElementDict":
        """Pictures and downloads are fetched without the page's key."""
        if url := element.get("url"):
            return {**element, "url": url + self._ticket_query}
        if "pictures" in (props := element.get("props") or {}):
            return {**element, "props": {**props, "ticketQuery": self._ticket_query}}
        return element

    async def _team_to_show(self) -> str | None:
        team = await asyncio.to_thread(self._chats.store.team_of, self._socket.chat_id)
        if team is None or team in await asyncio.to_thread(self._chats.teams.folders):
            return team
        # Told to show a profile that it does not have, the page would pick another and connect again, without end.
        await self._socket.send_window_message({"footwork": "team-gone", "chat": self._socket.chat_id})
        await self._socket.send_toast(TEAM_IS_GONE, "warning")
        return None

    async def _send(self, changes: StepChanges) -> None:
        if self._latest.widen_for(changes):
            await self._send_thread()
            return
        for step in changes.gone_steps:
            await self._socket.delete_step(step)
        for element in changes.gone_elements:
            await self._socket.delete_element(element["id"])
        for step in changes.steps:
            await self._socket.send_step(step)
        for element in changes.elements:
            await self._socket.send_element(self._with_ticket(element))

    async def _send_status(self) -> None:
        """For the bar with Stop and Continue, which a script in public/ draws."""
        state, activity = ("idle", "") if self._transcript.needs_model else self._status.now()
        is_free = state in ("idle", "unfinished")
        model, spend = await asyncio.to_thread(self._model_and_spend) if is_free else (None, None)
        await self._socket.send_window_message(
            {
                "footwork": "status",
                "chat": self._socket.chat_id,
                "begun": self._socket.has_begun,
                "chosenTeam": None if self._socket.team == DEFAULT_TEAM else self._socket.team,
                "state": state,
                "activity": activity,
                "hasBrowser": self._chat.control.holder == "person",
                "hasPage": self._chat.page.exists,
                "planFirst": self._chat.plan_first,
                "model": model,
                "spend": spend,
                "canChooseModel": self._offers_form,
                "limits": {"characters": LONGEST_MESSAGE, "files": MOST_ATTACHMENTS},
                "held": next(map(_shown_as_held, self._chat.private.held.values()), None),
            }
        )

    def _model_and_spend(self) -> tuple[str | None, str | None]:
        choices = self._chats.model_selection.choices()
        return choices[0].model if choices else None, describe_spend(self._chats.store)


def _starters_of(chats: Chats, teams: set[str]) -> set[str]:
    """Blocks."""
    messages: set[str] = set()
    for team in teams:
        # A team may be gone, or have a mistake.
        with contextlib.suppress(FootworkError):
            messages |= {starter.message for starter in chats.teams.load(team).spec.starters}
    return messages


def _shown_as_held(draft: Draft) -> dict[str, object]:
    kinds = {each.kind for each in draft.secrets}
    holds = {"hasPassword": "password" in kinds, "hasCard": bool(kinds - {"password"}), "isPlan": bool(draft.plan_for)}
    return {"id": draft.id, "text": draft.masked, "files": draft.files, "origin": draft.origin, **holds}
