"""The rules as pure functions. Nothing here connects anywhere."""

from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAnswered, ApprovalAsked, PersonSaid
from footwork.network.filter import Network, load_host_lists
from footwork.policy.host_lists import private_host_patterns, site_patterns
from footwork.policy.hosts import Endpoint, Zone, canonical_host, endpoint_of, zone_of
from footwork.policy.reachable_hosts import HostLists, ReachableHosts
from footwork.policy.trust import Trust

PUBLIC, INSIDE = ip_address("93.184.215.14"), ip_address("10.0.0.5")
PRIVATE_RANGES = (
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/16 100.127.0.0/16 127.0.0.0/8 172.16.0.0/12 192.168.0.0/16 198.18.0.0/15"
)
METADATA = ["169.254.169.254", "100.100.100.200", "168.63.129.16", "192.0.0.192", "fd00:ec2::254", "fd20:ce::254"]


def within(ranges):
    return st.sampled_from(ranges.split()).flatmap(lambda network: st.ip_addresses(network=network))


private_ipv4 = within(PRIVATE_RANGES)
forbidden_ipv4 = within("169.254.0.0/16 224.0.0.0/4 255.255.255.255/32 100.100.100.200/32 168.63.129.16/32")
forbidden = forbidden_ipv4 | within("fe80::/10 ff00::/8") | st.sampled_from(METADATA).map(ip_address)
ports = st.integers(1, 65535)


def ipv6_forms(address):
    number = int(address)
    prefixes = ["::", "::ffff:0:0", "::ffff:0:0:0", "64:ff9b::", "64:ff9b:1::", "2600:1::5efe:0:0"]
    six_to_four, teredo = 0x2002 << 112 | number << 80 | 1, 0x20010000 << 96 | int(PUBLIC) << 64 | number ^ 0xFFFFFFFF
    return [*(IPv6Address(prefix) + number for prefix in prefixes), IPv6Address(six_to_four), IPv6Address(teredo)]


def reach(typed="", approved="", **lists):
    trust = Trust()
    asked = ApprovalAsked(kind="address", origin=approved, action="")
    for event in (PersonSaid(text=typed), asked, ApprovalAnswered(approval=asked.id, decision="approved")):
        trust.hear(event)
    return ReachableHosts(trust, HostLists(**lists))


@given(st.ip_addresses(v=4), st.integers(0, 3), st.data())
def test_every_spelling_of_an_ipv4_address_is_one_host(address, leading, data):
    numbers = [*address.packed[:leading], int.from_bytes(address.packed[leading:])]
    styles = st.sampled_from(["{}", "0{:o}", "000{:o}", "0x{:x}", "0X00{:X}"])
    text = ".".join(data.draw(styles).format(number) for number in numbers) + data.draw(st.sampled_from(["", "."]))
    wide = "".join("。" if letter == "." else chr(ord(letter) + 0xFEE0) for letter in text)
    escaped = "".join(f"%{ord(letter):x}" for letter in text)
    assert {canonical_host(each) for each in (text, wide, escaped)} == {str(address)}


@given(st.ip_addresses(v=6))
def test_every_spelling_of_an_ipv6_address_is_one_host(address):
    assert endpoint_of(f"https://[{address.exploded.upper()}]/") == (str(address), 443)


@pytest.mark.parametrize("host", ["", ".", "1.2.3.4.5", "256.0.0.1", "09.1", "4294967296", "a.1", "a b", "fe80::1%1"])
def test_what_is_not_a_host(host):
    assert endpoint_of(f"http://[{host}]/" if ":" in host else f"http://{host}/") is None


@given(st.text() | st.text("0x1.a:[]%-é*/"))
def test_any_text_is_a_host_in_a_settled_spelling_or_is_refused(text):
    if endpoint := endpoint_of(f"http://{text}/"):
        assert endpoint_of(f"http://{endpoint}/") == endpoint
    with suppress(ValueError):
        assert site_patterns(text) or not text.strip()


@given(private_ipv4 | within("fc00::/8 fec0::/10 ::/127"))
def test_private_ranges(address):
    assert zone_of(address) is Zone.PRIVATE


@given(within("1.0.0.0/8 11.0.0.0/8 100.128.0.0/9 172.32.0.0/11 223.0.0.0/8"))
def test_public_addresses_are_open_also_through_nat64(address):
    for each in (address, IPv6Address("64:ff9b::") + int(address), IPv6Address("2606:4700::") + int(address)):
        assert reach().refuses(Endpoint(str(each), 443), each) is None


@given(private_ipv4 | forbidden_ipv4 | st.ip_addresses(v=4))
def test_an_ipv6_form_is_never_more_open_than_the_address_in_it(address):
    assert all(zone_of(form) >= zone_of(address) for form in ipv6_forms(address))


@given(forbidden, ports)
def test_nothing_opens_link_local_multicast_or_metadata_addresses(address, port):
    for each in [address, *(ipv6_forms(address) if isinstance(address, IPv4Address) else [])]:
        for endpoint in (Endpoint(str(each), port), Endpoint("name.example.com", port)):
            listed = private_host_patterns(f"{endpoint}, 0.0.0.0/0:*, [::]/0:*")
            rules = reach(f"http://{endpoint}", f"http://{endpoint}", private=listed, search=frozenset([endpoint]))
            assert rules.refuses(endpoint, each) == "forbidden"


