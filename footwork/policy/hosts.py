"""One spelling for each host, the one that a browser would connect to, and the site that it belongs to."""

import re
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import idna
from publicsuffixlist import PublicSuffixList

IpAddress = IPv4Address | IPv6Address

USUAL_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}
_NAME = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")
_NUMBER = re.compile(r"0x[0-9a-f]*|[0-9]+")


class Endpoint(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def endpoint_of(address: str) -> Endpoint | None:
    """Where a web address leads, or None when it is not one."""
    try:
        parts = urlsplit(address.removeprefix("blob:"))
        usual_port = USUAL_PORTS[parts.scheme]
        return None if parts.port == 0 else Endpoint(canonical_host(parts.hostname or ""), parts.port or usual_port)
    except (KeyError, ValueError):
        return None


def canonical_host(host: str) -> str:
    """Raises ValueError for what is neither a name nor an IP address."""
    if ":" in host:
        if "%" in host:
            raise ValueError("an address with a zone")
        return str(IPv6Address(host.removeprefix("[").removesuffix("]")))
    name = normal_host(idna.uts46_remap(unquote(host), std3_rules=False))
    if not _NAME.fullmatch(name):
        raise ValueError("not a host name")
    labels = name.split(".")
    return str(_ipv4(labels)) if _NUMBER.fullmatch(labels[-1]) else name


def normal_host(host: str) -> str:
    """As a browser would send it."""
    host = host.strip("[]").rstrip(".").lower()
    try:
        return str(ip_address(host))
    except ValueError:
        parts = host.split(".")
        return ".".join(part if part.isascii() else f"xn--{part.encode('punycode').decode()}" for part in parts)


def as_ip(host: str) -> IpAddress | None:
    """For a host in its canonical spelling."""
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_under(host: str, domain: str) -> bool:
    return host == domain or host.endswith(f".{domain}")


def site_of(address: str) -> str:
    """Who receives what is sent there: the registered domain, or else the host and port."""
    try:
        parts = urlsplit(address.removeprefix("blob:"))
        return site_at(normal_host(parts.hostname or ""), parts.port)
    except ValueError:
        return ""


def site_at(host: str, port: int | None) -> str:
    owner: str | None = _suffixes().privatesuffix(host)
    return owner or (host if port in (None, 80, 443) else f"{host}:{port}")


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList(accept_unknown=False)


def _ipv4(parts: list[str]) -> IPv4Address:
    """Each part may be decimal, octal or hexadecimal, and the last fills the bytes that are left: 0x7f.1"""
    *leading, last = map(_number, parts)
    if len(leading) > 3 or last >= 256 ** (4 - len(leading)):
        raise ValueError("not an IPv4 address")
    return IPv4Address(bytes(leading) + last.to_bytes(4 - len(leading)))


def _number(part: str) -> int:
    if not _NUMBER.fullmatch(part):
        raise ValueError("not an IPv4 address")
    if part.startswith("0x"):
        return int(part[2:] or "0", 16)
    return int(part, 8 if part.startswith("0") else 10)
