"""The one plain address in a request, which is opened before the model is asked anything."""

import re
from urllib.parse import unquote, urlsplit

from footwork.browser.approvals import control_words, request_names
from footwork.evidence.links import addresses_in
from footwork.policy.hosts import has_public_suffix
from footwork.policy.outgoing import Outgoing
from footwork.policy.trust import typed_hosts, unpasted_hosts

# Short words and small numbers. Whatever else a path holds may be a token that works only once.
_PLAIN_PIECE = re.compile(r"[A-Z]?[a-z]{0,14}\d{0,2}|(?:[A-Z][a-z]{2,12}){2,4}|\d{1,5}")
# These change who is signed in, which no card is shown for.
_ABOUT_SIGNING_IN = re.compile(r"(?:log|sign)[_-]?(?:out|off)|verif|magic", re.IGNORECASE)


def opening_address(request: str) -> str | None:
    """None when opening it could do anything but show a page, or when it may not be the person's own."""
    found = set(addresses_in(request))
    if len(found) != 1 or not (own := typed_hosts(address := found.pop())) <= unpasted_hosts(request):
        return None
    # A file's name looks like a host's.
    if any(has_public_suffix(host) for host, _ in typed_hosts(request) - own):
        return None
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    path = unquote(f"{parts.path}/{parts.fragment}")
    pieces = re.split(r"[/._-]", path)
    is_plain = parts.scheme in ("http", "https") and "?" not in address and "@" not in parts.netloc
    asking = Outgoing("GET", address, is_document=True)
    may_act = request_names.names_a_write(asking) or request_names.address_commits(asking)
    may_act |= control_words.mentions_a_change(" ".join(pieces)) or bool(_ABOUT_SIGNING_IN.search(path))
    return address if is_plain and not may_act and all(map(_PLAIN_PIECE.fullmatch, pieces)) else None
