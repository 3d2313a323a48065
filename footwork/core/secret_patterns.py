"""What looks like a secret: by a key's shape, by a field's name, in an address, in a message and in the environment.

The tests differ in how much they catch, because a false alarm costs more in some places than in others. Passwords that
are known, and not guessed at, are hidden by `policy/known_passwords.py`.
"""

import os
import re
from collections.abc import Iterable
from urllib.parse import unquote

from footwork.core.settings import database_url

MASK = "••••••"
HIDDEN_KEY = "[key hidden]"
# With no brackets, which would end a Markdown link.
HIDDEN = "HIDDEN"
# Shorter ones are placeholders and preferences, such as "none" and "en-GB".
SHORTEST_KEY = 12
_SHORTEST_TOKEN = 8

# Shapes. A long unbroken run tells a key from a hyphenated address such as /sk-telecom-results.
_MODEL_KEY = re.compile(r"\bsk-[\w-]{0,200}?[A-Za-z0-9]{20}[\w-]*|\bAIza[\w-]{35}|fwk_[0-9a-f]{48}", re.ASCII)
_SERVICE_KEY = re.compile(
    r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|\b(?:gh[pousr]_|github_pat_|xox[abprs]-|[rs]k_(?:live|test)_)[\w-]{16,}"
    r"|\bAKIA[A-Z0-9]{16}\b|(?<=\bBearer )[\w.~+/=-]{16,}"
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
# A long run of letters and digits, as keys have; or the digits of a payment card.
_RUN_OR_CARD = re.compile(
    r"(?=[a-z]{0,19}\d)(?=\d{0,19}[a-z])[a-z\d]{20}|(?<![\d+])[2-6](?:[ -]?\d){14,18}", re.IGNORECASE
)

# Names of fields, parameters and variables.
_SECRET_NAME = re.compile(
    r"pass(?:w(?:or)?d|code|phrase)|\b(?:pass|pwd|pw|pin|otp|cvv|cvc|csc|secret)\b|security code|api key"
    r"|(?:card|\bcc) ?(?:num|no\b)|(?:access|auth|refresh) token"
)
_CREDENTIAL_NAME = re.compile(
    r"token|jwt|sess(?:ion)? ?id|signature|credential|api ?key|access ?key"
    r"|\b(?:auth|authorization|sig|sid|session|ticket|nonce|hmac)\b|^(?:key|code|state)$"
)
# These also name a country, a voucher or a column to sort by.
_EVERYDAY_NAMES = ("key", "code", "state")
_ANTI_FORGERY = "csrf|xsrf|nonce|captcha"
_FORM_TOKEN_NAME = re.compile(rf"{_ANTI_FORGERY}|authenticity|^_token$|^sectok$|^__(?:view|eventval|request)", re.I)
# An approval covers any value of these, so each word that is added here widens it.
_TOKEN_OR_ID_NAME = re.compile(
    rf"{_ANTI_FORGERY}|token|signature|viewstate|validation|(^|[\W_])(id|sid|key|sesskey|sig|hash|slug)$"
    r"|(?-i:[a-z]I[dD]$)",
    re.IGNORECASE,
)
_SECRET_VARIABLE = re.compile(r"(?:^|_)(?:KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE)$|^PGPASSWORD$")

# Addresses.
_CREDENTIALS = re.compile(r"(?<=://)[^\s/?#]+@|(?<![\w.%+-])(?!mailto:)[\w.%+-]+:[^\s/?#@]+@(?=[\w.-]+(?::\d+)?/)")
_PARAMETER = re.compile(r"(?<=[?&;#])([\w.\[\]%-]{1,60})=([^\s&#;'\"<>)\]`]*[^\s&#;'\"<>)\]`.,])")
_PASSWORD_PARAMETER = re.compile(r"(?<=[?&;#])([\w.\[\]%-]{1,60})=[^\s&#\"<>`]*[^\s&#;'\"<>)\]`.,]")
_SEGMENT = re.compile(r"(?<=[/:])[\w~=-]{20,}", re.ASCII)
_DATABASE_PASSWORD = re.compile(r"//[^:/]*:(.+)@|[?&]password=([^&]+)")

# Messages, prompts and code.
_SECRET_WORD = re.compile(
    r"pass ?(?:w(?:or)?d|wort|code|phrase)|kennwort|wachtwoord|mot de passe|contraseña|hasło"
    r"|парол|密码|密碼|パスワード|비밀번호"
    r"|\b(?:pwd?|otp|cvv|cvc|senha|secret|token|credentials?|(?-i:PIN))\b|\b(?:pass|pin|key|log-?in)(?: is\b| ?[:=])"
    r"|\b(?:api|access|private|ssh|licen[cs]e)[ _-]?key|\b(?:pin|security|recovery|backup|door|alarm) (?:code|number)"
    r"|://[^\s/]+:[^\s/]+@",
    re.IGNORECASE,
)
_NAMED = r"(?:pass(?:word|code|phrase)?|pwd|pin|secret|token|(?:api|access|licen[cs]e)[ _-]?key)"
# "The password is never shown" gives none away, so with no sign before it, a value must be more than a word.
_TOLD_SECRET = re.compile(
    rf"""(?<![a-z])({_NAMED}\**(?:\s*[:=]\**[ \t]*(?!\{{)|\s+(?:is\s+)?(?=["'“`]|[^\s{{]*[\d@#$%&])))"""
    r"""(?:"[^"\n]+"|“[^”\n]+”|[^\s&]*[^\s&.,])""",
    re.IGNORECASE,
)
_SECRET_SETTING = re.compile(r"://[^\s/]+@|(?:^|\s)--?[\w-]*(?:key|token|secret|password)[=\s]", re.IGNORECASE)
_SECRET_IN_CODE = re.compile(
    r"""://[^\s/{]+:[^\s/{]+@|(?:api_?key|token|secret|password)\w*["']?\s*[:=]\s*["'][^\s"'{]{6,}["']""", re.IGNORECASE
)


def without_values(text: str, secrets: Iterable[str], mark: str = HIDDEN_KEY) -> str:
    """Longest first, since one may hold another."""
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, mark)
    return text


