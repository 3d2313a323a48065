"""What can be told from a target's URL without Apprise. Any part of it may be a secret."""

import re
from urllib.parse import unquote, urlsplit

from footwork.core.errors import FootworkError
from footwork.core.secret_patterns import HIDDEN
from footwork.policy.hosts import normal_host

LONGEST_URL = 4_000
_SHAPE = re.compile(r"[a-z][a-z0-9+.-]*://[^\x00-\x1f\x7f\ud800-\udfff]*", re.IGNORECASE)
_HOST = re.compile(r"(?<=[/@=])(\[[0-9a-f:.]+\]|[\w.-]+)(?::(\d{1,5}))?(?![^/?&#])", re.IGNORECASE)
_OPTION_NAME = re.compile(r"(?<=[?&])[^=&]*=")
_LONG_PIECE = 6


def checked(url: str) -> str:
    if len(url := url.strip()) > LONGEST_URL:
        raise FootworkError(f"A target's URL can have {LONGEST_URL:,} characters.")
    if not _SHAPE.fullmatch(url):
        raise FootworkError("A target is a URL on one line, such as https://example.com/hook or ntfys://ntfy.sh/TOPIC.")
    return url


def spellings(url: str) -> list[str]:
    """A web address that belongs to no service which Apprise knows is a webhook that takes JSON."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return [url]
    if not (scheme := {"http": "json", "https": "jsons"}.get(parts.scheme)):
        return [url]
    # Apprise passes on only the parameters that begin with a dash.
    query = "&".join(f"-{each}" for each in parts.query.split("&") if each)
    return [url, f"{scheme}://{parts.netloc}{parts.path}" + (f"?{query}" if query else "")]


def names_host(url: str, host: str, port: int) -> bool:
    """Where the URL gives a host no port, its service has a usual one, so any counts."""
    ports = {given for name, given in _HOST.findall(unquote(url)) if normal_host(name) == normal_host(host)}
    return "" in ports or str(port) in ports


def without_url(text: str, url: str) -> str:
    """Hides each word of the URL, but for its scheme and the names of its options."""
    rest = _OPTION_NAME.sub(" ", url.partition("://")[2])
    pieces = {piece for way in (rest, unquote(rest)) for piece in re.findall(r"[^\W_]+", way)}
    patterns = [
        re.escape(each) if len(each) >= _LONG_PIECE else rf"(?<![^\W_]){re.escape(each)}(?![^\W_])"
        for each in sorted(pieces, key=len, reverse=True)
    ]
    return re.sub(rf"(?:(?:{'|'.join(patterns)})[^\w\s]?)+", HIDDEN, text, flags=re.IGNORECASE) if pieces else text
