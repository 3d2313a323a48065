"""What is typed into the form is what Apprise reads from the URL."""

import random
import string

import pytest
from apprise import Apprise
from pydantic import TypeAdapter

from footwork.core.errors import FootworkError
from footwork.notifications.target_forms import TargetForm
from footwork.notifications.target_url import checked, names_host

FORM = TypeAdapter(TargetForm)
MAILBOX = {"kind": "email", "mailbox": "ada@example.com"}


def as_read(**typed):
    return Apprise.instantiate(checked(FORM.validate_python(typed).url()), suppress_exceptions=False)


def test_any_password_reaches_the_named_server_whole_and_encrypted():
    chance = random.Random(18)
    pieces = [*string.punctuation, *"ab1 é語", "%41", "%25", "&to=eve@example.org"]
    for _ in range(200):
        password = f"x{''.join(chance.choices(pieces, k=8))}x"
        port, mode = chance.choice([("", "starttls"), (":465", "ssl"), (":2525", "starttls")])
        read = as_read(**MAILBOX, password=password, server=f"smtp.example.net{port}")
        assert (read.password, read.user, read.secure_mode) == (password, "ada@example.com", mode)
        assert (read.smtp_host, read.port) == ("smtp.example.net", int(port[1:] or 587))
        assert [address for _, address in read.targets] == ["ada@example.com"]


@pytest.mark.parametrize("domain", ["gmail.com", "yahoo.com", "fastmail.com", "gmx.de", "zoho.com"])
def test_the_providers_that_the_form_names_need_no_server(domain):
    read = as_read(kind="email", mailbox=f"ada@{domain}", password="abcd efgh", to="bob@example.com")
    assert read.smtp_host.startswith(("smtp.", "mail."))
    assert (read.secure, read.from_addr[1], read.targets[0][1]) == (True, f"ada@{domain}", "bob@example.com")


def test_a_mail_server_counts_as_named_by_the_person():
    assert names_host(FORM.validate_python({**MAILBOX, "server": "mail.corp:25"}).url(), "mail.corp", 25)


@pytest.mark.parametrize(
    ("address", "service"),
    [
        ("https://hooks.slack.com/services/T0AAAAAAA/B0AAAAAAA/aaaaaaaaaaaaaaaaaaaaaaaa", "Slack"),
        (f"https://discord.com/api/webhooks/123456789012345678/{'a' * 68}", "Discord"),
        ("https://chat.googleapis.com/v1/spaces/AAAA/messages?key=k&token=t", "Google Chat"),
        ("https://p.westus.logic.azure.com:443/workflows/abc/triggers/manual/paths/invoke?sig=abc", "Teams"),
        ("https://ntfy.sh/my-topic", "ntfy"),
    ],
)
def test_a_chat_services_own_address_is_enough(address, service):
    assert service in str(as_read(kind="webhook", address=f" {address}\n").service_name)


def test_a_telegram_bot():
    read = as_read(kind="telegram", token="123456789:abc-DEF_ghi", chat="-10042")
    assert (read.bot_token, read.targets[0][0]) == ("123456789:abc-DEF_ghi", -10042)


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        (MAILBOX, "Enter the mailbox's password"),
        ({**MAILBOX, "mailbox": "ada"}, "email address"),
        ({**MAILBOX, "to": "a@example.com, b@example.com"}, "email address"),
        ({**MAILBOX, "server": "example.com/?template=x"}, "mail server"),
        ({**MAILBOX, "server": "example.com:99999"}, "mail server"),
        ({**MAILBOX, "server": "example.com", "password": "secret", "unencrypted": True}, "never sent unencrypted"),
        ({"kind": "telegram", "token": "secret", "chat": "1"}, "bot's token"),
        ({"kind": "telegram", "token": "1:secret", "chat": "me"}, "chat ID"),
        ({"kind": "webhook", "address": "#secret"}, "not a web address"),
    ],
)
def test_a_slip_is_named_and_not_repeated(typed, named):
    with pytest.raises(FootworkError, match=named) as refusal:
        FORM.validate_python(typed).url()
    assert "secret" not in str(refusal.value)
