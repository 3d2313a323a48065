"""Signing in with a password, changing it, and signing out."""

import asyncio
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from footwork.core.errors import FootworkError
from footwork.core.password_hashes import SHORTEST
from footwork.store.sign_ins import LIFETIME, key_of
from footwork.store.users import StoredUser
from footwork.web.auth.cookies import BY_LINK, Passes, pass_in
from footwork.web.auth.password_check import Checking, TryLaterError
from footwork.web.auth.sign_in_page import own_address, sign_in_page
from footwork.web.auth.socket_expiry import Ousting

_LARGEST_FORM = 16_000


async def read_form(request: Request) -> dict[str, str]:
    """Anybody can send one, so a large one is not read, and counts as empty."""
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > _LARGEST_FORM:
            return {}
    return dict(parse_qsl(body.decode(errors="replace")))


class SigningIn:
    def __init__(self, passes: Passes, ousting: Ousting) -> None:
        self.passes = passes
        self._users = passes.users
        self._ousting = ousting
        self._checking = Checking(passes)

    def open_routes(self) -> list[Route]:
        return [Route("/sign-in", self._sign_in, methods=["POST"])]

    def routes(self) -> list[Route]:
        return [
            Route("/account", self._account),
            Route("/account/password", self._change_password, methods=["POST"]),
            Route("/sign-out", self._sign_out, methods=["POST"]),
        ]

    async def welcome(self, request: Request, account: StoredUser, address: str) -> Response:
        if earlier := self.passes.cookie(request, "_sign_in"):
            await self._end(key_of(earlier))
        secret = await asyncio.to_thread(self._users.sign_ins.begin, account.user.id, account.stamp)
        response = RedirectResponse(own_address(address), 303)
        self.passes.give(request, response, "_sign_in", secret, LIFETIME)
        self._checking.remember_browser(request, response, account)
        return response

    async def _sign_in(self, request: Request) -> Response:
        form = await read_form(request)
        name, address = form.get("name", ""), form.get("next", "/")
        try:
            account = await self._checking.account_for(request, name, form.get("password", ""))
        except TryLaterError as error:
            return sign_in_page(address, str(error), name, 429)
        if account is None:
            return sign_in_page(address, "That name and password do not match.", name)
        return await self.welcome(request, account, address)

    async def _account(self, request: Request) -> Response:
        shown = pass_in(request.scope)
        account = None if shown.key == BY_LINK else await asyncio.to_thread(self._users.account_named, shown.user.name)
        about = {"id": shown.user.id, "name": shown.user.name, "isAdmin": shown.user.is_admin}
        has_password = bool(account and account.password_hash)
        return JSONResponse({**about, "hasAccount": bool(account), "hasPassword": has_password, "shortest": SHORTEST})

    async def _change_password(self, request: Request) -> Response:
        shown, form = pass_in(request.scope), await read_form(request)
        try:
            name, current = shown.user.name, form.get("current", "")
            if not (account := await self._checking.account_for(request, name, current, signed_in=shown.key)):
                raise FootworkError("That is not your current password.")
            hashed = await self._checking.hash(form.get("new", ""))
            if not (changed := await asyncio.to_thread(self._users.change_password, account, hashed, shown.key)):
                raise FootworkError("Your account was changed meanwhile; reload the page.")
        except FootworkError as error:
            return JSONResponse({"error": str(error)}, 429 if isinstance(error, TryLaterError) else 400)
        await self._ousting.look()
        self._checking.remember_browser(request, response := JSONResponse({}), changed)
        return response

    async def _sign_out(self, request: Request) -> Response:
        await self._end(pass_in(request.scope).key)
        self.passes.take_back(request, response := JSONResponse({}), "_sign_in")
        return response

    async def _end(self, key: str) -> None:
        await asyncio.to_thread(self._users.sign_ins.end, key)
        await self._ousting.look()
