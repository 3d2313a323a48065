"""What the name of a field or a key says about its value."""

import re

MASK = "••••••"
_SECRET_NAME = re.compile(
    r"pass(?:w(?:or)?d|code|phrase)|\b(?:pass|pwd|pw|pin|otp|cvv|cvc|csc|secret)\b|security code|api key"
    r"|(?:card|\bcc) ?(?:num|no\b)|(?:access|auth|refresh) token"
)
_TOKEN_NAME = re.compile(
    r"csrf|xsrf|authenticity|nonce|^_token$|^sectok$|^__(?:view|event(?:val)|request)|captcha", re.IGNORECASE
)


def words_in(text: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)]


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(" ".join(words_in(name))))


def is_token_name(name: str) -> bool:
    return bool(_TOKEN_NAME.search(name))
