"""Signing in with a password, changing it, and signing out."""

import asyncio
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from footwork.core.errors import FootworkError
from footwork.core.password_hashes import SHORTEST
from footwork.store.users import LIFETIME, StoredUser, key_of
from footwork.web.auth.cookies import BY_LINK, AuthCookies, SocketExpiry, credential_in
from footwork.web.auth.password_check import PasswordCheck, TryLaterError
from footwork.web.auth.sign_in_page import own_address, sign_in_page

_LARGEST_FORM = 16_000


async def read_form(request: Request) -> dict[str, str]:
    """Anybody can send one, so a large one is not read, and counts as empty."""
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > _LARGEST_FORM:
            return {}
    return dict(parse_qsl(body.decode(errors="replace")))


class PasswordRoutes:
    """The routes for signing in and out, and for one's own account."""

    def __init__(self, cookies: AuthCookies, expiry: SocketExpiry) -> None:
        self.cookies = cookies
        self._users = cookies.users
        self._expiry = expiry
        self._password_check = PasswordCheck(cookies)

    def open_routes(self) -> list[Route]:
        return [Route("/sign-in", self._sign_in, methods=["POST"])]

    def routes(self) -> list[Route]:
        return [
            Route("/account", self._account),
            Route("/account/password", self._change_password, methods=["POST"]),
            Route("/sign-out", self._sign_out, methods=["POST"]),
        ]

    async def begin_sign_in(self, request: Request, account: StoredUser, address: str) -> Response:
        if earlier := self.cookies.get(request, "_sign_in"):
            await self._end(key_of(earlier))
        secret = await asyncio.to_thread(self._users.sign_ins.begin, account.user.id, account.stamp)
        response = RedirectResponse(own_address(address), 303)
        self.cookies.put(request, response, "_sign_in", secret, LIFETIME)
        self._password_check.remember_browser(request, response, account)
        return response

    async def _sign_in(self, request: Request) -> Response:
        form = await read_form(request)
        name, address = form.get("name", ""), form.get("next", "/")
        try:
            account = await self._password_check.account_for(request, name, form.get("password", ""))
        except TryLaterError as error:
            return sign_in_page(address, str(error), name, 429)
        if account is None:
            return sign_in_page(address, "That name and password do not match.", name)
        return await self.begin_sign_in(request, account, address)

    async def _account(self, request: Request) -> Response:
        credential = credential_in(request.scope)
        user = credential.user
        account = None if credential.key == BY_LINK else await asyncio.to_thread(self._users.account_named, user.name)
        about = {"id": user.id, "name": user.name, "isAdmin": user.is_admin}
        has_password = bool(account and account.password_hash)
        return JSONResponse({**about, "hasAccount": bool(account), "hasPassword": has_password, "shortest": SHORTEST})

    async def _change_password(self, request: Request) -> Response:
        credential, form = credential_in(request.scope), await read_form(request)
        try:
            name, current = credential.user.name, form.get("current", "")
            account = await self._password_check.account_for(request, name, current, signed_in=credential.key)
            if not account:
                raise FootworkError("That is not your current password.")
            hashed = await self._password_check.hash(form.get("new", ""))
            if not (changed := await asyncio.to_thread(self._users.change_password, account, hashed, credential.key)):
                raise FootworkError("Your account was changed meanwhile; reload the page.")
        except FootworkError as error:
            return JSONResponse({"error": str(error)}, 429 if isinstance(error, TryLaterError) else 400)
        await self._expiry.close_ended()
        self._password_check.remember_browser(request, response := JSONResponse({}), changed)
        return response

    async def _sign_out(self, request: Request) -> Response:
        await self._end(credential_in(request.scope).key)
        self.cookies.delete(request, response := JSONResponse({}), "_sign_in")
        return response

    async def _end(self, key: str) -> None:
        await asyncio.to_thread(self._users.sign_ins.end, key)
        await self._expiry.close_ended()
