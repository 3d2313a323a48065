"""The server's side of the card that signs in through the person's own browser, or shows Footwork's in a window."""

import asyncio
from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field

from footwork.app.hub import Chats
from footwork.app.own_browser import OwnBrowser
from footwork.browser.chromium.launch import has_display
from footwork.core.errors import FootworkError
from footwork.core.events import PageNeed
from footwork.core.settings import load_settings
from footwork.network.server_address import LOOPBACK_NAMES, ServerAddress
from footwork.policy.addresses import origin_of
from footwork.policy.hosts import site_of
from footwork.runs.chat import Chat
from footwork.store.chats import NotYoursError
from footwork.web.api.dependencies import JsonRoute, OwnChats, stored_chat

router = APIRouter(prefix="/own-browser", route_class=JsonRoute)


class _Form(BaseModel):
    chat: UUID
    question: str
    sites: list[str] = []
    address: str = Field("", max_length=2000)


@dataclass
class _Card:
    form: _Form
    chats: Chats
    chat: Chat
    need: PageNeed
    is_own_computer: bool

    @property
    def own_browser(self) -> OwnBrowser:
        if not self.is_own_computer:
            raise FootworkError("That works only when Footwork runs on your own computer, for you alone.")
        return self.chats.hub.own_browser

    @property
    def can_show(self) -> bool:
        settings = self.chats.settings
        return self.need.turned_away and not (
            settings.headed or settings.browser_servers or self.chat.browser.is_visible
        )

    def state(self) -> dict[str, object]:
        if not self.is_own_computer:
            return {"isOffered": False}
        attempt, wanted = self.own_browser.attempt_of(self.chat), self.chat.browser.wanted_address
        expected = {site_of(self.need.origin), site_of(wanted or "")}
        return {
            "isOffered": True,
            "canShow": self.can_show,
            "stage": attempt.stage,
            "problem": attempt.problem,
            "opens": origin_of(wanted or self.need.origin),
            "sites": [{"name": site, "isExpected": site in expected} for site in attempt.found],
        }


def _is_own_computer(request: Request, chats: Chats) -> bool:
    """Anywhere else, a window would open on somebody else's screen, and the Chrome would be theirs. Blocks."""
    address = load_settings(ServerAddress)
    is_local = address.is_local and not address.public_url and request.client and request.client.host in LOOPBACK_NAMES
    return bool(is_local and has_display() and not chats.store.users.exist())


async def _card(form: _Form, request: Request, chats: OwnChats) -> _Card:
    if not (chat := await stored_chat(chats, str(form.chat))):
        raise NotYoursError
    is_own_computer = await asyncio.to_thread(_is_own_computer, request, chats)
    question = chat.question
    if not question or question.id != form.question or not question.need:
        raise FootworkError("That question is no longer open.")
    return _Card(form, chats, chat, question.need, is_own_computer)


Card = Annotated[_Card, Depends(_card)]


@router.post("")
async def state(card: Card) -> object:
    return card.state()


@router.post("/open")
async def open_window(card: Card) -> object:
    card.own_browser.open_window(card.chat, card.need.origin)
    return card.state()


@router.post("/close")
async def close_window(card: Card) -> object:
    await card.own_browser.close_window(card.chat)
    return card.state()


@router.post("/keep")
async def keep(card: Card) -> object:
    await card.own_browser.keep(card.chat, card.form.sites)
    return card.state()


@router.post("/copy")
async def copy_from_chrome(card: Card) -> object:
    own_browser, address = card.own_browser, card.form.address.strip()
    origin = origin_of(address if "://" in address else f"https://{address}")
    if not origin or len(address.split()) > 1:
        raise FootworkError("Enter the site's address, such as https://shop.example.")
    own_browser.copy_from_chrome(card.chat, origin)
    return card.state()


@router.post("/cancel")
async def cancel(card: Card) -> object:
    await card.own_browser.cancel(card.chat)
    return card.state()


@router.post("/show")
async def show_browser(card: Card) -> object:
    own_browser = card.own_browser
    if not card.can_show:
        raise FootworkError("This chat's browser cannot be moved to a window.")
    await own_browser.show_browser(card.chat)
    return card.state()
