"""Finding a memory's words in what is about to go to a site."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote

from footwork.policy.hosts import endpoint_of, site_of

_SHORTEST_WORD = 3
# A shorter word would be found inside too many others.
_SHORTEST_PART = 5
_DEEPEST_ENCODING = 4
# They say nothing about a person, and are in most searches or addresses.
_COMMON = frozenset(
    re.findall(
        r"\w+",
        """about after again all also always and any are because been before best both but call called can could does
        don each every favorite favourite for from get had has have her here him his how into its just like likes live
        lives mine more most much must name named need never new not now off once one only other our ours out over own
        please prefer prefers rather same she should some than that the their them then there these they this those too
        under use used uses usually very want was were what when where which who why will with would you your address
        email number http https www com org net html
        aus bin das dem den der des die ein eine einen fur ich immer ist mein meine mit nicht und von
        avec dans est les mes mon pas pour que suis toujours une con del las los mis para por siempre soy una""",
    )
)
# Chinese, Japanese and Thai put no spaces between words, so there each short run of letters stands for one.
_UNSPACED_WORD = re.compile(r"(?=([\u30a0-\u9fff]{2}|[\u0e00-\u0eff\u3040-\u309f]{4}))")
_UNSPACED = r"\u0e00-\u0eff\u3040-\u9fff"
_WORD = re.compile(rf"[^\W\d_{_UNSPACED}]+|\d+|[{_UNSPACED}]+")


class MemoryWords:
    """The words of the memories that a chat's team has been shown, including any that were deleted since."""

    def __init__(self) -> None:
        self._by_memory: dict[str, set[str]] = {}
        self._messages: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._by_memory)

    def note_shown(self, memories: Iterable[str]) -> None:
        for memory in filter(None, map(_plain, memories)):
            self._by_memory.setdefault(memory, _telling_words(memory))

    def note_typed(self, message: str) -> None:
        self._messages.append(_plain(message))

    def found_in(self, text: str) -> set[str]:
        """Not those that the person has used in this chat for something else than to have them remembered."""
        if not self._by_memory:
            return set()
        plain = _plain(text)
        found = {word for words in self._by_memory.values() for word in words if _holds(plain, word)}
        tasks = [each for each in self._messages if found and not any(memory in each for memory in self._by_memory)]
        return {word for word in found if not any(_holds(task, word) for task in tasks)}


def told_by(address: str) -> str:
    """What opening an address tells its site: all of it but the site's own name."""
    endpoint, parts = endpoint_of(address), re.match(r"[^/]*//(?:([^/?#]*)@)?[^/?#]*(.*)", address, re.DOTALL)
    if not endpoint or not parts:
        return address
    labels = endpoint.host.removesuffix(site_of(address).removesuffix(f":{endpoint.port}")).split(".")
    return " ".join([parts[1] or "", *map(_readable, labels), parts[2]])


def _readable(label: str) -> str:
    with suppress(UnicodeError):
        return label[4:].encode().decode("punycode") if label.startswith("xn--") else label
    return label


def _plain(text: str) -> str:
    """Its words, with no URL-encoding, letter case, accents or invisible characters."""
    for _ in range(_DEEPEST_ENCODING):
        text = unquote(text)
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).upper().casefold())
    return " ".join(_WORD.findall("".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf"))))


def _telling_words(memory: str) -> set[str]:
    words = {word for word in memory.split() if len(word) >= _SHORTEST_WORD and word not in _COMMON}
    # A phone number or a postcode is typed with its spaces or without them.
    numbers = {each.replace(" ", "") for each in re.findall(r"\d+(?: \d+)+", memory)}
    codes = set(re.findall(r"\b[a-z]{1,2} \d+(?: \d+)*(?: [a-z]{1,2}\b)?", memory))
    words |= {each for each in numbers | codes if len(each) >= _SHORTEST_PART} | set(_UNSPACED_WORD.findall(memory))
    return words or {memory}


def _holds(plain: str, word: str) -> bool:
    if " " in word or (word.isdigit() and len(word) >= _SHORTEST_PART):
        return re.search(rf"\b{' ?'.join(word.replace(' ', ''))}\b", plain) is not None or word in plain
    if len(word) >= _SHORTEST_PART or _UNSPACED_WORD.match(word):
        return word in plain
    return f" {word} " in f" {plain} "
