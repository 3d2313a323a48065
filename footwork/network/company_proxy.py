"""The proxy that a company's network may require, as the environment or the system's settings name it."""

import asyncio
import base64
import re
import urllib.request
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_network
from urllib.parse import unquote, urlsplit

from footwork.network.dns_connect import NoConnectionError, Streams
from footwork.policy.hosts import Endpoint, as_ip


@dataclass(frozen=True)
class CompanyProxy:
    host: str
    port: int
    uses_tls: bool
    authorization: bytes | None = field(repr=False)

    async def connect(self, tunnel_to: Endpoint | None) -> Streams:
        try:
            reader, writer = await asyncio.open_connection(self.host, self.port, ssl=self.uses_tls or None)
        except OSError:
            raise NoConnectionError("company_refused") from None
        try:
            if tunnel_to:
                await self._open_tunnel(reader, writer, tunnel_to)
        except BaseException:
            writer.close()
            raise
        return reader, writer

    async def _open_tunnel(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, to: Endpoint) -> None:
        sign_in = b"Proxy-Authorization: %b\r\n" % self.authorization if self.authorization else b""
        writer.write(f"CONNECT {to} HTTP/1.1\r\nHost: {to}\r\n".encode() + sign_in + b"\r\n")
        try:
            status = status_of(await reader.readuntil(b"\r\n\r\n"))
        except (OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
            raise NoConnectionError("company_refused") from None
        if not 200 <= status < 300:
            raise NoConnectionError("company_sign_in" if status == 407 else "company_refused")


class CompanyProxies:
    def __init__(self) -> None:
        self._named = urllib.request.getproxies()

    async def choose(self, endpoint: Endpoint, *, tunnel: bool) -> CompanyProxy | None:
        # Plain websockets and downloads are tunnelled too, so a tunnel to another port may well be HTTP.
        kinds = ["http", "all"] if not tunnel else ["https", "all"] + (["http"] if endpoint.port != 443 else [])
        address = next((self._named[kind] for kind in kinds if kind in self._named), None)
        # On macOS and Windows, urllib asks the system.
        if address is None or await asyncio.to_thread(self._is_exempt, endpoint):
            return None
        return _parse(address)

    def _is_exempt(self, endpoint: Endpoint) -> bool:
        if address := as_ip(endpoint.host):
            # NO_PROXY often holds ranges, which urllib does not read.
            for entry in self._named.get("no", "").split(","):
                with suppress(ValueError):
                    if address in ip_network(entry.strip(), strict=False):
                        return True
        return bool(urllib.request.proxy_bypass(str(endpoint)))


def status_of(reply: bytes) -> int:
    match = re.match(rb"HTTP/\d\.\d +(\d{3})", reply)
    return int(match[1]) if match else 0


def _parse(address: str) -> CompanyProxy:
    """One that cannot be used is an error. Going round it might be against the person's wishes."""
    try:
        parts = urlsplit(address if "://" in address else f"http://{address}")
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme, 0)
    except ValueError:
        raise NoConnectionError("company_kind") from None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise NoConnectionError("company_kind")
    authorization = basic(unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    return CompanyProxy(parts.hostname, port, parts.scheme == "https", authorization)


def basic(username: str, password: str) -> bytes:
    return b"Basic " + base64.b64encode(f"{username}:{password}".encode())
