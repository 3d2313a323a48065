"""The authorities that this machine trusts, so that HTTPS works in the sandbox as it does outside."""

import os
import re
import ssl
from contextlib import suppress
from pathlib import Path

import certifi

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----")


def trusted_certificates() -> bytes:
    """Only certificates are copied, since such a file can also hold a key."""
    named = (os.environ.get(name) for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"))
    found = []
    for file in {ssl.get_default_verify_paths().cafile or certifi.where(), *filter(None, named)}:
        with suppress(OSError):
            found += _CERTIFICATE.findall(Path(file).read_bytes())
    return b"\n".join(dict.fromkeys(found)) + b"\n"
