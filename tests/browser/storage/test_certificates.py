"""Trust in one certificate at one address."""

import ssl
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from footwork.core.events import ApprovalAsked
from footwork.policy.trust import Trust
from footwork.runs.approvals import Approvals
from footwork.store.logins import SavedLogins
from tests.support.overseeing import Overseer
from tests.support.site import Reply, serve


def self_signed(file, name):
    """Returns its fingerprint."""
    key, subject, now = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(name), datetime.now(UTC)
    made = x509.CertificateBuilder(subject, subject, key.public_key(), 1, now, now + timedelta(1))
    signed, pem = made.sign(key, hashes.SHA256()), serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(private + signed.public_bytes(pem))
    return signed.fingerprint(hashes.SHA256()).hex(":").upper()


def serving(file):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return context


@pytest.fixture
def first(tmp_path):
    return tmp_path / "first.pem"


async def test_trust_is_for_one_certificate_at_one_named_address(new_surfer, saved, site, first, tmp_path):
    fingerprint = self_signed(first, "CN=Attic NAS")
    tls = serving(first)

    def cards(surfer):
        return [each for each in surfer.person.asked if each.kind == "certificate"]

    with serve(tls=tls) as nas, serve(tls=serving(first)) as twin:
        nas.page("/", "<a href=/big.txt>Log</a><form method=post action=/save><button>Save</button></form>")
        nas.add("/big.txt", Reply(b"0123456789" * 200_000, headers={"Content-Type": "text/plain"}))
        nas.page("/save", "Saved it")
        surfer = new_surfer()
        assert "cannot be trusted" in (await surfer.attempt("navigate", url=nas.url)).result
        assert not cards(surfer)

        surfer.person.types(nas.url)
        surfer.person.decide = lambda _: "declined"
        assert "was not trusted" in (await surfer.attempt("navigate", url=nas.url)).result
        assert not nas.received
        assert not saved.certificates
        surfer.person.decide = lambda _: "approved"
        await surfer.do("navigate", url=site.add("/old", Reply(status=302, headers={"Location": nas.url})))
        assert cards(surfer)[1].origin == nas.url
        issuer, shown = (each.value for each in cards(surfer)[1].values)
        assert ("Attic NAS" in issuer, shown) == (True, fingerprint)
        await surfer.do("download", ref=surfer.ref("Log"))
        assert (surfer.workspace.folder / "big.txt").stat().st_size == 2_000_000
        await surfer.click("Save")
        assert "Saved it" in surfer.view
        for elsewhere in (twin.url, nas.url.replace("127.0.0.1", "localhost")):
            assert "cannot be trusted" in (await surfer.attempt("navigate", url=elsewhere)).result
        assert not twin.received
        assert len(cards(surfer)) == 2

        await (reopened := SavedLogins(tmp_path / "home")).refresh()
        assert reopened.certificates == saved.certificates != {}
        later = new_surfer()
        await later.do("navigate", url=nas.url)
        assert not cards(later)

        nas.received.clear()
        self_signed(other := tmp_path / "other.pem", "CN=Attic NAS")
        tls.load_cert_chain(other)
        assert not (await later.attempt("download", ref=later.ref("Log"))).ok
        surfer.person.decide = lambda _: "declined"
        assert not (await surfer.attempt("navigate", url=nas.url)).ok
        assert "not the certificate that you trusted" in cards(surfer)[2].values[0].value

        tls.load_cert_chain(first)
        await saved.forget_certificate(nas.url.removeprefix("https://"))
        assert "cannot be trusted" in (await later.attempt("navigate", url=nas.url)).result
        assert not nas.received


async def test_yes_in_advance_trusts_no_certificate():
    person, wanted = Overseer(), []
    approvals = Approvals(
        person,
        person.oversight.stored,
        Trust(),
        person.oversight.account,
        approves_writes=lambda: True,
        is_anyone_there=lambda: False,
        when_nobody_is_there=wanted.append,
    )
    assert not await approvals.approves(ApprovalAsked(kind="certificate", origin="https://nas.example", action="Open"))
    assert wanted
