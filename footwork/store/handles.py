"""The USER of TEAM@USER. Chats, schedules and copies store it, so it stays with one account even when names pass on."""

from contextlib import suppress

from sqlalchemy import Engine, insert, select
from sqlalchemy.exc import IntegrityError

from footwork.core.errors import FootworkError
from footwork.core.users import User
from footwork.store.database import commit, fetch
from footwork.store.tables import handles

_TRIES = 5


def handle_of(engine: Engine, user: User) -> str:
    """Their name when it is first asked for, with a number if another account has had that."""
    for _ in range(_TRIES):
        given = {row.user_id: str(row.handle) for row in fetch(engine, select(handles))}
        if user.id in given:
            return given[user.id]
        # No name holds a ~, so a numbered one takes nobody's.
        earlier = sum(each.partition("~")[0] == user.name for each in given.values())
        numbered = (f"{user.name}~{number}" for number in range(2, earlier + 3))
        handle = next(each for each in numbered if each not in given.values()) if earlier else user.name
        # Another process may be first.
        with suppress(IntegrityError):
            commit(engine, insert(handles).values(user_id=user.id, handle=handle))
    raise FootworkError(f"The teams that {user.name} shares could not be listed; try again.")
