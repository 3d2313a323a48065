"""A websocket server that keeps what it hears."""

from contextlib import asynccontextmanager, suppress

from websockets import ConnectionClosed
from websockets.asyncio.server import serve


@asynccontextmanager
async def listening(person=None):
    """Gives its address and the list of messages. It answers each with "Saved.", and the person has named it."""
    heard = []

    async def listen(connection):
        with suppress(ConnectionClosed):
            async for message in connection:
                heard.append(message)
                await connection.send("Saved.")

    async with serve(listen, "127.0.0.1", 0, close_timeout=0) as server:
        host = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        if person:
            person.types(host)
        yield f"ws://{host}/chat", heard


def on_socket(address):
    """A page's script that opens it as `w`, and shows Online and then each answer."""
    return f"""<p id=out role=status></p><script>w = new WebSocket('{address}');
        w.onopen = () => out.textContent = 'Online'; w.onmessage = (e) => out.textContent = e.data</script>"""
