"""The store, for a command that works on one user's chats, routines and memory, or on everybody's."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from footwork.core.settings import Settings, load_settings

if TYPE_CHECKING:
    from footwork.store.chats import Store


@contextmanager
def whole_store() -> Iterator["Store"]:
    """For a command that is about everybody."""
    from footwork.store.chats import Store

    with closing(Store(load_settings(Settings).home)) as store:
        yield store


@contextmanager
def own_store() -> Iterator["Store"]:
    from footwork.store.acting_user import acting_user

    with whole_store() as store:
        yield store.of(acting_user(store))


def own_folder() -> Path:
    with own_store() as store:
        return store.own_folder
