"""Checking a password: within the limits on attempts, a few at a time, and off the event loop."""

import asyncio
import hashlib
import hmac
import logging
import math
import secrets
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.requests import Request
from starlette.responses import Response

from footwork.chat.door.attempts import Attempts, limits_for
from footwork.chat.door.passes import LONGEST_COOKIE, Passes, is_same
from footwork.core.errors import FootworkError
from footwork.core.passwords import hash_password, is_password
from footwork.store.users import Account, same_name

T = TypeVar("T")
_AT_ONCE = 2
_MOST_WAITING = 50
_log = logging.getLogger(__name__)


class TryLaterError(FootworkError):
    pass


class Checking:
    def __init__(self, passes: Passes) -> None:
        self._passes = passes
        self._attempts = Attempts()
        self._threads = ThreadPoolExecutor(_AT_ONCE, "passwords")
        self._waiting = 0

    async def account_for(self, request: Request, name: str, password: str, *, signed_in: str = "") -> Account | None:
        """A name with no account is treated, counted and timed like a wrong password."""
        account = await asyncio.to_thread(self._passes.users.account_named, name)
        address = request.client.host if request.client else ""
        # The stamp is new after a reset, which so lifts the name's limits.
        counted: Hashable = (hashlib.sha256(same_name(name).encode()).digest(), account and account.stamp)
        known = signed_in or self._known_browser(request, account)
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

    def remember_browser(self, request: Request, response: Response, account: Account) -> None:
        self._passes.give(request, response, "_known", _signed(secrets.token_hex(16), account), LONGEST_COOKIE)

    def _known_browser(self, request: Request, account: Account | None) -> str | None:
        shown = self._passes.cookie(request, "_known")
        return shown if account and is_same(shown, _signed(shown.partition(".")[0], account)) else None

    async def _in_turn(self, work: Callable[[], T]) -> T:
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._waiting -= 1


def _signed(browser: str, account: Account) -> str:
    return f"{browser}.{hmac.digest(account.stamp.encode(), browser.encode(errors='replace'), 'sha256').hex()}"
