"""The index that pip sees from the sandbox. The host fetches for it, from the machine's own indexes.

So an index's password never enters the sandbox, and all that leaves it is the names of packages.
"""

import asyncio
import hashlib
import html
import netrc
import re
import ssl
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import urldefrag, urljoin, urlsplit

import httpx
from bs4 import BeautifulSoup
from pydantic import BaseModel

from footwork.network.dns_connect import NoConnectionError
from footwork.network.proxy import Proxy
from footwork.policy.hosts import endpoint_of
from footwork.sandbox.backend import run_program
from footwork.sandbox.network_access import CodeNetworkAccess, Pause, trusted_certificates

# Only pip knows how its files, its variables and its defaults add up.
_ASK_PIP = """
import json
from pip._internal.commands import create_command
print(json.dumps(vars(create_command("install").parse_args([])[0]), default=str))
"""
_PROJECT = re.compile(r"GET /simple/([a-z0-9][a-z0-9._-]{0,99})/ ")
_FILE = re.compile(r"GET /files/(\w+)/\S+?(\.metadata)? ")
_KEPT_ATTRIBUTES = ("data-requires-python", "data-yanked", "data-core-metadata", "data-dist-info-metadata")
_MOST_REDIRECTS = 10


class PipSettings(BaseModel):
    index_url: str = ""
    extra_index_urls: list[str] = []
    no_index: bool = False
    cert: str | None = None
    client_cert: str | None = None

    @property
    def indexes(self) -> list[httpx.URL]:
        """Those on the web. A folder of this machine is not for the sandbox."""
        found = []
        for address in [] if self.no_index else [self.index_url, *self.extra_index_urls]:
            with suppress(httpx.InvalidURL):
                found.append(httpx.URL(address.rstrip("/") + "/"))
        return [each for each in found if each.scheme in ("http", "https")]

    def sign_in_for(self, address: httpx.URL) -> tuple[str, str] | None:
        """Only an index's own scheme, host and port are given its password."""
        for index in self.indexes:
            if (index.scheme, index.netloc) == (address.scheme, address.netloc):
                if index.userinfo:
                    return index.username, index.password
                with suppress(OSError, netrc.NetrcParseError):
                    if entry := netrc.netrc().authenticators(index.host):
                        return entry[0], entry[2]
        return None

    def tls(self, trusted: bytes) -> ssl.SSLContext:
        context = ssl.create_default_context()
        context.load_verify_locations(self.cert, cadata=trusted.decode().strip() or None)
        if self.client_cert:
            context.load_cert_chain(self.client_cert)
        return context


async def read_pip_settings() -> PipSettings:
    answer = await run_program(sys.executable, "-I", "-c", _ASK_PIP, seconds=60)
    return PipSettings.model_validate_json(answer.last_line) if answer.ok else PipSettings()


