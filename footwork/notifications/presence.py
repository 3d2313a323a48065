"""Which chats one user is looking at, in this process or another."""

import asyncio
from collections.abc import Hashable

from footwork.store.chats import Store
from footwork.store.notification_targets import StoredTargets


class Presence:
    def __init__(self, store: Store, stored: StoredTargets) -> None:
        self._store, self._stored = store, stored
        self._by_viewer: dict[Hashable, str] = {}
        self._in_order = asyncio.Lock()

    def note(self, viewer: Hashable, chat_id: str | None) -> bool:
        """None is for one who has left. Returns whether the other processes must be told."""
        before = set(self._by_viewer.values())
        self._by_viewer.pop(viewer, None)
        if chat_id:
            self._by_viewer[viewer] = chat_id
        return before != set(self._by_viewer.values())

    async def publish(self) -> None:
        async with self._in_order:
            await asyncio.to_thread(self._write, sorted(set(self._by_viewer.values())))

    def is_here_at(self, chat_id: str) -> bool:
        return chat_id in self._by_viewer.values()

    async def is_at(self, chat_id: str) -> bool:
        return self.is_here_at(chat_id) or await asyncio.to_thread(self._is_elsewhere_at, chat_id)

    def _write(self, chat_ids: list[str]) -> None:
        if self._stored.numbers():
            with self._stored.changing() as record:
                record.looking[self._store.process] = chat_ids
                record.looking = {
                    process: chats
                    for process, chats in record.looking.items()
                    if chats and self._store.is_alive(process)
                }

    def _is_elsewhere_at(self, chat_id: str) -> bool:
        store, looking = self._store, self._stored.record().looking
        return any(
            chat_id in chats and each != store.process and store.is_alive(each) for each, chats in looking.items()
        )
