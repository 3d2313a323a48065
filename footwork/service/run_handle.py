"""Starting a run for a program, and following, answering and stopping it."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path

from footwork.app.chat_link import chat_link
from footwork.app.hub import Chats
from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAnswered, Event, FileSaved, PersonSaid, RunEnded, RunStarted, new_id
from footwork.runs.chat import Chat
from footwork.runs.inbox import Attachment
from footwork.runs.run import Caller
from footwork.service.orders import Order, Start
from footwork.service.run_state import RunState, state_of
from footwork.store.kept_files import name_in_workspace

_SECONDS_BETWEEN_LOOKS = 0.5


class NoSuchRunError(FootworkError):
    def __init__(self) -> None:
        super().__init__("There is no such run.")


class NotWaitingError(FootworkError):
    """An answer came for what is no longer asked."""


async def start_run(chats: Chats, order: Order, caller: Caller) -> "RunHandle":
    """Returns once the run's start is stored. A wrong order is refused, and leaves nothing behind."""
    start = await asyncio.to_thread(order.checked, chats)
    return await begin(chats, await chats.open(start.chat or new_id(), start.team), start, caller)


async def begin(chats: Chats, chat: Chat, start: Start, caller: Caller) -> "RunHandle":
    """For one who must hear the chat from before the run's first event."""
    before = len(chat.log.events)
    with chats.hub.idle.viewing(chat), chat.called_by(caller):
        try:
            await start.begin(chat)
        except FootworkError:
            if not (start.chat or chat.log.events):
                await chats.delete(chat.log.chat_id)
            raise
        with suppress(FootworkError):
            # If it could not be stored, the run's end says so.
            await chat.log.stored()
    if not (started := next((each for each in chat.log.events[before:] if isinstance(each, RunStarted)), None)):
        raise FootworkError("It was stopped before anything was done.")
    return RunHandle(chats, chat.log.chat_id, started.run or "")


async def find_run(chats: Chats, run: str) -> "RunHandle":
    """Another user's is just like one that is not there."""
    if not (chat_id := await asyncio.to_thread(chats.store.chat_of, run)):
        raise NoSuchRunError
    return RunHandle(chats, chat_id, run)