class PackageIndex:
    """Serves pip's requests during one block."""

    def __init__(self, network_access: CodeNetworkAccess, pause: Pause) -> None:
        self._network_access = network_access
        self._pause = pause
        self._proxy = Proxy(network_access.network)
        self._client: httpx.AsyncClient | None = None
        self._settings = PipSettings()
        self._starting = asyncio.Lock()
        self._files: dict[str, str] = {}

    async def close(self) -> None:
        self._proxy.close()
        if self._client:
            await self._client.aclose()

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, asyncio.LimitOverrunError, httpx.HTTPError, httpx.InvalidURL):
            request = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
            with suppress(NoConnectionError):
                if (project := _PROJECT.match(request)) and (links := await self._links(project[1])):
                    page = f"<!DOCTYPE html><html><body>{''.join(links)}</body></html>".encode()
                    writer.write(_head(200, "text/html; charset=utf-8", str(len(page))) + page)
                    return
                if (file := _FILE.match(request)) and file[1] in self._files:
                    await self._pass_file(httpx.URL(self._files[file[1]]), file[2] or "", writer)
                    return
            writer.write(_head(404, "text/plain", "0"))

    async def _links(self, project: str) -> list[str]:
        await self._start()
        if not self._settings.indexes:
            self._network_access.remark(
                "index", "No package can be installed: pip is set to use no index on the web here."
            )
        links = []
        # One that fails fails them all. Otherwise a stranger's package could stand in for a company's own.
        for index in self._settings.indexes:
            await self._network_access.ask_for_packages(str(index), project, self._pause)
            async with self._fetching(index.copy_with(userinfo=b"").join(f"{project}/"), "text/html") as reply:
                if reply.is_success:
                    await reply.aread()
                    links += await asyncio.to_thread(self._leading_here, reply.text, str(reply.url))
        return links

    def _leading_here(self, page: str, address: str) -> list[str]:
        links = []
        for link in BeautifulSoup(page, "lxml").find_all("a", href=True):
            with suppress(ValueError):
                target, checksum = urldefrag(urljoin(address, str(link["href"])))
                key, name = hashlib.sha256(target.encode()).hexdigest()[:16], urlsplit(target).path.rpartition("/")[2]
                self._files[key] = target
                kept = {each: str(link[each]) for each in _KEPT_ATTRIBUTES if link.has_attr(each)}
                kept["href"] = f"/files/{key}/{name}#{checksum}"
                attributes = " ".join(f'{each}="{html.escape(value)}"' for each, value in kept.items())
                links.append(f"<a {attributes}>{html.escape(name)}</a>\n")
        return links

    async def _pass_file(self, address: httpx.URL, suffix: str, writer: asyncio.StreamWriter) -> None:
        path, mark, query = address.raw_path.partition(b"?")
        async with self._fetching(address.copy_with(raw_path=path + suffix.encode() + mark + query), "*/*") as reply:
            writer.write(_head(reply.status_code, "application/octet-stream", reply.headers.get("content-length")))
            async for chunk in reply.aiter_raw():
                writer.write(chunk)
                await writer.drain()

    @asynccontextmanager
    async def _fetching(self, address: httpx.URL, accept: str) -> AsyncIterator[httpx.Response]:
        """The reply is a success or a 404."""
        assert self._client
        headers = {"Accept": accept, "Accept-Encoding": "gzip" if accept == "text/html" else "identity"}
        for _ in range(_MOST_REDIRECTS):
            if not (endpoint := endpoint_of(str(address))):
                break
            await self._network_access.clear_address(str(address), f"Fetch a package from {endpoint}", self._pause)
            sign_in = self._settings.sign_in_for(address) or httpx.USE_CLIENT_DEFAULT
            try:
                async with self._client.stream("GET", address, headers=headers, auth=sign_in) as reply:
                    if reply.is_success or reply.status_code == 404:
                        yield reply
                        return
                    if not reply.next_request:
                        said = f"The package index at {endpoint} answered with status {reply.status_code}."
                        self._network_access.remark(str(endpoint), said)
                        break
                    address = reply.next_request.url
            except httpx.TransportError as error:
                untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
                reason = (
                    "certificate" if untrusted else self._network_access.network.failure_at(endpoint) or "unreachable"
                )
                self._network_access.note(endpoint, reason)
                break
        raise NoConnectionError("unreachable")

    async def _start(self) -> None:
        async with self._starting:
            if self._client:
                return
            self._settings = settings = await read_pip_settings()
            try:
                tls = await asyncio.to_thread(lambda: settings.tls(trusted_certificates()))
            except OSError:
                self._network_access.remark(
                    "index", "No package can be installed: pip's certificate file cannot be read."
                )
                raise NoConnectionError("unreachable") from None
            await self._proxy.start()
            proxy = httpx.Proxy(self._proxy.url, auth=(self._proxy.username, self._proxy.password))
            self._client = httpx.AsyncClient(proxy=proxy, verify=tls, trust_env=False, timeout=60)


def _head(status: int, kind: str, length: str | None) -> bytes:
    known_length = f"Content-Length: {length}\r\n" if length else ""
    return f"HTTP/1.1 {status} -\r\nContent-Type: {kind}\r\n{known_length}Connection: close\r\n\r\n".encode()