@given(private_ipv4, st.integers(1, 65534))
def test_a_private_host_is_opened_one_port_at_a_time(address, port):
    endpoint = Endpoint(str(address), port)
    assert reach().refuses(endpoint, address) == "private"
    for rules in (
        reach(typed=f"Look at {endpoint}, please"),
        reach(approved=f"http://{endpoint}"),
        reach(private=private_host_patterns(str(endpoint))),
    ):
        assert rules.refuses(endpoint, address) is None
        assert rules.refuses(endpoint._replace(port=port + 1), address) == "private"
        assert rules.refuses(endpoint._replace(host="another-name.example.com"), address) == "private"
        assert rules.refuses(endpoint, address, is_own_port=True) == "own_port"


def test_a_typed_name_that_has_been_public_stays_out():
    endpoint = Endpoint("shop.example.com", 443)
    typed, approved = reach(typed="shop.example.com"), reach(approved="https://shop.example.com")
    assert typed.refuses(endpoint, INSIDE) is None
    for rules in (typed, approved):
        rules.learn(endpoint.host, [INSIDE, PUBLIC])
    assert (typed.refuses(endpoint, INSIDE), approved.refuses(endpoint, INSIDE)) == ("private", None)


@pytest.mark.parametrize(
    ("host", "refusal"),
    [
        ("example.com", None),
        ("github.io", None),
        ("wiki", "private"),
        ("hr.corp", "private"),
        ("nas.home.arpa", "private"),
        ("metadata.google.internal", "forbidden"),
        ("metadata.goog", "forbidden"),
    ],
)
def test_a_name_that_only_the_companys_proxy_knows(host, refusal):
    assert reach().refuses(Endpoint(host, 80), None) == refusal


@pytest.mark.parametrize(
    "entry", ["bücher.de", " BÜCHER.de. ", "https://bücher.de/", "*.bücher.de", ".xn--bcher-kva.de", "a.org,bücher.de,"]
)
def test_site_lists_forgive_spelling_and_include_subdomains(entry):
    blocking, allowing = reach(blocked=site_patterns(entry)), reach(allowed=site_patterns(entry))
    for address, listed in [
        ("https://xn--bcher-kva.de", True),
        ("http://www.Bücher.de.:8080/", True),
        ("https://notxn--bcher-kva.de", False),
        ("https://bücher.de.example.com", False),
    ]:
        assert blocking.refuses(endpoint_of(address), PUBLIC) == ("blocked" if listed else None)
        assert allowing.refuses(endpoint_of(address), PUBLIC) == (None if listed else "not_allowed")


def test_how_the_lists_combine():
    wiki, sites = Endpoint("wiki.example.com", 80), site_patterns("example.com")
    listed = private_host_patterns("*.example.com")
    assert reach(allowed=sites).refuses(wiki, INSIDE) == "private"
    assert reach(typed=wiki.host, allowed=site_patterns("example.org")).refuses(wiki, INSIDE) == "not_allowed"
    assert reach(private=listed, allowed=site_patterns("example.org")).refuses(wiki, INSIDE) is None
    assert reach(typed=wiki.host, private=listed, allowed=sites, blocked=sites).refuses(wiki, INSIDE) == "blocked"
    assert reach(blocked=site_patterns(str(PUBLIC))).refuses(wiki, PUBLIC) == "blocked"


@pytest.mark.parametrize(
    ("entry", "address", "is_open"),
    [
        ("nas.local", "https://nas.local", True),
        ("nas.local", "http://nas.local:22", False),
        ("nas.local", "http://sub.nas.local", False),
        ("*.corp:*", "http://a.b.corp:81", True),
        ("10.0.0.0/24", "http://any-name.corp", True),
        ("10.0.1.0/24", "http://any-name.corp", False),
        ("fd12::1", "http://[fd12:0::1]", True),
    ],
)
def test_listed_private_hosts(entry, address, is_open):
    assert (reach(private=private_host_patterns(entry)).refuses(endpoint_of(address), INSIDE) is None) == is_open


@pytest.mark.parametrize("variable", ["FOOTWORK_ALLOW_SITES", "FOOTWORK_BLOCK_SITES", "FOOTWORK_PRIVATE_HOSTS"])
def test_a_bad_entry_is_an_error_at_start_up(variable, monkeypatch):
    for bad in ["a.com/ads", "a.com b.com", "a.com;b.com", "*", "ad*.com", "ftp://a.com", "a.com:0", "a.com/8", "me@a"]:
        monkeypatch.setenv(variable, f"example.com, {bad}")
        with pytest.raises(FootworkError, match=variable) as raised:
            Network()
        assert repr(bad) in str(raised.value)


def test_search_services_in_the_settings_are_open_and_hold_nothing_private(monkeypatch):
    monkeypatch.setenv("FOOTWORK_SEARCH_ENGINES", "https://a.example.com/?q={query}, http://10.0.0.5:81/?q={query}")
    monkeypatch.setenv("SEARXNG_URL", "http://10.0.0.5:82")
    rules = ReachableHosts(Trust(), load_host_lists())
    assert [rules.refuses(Endpoint("10.0.0.5", port), INSIDE) for port in (81, 82, 83)] == [None, None, "private"]
    assert not rules.holds_private_things(Endpoint("10.0.0.5", 81), INSIDE)
    rules.trust.hear(PersonSaid(text="10.0.0.5:81"))
    assert rules.holds_private_things(Endpoint("10.0.0.5", 81), INSIDE)
