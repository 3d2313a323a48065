"""Chainlit's list of past chats, answered from the event log, so that there is only one store."""

import asyncio
from typing import TYPE_CHECKING, Any

from chainlit.data.base import BaseDataLayer
from chainlit.types import PageInfo, PaginatedResponse, Pagination, ThreadDict, ThreadFilter
from chainlit.user import PersistedUser, User

from footwork.app.hub import Hub
from footwork.store.chats import ChatSummary, Store
from footwork.web.auth.cookies import CURRENT_USER, own_chats
from footwork.web.drafts import Drafts
from footwork.web.render.step_list import StepList

if TYPE_CHECKING:
    from chainlit.step import StepDict


def chainlit_id(user_id: str) -> str:
    """Chainlit takes an empty id, as the first user's is, for nobody."""
    return f"user-{user_id}"


def as_thread(chat: ChatSummary, step_list: StepList | None = None, team: str | None = None) -> ThreadDict:
    return ThreadDict(
        id=chat.id,
        createdAt=chat.updated_at.isoformat(),
        name=chat.title,
        userId=chainlit_id(CURRENT_USER.get()),
        userIdentifier=chainlit_id(CURRENT_USER.get()),
        tags=[],
        metadata={"chat_profile": team} if team else {},
        steps=list(step_list.steps.values()) if step_list else [],
        elements=list(step_list.elements.values()) if step_list else [],
    )


class PastChats(BaseDataLayer):
    """Chainlit's data layer: it lists, renames and deletes the current user's chats, and stores nothing itself."""

    def __init__(self, hub: Hub, drafts: Drafts) -> None:
        self._hub, self._drafts = hub, drafts
        self._awaited_listings: dict[str, asyncio.Event] = {}

    def next_listing(self) -> asyncio.Event:
        """Is set when a side bar of the current user next asks for the chats."""
        return self._awaited_listings.setdefault(CURRENT_USER.get(), asyncio.Event())

    @property
    def _store(self) -> Store:
        return own_chats(self._hub).store

    async def get_user(self, identifier: str) -> PersistedUser:
        return PersistedUser(id=identifier, identifier=identifier, createdAt="")

    async def create_user(self, user: User) -> PersistedUser:
        return await self.get_user(user.identifier)

    async def get_thread_author(self, thread_id: str) -> str:
        return chainlit_id(CURRENT_USER.get()) if await self.get_thread(thread_id) else ""

    async def get_thread(self, thread_id: str) -> ThreadDict | None:
        """Without its steps: the open tab sends those."""
        chat = await asyncio.to_thread(self._store.chat, thread_id)
        return as_thread(chat) if chat else None

    async def list_threads(self, pagination: Pagination, filters: ThreadFilter) -> PaginatedResponse[ThreadDict]:
        if awaited := self._awaited_listings.pop(CURRENT_USER.get(), None):
            awaited.set()
        found = await asyncio.to_thread(
            self._store.chats, pagination.first + 1, pagination.cursor, filters.search or ""
        )
        page = found[: pagination.first]
        info = PageInfo(
            hasNextPage=len(found) > len(page),
            startCursor=page[0].id if page else None,
            endCursor=page[-1].id if page else None,
        )
        return PaginatedResponse(pageInfo=info, data=[as_thread(chat) for chat in page])

    async def update_thread(
        self,
        thread_id: str,
        name: str | None = None,
        user_id: str | None = None,
        metadata: dict[Any, Any] | None = None,
        tags: list[str] | None = None,
    ) -> None:
        if name is not None and user_id:
            # A first message. The page lists the chats again as soon as this returns.
            chat = await own_chats(self._hub).open(thread_id)
            await chat.name_after(name)
        elif name:
            await asyncio.to_thread(self._store.rename, thread_id, name)

    async def delete_thread(self, thread_id: str) -> None:
        await own_chats(self._hub).delete(thread_id)
        self._drafts.forget_chat(CURRENT_USER.get(), thread_id)

    async def build_debug_url(self) -> str:
        return ""

    async def get_favorite_steps(self, user_id: str) -> list["StepDict"]:
        return []

    async def _ignore(self, *arguments: Any, **options: Any) -> Any:
        """Steps and elements are drawn from events, so Chainlit's copies are not kept; nor is its feedback used."""

    create_step = update_step = delete_step = _ignore
    create_element = get_element = delete_element = _ignore
    upsert_feedback = delete_feedback = close = _ignore