def hide_keys(text: str, known: Iterable[str] = ()) -> str:
    """Hides these keys, and whatever has the shape of a model provider's or of Footwork's own tokens."""
    return _MODEL_KEY.sub(HIDDEN_KEY, without_values(text, (key for key in known if len(key) >= SHORTEST_KEY)))


def hide_all_keys(text: str) -> str:
    """Hides whatever has a shape that only keys have, a model provider's or another service's."""
    return _SERVICE_KEY.sub(HIDDEN, hide_keys(text))


def has_key(text: str) -> bool:
    return hide_all_keys(text) != text


def words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def is_secret_name(name: str) -> bool:
    """Whether a field of this name holds a password, a key or a card's number."""
    return bool(_SECRET_NAME.search(" ".join(words_in(name))))


def is_token_name(name: str) -> bool:
    """Whether a field of this name holds a form's token against forgery."""
    return bool(_FORM_TOKEN_NAME.search(name))


def is_token_or_id_name(name: str) -> bool:
    """Whether a field of this name differs each time that the same form is sent."""
    return bool(_TOKEN_OR_ID_NAME.search(name))


def names_a_secret(text: str) -> bool:
    """Whether it speaks of a password, a key or a code, in any of several languages."""
    return bool(_SECRET_WORD.search(text))


def secret_words_in(text: str) -> list[re.Match[str]]:
    return list(_SECRET_WORD.finditer(text))


def has_secret_shape(message: str) -> bool:
    """Whether some of it looks like a key or a card's number, whatever it is called."""
    return HIDDEN_KEY in hide_keys(message) or bool(_RUN_OR_CARD.search(re.sub(r"https?://\S+", "", message)))


def may_hold_secret(message: str) -> bool:
    """The widest test, for where a false alarm costs little."""
    return has_secret_shape(message) or names_a_secret(message)


def hide_told_secrets(text: str) -> str:
    """Hides a value that the text itself calls a secret, as in "the password is hunter2"."""
    return _TOLD_SECRET.sub(rf"\1{HIDDEN}", text)


