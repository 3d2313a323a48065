"""Signing in with a password within the limits on attempts, changing it, and signing out."""

import asyncio
import hashlib
import hmac
import logging
import math
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import TypeVar
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from footwork.core.errors import FootworkError
from footwork.core.password_hashes import SHORTEST, hash_password, is_password
from footwork.store.users import LIFETIME, StoredUser, key_of, same_name
from footwork.web.auth.cookies import BY_LINK, LONGEST_COOKIE, AuthCookies, SocketExpiry, credential_in, is_same
from footwork.web.auth.page_key import hand_over, key_offered
from footwork.web.auth.sign_in_page import own_address, sign_in_page

WINDOW_SECONDS = 15 * 60
Limits = dict[Hashable, int]
T = TypeVar("T")
_AT_ONCE = 2
_MOST_WAITING = 50
_log = logging.getLogger(__name__)
_LARGEST_FORM = 16_000


def limits_for(account: Hashable, address: str, known_browser: str | None) -> Limits:
    """The counts that an attempt adds to, and how high each may go."""
    if known_browser:
        return {("browser", known_browser): 10}
    network = _network_of(address)
    # One address cannot fill the name's count, so it takes many to keep a new browser out.
    return {("both", account, network): 5, ("address", network): 30, ("name", account): 50}


class SignInAttempts:
    """Counts recent attempts to sign in, for each key that has a limit."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._made: dict[Hashable, list[float]] = {}
        """In the order of the latest attempt."""

    def take(self, limits: Limits) -> float:
        """Counts an attempt before it is checked, since many can come at once. Or else, the seconds to wait."""
        now = self._clock()
        since = now - WINDOW_SECONDS
        while self._made and max(self._made[oldest := next(iter(self._made))], default=since) <= since:
            del self._made[oldest]
        recent = {key: [at for at in self._made.get(key, []) if at > since] for key in limits}
        if waits := [times[0] - since for key, times in recent.items() if len(times) >= limits[key]]:
            return max(waits)
        for key, times in recent.items():
            self._made.pop(key, None)
            self._made[key] = [*times, now]
        return 0

    def give_back(self, limits: Limits) -> None:
        """Uncounts an attempt whose password was right."""
        for key in limits.keys() & self._made.keys():
            del self._made[key][-1:]


def _network_of(address: str) -> str:
    with suppress(ValueError):
        if isinstance(parsed := ip_address(address), IPv6Address):
            # One customer has a whole /64.
            return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address


class TryLaterError(FootworkError):
    pass


class PasswordCheck:
    """Finds the account that a name and a password belong to."""

    def __init__(self, cookies: AuthCookies) -> None:
        self._cookies = cookies
        self._attempts = SignInAttempts()
        self._threads = ThreadPoolExecutor(_AT_ONCE, "passwords")
        self._waiting = 0

    async def account_for(
        self, request: Request, name: str, password: str, *, signed_in: str = "", last_key: str = ""
    ) -> StoredUser | None:
        """A name with no account is treated, counted and timed like a wrong password."""
        account = await asyncio.to_thread(self._cookies.users.account_named, name)
        address = request.client.host if request.client else ""
        # The stamp is new after a reset, which so lifts the name's limits.
        counted: Hashable = (hashlib.sha256(same_name(name).encode()).digest(), account and account.stamp)
        known = signed_in or self._known_browser(request, account, last_key)
        limits = limits_for(counted, address, known)
        if self._waiting >= _MOST_WAITING and not known:
            raise TryLaterError("Too many people are signing in just now; try again in a minute.")
        if seconds := self._attempts.take(limits):
            minutes = math.ceil(seconds / 60)
            raise TryLaterError(f"Too many wrong attempts; try again in {minutes} minute{'s' * (minutes > 1)}.")
        if await self._in_turn(lambda: is_password(password, account.password_hash if account else None)):
            self._attempts.give_back(limits)
            return account
        # Not the name as it was typed, which may be a password in the wrong box.
        _log.warning("A wrong password for %s came from %r", account.user.name if account else "no account", address)
        return None

    async def hash(self, password: str) -> str:
        return await self._in_turn(lambda: hash_password(password))

    def remember_browser(self, request: Request, response: Response, account: StoredUser, key: str) -> None:
        self._cookies.put(request, response, "_known", _signed(key, account), LONGEST_COOKIE)

    def _known_browser(self, request: Request, account: StoredUser | None, last_key: str) -> str | None:
        """It takes the page key of the last sign-in too, or another server could use up this browser's attempts."""
        shown = self._cookies.get(request, "_known")
        return shown if account and is_same(shown, _signed(last_key, account)) else None

    async def _in_turn(self, work: Callable[[], T]) -> T:
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._waiting -= 1


def _signed(key: str, account: StoredUser) -> str:
    return hmac.digest(account.stamp.encode(), key.encode(errors="replace"), "sha256").hex()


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
        self.password_check = PasswordCheck(cookies)

    def open_routes(self) -> list[Route]:
        return [Route("/sign-in", self._sign_in, methods=["POST"])]

    def routes(self) -> list[Route]:
        return [
            Route("/account", self._account),
            Route("/account/password", self._change_password, methods=["POST"]),
            Route("/sign-out", self._sign_out, methods=["POST"]),
        ]

    async def begin_sign_in(self, request: Request, account: StoredUser, address: str) -> Response:
        return await self.sign_in_with(request, account, lambda key: hand_over(request, key, own_address(address)))

    async def sign_in_with(self, request: Request, account: StoredUser, answer: Callable[[str], Response]) -> Response:
        """`answer` gives the page its key."""
        if earlier := self.cookies.get(request, "_sign_in"):
            await self._end(key_of(earlier))
        secret = await asyncio.to_thread(self._users.sign_ins.begin, account.user.id, account.stamp)
        key = self.cookies.page_keys.key_for(secret)
        response = answer(key)
        self.cookies.put(request, response, "_sign_in", secret, LIFETIME)
        self.password_check.remember_browser(request, response, account, key)
        return response

    async def _sign_in(self, request: Request) -> Response:
        form = await read_form(request)
        name, address = form.get("name", ""), form.get("next", "/")
        password, last_key = form.get("password", ""), form.get("key") or key_offered(request)
        try:
            account = await self.password_check.account_for(request, name, password, last_key=last_key)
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
            account = await self.password_check.account_for(request, name, current, signed_in=credential.key)
            if not account:
                raise FootworkError("That is not your current password.")
            hashed = await self.password_check.hash(form.get("new", ""))
            if not (changed := await asyncio.to_thread(self._users.change_password, account, hashed, credential.key)):
                raise FootworkError("Your account was changed meanwhile; reload the page.")
        except FootworkError as error:
            return JSONResponse({"error": str(error)}, 429 if isinstance(error, TryLaterError) else 400)
        await self._expiry.close_ended()
        self.password_check.remember_browser(request, response := JSONResponse({}), changed, key_offered(request))
        return response

    async def _sign_out(self, request: Request) -> Response:
        await self._end(credential_in(request.scope).key)
        self.cookies.delete(request, response := JSONResponse({}), "_sign_in")
        return response

    async def _end(self, key: str) -> None:
        await asyncio.to_thread(self._users.sign_ins.end, key)
        await self._expiry.close_ended()
