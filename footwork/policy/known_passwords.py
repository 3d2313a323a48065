"""Finding known passwords in text, and hiding them.

Only a whole password is looked for. If its first letters were enough, a page could print guesses, have the model say
which of them were hidden, and so spell the password out.
"""

import html
import re
from collections.abc import Hashable, Iterable
from urllib.parse import quote

from pydantic import BaseModel, JsonValue

from footwork.core.events import TableHead
from footwork.core.events.messages import RowCounts

HIDDEN = "[password hidden]"
_SHORTEST = 4
_SHORTEST_INSIDE_A_WORD = 8
_SHORTEST_PIECE = 2
_NOT_IN_FILE_NAMES = '/\\:*?"<>|~'
# By servers, forms, encodeURIComponent and the address bar.
_LEFT_ALONE_IN_ADDRESSES = ("", "*", "!'()*", "!#$&'()*+,/:;=?@[]%")
# Someone's password is "password".
_OUR_OWN_WORDS = re.compile(rf"{re.escape(HIDDEN)}|\{{\{{password\}}\}}")
_ADDRESS = re.compile(r"(https?://)(?:[^/?#]*@)?([^/?#]*)(.*)", re.DOTALL)
# The fields of events that hold words. The others hold ids, choices and the names of sites.
_WORDED = {"text", "title", "detail", "page_title", "action", "label", "value", "answer", "plan", "steps"}
_WORDED |= {"code", "output", "problems", "headline", "old", "team_says", "words"}


def is_guessable(password: str) -> bool:
    """Whether a list of likely passwords could hold it: it is short, or a word and a number."""
    return len(password) < 10 or bool(re.fullmatch(r"[A-Z]?[a-z]*\d*\W?", password))


def _spellings(character: str) -> str:
    """One character as addresses, HTML, JSON and file names write it."""
    if character.isascii() and character.isalnum():
        return character
    encoded = "".join(f"%(?:25)?{byte:02x}" for byte in character.encode(errors="replace"))
    ways = [f"(?i:{encoded})", re.escape(html.escape(character)), f"&#{ord(character)};"]
    ways += [rf"(?i:\\u{ord(character):04x})", rf"\\?{re.escape(character)}"]
    if character in _NOT_IN_FILE_NAMES:
        # A view writes a bar inside a table as a broken one.
        ways.append("[_¦-]" if character == "|" else "[_-]")
    return f"(?:{'|'.join(dict.fromkeys(ways))})"


def _parts(secret: str) -> list[str]:
    # A page draws several spaces as one.
    gap = r"(?:\s|\+|%(?:25)?20|%2B){1,20}"
    return [gap if each.isspace() else _spellings(each) for each in re.findall(r"\s+|.", secret)]


def _pattern(secret: str) -> re.Pattern[str]:
    # An editor's text is shown as Markdown, in which a part of a password may be bold or a link.
    marks = r"(?:[*~`\[]|\]\([^)\s]{0,500}\)){0,8}+"
    first, *others = _parts(secret)
    whole = first + "".join(each if re.search(r"\\[*~\[\]]|`", each) else marks + each for each in others)
    if len(secret) >= _SHORTEST_INSIDE_A_WORD:
        return re.compile(whole)
    # "admin" must leave "administration" and the address /admin/ usable.
    before = "A-Za-z0-9/" if secret.isalpha() else "A-Za-z0-9"
    return re.compile(rf"(?:(?<![{before}])|(?<=%[0-9A-F]{{2}})){whole}(?![A-Za-z0-9])")


