"""Which addresses the browser may open, and what their sites and origins are called."""

import re
from urllib.parse import urlsplit

from footwork.policy.hosts import USUAL_PORTS, Endpoint, as_ip, normal_host
from footwork.policy.practice_site import PRACTICE_HOST

_WEB_SCHEMES = ("http", "https")
# Browsers drop tabs and line breaks anywhere in an address, and control characters and spaces around it.
_DROPPED = re.compile(r"[\t\r\n]|\A[\x00-\x20]+|[\x00-\x20]+\Z")
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):", re.IGNORECASE | re.ASCII)
_HOST_AND_PORT = re.compile(r"(?!(?:https?|javascript|data|file|tel|sms|mailto):)[^:/?#]+:\d+(?:[/?#]|\Z)", re.I)
_NOT_IN_A_HOST = re.compile(r"[\s\x00-\x1f\x7f<>^|\"]")


class RefusedAddressError(Exception):
    """The text says why, in words that suit both the model and the person."""


def web_address(text: str) -> str:
    """The http(s) address that the text stands for. A missing scheme is filled in, as an address bar would."""
    address = _DROPPED.sub("", text)
    scheme = "" if _HOST_AND_PORT.match(address) else scheme_of(address)
    if scheme and scheme not in _WEB_SCHEMES:
        raise RefusedAddressError(f"Only http and https addresses can be opened, and this is a {scheme[:20]}: address.")
    rest = address[len(scheme) + 1 :].lstrip("/\\") if scheme else address.removeprefix("//")
    # A browser ends the host at a backslash and Python does not; the two must agree on where this leads.
    rest = re.sub(r"\A[^?#]*", lambda before_query: before_query[0].replace("\\", "/"), rest)
    host = _host(f"//{rest}")
    if not host or not host.strip(".") or _NOT_IN_A_HOST.search(host):
        raise RefusedAddressError("That is not a whole web address, such as https://example.com/page.")
    return f"{scheme or ('http' if _is_local_name(host) else 'https')}://{rest}"


def scheme_of(address: str) -> str:
    match = _SCHEME.match(_DROPPED.sub("", address))
    return match[1].lower() if match else ""


def may_show(address: str) -> bool:
    """Whether a tab may stay on an address that a page led it to: the web, or what a web page made itself."""
    return scheme_of(address.removeprefix("blob:")) in _WEB_SCHEMES or address.partition("#")[0] == "about:blank"


def site_name(address: str) -> str:
    """What a person calls the site. It never holds a password, a path or a query."""
    return _host(address.removeprefix("blob:")).removeprefix("www.") or "a page"


def site_and_port(address: str) -> str:
    """Its name, with the port unless that is the usual one. Two ports of one host are two sites."""
    parts, name = urlsplit(address), site_name(address)
    return (
        name if parts.port is None or parts.port == USUAL_PORTS.get(parts.scheme) else str(Endpoint(name, parts.port))
    )


def origin_of(address: str) -> str:
    """Such as https://shop.example. Empty for all but web addresses, so a blank or data: frame has none."""
    try:
        # Browsers read a backslash as a slash, and Python does not.
        parts = urlsplit(address.replace("\\", "/"))
        host, port = parts.hostname, parts.port
    except ValueError:
        return ""
    if parts.scheme not in _WEB_SCHEMES or not host:
        return ""
    # With a final dot it is another origin.
    host = normal_host(host) + "." * host.endswith(".")
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if port in (None, USUAL_PORTS[parts.scheme]) else f":{port}")


def origin_as_written(address: str) -> str:
    """For a card, or to compare with a header. Unlike `origin_of`, it has an answer for every scheme."""
    parts = urlsplit(address.removeprefix("blob:"))
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if parts.netloc else f"{parts.scheme}:blank"


def _host(address: str) -> str:
    try:
        parts = urlsplit(address)
        return (parts.hostname or "") if parts.port != 0 else ""
    except ValueError:
        return ""


def _is_local_name(host: str) -> bool:
    """Such hosts seldom have a certificate."""
    return (
        as_ip(host) is not None or "." not in host or host.endswith((".localhost", ".local")) or host == PRACTICE_HOST
    )
