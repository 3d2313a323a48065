"""What each tab asks every few seconds: which chats are at work, and what waits for the person."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter
from pydantic import BaseModel

from footwork.core.errors import FootworkError
from footwork.web.api.dependencies import JsonRoute, OwnChats

router = APIRouter(route_class=JsonRoute)


class _Asked(BaseModel):
    zone: str = ""
    chat: str | None = None
    """The one that the person is looking at."""
    dismiss: set[str] = set()


@router.post("/waiting")
async def waiting(asked: _Asked, chats: OwnChats) -> object:
    if asked.zone:
        with suppress(FootworkError):
            chats.schedules.note_zone(asked.zone)
    own = {chat_id: chat for chat_id, chat in chats.hub.open_chats.items() if chat.owner == chats.store.owner}
    with_cards = {chat_id for chat_id, chat in own.items() if chat.approvals.pending}
    overview = await asyncio.to_thread(chats.waiting.look, with_cards, asked.chat, asked.dismiss)
    newest = await asyncio.to_thread(chats.store.chats, 1)
    return {
        "needs": overview.needs,
        "working": overview.working,
        "scheduled": overview.scheduled,
        "newest": newest[0].id if newest else None,
        "lookedAt": list(filter(chats.notifier.is_looked_at, own)),
    }
