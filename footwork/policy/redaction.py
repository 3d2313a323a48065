"""Taking secrets and the machine's paths out of text that will leave Footwork."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import unquote

from footwork.policy.field_names import is_secret_name, words_in
from footwork.policy.keys import hide_keys
from footwork.policy.known_passwords import Secrets

# With no brackets, which would end a Markdown link.
HIDDEN = "HIDDEN"
_CREDENTIALS = re.compile(r"(?<=://)[^\s/?#]+@|(?<![\w.%+-])(?!mailto:)[\w.%+-]+:[^\s/?#@]+@(?=[\w.-]+(?::\d+)?/)")
_PARAMETER = re.compile(r"(?<=[?&;#])([\w.\[\]%-]{1,60})=([^\s&#;'\"<>)\]`]*[^\s&#;'\"<>)\]`.,])")
_PASSWORD = re.compile(r"(?<=[?&;#])([\w.\[\]%-]{1,60})=[^\s&#\"<>`]*[^\s&#;'\"<>)\]`.,]")
_SEGMENT = re.compile(r"(?<=[/:])[\w~=-]{20,}", re.ASCII)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_TOKEN_SHAPED = re.compile(
    r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|\b(?:gh[pousr]_|github_pat_|xox[abprs]-|[rs]k_(?:live|test)_)[\w-]{16,}"
    r"|\bAKIA[A-Z0-9]{16}\b|(?<=\bBearer )[\w.~+/=-]{16,}"
)
_TOKEN_NAME = re.compile(
    r"token|jwt|sess(?:ion)? ?id|signature|credential|api ?key|access ?key"
    r"|\b(?:auth|authorization|sig|sid|session|ticket|nonce|hmac)\b|^(?:key|code|state)$"
)
# These also name a country, a voucher or a column to sort by.
_EVERYDAY_NAMES = ("key", "code", "state")
_SHORTEST_TOKEN = 8
_USERS_FOLDER = re.compile(r"(?<![\w.\]-])(?:/home/|/Users/|[A-Z]:[\\/]+Users[\\/]+)[\w.-]+(?=[\\/])")


class Redactor:
    def __init__(self, secrets: Iterable[str], passwords: Iterable[Secrets], folders: Mapping[str, str]) -> None:
        """`folders` maps each path of the machine to what stands in its place."""
        self._secrets = Secrets()
        for secret in secrets:
            self._secrets.add(secret)
        self._passwords = list(passwords)
        self._tokens: set[str] = set()
        self._folders = [
            (re.compile(r"(?<![\w.\]-])" + r"[\\/]+".join(map(re.escape, parts)) + r"(?![\w-])"), folders[path])
            for path in sorted(folders, key=len, reverse=True)
            if any(parts := re.split(r"[\\/]", path))
        ]

    def learn(self, text: str) -> None:
        """A token from an address is also hidden where it stands alone, as on an approval's card."""
        found = [value for name, value in _PARAMETER.findall(text) if _is_named_as_token(name, value)]
        self._tokens.update(way for each in found for way in (each, unquote(each)) if _could_be_token(way))

    def holds_secret(self, text: str) -> bool:
        return self._without_secrets(text) != text

    def __call__(self, text: str) -> str:
        text = self._without_secrets(_CREDENTIALS.sub("", text))
        for folder, instead in self._folders:
            text = folder.sub(instead, text)
        text = _without_tokens(_USERS_FOLDER.sub("~", text))
        for token in sorted((each for each in self._tokens if each in text), key=len, reverse=True):
            text = text.replace(token, HIDDEN)
        return text

    def _without_secrets(self, text: str) -> str:
        for passwords in self._passwords:
            text = passwords.hide(text)
        for secret in sorted(self._secrets.found_in(text), key=len, reverse=True):
            text = text.replace(secret, HIDDEN)
        return _TOKEN_SHAPED.sub(HIDDEN, hide_keys(self._secrets.hide(text)))


def has_key(text: str) -> bool:
    """Of a shape that only keys have."""
    return bool(_TOKEN_SHAPED.search(text)) or hide_keys(text) != text


def secrets_in_address(address: str) -> list[tuple[str, str]]:
    """Each as a name and a value. A part that merely looks random is left out, since a record's id does too."""

    def is_secret(name: str, value: str) -> bool:
        plain = unquote(value)
        is_named = _is_named_as_token(name, value) and (len(value) >= _SHORTEST_TOKEN or is_secret_name(unquote(name)))
        return is_named or has_key(plain) or bool(_CREDENTIALS.search(plain)) or bool(secrets_in_address(plain))

    parameters = re.findall(r"(?<=[?&;#])([\w.\[\]%-]{1,60})=([^&#;]+)", address)
    in_path = [("key", part) for part in re.split(r"[?#;]", address)[0].split("/")[3:] if has_key(part)]
    return [each for each in parameters if is_secret(*each)] + in_path


def _without_tokens(text: str) -> str:
    # Unlike a token, a password may hold a bracket or an apostrophe.
    text = _PASSWORD.sub(lambda each: f"{each[1]}={HIDDEN}" if is_secret_name(unquote(each[1])) else each[0], text)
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
    return is_secret_name(unquote(name)) or bool(_TOKEN_NAME.search(words))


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
