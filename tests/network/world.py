"""Names, addresses and a company's proxy, all of which lead only to this test's own servers on loopback."""

import asyncio
import re
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address

from footwork.network.company_proxy import basic

PUBLIC = "93.184.215.14"


class World:
    def reset(self):
        self.names = {}
        self.looked_up = []
        self.dialled = []
        self.silent = set()
        """Addresses that never answer."""
        self.public_site = None

    async def resolve(self, host):
        self.looked_up.append(host)
        return [ip_address(each) for each in self.names.get(host, [])]

    async def connect(self, address, port):
        self.dialled.append((str(address), port))
        if str(address) in self.silent:
            await asyncio.Event().wait()
        if str(address) == PUBLIC and self.public_site:
            return await asyncio.open_connection("127.0.0.1", port_of(self.public_site))
        if str(address) == "127.0.0.1":
            return await asyncio.open_connection("127.0.0.1", port)
        raise ConnectionRefusedError


def port_of(site):
    return int(site.url.rpartition(":")[2])


@asynccontextmanager
async def listening(handle):
    """A TCP server on loopback. Yields its port."""

    async def accept(reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError):
            await handle(reader, writer)
        writer.close()

    server = await asyncio.start_server(accept, "127.0.0.1", 0)
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()


@asynccontextmanager
async def company_proxy(site):
    """Wants ada's password, and finds the site behind every name. Yields its port and the request lines it let in."""
    lines = []

    async def pipe(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def handle(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        if re.findall(rb"Proxy-Authorization: (.*)\r", head) != [basic("ada", "p@ss")]:
            writer.write(b"HTTP/1.1 407 No\r\nProxy-Authenticate: Basic realm=x\r\nContent-Length: 0\r\n\r\n")
            return
        lines.append(head.decode().partition(" HTTP/")[0])
        from_site, to_site = await asyncio.open_connection("127.0.0.1", port_of(site))
        if head.startswith(b"CONNECT"):
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            to_site.write(head)
        await asyncio.gather(pipe(reader, to_site), pipe(from_site, writer))

    async with listening(handle) as port:
        yield port, lines
