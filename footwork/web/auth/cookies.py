"""What a browser shows at the door: its sign-in, or the printed link's token for as long as there is no account."""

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
    """Kept, so that the link stays valid across restarts. Deleting the file signs every browser out."""
    path = home / "launch-token"
    if not path.exists() or not path.read_text(encoding="utf-8").strip():
        write_private(path, secrets.token_urlsafe(24))
    return path.read_text(encoding="utf-8").strip()


@dataclass(frozen=True)
class Pass:
    key: str
    """That of the sign-in, or BY_LINK."""
    user: User


def pass_in(scope: Scope) -> Pass:
    shown: Pass = scope["footwork.pass"]
    return shown


def origin_in(scope: Scope) -> str:
    return str(scope["footwork.origin"])


def is_same(offered: str, expected: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), expected.encode(errors="replace"))


class Passes:
    def __init__(self, users: Users, token: str) -> None:
        self.users = users
        self.token = token
        # Cookies ignore ports, so two Footworks on one machine need two names.
        self._prefix = f"footwork_{hashlib.sha256(token.encode()).hexdigest()[:8]}"

    def shown(self, request: HTTPConnection) -> Pass | None:
        """Blocks. The database is asked every time, since a command can change the accounts at any moment."""
        keys = [key_of(secret)] if (secret := self.cookie(request, "_sign_in")) else []
        keys += [BY_LINK] if is_same(self.cookie(request, ""), self.token) else []
        return next((Pass(key, user) for key, user in self.valid(keys).items()), None)

    def valid(self, keys: Collection[str]) -> dict[str, User]:
        """Blocks."""
        if BY_LINK in keys and not self.users.exist():
            return {BY_LINK: WITHOUT_ACCOUNT}
        return self.users.sign_ins.users_of(keys) if keys else {}

    def cookie(self, request: HTTPConnection, kind: Cookie) -> str:
        return request.cookies.get(self._name(request, kind), "")

    def give(self, request: HTTPConnection, response: Response, kind: Cookie, value: str, lasting: timedelta) -> None:
        seconds, secure = int(lasting.total_seconds()), _is_secure(request)
        response.set_cookie(self._name(request, kind), value, seconds, secure=secure, httponly=True, samesite="lax")

    def take_back(self, request: HTTPConnection, response: Response, kind: Cookie) -> None:
        self.give(request, response, kind, "", timedelta())

    def _name(self, request: HTTPConnection, kind: Cookie) -> str:
        # With this prefix, a browser lets no neighbouring site of the same domain set the cookie.
        return f"{'__Host-' if _is_secure(request) else ''}{self._prefix}{kind}"


def _is_secure(request: HTTPConnection) -> bool:
    return origin_in(request.scope).startswith("https:")
