"""The server's side of the masked prompt and the list of logins. Plain HTTP calls keep passwords out of the chat."""

from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel, Field

from footwork.app.hub import Chats
from footwork.browser.storage.chat_logins import LONGEST_PASSWORD
from footwork.core.errors import FootworkError
from footwork.core.events import PageNeed
from footwork.policy.addresses import origin_of
from footwork.policy.hosts import site_of
from footwork.policy.logins import Login
from footwork.runs.chat import Chat
from footwork.store.chats import NotYoursError
from footwork.web.api.dependencies import JsonRoute, OwnChats, stored_chat

router = APIRouter(prefix="/logins", route_class=JsonRoute)


class _InChat(BaseModel):
    chat: UUID | None = None


class _AboutSite(BaseModel):
    chat: UUID
    origin: str


class _LoginAnswer(_AboutSite):
    question: str
    username: str = Field("", max_length=320)
    password: str = Field("", max_length=LONGEST_PASSWORD)
    code: str = Field("", max_length=LONGEST_PASSWORD)
    save: bool = False
    stay: bool = False


class _Forget(_InChat):
    login: str = ""
    site: str = ""
    everything: bool = False


@router.post("")
async def listing(form: _InChat, chats: OwnChats) -> object:
    saved = chats.saved_logins
    await saved.refresh()
    chat = await stored_chat(chats, str(form.chat)) if form.chat else None
    origin = _open_origin(chat) if chat else ""
    return {
        "logins": [{"origin": each.origin, "username": each.username} for each in saved.logins],
        "sites": list(saved.sites),
        "open": {"origin": origin, "site": site_of(origin)} if origin else None,
        "problem": saved.problem,
    }


@router.post("/stay")
async def stay_signed_in(form: _AboutSite, chats: OwnChats) -> object:
    chat = await _chat_of(form, chats)
    question = chat.question
    asked_for = question.need.origin if question and question.need else ""
    if not form.origin or form.origin not in (_open_origin(chat), asked_for):
        raise FootworkError("That site is no longer open in this chat.")
    await chat.logins.cookies.keep(form.origin)
    return await listing(_InChat(chat=form.chat), chats)


@router.post("/forget")
async def forget(form: _Forget, chats: OwnChats) -> object:
    if form.everything:
        await chats.saved_logins.forget_all()
    elif form.login:
        await chats.saved_logins.forget_login(form.login)
    else:
        await chats.saved_logins.forget_site(form.site)
    return await listing(form, chats)


@router.post("/answer")
async def answer(form: _LoginAnswer, chats: OwnChats) -> object:
    """Gives the chat the password or the code that it asked for."""
    chat = await _chat_of(form, chats)
    need = _need_answered(chat, form)
    if need.kind == "code":
        if not (code := "".join(form.code.split())):
            raise FootworkError("Enter the code.")
        chat.logins.give_code(need.origin, code)
        meaning = f"I entered the code for {need.origin} privately, so you can fill it in now."
    else:
        if not form.password:
            raise FootworkError("Enter the password.")
        login = Login(need.origin, form.username.strip(), form.password)
        await chat.logins.give(login, save=form.save)
        meaning = f"I entered my login for {need.origin} privately, so you can fill it in now."
    if form.stay:
        await chat.logins.cookies.keep(need.origin)
    # Saving can wait for the keyring, and the run may have gone on meanwhile.
    _need_answered(chat, form)
    await chat.pressed(meaning)
    if chat.control.holder != "team":
        await chat.hand_back()
    return {}


async def _chat_of(form: _AboutSite, chats: Chats) -> Chat:
    if chat := await stored_chat(chats, str(form.chat)):
        return chat
    raise NotYoursError


def _need_answered(chat: Chat, form: _LoginAnswer) -> PageNeed:
    question = chat.question
    if not question or question.id != form.question or not question.need or question.need.kind == "captcha":
        raise FootworkError("That question is no longer open.")
    if question.need.origin != form.origin:
        raise FootworkError("That is not the site that asked; reload the page and try again.")
    return question.need


def _open_origin(chat: Chat) -> str:
    return origin_of(chat.browser.url or "") if chat.browser.current else ""
