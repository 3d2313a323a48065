"""The links by which a person chooses their password. A name has one at most, and only its hash is stored."""

from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, Engine, delete, insert, select

from footwork.store.database import commit, fetch
from footwork.store.tables import invitations, users

_links = invitations.c


@dataclass(frozen=True)
class Invitation:
    name: str
    ends_at: datetime
    is_admin: bool = False
    stamp: str | None = field(default=None, repr=False)
    """That of the account whose password it sets. With none, it makes a new account."""


class Invitations:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def put(self, folded_name: str, key: str, invitation: Invitation, made_by: str | None) -> None:
        row = {"folded_name": folded_name, "key": key, "made_by": made_by, **asdict(invitation)}
        with self._engine.begin() as connection:
            withdraw(connection, folded_name)
            connection.execute(insert(invitations).values(row))

    def all(self) -> list[Invitation]:
        return self._find()

    def with_key(self, key: str) -> Invitation | None:
        return next(iter(self._find(_links.key == key)), None)

    def use_up(self, key: str) -> bool:
        """True for only one of those who try at once."""
        return commit(self._engine, delete(invitations).where(_links.key == key))

    def withdraw(self, folded_name: str) -> bool:
        with self._engine.begin() as connection:
            return withdraw(connection, folded_name)

    def _find(self, *conditions: ColumnElement[bool]) -> list[Invitation]:
        query = select(invitations).where(_links.ends_at > datetime.now(UTC), *conditions).order_by(_links.folded_name)
        return [
            Invitation(row.name, row.ends_at.replace(tzinfo=row.ends_at.tzinfo or UTC), row.is_admin, row.stamp)
            for row in fetch(self._engine, query)
        ]


def withdraw(connection: Connection, folded_name: str) -> bool:
    return bool(connection.execute(delete(invitations).where(_links.folded_name == folded_name)).rowcount)


def withdraw_void(connection: Connection) -> None:
    """After a change of accounts. Whoever is an admin no longer must not keep a way back in."""
    by_no_admin = _links.made_by.not_in(select(users.c.id).where(users.c.is_admin))
    overtaken = _links.stamp.not_in(select(users.c.stamp))
    connection.execute(delete(invitations).where(by_no_admin | overtaken | (_links.ends_at <= datetime.now(UTC))))
