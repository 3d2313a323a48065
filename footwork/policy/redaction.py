"""Taking secrets and the machine's paths out of text that will leave Footwork."""

import re
from collections.abc import Iterable, Mapping

from footwork.core.secret_patterns import (
    HIDDEN,
    hide_all_keys,
    hide_tokens_in_addresses,
    named_tokens_in,
    without_credentials,
    without_values,
)
from footwork.policy.known_passwords import Secrets

_USERS_FOLDER = re.compile(r"(?<![\w.\]-])(?:/home/|/Users/|[A-Z]:[\\/]+Users[\\/]+)[\w.-]+(?=[\\/])")


class Redactor:
    """Called with a text, returns it without secrets, tokens or the machine's paths."""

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
        self._tokens |= named_tokens_in(text)

    def holds_secret(self, text: str) -> bool:
        return self._without_secrets(text) != text

    def __call__(self, text: str) -> str:
        text = self._without_secrets(without_credentials(text))
        for folder, instead in self._folders:
            text = folder.sub(instead, text)
        text = hide_tokens_in_addresses(_USERS_FOLDER.sub("~", text))
        return without_values(text, [each for each in self._tokens if each in text], HIDDEN)

    def _without_secrets(self, text: str) -> str:
        for passwords in self._passwords:
            text = passwords.hide(text)
        return hide_all_keys(self._secrets.hide(without_values(text, self._secrets.found_in(text), HIDDEN)))
