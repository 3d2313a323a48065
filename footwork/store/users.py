"""The accounts, and which browsers are signed in. With no account, there is one user, who has the printed link."""

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, Connection, Engine, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from footwork.core.errors import FootworkError
from footwork.core.events import new_id
from footwork.core.users import FIRST, WITHOUT_ACCOUNT, User
from footwork.store.chat_readers import end_sharing
from footwork.store.database import commit, fetch
from footwork.store.invitations import Invitations, withdraw, withdraw_void
from footwork.store.tables import api_tokens, schedules, sign_ins, users

LIFETIME = timedelta(days=30)
_NAME = re.compile(r"\w[\w.@+'-]{0,253}")
_ACTIVE = users.c.state == "active"
# No name holds this, so a removed account's name is free for somebody else.
_REMOVED_MARK = "~"
_GONE = "This account has been removed."


def key_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class SignIns:
    """Only a hash of each one's secret is stored, so a copy of the database opens nothing."""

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


@dataclass(frozen=True)
class StoredUser:
    """A user, and how they sign in: with a password, or as an identity at a provider."""

    user: User
    password_hash: str | None = field(repr=False)
    identity: str | None
    stamp: str = field(repr=False)
    """A secret that is new whenever the way in changes. Whatever was issued under an earlier one is void."""

    @property
    def can_sign_in(self) -> bool:
        return bool(self.password_hash or self.identity)


def same_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def identity_at(provider: str, identifier: str) -> str:
    # Only ASCII is folded: the Kelvin sign would otherwise turn one address into another.
    return f"{provider.strip()}:{identifier.strip()}".encode(errors="replace").lower().decode()


