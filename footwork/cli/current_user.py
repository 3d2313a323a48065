"""Whose chats, routines and memory a command works on: the first user's, or those of FOOTWORK_USER."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from footwork.core.errors import FootworkError
from footwork.core.settings import FromEnvironment, Settings, load_settings
from footwork.core.users import FIRST

if TYPE_CHECKING:
    from footwork.store.chats import Store


class _UserSetting(FromEnvironment):
    user: str | None = None


def acting_user(store: "Store") -> str:
    if name := load_settings(_UserSetting).user:
        return store.users.named(name).id
    if any(user.id == FIRST for user in store.users.removed()):
        raise FootworkError("The first account has been removed; set FOOTWORK_USER to the name of another.")
    return FIRST


@contextmanager
def whole_store() -> Iterator["Store"]:
    """For a command that is about everybody."""
    from footwork.store.chats import Store

    with closing(Store(load_settings(Settings).home)) as store:
        yield store


@contextmanager
def own_store() -> Iterator["Store"]:
    with whole_store() as store:
        yield store.of(acting_user(store))


def own_folder() -> Path:
    with own_store() as store:
        return store.own_folder
