"""One open tab's window on a chat. It comes and goes with the socket, and the run never notices."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import cast

import chainlit as cl
from chainlit.context import init_ws_context
from chainlit.emitter import ChainlitEmitter
from chainlit.session import WebsocketSession
from chainlit.step import StepDict

from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.core.events import Decision, Event, TextStreamed
from footwork.runs.approvals import OnlyAgreedError
from footwork.runs.budget import describe_spend
from footwork.runs.inbox import LONGEST_MESSAGE, MOST_ATTACHMENTS, Attachment, check_message_size
from footwork.web.past_chats import as_thread
from footwork.web.render.long_chats import Latest
from footwork.web.render.status_bar import Status
from footwork.web.render.step_list import AUTHOR, StepChanges
from footwork.web.render.transcript import Transcript

_ASK_AGAIN_AFTER_SECONDS = 3600
_SECONDS_BETWEEN_CANCELS = 0.5
# A fast model writes more often than a page can redraw.
_SECONDS_BETWEEN_DRAFTS = 0.04


class Viewer:
    def __init__(self, chats: Chats, session: WebsocketSession) -> None:
        self.chat = chats.get(session.thread_id)
        self._chats = chats
        self._session = session
        self._emitter = ChainlitEmitter(session)
        self._asked: str | None = None
        self._asking: asyncio.Task[None] | None = None
        self._replies: set[asyncio.Task[None]] = set()
        # A model named in the environment wins over the form, so the form would change nothing.
        is_admin = chats.user.is_admin
        self._offers_form = chats.settings.model is None and is_admin
        self.transcript = Transcript(session.thread_id, offers_form=self._offers_form, is_admin=is_admin)
        self._status = Status()
        self._pending: list[Event] = []
        self._woken = asyncio.Event()

        # No await between reading the past and subscribing, so no event is missed or doubled.
        for event in self.chat.history():
            self._apply(event)
        self._status.place = self.chat.run.turn.place if self.chat.run else 0
        self.chat.log.subscribers.append(self._hear)
        self._latest = Latest(self.transcript.sheet)
        self._showing = asyncio.create_task(self._show())
        self._leaving = contextlib.ExitStack()
        self._leaving.enter_context(chats.hub.idle.viewing(self.chat))

    async def close(self) -> None:
        self.chat.log.subscribers.remove(self._hear)
        self._leaving.close()
        self._showing.cancel()
        await self._stop_asking()

    async def say(self, message_id: str, text: str, attachments: list[Attachment]) -> None:
        if self._session.chat_profile and not self._settled_team():
            self.chat.team = self._session.chat_profile
        async with self._telling_errors():
            try:
                await self.chat.say(text, attachments, message_id)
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
            await self._obey(press)

    async def _obey(self, press: object) -> None:
        chat, question = self.chat, self.chat.question
        match press:
            case {"footwork": "stop"}:
                await chat.stop()
            case {"footwork": "continue"}:
                chat.resume()
            case {"footwork": "hand-back"}:
                chat.hand_back()
            case {
                "footwork": "decide",
                "approval": str(approval),
                "decision": "approved" | "site" | "harmless" | "declined" as said,
            }:
                chat.approvals.answer(approval, cast(Decision, said))
            case {"footwork": "approve-plan", "question": asked, "steps": list(steps)} if (
                question and asked == question.id
            ):
                chat.approve_plan([str(step) for step in steps])
            case {"footwork": "go-on", "question": asked} if question and asked == question.id:
                chat.go_on()
            case {"footwork": "answer", "question": asked, "text": str(text)} if question and asked == question.id:
                chat.pressed(text)
            case {"footwork": "plan-first", "on": bool(on)}:
                chat.plan_first = on
                await self._send_status()
            case {"footwork": "choose-model"} if self._offers_form:
                await self._send(self.transcript.offer_form())
            case {"footwork": "model-saved"}:
                if self.transcript.needs_model:
                    chat.resume()
                # The page asks for its starters only as it loads, and they depend on there being a model.
                await self._emitter.emit("reload", {})
            case {"footwork": "too-large", "characters": int(characters), "files": int(files)}:
                check_message_size(characters, files)
            case {"footwork": "show-earlier"}:
                self._latest.widen()
                await self._send_thread()
            case {"footwork": "list-chats"}:
                await self._list_chats_again()
            case {"footwork": "attaching"}:
                # Chainlit drops the files of a reply to its question prompt, but not those of a message.
                await self._stop_asking()

    async def _point_at_button(self, message_id: str, agreed: OnlyAgreedError) -> None:
        """On the card itself, since more messages beneath it would push it out of view."""
        await self._emitter.delete_step({"id": message_id})
        if (changes := self.transcript.remind(agreed.approval, str(agreed))).elements:
            await self._send(changes)
            await self._emitter.send_window_message({"footwork": "show-card"})
        else:
            await self._emitter.send_toast(str(agreed), "info")

    async def _give_back(self, message_id: str, text: str) -> None:
        """A message that the chat did not take returns to the box."""
        if message_id not in (*self.transcript.sheet.steps, *(event.id for event in self._pending)):
            await self._emitter.delete_step({"id": message_id})
            await self._emitter.send_window_message({"footwork": "refused", "text": text})

    async def _list_chats_again(self) -> None:
        """Chainlit's side bar does that only when it hears of a new first message, and needs a moment to notice."""
        for interaction in ("chats changed", "resume"):
            thread = self._session.thread_id if self._session.has_first_interaction else None
            is_blank = interaction == "resume" and not thread
            await self._emitter.emit(
                "first_interaction", {"interaction": None if is_blank else interaction, "thread_id": thread}
            )
            await asyncio.sleep(0.3)

    def _settled_team(self) -> str | None:
        return self._chats.store.team_of(self._session.thread_id)

    @contextlib.asynccontextmanager
    async def _telling_errors(self) -> AsyncIterator[None]:
        try:
            yield
        except FootworkError as error:
            await self._emitter.send_toast(str(error), "error")

    def _apply(self, event: Event) -> StepChanges:
        self._status.hear(event)
        return self.transcript.apply(event)

    def _hear(self, event: Event) -> None:
        if isinstance(event, TextStreamed) and self._pending and isinstance(self._pending[-1], TextStreamed):
            self._pending.pop()
        self._pending.append(event)
        self._woken.set()

    async def _show(self) -> None:
        init_ws_context(self._session)
        await self._unlock()
        if summary := self._chats.store.chat(self._session.thread_id):
            self._session.has_first_interaction = True
            await self._emitter.emit("first_interaction", {"interaction": "resume", "thread_id": summary.id})
            await self._send_thread()
        elif self._session.thread_id_to_resume:
            await self._emitter.send_resume_thread_error("it was deleted.")
        while True:
            await self._follow_question()
            await self._send_status()
            await self._woken.wait()
            self._woken.clear()
            while self._pending:
                event = self._pending.pop(0)
                await self._send(self._apply(event))
                if isinstance(event, TextStreamed) and not self._pending:
                    await asyncio.sleep(_SECONDS_BETWEEN_DRAFTS)

    async def _send_thread(self) -> None:
        if summary := self._chats.store.chat(self._session.thread_id):
            team = await self._team_to_show()
            await self._emitter.resume_thread(as_thread(summary, self._latest.sheet(), team))

    async def _team_to_show(self) -> str | None:
        team = self._settled_team()
        if team is None or team in self._chats.teams.folders():
            return team
        # Told to show a profile that it does not have, the page would pick another and connect again, without end.
        await self._emitter.send_toast(f"This chat's team, {team}, is no longer there; start a new chat.", "warning")
        return None

    async def _send(self, changes: StepChanges) -> None:
        if self._latest.widen_for(changes):
            await self._send_thread()
            return
        for step in changes.gone_steps:
            await self._emitter.delete_step(step)
        for element in changes.gone_elements:
            await self._emitter.emit("remove_element", {"id": element["id"]})
        for step in changes.steps:
            await self._emitter.send_step(step)
        for element in changes.elements:
            await self._emitter.send_element(element)

    async def _send_status(self) -> None:
        """For the bar with Stop and Continue, which public/shell/status-bar.js draws."""
        state, activity = ("idle", "") if self.transcript.needs_model else self._status.now()
        choices = self._chats.model_selection.choices() if state in ("idle", "unfinished") else []
        await self._emitter.send_window_message(
            {
                "footwork": "status",
                "chat": self._session.thread_id,
                "begun": self._session.has_first_interaction,
                "state": state,
                "activity": activity,
                "hasPage": self.chat.page.exists,
                "planFirst": self.chat.plan_first,
                "model": choices[0].model if choices else None,
                "spend": describe_spend(self._chats.store) if state in ("idle", "unfinished") else None,
                "canChooseModel": self._offers_form,
                "limits": {"characters": LONGEST_MESSAGE, "files": MOST_ATTACHMENTS},
            }
        )

    async def _follow_question(self) -> None:
        question = self.transcript.question
        if (question and question["id"]) != self._asked:
            await self._stop_asking()
            self._asked = question["id"] if question else None
            self._asking = asyncio.create_task(self._ask(question)) if question else None

    async def _stop_asking(self) -> None:
        """The question stays open, and an ordinary message answers it too."""
        asking, self._asking = self._asking, None
        # Again until it ends: a library's wait can swallow a cancel, and this tab would then show nothing more.
        while asking and asking.cancel():
            await asyncio.wait([asking], timeout=_SECONDS_BETWEEN_CANCELS)

    async def _ask(self, question: StepDict) -> None:
        reply = None
        try:
            while not reply:
                prompt = cl.AskUserMessage(question["output"], author=AUTHOR, timeout=_ASK_AGAIN_AFTER_SECONDS)
                # The same id, so that asking again shows nothing new.
                prompt.id = question["id"]
                reply = await prompt.send()
            # In a task of its own, because the answer ends the question and so cancels this one.
            answering = asyncio.create_task(self.say(reply["id"], reply["output"], []))
            self._replies.add(answering)
            answering.add_done_callback(self._replies.discard)
        finally:
            await asyncio.shield(self._unlock())

    async def _unlock(self) -> None:
        await self._emitter.clear("clear_ask")
        await self._emitter.emit("task_end", {})