class Users:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.sign_ins = SignIns(engine)
        self.invitations = Invitations(engine)

    def all(self) -> list[User]:
        return [each.user for each in self.accounts()]

    def accounts(self) -> list[StoredUser]:
        return self._find(_ACTIVE)

    def removed(self, *, erased_too: bool = True) -> list[User]:
        """Their rows stay for good, so that no id is given out twice, and records can still name them."""
        return [each.user for each in self._find(~_ACTIVE if erased_too else users.c.state == "removed")]

    def exist(self) -> bool:
        return bool(fetch(self._engine, select(users.c.id).limit(1)))

    def get(self, user_id: str) -> User:
        if found := self._find(_ACTIVE, users.c.id == user_id):
            return found[0].user
        if user_id == FIRST and not self.exist():
            return WITHOUT_ACCOUNT
        raise FootworkError(_GONE)

    def account_with_id(self, user_id: str) -> StoredUser:
        if found := self._find(_ACTIVE, users.c.id == user_id):
            return found[0]
        raise FootworkError(_GONE)

    def account_named(self, name: str) -> StoredUser | None:
        return {same_name(each.user.name): each for each in self.accounts()}.get(same_name(name))

    def named(self, name: str) -> User:
        if account := self.account_named(name):
            return account.user
        raise FootworkError(f"There is no account named {name!r}.")

    def account_of(self, identity: str, subject: str) -> StoredUser | None:
        """Names change hands at a provider, so its lasting id for the person is noted once and must match after."""
        theirs = _ACTIVE & (users.c.identity == identity)
        commit(self._engine, update(users).where(theirs, users.c.subject.is_(None)).values(subject=subject))
        return next(iter(self._find(theirs, users.c.subject == subject)), None)

    def check_free(self, name: str) -> str:
        if not _NAME.fullmatch(name := unicodedata.normalize("NFKC", name.strip())):
            raise FootworkError(f"{name!r} cannot be a name; use letters, digits and . _ - + @, with no spaces.")
        if self.account_named(name):
            raise FootworkError(f"There is an account named {name} already; choose another name.")
        return name

    def add(
        self, name: str, *, is_admin: bool = False, password_hash: str | None = None, identity: str | None = None
    ) -> User:
        name = self.check_free(name)
        user = User(new_id(), name, is_admin) if self.exist() else User(FIRST, name, is_admin=True)
        return self._insert(user, password_hash, identity)

    def add_first(self, name: str, password_hash: str) -> User:
        """Fails if there is any account, since that id is then taken."""
        return self._insert(User(FIRST, self.check_free(name), is_admin=True), password_hash, None)

    def _insert(self, user: User, password_hash: str | None, identity: str | None) -> User:
        with self._changing() as connection:
            way_in = _way_in(password_hash, identity)
            connection.execute(insert(users).values(id=user.id, name=user.name, is_admin=user.is_admin, **way_in))
            withdraw(connection, same_name(user.name))
        return user

    def reset(self, user: User, *, password_hash: str | None = None, identity: str | None = None) -> None:
        self._sign_out_and_change(user, **_way_in(password_hash, identity))

    def reset_if_unchanged(self, user: User, stamp: str, password_hash: str) -> StoredUser | None:
        """None if the account was reset or removed since it had that stamp."""
        way_in = _way_in(password_hash, None)
        self._sign_out_and_change(user, users.c.stamp == stamp, **way_in)
        return next(iter(self._find(users.c.stamp == way_in["stamp"])), None)

    def change_password(self, account: StoredUser, password_hash: str, keeping: str) -> StoredUser | None:
        """Ends every sign-in but the one that is kept. None if the account was reset or removed meanwhile."""
        way_in, user_id = _way_in(password_hash, None), account.user.id
        with self._changing() as connection:
            unchanged = (users.c.id == user_id, users.c.stamp == account.stamp)
            if not connection.execute(update(users).where(*unchanged).values(**way_in)).rowcount:
                return None
            connection.execute(delete(sign_ins).where(sign_ins.c.user_id == user_id, sign_ins.c.key != keeping))
            connection.execute(update(sign_ins).where(sign_ins.c.key == keeping).values(stamp=way_in["stamp"]))
        return next(iter(self._find(users.c.stamp == way_in["stamp"])), None)

    def set_admin(self, user: User, is_admin: bool) -> None:
        with self._changing() as connection:
            connection.execute(update(users).where(users.c.id == user.id).values(is_admin=is_admin))

    def remove(self, user: User) -> str:
        """All that is theirs is kept, under the name that this returns."""
        name = f"{user.name}{_REMOVED_MARK}{secrets.token_hex(3)}"
        self._sign_out_and_change(user, name=name, state="removed", is_admin=False, **_way_in(None, None))
        commit(self._engine, update(schedules).where(schedules.c.owner == user.id).values(paused=True))
        end_sharing(self._engine, user.id)
        return name

    def restore(self, user: User, name: str, *, password_hash: str | None = None, identity: str | None = None) -> None:
        self._sign_out_and_change(user, name=self.check_free(name), state="active", **_way_in(password_hash, identity))
        self.invitations.withdraw(same_name(name))

    def note_erased(self, user: User) -> None:
        self._sign_out_and_change(user, state="erased")

    def _sign_out_and_change(self, user: User, /, *only_if: ColumnElement[bool], **columns: object) -> None:
        with self._changing() as connection:
            if not connection.execute(update(users).where(users.c.id == user.id, *only_if).values(**columns)).rowcount:
                return
            connection.execute(delete(sign_ins).where(sign_ins.c.user_id == user.id))
            connection.execute(delete(api_tokens).where(api_tokens.c.owner == user.id))

    @contextmanager
    def _changing(self) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                # Locks every account, or else two commands could each remove the last admin but one.
                connection.execute(update(users).values(state=users.c.state))
                yield connection
                if not connection.execute(select(users.c.id).where(_ACTIVE, users.c.is_admin)).first():
                    raise FootworkError("That is the only admin; first make somebody else an admin.")
                withdraw_void(connection)
        except IntegrityError:
            raise FootworkError("Another account has that name or that sign-in; choose another.") from None

    def _find(self, *conditions: ColumnElement[bool]) -> list[StoredUser]:
        rows = fetch(self._engine, select(users).where(*conditions).order_by(users.c.name))
        return [StoredUser(User(r.id, r.name, r.is_admin), r.password_hash, r.identity, r.stamp) for r in rows]


def name_before_removal(user: User) -> str:
    return user.name.partition(_REMOVED_MARK)[0]


def _way_in(password_hash: str | None, identity: str | None) -> dict[str, str | None]:
    return {"password_hash": password_hash, "identity": identity, "subject": None, "stamp": secrets.token_hex(16)}
