import asyncio
import hashlib
import io
import os
import ssl
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from footwork.core.event_wording import allowance, approval_question
from footwork.core.events import ApprovalAsked
from footwork.network.company_proxy import basic
from tests.network.world import PUBLIC, listening, port_of
from tests.support.site import Reply, serve

GET = """
import urllib.request
def get(address, data=None, timeout=20):
    try:
        return urllib.request.urlopen(address, data, timeout).read()
    except OSError:
        return b"failed"
"""


@pytest.fixture(autouse=True)
def no_settings_of_this_machine(monkeypatch):
    for name in list(os.environ):
        if name.startswith("PIP_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)


@pytest.fixture
def public(harness, site):
    harness.world.names = {"news.example": [PUBLIC], "files.example": [PUBLIC], "nas.example": ["127.0.0.1"]}
    harness.world.public_site = site
    site.add("/", Reply("titles"))
    harness.new_run()
    return site


def cards(harness):
    return [(each.kind, each.origin) for each in harness.person.asked]


async def test_a_host_is_asked_about_once_in_a_run(harness, public):
    public.add("/echo", lambda received: Reply(received.body))
    source = GET + "big = bytes(range(256)) * 9000; print(get('http://news.example/echo', big) == big)"
    assert [(await harness.python(source)).output for _ in range(2)] == ["True\n"] * 2
    assert cards(harness) == [("network", "http://news.example")]
    assert harness.person.asked[0].values[0].value == source
    harness.new_run()
    await harness.python(source)
    assert len(cards(harness)) == 2


async def test_a_declined_host_is_not_even_looked_up_and_cards_are_few(harness, public):
    harness.person.decide = lambda request: "declined"
    result = await harness.python(GET + "for name in 'aabcdefghijklm': get(f'http://{name}.example/')")
    assert "The code was not connected to a.example:80: the person declined" in result.output
    assert "may ask about 10 hosts at most" in result.output
    assert (len(cards(harness)), harness.world.looked_up, harness.world.dialled) == (10, [], [])


async def test_neither_the_clock_nor_the_code_runs_while_the_person_decides(harness, public):
    async def slowly(request):
        await asyncio.sleep(2.2)
        return "approved"

    harness.person.decide = slowly
    harness.new_run(seconds=2)
    result = await harness.python(GET + "print(get('http://news.example/', timeout=1.5))")
    assert (result.ok, result.output) == (True, "b'titles'\n")


async def test_stopping_withdraws_the_card(harness, public):
    shown, answer = asyncio.Event(), asyncio.Future()
    harness.person.decide = lambda request: shown.set() or answer
    task = asyncio.create_task(harness.python(GET + "get('http://news.example/')"))
    await shown.wait()
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled()
    assert answer.cancelled()


async def test_the_browsers_rules_hold_after_a_yes(harness, public, monkeypatch):
    monkeypatch.setenv("FOOTWORK_BLOCK_SITES", "files.example")
    harness.new_run()
    harness.person.decide = lambda request: "approved" if request.kind == "network" else "declined"
    inwards = f"http://nas.example:{port_of(public)}"
    public.add("/away", Reply(status=302, headers={"Location": inwards}))
    result = await harness.python(GET + "print(get('http://files.example/'), get('http://news.example/away'))")
    assert result.output.startswith("b'failed' b'failed'\n")
    assert "FOOTWORK_BLOCK_SITES blocks it" in result.output
    assert cards(harness) == [("network", "http://news.example"), ("network", inwards), ("address", inwards)]
    assert harness.world.dialled == [(PUBLIC, 80)]


async def test_a_private_host_that_was_named_needs_one_card_and_counts_as_seen(harness, public):
    harness.person.types(public.url)
    result = await harness.python(GET + f"print(get({public.url!r}))")
    assert (result.output, cards(harness)) == ("b'titles'\n", [("network", public.url)])
    assert harness.person.oversight.trust.seen_private


async def test_there_is_no_way_round_the_proxy(harness, site):
    result = await harness.python(f"import socket; socket.create_connection(('127.0.0.1', {port_of(site)}))")
    assert "ConnectionRefusedError" in result.output


async def test_https_trusts_what_the_machine_trusts_and_is_given_no_key(harness, public, tmp_path, monkeypatch):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=news.example")
    now, pem = datetime.now(UTC), serialization.Encoding.PEM
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    (both := tmp_path / "both.pem").write_bytes(
        certificate.sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(both))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(both)
    with serve(tls=tls) as harness.world.public_site:
        harness.world.public_site.add("/", Reply("secure"))
        source = "import os; print(get('https://news.example/'), 'PRIVATE' in open(os.environ['SSL_CERT_FILE']).read())"
        assert (await harness.python(GET + source)).output == "b'secure' False\n"
    assert cards(harness) == [("network", "https://news.example")]


def wheel():
    with ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("greeting.py", "def main(): print('hello')")
        archive.writestr("greeting-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: greeting\nVersion: 1\n")
        archive.writestr("greeting-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr("greeting-1.dist-info/entry_points.txt", "[console_scripts]\ngreet = greeting:main\n")
        archive.writestr("greeting-1.dist-info/RECORD", "")
    return file.getvalue()


async def test_pip_installs_for_the_chat_with_one_card_and_never_sees_the_password(harness, public, monkeypatch):
    package, path = wheel(), "/greeting-1-py3-none-any.whl"
    public.add(path, Reply(package))
    public.add(f"/moved{path}", Reply(status=302, headers={"Location": path}))
    link = f'<a href="http://files.example/moved{path}#sha256={hashlib.sha256(package).hexdigest()}">greeting</a>'

    async def index(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        is_right = head.startswith(b"GET /own/greeting/ ") and basic("ada", "p@ss") in head
        writer.write(f"HTTP/1.0 200 OK\r\n\r\n{link}".encode() if is_right else b"HTTP/1.0 401 No\r\n\r\n")

    async with listening(index) as port:
        harness.person.types(f"nas.example:{port}")
        monkeypatch.setenv("PIP_INDEX_URL", f"http://ada:p%40ss@nas.example:{port}/own")
        result = await harness.sh("pip install greeting openpyxl && env")
    assert "Successfully installed greeting-1" in result.output
    assert "ada:" not in result.output + repr(harness.person.events)
    assert (cards(harness), result.files) == ([("network", f"http://nas.example:{port}")], [])
    (card,) = (event for event in harness.person.events if isinstance(event, ApprovalAsked))
    assert "only the names" in approval_question(card)
    assert allowance(card) is None
    harness.new_run()
    assert (await harness.sh("greet")).output == "hello\n"
    assert harness.workspace.names() == []


async def test_the_index_is_reached_only_after_a_yes_and_only_for_packages(harness, public, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", "http://news.example/simple")
    harness.person.decide = lambda request: "declined"
    source = GET + "import os; index = os.environ['PIP_INDEX_URL']; get(index + 'six/')"
    assert "the person declined" in (await harness.python(source)).output
    assert public.received == []
    harness.person.decide = lambda request: "approved"
    await harness.python(source + "; get(index + 'six/', b'data'); get(index + 'six/?data'); get(index + '../upload')")
    assert [(each.method, each.path) for each in public.received] == [("GET", "/simple/six/")]
