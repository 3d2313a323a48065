"""Whom a program on this machine acts for: the first user, or the one that FOOTWORK_USER names."""

from footwork.core.errors import FootworkError
from footwork.core.settings import FromEnvironment, load_settings
from footwork.core.users import FIRST
from footwork.store.chats import Store


class _UserSetting(FromEnvironment):
    user: str | None = None


def acting_user(store: Store) -> str:
    if name := load_settings(_UserSetting).user:
        return store.users.named(name).id
    if any(user.id == FIRST for user in store.users.removed()):
        raise FootworkError("The first account has been removed; set FOOTWORK_USER to the name of another.")
    return FIRST
