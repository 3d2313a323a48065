"""Which browsers are signed in. Only a hash of each one's secret is stored, so a copy of the database opens nothing."""

import hashlib
import secrets
from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from sqlalchemy import Engine, delete, insert, select

from footwork.core.users import User
from footwork.store.database import commit, fetch
from footwork.store.tables import sign_ins, users

LIFETIME = timedelta(days=30)


def key_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class SignIns:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def begin(self, user_id: str, stamp: str) -> str:
        """Returns the browser's secret. With the stamp that was checked, a reset made meanwhile ends this one too."""
        secret, now = secrets.token_urlsafe(32), datetime.now(UTC)
        new = {"key": key_of(secret), "user_id": user_id, "stamp": stamp, "ends_at": now + LIFETIME}
        with self._engine.begin() as connection:
            connection.execute(delete(sign_ins).where(sign_ins.c.ends_at <= now))
            connection.execute(insert(sign_ins).values(**new))
        return secret

    def users_of(self, keys: Collection[str]) -> dict[str, User]:
        """Those that have ended are left out."""
        query = select(sign_ins.c.key, users.c.id, users.c.name, users.c.is_admin).join_from(sign_ins, users)
        valid = (sign_ins.c.stamp == users.c.stamp, sign_ins.c.ends_at > datetime.now(UTC))
        rows = fetch(self._engine, query.where(sign_ins.c.key.in_(keys), *valid))
        return {row.key: User(row.id, row.name, row.is_admin) for row in rows}

    def end(self, key: str) -> None:
        commit(self._engine, delete(sign_ins).where(sign_ins.c.key == key))
