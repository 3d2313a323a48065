"""A target's URL, made from what a person knows: a mailbox, a bot, or an address that a chat service gave them."""

import re
from typing import Annotated, ClassVar, Literal
from urllib.parse import quote, urlencode

from pydantic import BaseModel, ConfigDict, Field

from footwork.core.errors import FootworkError

_MAILBOX = re.compile(r"[\w.+'-]+@([\w-]+(?:\.[\w-]+)+)")
_SERVER = re.compile(r"([\w.-]+)(?::([1-9]\d{0,4}))?")
_HIGHEST_PORT = 65_535
_PORT_WITH_TLS = "465"


class _Form(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, hide_input_in_errors=True)
    advice: ClassVar[str] = "Check that you copied all of it."
    """For when the test fails."""


class Email(_Form):
    advice = "Check the app password and the mail server."
    kind: Literal["email"]
    mailbox: str
    password: str = Field("", repr=False)
    to: str = ""
    server: str = ""
    """Apprise knows those of the large providers."""
    username: str = ""
    unencrypted: bool = False

    def url(self) -> str:
        domain, _ = _domain_of(self.mailbox), _domain_of(self.to or self.mailbox)
        options = {"from": self.mailbox, "to": self.to or self.mailbox}
        if self.password:
            if self.unencrypted:
                raise FootworkError("A password is never sent unencrypted; leave it out, or keep the encryption.")
            options |= {"user": self.username or self.mailbox, "pass": self.password}
        if self.server:
            if not (found := _SERVER.fullmatch(self.server)) or int(found[2] or 0) > _HIGHEST_PORT:
                raise FootworkError("Write the mail server like smtp.example.com or smtp.example.com:465.")
            mode = "ssl" if found[2] == _PORT_WITH_TLS else "starttls"
            options |= {"smtp": found[1], "mode": "insecure" if self.unencrypted else mode}
        elif not self.password:
            raise FootworkError("Enter the mailbox's password, or name a mail server that needs none.")
        scheme = "mailto" if self.unencrypted else "mailtos"
        return f"{scheme}://{self.server or domain}?{urlencode(options, quote_via=quote)}"


class Telegram(_Form):
    advice = "Check that you have sent your bot a message."
    kind: Literal["telegram"]
    token: str = Field(repr=False)
    chat: str

    def url(self) -> str:
        if not re.fullmatch(r"(bot)?\d+:[\w-]+", self.token):
            raise FootworkError("That is not a bot's token; it has digits, a colon and then letters.")
        if not re.fullmatch(r"-?\d+|@\w+", self.chat):
            raise FootworkError("The chat ID is a number, or a channel's name with @ before it.")
        return f"tgram://{self.token}/{self.chat}"


class Webhook(_Form):
    """Apprise tells the chat services by their addresses."""

    kind: Literal["webhook"]
    address: str = Field(repr=False)

    def url(self) -> str:
        if not re.fullmatch(r"https?://\S+", self.address):
            raise FootworkError("That is not a web address; paste all of it, from https:// on.")
        return self.address


class AppriseUrl(_Form):
    kind: Literal["apprise"]
    address: str = Field(repr=False)

    def url(self) -> str:
        return self.address


TargetForm = Annotated[Email | Telegram | Webhook | AppriseUrl, Field(discriminator="kind")]


def _domain_of(mailbox: str) -> str:
    if not (found := _MAILBOX.fullmatch(mailbox)):
        raise FootworkError("Write each email address like ada@example.com.")
    return found[1]
