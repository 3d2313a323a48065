import asyncio
import email
import email.policy
import json
from types import SimpleNamespace

import pytest
from aiosmtpd.smtp import SMTP

from tests.support.site import Reply, serve


@pytest.fixture
def hook():
    """A webhook with a secret in its path."""
    with serve() as site:
        path = "/hook/s3cr3t-of-the-hook"
        site.hook = site.add(path, Reply("ok"))
        site.host = site.url.partition("://")[2]
        site.messages = lambda: [json.loads(each.body) for each in site.requests_to(path)]
        yield site


@pytest.fixture
async def mail():
    box = SimpleNamespace(messages=[], recipients=[], connections=0)

    class Handler:
        async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
            box.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            box.recipients += envelope.rcpt_tos
            return "250 OK"

    def connected():
        box.connections += 1
        return SMTP(Handler(), hostname="localhost", auth_require_tls=False)

    server = await asyncio.get_running_loop().create_server(connected, "127.0.0.1", 0)
    box.port = server.sockets[0].getsockname()[1]
    box.url = f"mailto://localhost:{box.port}?from=footwork@example.com&to=ada@example.com"
    yield box
    server.close()
