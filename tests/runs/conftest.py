import asyncio

import pytest

from footwork.core.events import ActionDone, ApprovalAsked, PersonSaid, QuestionAsked, RunEnded, new_id
from footwork.core.settings import Settings
from footwork.runs.chats import Chats
from tests.support.moves import until


class Driver:
    """One chat with no page in front of it."""

    def __init__(self, chats):
        self.chats = chats
        self.chat = chats.get(new_id())
        self.events = []
        self.chat.log.subscribers.append(self.events.append)

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def titles(self):
        return [action.title for action in self.seen(ActionDone)]

    def decide(self, decision):
        """Answer every approval this way."""

        def answer(event):
            if isinstance(event, ApprovalAsked):
                asyncio.get_running_loop().call_soon(self.chat.approvals.answer, event.id, decision)

        self.chat.log.subscribers.append(answer)

    async def ended(self):
        await until(lambda: self.chat.run is None)
        return self.seen(RunEnded)[-1]

    async def asked(self):
        await until(lambda: self.chat.run.inbox.asking and not self.chat.run.inbox.has_spoken())
        return self.seen(QuestionAsked)[-1].text

    async def do(self, task, attachments=()):
        await self.chat.say(task, attachments)
        return await self.ended()


@pytest.fixture
async def start(model, tmp_path, monkeypatch, request):
    opened = []
    for name, value in model.env.items():
        monkeypatch.setenv(name, value)

    def start_chat(attended=True, runs_once=False, **settings):
        opened.append(Chats(Settings(home=tmp_path / "home", **settings), attended=attended, runs_once=runs_once))
        driver = Driver(opened[-1])
        if "practice" in request.fixturenames:
            # As if the person had named it.
            driver.chat.oversight.trust.hear(PersonSaid(text=request.getfixturevalue("practice").url))
        return driver

    yield start_chat
    for chats in opened:
        await chats.close()
