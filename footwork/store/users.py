"""The accounts. With none, Footwork has one user, who signs in with the printed link."""

from sqlalchemy import ColumnElement, Engine, insert, select

from footwork.core.errors import FootworkError
from footwork.core.events import new_id
from footwork.core.users import FIRST, WITHOUT_ACCOUNT, User
from footwork.store.tables import users


class Users:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def all(self) -> list[User]:
        return self._find()

    def get(self, user_id: str) -> User:
        if found := self._find(users.c.id == user_id):
            return found[0]
        if user_id == FIRST and not self.all():
            return WITHOUT_ACCOUNT
        raise FootworkError("This account has been removed.")

    def add(self, name: str, *, is_admin: bool = False) -> User:
        user = User(new_id(), name, is_admin) if self.all() else User(FIRST, name, is_admin=True)
        with self._engine.begin() as connection:
            connection.execute(insert(users).values(id=user.id, name=user.name, is_admin=user.is_admin))
        return user

    def _find(self, *conditions: ColumnElement[bool]) -> list[User]:
        with self._engine.connect() as connection:
            rows = connection.execute(select(users).where(*conditions).order_by(users.c.name))
            return [User(row.id, row.name, row.is_admin) for row in rows]