def has_secret_in_command(command: str) -> bool:
    return bool(_SECRET_SETTING.search(command) or secrets_in_address(command))


def has_secret_in_code(source: str) -> bool:
    return bool(_SECRET_IN_CODE.search(source))


def environment_secrets() -> list[str]:
    """The keys and passwords among the environment's variables."""
    secrets = {value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name)}
    for found in _DATABASE_PASSWORD.finditer(database_url() or ""):
        password = found[1] or found[2]
        # With what stands around it, even a short one is long enough to be told from a word.
        secrets |= {found.string[: found.end()], password, unquote(password)}
    return [each for each in secrets if len(each) >= SHORTEST_KEY]


def without_credentials(text: str) -> str:
    """Takes the user name and password out of each address."""
    return _CREDENTIALS.sub("", text)


def named_tokens_in(text: str) -> set[str]:
    """The values of addresses' parameters whose names call them tokens, as written and decoded."""
    found = [value for name, value in _PARAMETER.findall(text) if _is_named_as_token(name, value)]
    return {way for each in found for way in (each, unquote(each)) if _could_be_token(way)}


def secrets_in_address(address: str) -> list[tuple[str, str]]:
    """Each as a name and a value. A part that merely looks random is left out, since a record's id does too."""

    def is_secret(name: str, value: str) -> bool:
        plain = unquote(value)
        is_named = _is_named_as_token(name, value) and (len(value) >= _SHORTEST_TOKEN or is_secret_name(unquote(name)))
        return is_named or has_key(plain) or bool(_CREDENTIALS.search(plain)) or bool(secrets_in_address(plain))

    parameters = re.findall(r"(?<=[?&;#])([\w.\[\]%-]{1,60})=([^&#;]+)", address)
    in_path = [("key", part) for part in re.split(r"[?#;]", address)[0].split("/")[3:] if has_key(part)]
    return [each for each in parameters if is_secret(*each)] + in_path


def hide_tokens_in_addresses(text: str) -> str:
    """Hides each part of an address that is named as a secret or looks random."""
    # Unlike a token, a password may hold a bracket or an apostrophe.
    text = _PASSWORD_PARAMETER.sub(
        lambda each: f"{each[1]}={HIDDEN}" if is_secret_name(unquote(each[1])) else each[0], text
    )
    text = _PARAMETER.sub(lambda each: f"{each[1]}={HIDDEN}" if _is_token(each[1], each[2]) else each[0], text)
    return _SEGMENT.sub(lambda each: HIDDEN if _looks_random(each[0]) else each[0], text)


def _is_token(name: str, value: str) -> bool:
    if _is_named_as_token(name, value) or _looks_random(plain := unquote(value)):
        return True
    # It may be another address, as in ?next=
    return any(_is_token(*each) for each in _PARAMETER.findall(plain)) or bool(_CREDENTIALS.search(plain))


def _is_named_as_token(name: str, value: str) -> bool:
    words = " ".join(words_in(unquote(name)))
    if words in _EVERYDAY_NAMES:
        return _could_be_token(value) or (words == "code" and value.isdigit())
    return is_secret_name(unquote(name)) or bool(_CREDENTIAL_NAME.search(words))


def _could_be_token(text: str) -> bool:
    return len(text) >= _SHORTEST_TOKEN and not (text.isalpha() and text[1:].islower())


def _looks_random(text: str) -> bool:
    """Unlike the words and numbers of /best-tents-of-2026, a token changes often between kinds of character."""
    changes = re.compile(r"(?=[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z]{2})")
    runs = re.findall(r"[\w=-]{20,}", text, re.ASCII)

    def is_random(run: str) -> bool:
        # Words in capitals and small letters, as in /TheArtOfWar, have few lone small letters and doubled capitals.
        is_jumbled = len(re.findall(r"(?=[A-Z][a-z][A-Z]|[a-z][A-Z]{2}|[A-Z]{2}[a-z]|[a-z]\d[A-Za-z])", run)) >= 3
        return is_jumbled or (len(changes.findall(run)) >= 4 and max(map(len, re.split("[_-]", run))) >= 10)

    return bool(_UUID.search(text)) or any(map(is_random, runs))
