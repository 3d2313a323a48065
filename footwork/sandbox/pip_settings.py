"""The package indexes that pip is set to use on this machine."""

import netrc
import ssl
import sys
from contextlib import suppress

import httpx
from pydantic import BaseModel

from footwork.sandbox.programs import call

# Only pip knows how its files, its variables and its defaults add up.
_ASK_PIP = """
import json
from pip._internal.commands import create_command
print(json.dumps(vars(create_command("install").parse_args([])[0]), default=str))
"""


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
    answer = await call(sys.executable, "-I", "-c", _ASK_PIP, seconds=60)
    return PipSettings.model_validate_json(answer.last_line) if answer.ok else PipSettings()
