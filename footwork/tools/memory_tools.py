"""The tools that remember and forget."""

import asyncio
from dataclasses import dataclass

from footwork.actions.action import Outcome
from footwork.core.arguments import Arguments, MalformedCallError, ToolCall, ToolSpec
from footwork.core.errors import FootworkError
from footwork.core.events import ActionDone, ApprovalAsked, Event, SentValue
from footwork.policy.memory_rules import NotRememberedError, has_seen_outside, own_words
from footwork.policy.oversight import Oversight
from footwork.store.chats import Store
from footwork.tools.call_tool import DECLINED

_NOT_APPROVED = "It was not approved."


class Remember(Arguments):
    """Only when the person asks: keep a fact for later chats, in their exact words."""

    fact: str


class Forget(Arguments):
    """Only when the person asks: delete a remembered fact."""

    fact: str


@dataclass
class OutsideCode:
    """What can put words before a model and leave no event."""

    servers: bool
    """They describe their own tools."""
    agents: bool
    """The team's own Python, which may fetch anything."""


class Remembering:
    def __init__(self, agent: str, store: Store, chat_id: str, oversight: Oversight, outside: OutsideCode) -> None:
        self._agent = agent
        self._store = store
        self._memories = store.memories()
        self._chat_id = chat_id
        self._oversight = oversight
        self._outside = outside
        self._facts: list[str] = []

    async def refresh(self) -> None:
        """Reads the memories. No model is shown one whose words are not watched for on their way out."""
        self._facts = [each.text for each in await asyncio.to_thread(self._memories.all)]
        self._oversight.trust.memories.note_shown(self._facts)

    def specs(self) -> list[ToolSpec]:
        return [Remember.spec("remember"), *([Forget.spec("forget")] if self._facts else [])]

    async def briefing(self) -> str:
        await self.refresh()
        facts = "".join(f"\n- {each}" for each in self._facts)
        return facts and f"The person asked you to remember these, oldest first. Use them where they matter:{facts}"

    async def _history(self) -> list[Event]:
        await self._oversight.stored()
        return await asyncio.to_thread(self._store.events, self._chat_id)

    async def perform(self, call: ToolCall) -> Outcome:
        try:
            if call.name == "remember":
                return await self._remember(Remember.parse(call.arguments).fact)
            return await self._forget(Forget.parse(call.arguments).fact)
        except (NotRememberedError, FootworkError) as error:
            return self._report(call.name, f"Did not {call.name} that", str(error), str(error))

    async def _remember(self, wanted: str) -> Outcome:
        fact = own_words(wanted, await self._history(), self._oversight.secrets)
        if not await self._confirmed("Remember", fact):
            return self._report("remember", f"Did not remember '{fact}'", DECLINED, _NOT_APPROVED)
        await asyncio.to_thread(self._memories.add, fact)
        await self.refresh()
        return self._report("remember", f"Remembered '{fact}'")

    async def _forget(self, wanted: str) -> Outcome:
        kept = await asyncio.to_thread(self._memories.all)
        words = " ".join(wanted.split()).strip("-. ").casefold()
        found = [each for each in kept if words == each.text.casefold()]
        found = found or [each for each in kept if words and words in each.text.casefold()]
        if len(found) != 1:
            raise MalformedCallError("Nothing was forgotten. Give one of the remembered facts, word for word.")
        if not await self._confirmed("Forget", found[0].text):
            return self._report("forget", f"Did not forget '{found[0].text}'", DECLINED, _NOT_APPROVED)
        await asyncio.to_thread(self._memories.delete, found[0].id)
        await self.refresh()
        return self._report("forget", f"Forgot '{found[0].text}'")

    async def _confirmed(self, action: str, fact: str) -> bool:
        """Even the person's own words could be picked by a page, and cut so that they mean something else."""
        history = await self._history()
        outside = self._outside
        if not outside.servers and not has_seen_outside(history, self._agent, trusts_teammates=not outside.agents):
            return True
        values = [SentValue(label="Your words", value=fact)]
        request = ApprovalAsked(kind="remember", origin="memory", action=action, values=values)
        return await self._oversight.approver.approves(request)

    def _report(self, tool: str, title: str, refusal: str = "", detail: str = "") -> Outcome:
        self._oversight.journal.emit(ActionDone(tool=tool, title=title, detail=detail, ok=not refusal))
        return Outcome(title, refusal or f"{title}.", ok=not refusal, changed=not refusal, ends_batch=bool(refusal))
