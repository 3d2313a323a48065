"""Whose request or socket event is being handled. Chainlit's hooks are not told, so the door notes it here."""

from contextvars import ContextVar

from footwork.app.hub import Chats, Hub

ASKING: ContextVar[str] = ContextVar("asking")
"""A user's id. It has no default, so that work which did not pass the door fails, and acts as nobody."""


def own_chats(hub: Hub) -> Chats:
    return hub.chats_of(ASKING.get())
