"""The server's side of the masked prompt and the list of logins. Plain HTTP calls keep passwords out of the chat."""

from uuid import UUID

from pydantic import BaseModel, Field
from starlette.routing import Route

from footwork.app.hub import Chats
from footwork.browser.storage.chat_logins import LONGEST_PASSWORD
from footwork.core.errors import FootworkError
from footwork.core.events import PageNeed
from footwork.policy.addresses import origin_of
from footwork.policy.hosts import site_of
from footwork.policy.logins import Login
from footwork.runs.chat import Chat
from footwork.store.chats import NotYoursError
from footwork.web.api.forms import form_route


class _InChat(BaseModel):
    chat: UUID | None = None


class _AboutSite(BaseModel):
    chat: UUID
    origin: str


class _Answer(_AboutSite):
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


def login_routes(chats: Chats) -> list[Route]:
    saved = chats.saved_logins

    def stored(chat_id: UUID) -> Chat:
        if not chats.store.chat(str(chat_id)):
            raise NotYoursError
        return chats.get(str(chat_id))

    async def listing(form: _InChat | _AboutSite) -> object:
        await saved.refresh()
        origin = _open_origin(stored(form.chat)) if form.chat and chats.store.chat(str(form.chat)) else ""
        return {
            "logins": [{"origin": each.origin, "username": each.username} for each in saved.logins],
            "sites": list(saved.sites),
            "open": {"origin": origin, "site": site_of(origin)} if origin else None,
            "problem": saved.problem,
        }

    async def answer(form: _Answer) -> object:
        await _answer(stored(form.chat), form)
        return {}

    async def stay(form: _AboutSite) -> object:
        chat = stored(form.chat)
        question = chat.question
        asked_for = question.need.origin if question and question.need else ""
        if not form.origin or form.origin not in (_open_origin(chat), asked_for):
            raise FootworkError("That site is no longer open in this chat.")
        await chat.logins.cookies.keep(form.origin)
        return await listing(form)

    async def forget(form: _Forget) -> object:
        if form.everything:
            await saved.forget_all()
        elif form.login:
            await saved.forget_login(form.login)
        else:
            await saved.forget_site(form.site)
        return await listing(form)

    return [
        form_route("/footwork/logins", _InChat, listing),
        form_route("/footwork/logins/answer", _Answer, answer),
        form_route("/footwork/logins/stay", _AboutSite, stay),
        form_route("/footwork/logins/forget", _Forget, forget),
    ]


async def _answer(chat: Chat, form: _Answer) -> None:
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
    chat.pressed(meaning)
    if chat.control.holder != "team":
        chat.hand_back()


def _need_answered(chat: Chat, form: _Answer) -> PageNeed:
    question = chat.question
    if not question or question.id != form.question or not question.need or question.need.kind == "captcha":
        raise FootworkError("That question is no longer open.")
    if question.need.origin != form.origin:
        raise FootworkError("That is not the site that asked; reload the page and try again.")
    return question.need


def _open_origin(chat: Chat) -> str:
    return origin_of(chat.browser.url or "") if chat.browser.current else ""
