"""How a person comes by an account in the browser: by turning accounts on, or by an invitation's link."""

import asyncio
import socket

import httpx
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from footwork.app.admin.accounts import INVITATION_PAGE, DeadLinkError, accept, invitation_of
from footwork.core.errors import FootworkError
from footwork.core.password_hashes import SHORTEST
from footwork.network.server_address import ServerAddress, is_loopback
from footwork.web.auth.cookies import BY_LINK, credential_in, origin_in
from footwork.web.auth.passwords import PasswordRoutes, read_form
from footwork.web.auth.sign_in_page import open_page, provider_titles
from footwork.web.chainlit_patches import run_settings


class NewAccountRoutes:
    def __init__(self, password_routes: PasswordRoutes, address: ServerAddress) -> None:
        self._passwords = password_routes
        self._users = password_routes.cookies.users
        self._address = address

    def open_routes(self) -> list[Route]:
        return [
            Route(INVITATION_PAGE, self._page),
            Route(INVITATION_PAGE, self._accept, methods=["POST"]),
            Route(f"{INVITATION_PAGE}/about", self._about, methods=["POST"]),
        ]

    def routes(self) -> list[Route]:
        return [
            Route("/account/first", self._turn_on, methods=["POST"]),
            Route("/account/ways-in", self._ways_in, methods=["POST"]),
        ]

    async def _page(self, _: Request) -> Response:
        return _invitation_page()

    async def _about(self, request: Request) -> Response:
        secret = (await read_form(request)).get("secret", "")
        try:
            invitation = await asyncio.to_thread(invitation_of, self._users, secret)
        except DeadLinkError as error:
            return JSONResponse({"error": str(error)}, 404)
        return JSONResponse({"name": invitation.name, "isNew": invitation.stamp is None})

    async def _accept(self, request: Request) -> Response:
        form = await read_form(request)
        secret = form.get("secret", "")
        # Apart, since a stranger must neither set hashing going nor read the database's own errors.
        try:
            await asyncio.to_thread(invitation_of, self._users, secret)
        except DeadLinkError as error:
            return _invitation_page(str(error), 404)
        try:
            hashed = await self._passwords.password_check.hash(form.get("password", ""))
            account = await asyncio.to_thread(accept, self._users, secret, hashed)
        except FootworkError as error:
            return _invitation_page(str(error), 400)
        return await self._passwords.begin_sign_in(request, account, "/")

    async def _turn_on(self, request: Request) -> Response:
        form = await read_form(request)
        try:
            if credential_in(request.scope).key != BY_LINK:
                raise FootworkError("Accounts are on already; reload the page.")
            hashed = await self._passwords.password_check.hash(form.get("password", ""))
            user = await asyncio.to_thread(self._users.add_first, form.get("name", ""), hashed)
            account = await asyncio.to_thread(self._users.account_with_id, user.id)
        except FootworkError as error:
            return JSONResponse({"error": str(error)}, 400)
        return await self._passwords.sign_in_with(request, account, lambda key: JSONResponse({"key": key}))

    async def _ways_in(self, request: Request) -> Response:
        if not credential_in(request.scope).user.is_admin:
            return JSONResponse({"error": "Only an admin can see this; ask one."}, 400)
        address, origin = self._address, origin_in(request.scope)
        is_closed = address.is_local and not address.public_url
        # An address that has got the admin here from elsewhere is known to work, and the machine's name is not.
        is_guess = not is_closed and not address.public_url and is_loopback(origin)
        for_others = _by_name(address.host) if is_guess else address.public_url or origin
        reach = {"address": for_others, "thisComputerOnly": is_closed, "isGuess": is_guess}
        return JSONResponse({**reach, "providers": provider_titles()})


def _by_name(host: str) -> str:
    name = socket.gethostname().lower() if host in ("0.0.0.0", "::") else host
    return str(httpx.URL(scheme="http", host=name, port=run_settings().port))


def _invitation_page(problem: str = "", status: int = 200) -> Response:
    return open_page("invitation.html", status, problem=problem, shortest=SHORTEST)
