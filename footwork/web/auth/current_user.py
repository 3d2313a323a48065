"""Whose request or socket event is being handled. Chainlit's hooks are not told, so the middleware notes it here."""

from contextvars import ContextVar

from footwork.app.hub import Chats, Hub

CURRENT_USER: ContextVar[str] = ContextVar("current_user")
"""A user's id. It has no default, so that work which did not pass the middleware fails, and acts as nobody."""


def own_chats(hub: Hub) -> Chats:
    return hub.chats_of(CURRENT_USER.get())
