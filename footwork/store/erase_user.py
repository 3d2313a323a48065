"""Deleting all that is one user's. If it is cut off, it can be done again."""

import shutil

from footwork.core.errors import FootworkError
from footwork.core.users import FIRST
from footwork.store.chats import Store
from footwork.store.vault import Vault

_AT_A_TIME = 100


def erase_data(store: Store) -> None:
    for schedule in store.schedules().all():
        store.schedules().delete(schedule["id"])
    store.memories().delete(*(each.id for each in store.memories().all()))
    store.site_rules().delete_all()
    while chats := store.chats(_AT_A_TIME):
        for chat in chats:
            if store.is_busy(chat.id):
                raise FootworkError("One of their runs is still stopping; try again in a moment.")
            store.delete(chat.id)
    folder = store.own_folder
    Vault(folder).erase()
    # The first user's folder is the data folder itself.
    for own in [folder / "agents", folder / "routines"] if store.owner == FIRST else [folder]:
        if own.is_symlink():
            own.unlink()
        elif own.exists():
            shutil.rmtree(own)
