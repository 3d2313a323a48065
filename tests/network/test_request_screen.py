"""Reading the first bytes of a tunnel, and knowing an address again as the browser spells it."""

import ssl
from contextlib import suppress
from fnmatch import fnmatchcase
from urllib.parse import quote

from hypothesis import given
from hypothesis import strategies as st

from footwork.browser.requests.private_host_guard import pattern_for
from footwork.network.filter import Entries
from footwork.network.relay import request_in_tunnel
from footwork.policy.hosts import Endpoint, endpoint_of
from footwork.policy.outgoing import Outgoing

WIKI = Endpoint("wiki", 443)
UPGRADE = b"GET /live HTTP/1.1\r\nHost: wiki\r\nOrigin: https://news.example\r\nUpgrade: websocket\r\n\r\n"


def hello(*protocols):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.set_alpn_protocols(protocols)
    with suppress(ssl.SSLWantReadError):
        context.wrap_bio(ssl.MemoryBIO(), sent := ssl.MemoryBIO(), server_hostname="wiki").do_handshake()
    return sent.read()


OPENINGS = [
    (hello("h2", "http/1.1"), "tunnel", None),
    (hello("http/1.1"), "socket", None),
    (UPGRADE, "socket", "https://news.example"),
]


@given(st.integers(0, len(OPENINGS) - 1), st.integers(0, 10_000))
def test_an_opening_is_judged_only_when_it_is_whole(which, cut):
    opening, kind, origin = OPENINGS[which]
    assert request_in_tunnel(opening[: cut % len(opening)], WIKI) is None
    seen = request_in_tunnel(opening, WIKI)
    assert (seen.kind, seen.headers.get("origin")) == (kind, origin)


@given(st.sampled_from([b"", b"\x16", b"GET "]), st.binary())
def test_no_other_bytes_pass_for_a_tunnel_of_requests(start, rest):
    seen = request_in_tunnel(start + rest, WIKI)
    assert seen is None or seen.kind == "socket"


@given(st.text("aé '{/", max_size=12), st.text("aé '{/&=", max_size=12))
def test_only_the_address_that_was_opened_is_expected_and_only_once(path, query):
    entries, asked = Entries(), f"http://wiki/{quote(path)}?{quote(query, safe='/&=')}"
    entries.expect(f"http://WIKI:80/x/../{path}?{query}#top")
    others = [Outgoing("POST", asked), Outgoing("GET", f"{asked}1"), Outgoing("GET", asked.replace("wiki", "wiki:81"))]
    assert not any(map(entries.take_expected, others))
    assert [entries.take_expected(Outgoing("GET", asked)) for _ in range(2)] == [True, False]


@given(
    st.sampled_from(["http://", "https://", "http://ada@"]),
    st.sampled_from(["wiki.corp", "wiki.corp.", "10.0.0.1", "[::1]"]),
    st.sampled_from(["", ":80", ":443", ":8123"]),
)
def test_each_spelling_of_a_host_is_paused(start, host, port):
    address = f"{start}{host}{port}/page"
    assert fnmatchcase(address, pattern_for(endpoint_of(address)).replace("[", "[[]"))