class RunHandle:
    """One run of one user. It can be read and stopped from any process, and answered in the one that runs it."""

    def __init__(self, chats: Chats, chat_id: str, run: str) -> None:
        self.run, self.chat_id = run, chat_id
        self._chats = chats

    async def state(self, origin: str = "") -> RunState:
        """`origin` is where the caller has reached the chat app, if it has."""
        link = await asyncio.to_thread(chat_link, self._chats.store, self.chat_id, origin)
        async with self._chat() as chat:
            return self._state_in(chat, link)

    async def events(self, after: int = 0) -> AsyncGenerator[Event, None]:
        """The run's stored events, but for the first `after`, and then each new one, up to the run's end."""
        async with aclosing(self._changes()) as changes:
            async for chat in changes:
                own = [event for event in chat.log.shown if event.run == self.run]
                for event in own[after:]:
                    yield event
                after = max(after, len(own))
                if any(isinstance(event, RunEnded) for event in own):
                    return

    async def until_needed(self, origin: str = "", besides: str = "") -> RunState:
        """Waits until the run has ended, or waits for a card or a question whose id is not `besides`."""
        link = await asyncio.to_thread(chat_link, self._chats.store, self.chat_id, origin)
        async with aclosing(self._changes()) as changes:
            async for chat in changes:
                state = self._state_in(chat, link)
                if state.status != "running" or ((asked := state.card or state.question) and asked.id != besides):
                    return state
        raise AssertionError("The changes do not end.")

    async def decide(self, card: str, *, approve: bool, program: str = "") -> None:
        """`program` names it, unless a person has answered. Whether it has that right is for the caller to check."""
        async with self._chat() as chat:
            pending = chat.approvals.pending
            if not (pending and pending.id == card and pending.run == self.run):
                raise NotWaitingError("That card is not waiting here; it may have been answered already.")
            chat.approvals.answer(
                card, "approved" if approve else "declined", by_person=not program, by_program=program
            )
            await chat.log.stored()

    async def reply(self, question: str, text: str, files: Sequence[Attachment] = ()) -> None:
        """Answers the question of that id. Words approve nothing."""
        async with self._chat() as chat:
            asked = chat.question
            if not (chat.run and asked and asked.id == question and asked.run == self.run):
                raise NotWaitingError("That question is not waiting here; it may have been answered already.")
            if asked.go_on and not text.strip() and not files:
                await chat.go_on()
            else:
                await chat.say(text, files, by_program=True)
            await chat.log.stored()

    async def leave_unanswered(self) -> None:
        """Ends a run that waits as `needs_user`, like one with no terminal."""
        async with self._chat() as chat:
            state = state_of(self.run, chat.log.events, "")
            if not (state.is_waiting and (run := chat.run)):
                raise NotWaitingError("The run is not waiting here.")
            run.cancel("needs_user", state.answer)
            chat.approvals.decline_all()
            await asyncio.wait([run.ended])

    async def stop(self) -> None:
        """Returns when it has ended. A later run in the same chat is left alone."""
        async with self._chat() as chat:
            if state_of(self.run, chat.log.events, "").status == "running":
                await chat.stop()

    async def file(self, name: str) -> Path:
        """One of those that the result lists, by its name in the chat's workspace."""
        async with self._chat() as chat:
            path = self._files_in(chat, state_of(self.run, chat.log.shown, "")).get(name)
            if not path or path.is_symlink() or not path.is_file():
                raise FootworkError("This run has no such file.")
            return path

    def _files_in(self, chat: Chat, state: RunState) -> dict[str, Path]:
        """Where the result's files are now. The data folder may have been moved, or be from before they were kept."""
        if not state.files:
            return {}
        saved = {each.name: each for each in chat.log.shown if isinstance(each, FileSaved) and each.run == self.run}
        names = (name_in_workspace(path, self.chat_id) for path in state.files)
        return {name: chat.log.files.kept.place_of(saved[name], name) for name in names if name in saved}

    def _state_in(self, chat: Chat, link: str) -> RunState:
        """As stored, but for what has an answer that is still being stored, such as one that `yes` gave at once."""
        shown = chat.log.shown
        answers = (each for each in chat.log.events[len(shown) :] if isinstance(each, ApprovalAnswered | PersonSaid))
        state = state_of(self.run, [*shown, *answers], link)
        state.files = [*map(str, self._files_in(chat, state).values())]
        return state

    @asynccontextmanager
    async def _chat(self) -> AsyncIterator[Chat]:
        chat = await self._chats.open(self.chat_id)
        with self._chats.hub.idle.viewing(chat):
            await self._catch_up(chat)
            yield chat

    async def _catch_up(self, chat: Chat) -> None:
        if not (chat.run or chat.lock.is_here):
            await chat.log.catch_up()
        if not any(event.run == self.run for event in chat.log.events):
            # Its chat has been deleted.
            raise NoSuchRunError

    async def _changes(self) -> AsyncGenerator[Chat, None]:
        """The chat, now and whenever it may have more events."""
        changed = asyncio.Event()

        def hear(event: Event) -> None:
            if event.stored:
                changed.set()

        async with self._chat() as chat:
            chat.log.subscribers.append(hear)
            try:
                while True:
                    changed.clear()
                    yield chat
                    # Another process tells nobody of what it stores.
                    with suppress(TimeoutError):
                        await asyncio.wait_for(changed.wait(), None if chat.run else _SECONDS_BETWEEN_LOOKS)
                    await self._catch_up(chat)
            finally:
                chat.log.subscribers.remove(hear)
