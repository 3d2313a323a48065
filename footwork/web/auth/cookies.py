"""The cookies that say who a browser is: its sign-in, or the printed link's token while there is no account."""

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Literal

from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import Scope

from footwork.core.private_files import write_private
from footwork.core.users import WITHOUT_ACCOUNT, User
from footwork.store.sign_ins import key_of
from footwork.store.users import Users

LONGEST_COOKIE = timedelta(days=400)
BY_LINK = "link"
Cookie = Literal["", "_sign_in", "_known", "_oauth"]


def launch_token(home: Path) -> str:
    """The printed link's token, kept across restarts. Deleting its file signs every browser out."""
    path = home / "launch-token"
    if not path.exists() or not path.read_text(encoding="utf-8").strip():
        write_private(path, secrets.token_urlsafe(24))
    return path.read_text(encoding="utf-8").strip()


@dataclass(frozen=True)
class Credential:
    """Who a request comes from, and by which sign-in."""

    key: str
    """That of the sign-in, or BY_LINK."""
    user: User


def credential_in(scope: Scope) -> Credential:
    credential: Credential = scope["footwork.credential"]
    return credential


def origin_in(scope: Scope) -> str:
    return str(scope["footwork.origin"])


def is_same(offered: str, expected: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), expected.encode(errors="replace"))


class AuthCookies:
    """Sets and reads Footwork's cookies, and looks up whose they are."""

    def __init__(self, users: Users, token: str) -> None:
        self.users = users
        self.token = token
        # Cookies ignore ports, so two Footworks on one machine need two names.
        self._prefix = f"footwork_{hashlib.sha256(token.encode()).hexdigest()[:8]}"

    def credential_of(self, request: HTTPConnection) -> Credential | None:
        """Asks the database every time, since a command can change the accounts at any moment. Blocks."""
        keys = [key_of(secret)] if (secret := self.get(request, "_sign_in")) else []
        keys += [BY_LINK] if is_same(self.get(request, ""), self.token) else []
        return next((Credential(key, user) for key, user in self.valid(keys).items()), None)

    def valid(self, keys: Collection[str]) -> dict[str, User]:
        """The user of each key that still works. Blocks."""
        if BY_LINK in keys and not self.users.exist():
            return {BY_LINK: WITHOUT_ACCOUNT}
        return self.users.sign_ins.users_of(keys) if keys else {}

    def get(self, request: HTTPConnection, kind: Cookie) -> str:
        return request.cookies.get(self._name(request, kind), "")

    def put(self, request: HTTPConnection, response: Response, kind: Cookie, value: str, lasting: timedelta) -> None:
        seconds, secure = int(lasting.total_seconds()), _is_secure(request)
        response.set_cookie(self._name(request, kind), value, seconds, secure=secure, httponly=True, samesite="lax")

    def delete(self, request: HTTPConnection, response: Response, kind: Cookie) -> None:
        self.put(request, response, kind, "", timedelta())

    def _name(self, request: HTTPConnection, kind: Cookie) -> str:
        # With this prefix, a browser lets no neighbouring site of the same domain set the cookie.
        return f"{'__Host-' if _is_secure(request) else ''}{self._prefix}{kind}"


def _is_secure(request: HTTPConnection) -> bool:
    return origin_in(request.scope).startswith("https:")
