"""The address of a chat, for somebody who is not looking at it. It holds no token, so it opens nothing by itself."""

import socket

from footwork.core.settings import load_settings
from footwork.network.server_address import USUAL_PORT, ServerAddress
from footwork.policy.hosts import normal_host
from footwork.store.chats import Store


def chat_link(store: Store, chat_id: str, origin: str = "") -> str:
    """`origin` is where the caller has reached the chat app, if it has. Blocks."""
    return f"{origin or app_origin(store)}/thread/{chat_id}"


def app_origin(store: Store) -> str:
    """Of the chat app that is running, or else where it would be."""
    address = load_settings(ServerAddress)
    if address.public_url:
        return address.public_url
    here = normal_host(socket.gethostname())
    host, port = min(((each.host, each.port) for each in store.workers.listeners()), default=(here, USUAL_PORT))
    if host != here or address.host in ("0.0.0.0", "::"):
        return f"http://{host}:{port}"
    return str(address.listening_at(port))
