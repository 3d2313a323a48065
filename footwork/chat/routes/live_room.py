"""One chat's live view, shared by all who watch it. With nobody watching, nothing here runs."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from footwork.actions.offering import offer_files
from footwork.browser.live.control import RemoteControl
from footwork.browser.live.inputs import BrowserInput, LetGo, Message, PageInput
from footwork.browser.live.screencast import Screencast
from footwork.browser.live.state import Surroundings
from footwork.chat.routes.live_watcher import Watcher
from footwork.core.events import ControlChanged, Event
from footwork.runs.chat import Chat

# Tabs come, go and crash in many ways. Comparing a few fields this often catches them all.
_FOLLOWING_SECONDS = 0.05


class Request(Message):
    type: Literal["drawn", "pause", "resume", "take_over", "hand_back"]


FromViewer = Request | PageInput | BrowserInput
_FROM_VIEWER: TypeAdapter[FromViewer] = TypeAdapter(Annotated[FromViewer, Field(discriminator="type")])


class Room:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._watchers: set[Watcher] = set()
        self._surroundings = Surroundings()
        self._state: dict[str, Any] = {}
        self._frame: bytes | None = None
        self._screencast: Screencast | None = None
        self._remote: RemoteControl | None = None
        self._following: asyncio.Task[None] | None = None
        self._taking_over: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        # For good: a message in the chat hands the browser back too, perhaps after the panel has closed.
        chat.log.subscribers.append(self._hear)

    @contextmanager
    def watched(self) -> Iterator[Watcher]:
        watcher = Watcher()
        self._refresh()
        self._watchers.add(watcher)
        watcher.tell("state", **self._state)
        watcher.show(self._frame)
        self._following = self._following or self._spawn(self._follow())
        try:
            yield watcher
        finally:
            self._watchers.remove(watcher)
            if self._remote:
                self._remote.accept(LetGo(type="let_go"), watcher)
            if not self._watchers and self._following:
                self._following.cancel()
                self._following = None
                self._stop_filming()

    def receive(self, text: str, watcher: Watcher) -> None:
        try:
            message = _FROM_VIEWER.validate_json(text)
        except ValidationError:
            watcher.notify("That input could not be passed on to the page.")
            return
        match message:
            case Request(type="drawn"):
                watcher.has_drawn()
            case Request(type="pause"):
                self._chat.control.pause()
            case Request(type="resume"):
                # A late press in another window must not take the browser out of the person's hands.
                if self._chat.control.holder == "nobody":
                    self._chat.hand_back()
            case Request(type="take_over"):
                self._taking_over = self._spawn(self._chat.take_over())
            case Request():
                self._spawn(self._hand_back())
            case _:
                if remote := self._remote_control():
                    remote.accept(message, watcher)

    async def _hand_back(self) -> None:
        if self._remote:
            await self._remote.catch_up()
        self._chat.hand_back()

    def _remote_control(self) -> RemoteControl | None:
        """The one way for input into the browser, which exists only while the person has it."""
        if self._chat.control.holder != "person":
            return None
        if self._remote is None or self._remote.session is not self._chat.browser:
            self._remote = RemoteControl(self._chat.browser, self._notify_all)
        return self._remote

    def _hear(self, event: Event) -> None:
        if isinstance(event, ControlChanged) and event.holder != "person" and self._remote:
            remote, self._remote = self._remote, None
            remote.stop()
            self._spawn(self._tidy_up(remote))

    async def _tidy_up(self, remote: RemoteControl) -> None:
        # This task was made before the team was woken, so it is first in line for the browser.
        async with self._chat.control.ahead_of_team():
            await remote.let_go()

    async def _follow(self) -> None:
        while True:
            self._refresh()
            await asyncio.sleep(_FOLLOWING_SECONDS)

    def _refresh(self) -> None:
        session, holder = self._chat.browser, self._chat.control.holder
        if session.current is not (self._screencast.tab if self._screencast else None):
            self._stop_filming()
            self._screencast = Screencast(session.current, self._show) if session.current else None
        picker = None
        if remote := self._remote_control():
            remote.look_after_page()
            self._offer_downloads()
            picker = remote.picker
        state = self._surroundings.describe(session) | {
            "holder": holder,
            "takingOver": holder == "nobody" and bool(self._taking_over and not self._taking_over.done()),
            "picker": picker and {"id": picker.id, "corner": picker.corner, **picker.choices.model_dump()},
        }
        if state != self._state:
            self._state = state
            for watcher in self._watchers:
                watcher.tell("state", **state)

    def _offer_downloads(self) -> None:
        """The team's next look would offer them, but there may be no run, and the person is waiting."""
        session = self._chat.browser
        saved, failed = session.downloads.take()
        for name in saved:
            session.news.append(f"The person downloaded {name!r}.")
        if saved:
            self._spawn(self._offer(saved))
        for name in failed:
            self._notify_all(f"{name} could not be downloaded.")

    async def _offer(self, names: list[str]) -> None:
        await offer_files(self._chat, self._chat.log.files.workspace, names)
        for name in names:
            self._notify_all(f"Saved {name} in the chat.")

    def _stop_filming(self) -> None:
        if self._screencast:
            self._screencast.stop()
        self._screencast = None
        self._show(None)

    def _show(self, frame: bytes | None) -> None:
        self._frame = frame
        for watcher in self._watchers:
            watcher.show(frame)

    def _notify_all(self, sentence: str) -> None:
        for watcher in self._watchers:
            watcher.notify(sentence)

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
