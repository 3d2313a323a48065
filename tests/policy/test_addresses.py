from urllib.parse import urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from footwork.policy.addresses import RefusedAddressError, may_show, site_name, web_address

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
PIECES = ["http", "HTTPS", "file", "javascript", ":", "/", "//", "\\", "@", ".", "a.test", "80", "[", "]", "::1"]
odd_addresses = st.lists(st.sampled_from([*PIECES, *"\t\n \x00?#%é℀"]), max_size=9).map("".join) | st.text()


@pytest.mark.parametrize(
    ("typed", "opened"),
    [
        ("example.com/a?b=c", "https://example.com/a?b=c"),
        ("  HTTP://example.com\n", "http://example.com"),
        ("example.com:8443/a", "https://example.com:8443/a"),
        ("//example.com", "https://example.com"),
        ("localhost:8000", "http://localhost:8000"),
        ("[::1]:8000/a", "http://[::1]:8000/a"),
        ("https://a.test\\@b.test/?q=\\", "https://a.test/@b.test/?q=\\"),
    ],
)
def test_what_an_address_stands_for(typed: str, opened: str) -> None:
    assert web_address(typed) == opened


@pytest.mark.parametrize(
    "typed", ["", "/etc/hosts", "C:\\a.txt", "http://", "two words", "http://a.test:99999", "../a"]
)
def test_what_is_no_address(typed: str) -> None:
    with pytest.raises(RefusedAddressError):
        web_address(typed)


@seeded
@given(odd_addresses)
def test_whatever_is_accepted_is_a_web_address_and_stays_the_same(text: str) -> None:
    try:
        address = web_address(text)
    except RefusedAddressError:
        return
    assert urlsplit(address).scheme in ("http", "https")
    assert urlsplit(address).hostname
    assert may_show(address)
    assert web_address(address) == address


@seeded
@given(st.sampled_from(["file", "javascript", "data", "chrome", "view-source", "ftp"]), st.data())
def test_other_schemes_are_refused_however_they_are_disguised(scheme: str, data: st.DataObject) -> None:
    letters = (data.draw(st.sampled_from([each, each.upper(), f"{each}\t", f"{each}\n"])) for each in scheme)
    padding = data.draw(st.text(" \x00\x1f", max_size=2))
    address = f"{padding}{''.join(letters)}://a.test/{data.draw(st.text())}"
    assert not may_show(address)
    with pytest.raises(RefusedAddressError):
        web_address(address)


def test_a_tab_may_show_what_a_web_page_made() -> None:
    assert all(map(may_show, ["about:blank", "blob:https://a.test/1"]))
    assert not any(map(may_show, ["about:settings", "blob:file:///1", "blob:null/1"]))


def test_a_site_s_name_holds_nothing_private() -> None:
    assert site_name("https://ada:secret@www.example.com/reset?token=1") == "example.com"
