"""The tokens with which programs use the HTTP API. Only their hashes are stored."""

import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Engine, delete, exists, insert, select, update
from sqlalchemy.exc import IntegrityError, OperationalError

from footwork.core.errors import FootworkError
from footwork.store.database import commit, fetch
from footwork.store.errors import NotStoredError
from footwork.store.tables import api_tokens, users
from footwork.store.users import key_of

# `core/secret_patterns.py` knows a token by this and its length.
_PREFIX = "fwk_"
_RANDOM_BYTES = 24
_NAME = re.compile(r"\w(?:[\w .@+'-]{0,58}[\w.])?")
_USE_NOTED_EVERY = timedelta(minutes=1)


@dataclass(frozen=True)
class ApiToken:
    key: str = field(repr=False)
    """The hash of its secret."""
    owner: str
    name: str
    may_approve: bool
    created_at: datetime
    used_at: datetime | None
    """To the minute."""


class ApiTokens:
    """One user's tokens. No other's can be listed or revoked through it."""

    def __init__(self, engine: Engine, owner: str) -> None:
        self._engine, self._owner = engine, owner
        self._own = api_tokens.c.owner == owner

    def add(self, name: str, *, may_approve: bool = False) -> str:
        """Returns the secret, which cannot be had again."""
        if not _NAME.fullmatch(name := name.strip()):
            raise FootworkError(f"{name[:80]!r} cannot be a token's name; use up to 60 letters, digits and spaces.")
        secret = _PREFIX + secrets.token_hex(_RANDOM_BYTES)
        new = insert(api_tokens).values(
            key=key_of(secret), owner=self._owner, name=name, may_approve=may_approve, created_at=datetime.now(UTC)
        )
        try:
            commit(self._engine, new)
        except IntegrityError:
            raise FootworkError(
                f"There is a token named {name!r} already; revoke it, or choose another name."
            ) from None
        return secret

    def all(self) -> list[ApiToken]:
        """Oldest first."""
        query = select(api_tokens).where(self._own).order_by(api_tokens.c.created_at, api_tokens.c.name)
        return [_token_in(row) for row in fetch(self._engine, query)]

    def revoke(self, name: str) -> None:
        if not commit(self._engine, delete(api_tokens).where(self._own, api_tokens.c.name == name.strip())):
            names = ", ".join(each.name for each in self.all())
            way_on = f"the tokens are: {names}" if names else "there are none"
            raise FootworkError(f"There is no token named {name[:80]!r}; {way_on}.")


class TokenCheck:
    """Tells whose a token is. It asks the database every time, since a command can revoke one at any moment."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def use(self, secret: str) -> ApiToken | None:
        token, now = self._find(key_of(secret)), datetime.now(UTC)
        if token and (token.used_at is None or now - token.used_at >= _USE_NOTED_EVERY):
            # With a full disk, a program can still read its results and stop its runs.
            with suppress(OperationalError, NotStoredError):
                commit(self._engine, update(api_tokens).where(api_tokens.c.key == token.key).values(used_at=now))
        return token

    def still_holds(self, token: ApiToken) -> bool:
        return self._find(token.key) is not None

    def _find(self, key: str) -> ApiToken | None:
        is_active = exists().where(users.c.id == api_tokens.c.owner, users.c.state == "active")
        query = select(api_tokens).where(api_tokens.c.key == key, is_active | ~exists().select_from(users))
        return next(map(_token_in, fetch(self._engine, query)), None)


def _token_in(row: Any) -> ApiToken:
    used_at = row.used_at and row.used_at.replace(tzinfo=UTC)
    return ApiToken(row.key, row.owner, row.name, row.may_approve, row.created_at.replace(tzinfo=UTC), used_at)