class Secrets:
    """The known passwords, which it finds and hides in any of their spellings."""

    def __init__(self) -> None:
        self._known: dict[Hashable, tuple[str, re.Pattern[str]]] = {}

    def __bool__(self) -> bool:
        return bool(self._known)

    @classmethod
    def together(cls, several: Iterable["Secrets"]) -> "Secrets":
        """Hidden one after another, a password that is part of a longer one would leave the rest of that showing."""
        joint = cls()
        joint._known = {known[0]: known for each in several for known in list(each._known.values())}
        return joint

    def add(self, secret: str, *, slot: Hashable = None) -> None:
        """A secret takes the place of the last one in its slot, so that a half-typed password is not kept."""
        secret = secret.strip()
        if len(secret) < _SHORTEST:
            self._known.pop(slot, None)
        elif slot is not None or secret not in self._known:
            self._known[secret if slot is None else slot] = (secret, _pattern(secret))

    def found_in(self, text: str) -> set[str]:
        return {secret for secret, pattern in list(self._known.values()) if pattern.search(text)}

    def hide(self, text: str) -> str:
        spans = [found.span() for _, pattern in list(self._known.values()) for found in pattern.finditer(text)]
        if not spans:
            return text
        ours = [found.span() for found in _OUR_OWN_WORDS.finditer(text)]
        return _without(text, (each for each in spans if not any(a <= each[0] and each[1] <= b for a, b in ours)))

    def hide_in_address(self, address: str) -> str:
        """The site stays, since rules and people go by it."""
        parts = _ADDRESS.fullmatch(address) if self else None
        return parts[1] + parts[2] + self.hide(parts[3]) if parts else self.hide(address)

    def hide_in_data(self, data: JsonValue) -> JsonValue:
        match data:
            case str():
                return self.hide(data)
            case list():
                return [self.hide_in_data(each) for each in data]
            case dict():
                return {self.hide(key): self.hide_in_data(each) for key, each in data.items()}
        return data

    def hide_in_event(self, event: BaseModel) -> None:
        """In place, so that whoever else holds the event cannot pass the password on either."""
        for name, value in event if self else ():
            if name == "url":
                setattr(event, name, self.hide_in_address(value))
            elif name in _WORDED and isinstance(value, str):
                setattr(event, name, self.hide(value))
            elif isinstance(value, TableHead):
                value.header, *value.rows = ([self.hide(cell) for cell in row] for row in (value.header, *value.rows))
            elif isinstance(value, RowCounts):
                self.hide_in_event(value)
            elif isinstance(value, list):
                for place, each in enumerate(value):
                    if isinstance(each, BaseModel):
                        self.hide_in_event(each)
                    elif name in _WORDED:
                        value[place] = self.hide(each)


def hide_cut_ends(text: str, secrets: Iterable[str]) -> str:
    """Hide what a cut has left of these passwords. Only for a page that has been seen to hold them whole."""
    spellings: set[str] = set()
    for secret in secrets:
        spellings |= {secret, " ".join(secret.split()), re.sub('[&<>"]', lambda each: f"&#{ord(each[0])};", secret)}
        for unescaped in _LEFT_ALONE_IN_ADDRESSES:
            spellings |= {quote(secret, unescaped), quote(secret, unescaped).replace("%20", "+")}
    return _without(text, (span for spelling in spellings for span in _cut_ends(text, spelling)))


def _cut_ends(text: str, secret: str) -> Iterable[tuple[int, int]]:
    lengths = range(len(secret) - 1, _SHORTEST_PIECE - 1, -1)
    for end in (found.start() for found in re.finditer(r"…|\s*(?:</\w+>\s*)*\Z", text)):
        if length := next((each for each in lengths if text.endswith(secret[:each], 0, end)), 0):
            yield end - length, end
    for start in (found.end() for found in re.finditer(r"…|\A(?:\s*<\w[^>]*>)*\s*", text)):
        if length := next((each for each in lengths if text.startswith(secret[-each:], start)), 0):
            yield start, start + length


def _without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Spans that overlap are hidden as one."""
    kept, done = "", 0
    for start, end in sorted(spans):
        if start >= done:
            kept += text[done:start] + HIDDEN
        done = max(done, end)
    return kept + text[done:]
