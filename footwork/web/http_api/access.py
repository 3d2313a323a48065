"""Who may use the API. Only its own tokens do: a cookie or the chat's link opens nothing, so no web page can use it."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from footwork.app.hub import Chats, Hub
from footwork.core.errors import FootworkError
from footwork.store.api_tokens import ApiToken
from footwork.store.errors import NotStoredError
from footwork.web.auth.cookies import origin_in
from footwork.web.http_api.paths import API, DOCS, DOCUMENT
from footwork.web.http_api.refusals import RefusedError, refuse

SECONDS_BETWEEN_CHECKS = 1
_PROGRAM = "footwork.program"


class BadTokenError(RefusedError):
    def __init__(self, sentence: str = "This token is unknown or has been revoked") -> None:
        way_on = "make one in Footwork's Settings, under Tokens, and send it as `Authorization: Bearer TOKEN`"
        super().__init__(401, f"{sentence}; {way_on}.", {"www-authenticate": "Bearer"})


@dataclass(frozen=True)
class Program:
    """Who is asking, and their user's chats. A route has no way to ask for another's."""

    token: ApiToken
    chats: Chats
    origin: str
    """Where it has reached Footwork."""

    async def is_revoked(self) -> bool:
        return not await asyncio.to_thread(self.chats.store.token_check.still_holds, self.token)

    async def refuse_if_revoked(self) -> None:
        """For after a wait, also one for a body that the sender can hold back."""
        if await self.is_revoked():
            raise BadTokenError

    def must_have_right(self, doing: str, link: str = "") -> None:
        """`doing` follows "This token may not"."""
        if not self.token.may_approve:
            person = f"A person can answer at {link}, or make" if link else "Make"
            raise RefusedError(403, f"This token may not {doing}. {person} a token that may approve, in Settings.")


async def _program(request: Request) -> Program:
    program: Program = request.scope[_PROGRAM]
    return program


Asking = Annotated[Program, Depends(_program)]


class TokenMiddleware:
    """Checks the token before any of the body is read. Only the API's description is open to everybody."""

    def __init__(self, app: ASGIApp, hub: Hub) -> None:
        self._app, self._hub = app, hub

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp | Response = self._app
        if scope["path"] not in (API + DOCS, API + DOCUMENT):
            try:
                token = await self._token_in(Headers(scope=scope))
                scope[_PROGRAM] = Program(token, self._hub.chats_of(token.owner), origin_in(scope))
            except FootworkError as error:
                # The database's own words would tell a stranger where it is.
                answer = await refuse(Request(scope), error if isinstance(error, BadTokenError) else NotStoredError())
        await answer(scope, receive, send)

    async def _token_in(self, headers: Headers) -> ApiToken:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            raise BadTokenError("The API needs a token")
        if not (token := await asyncio.to_thread(self._hub.store.token_check.use, secret.strip())):
            raise BadTokenError
        return token
