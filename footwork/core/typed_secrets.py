"""Finding the passwords and card numbers that a person has typed into a message.

A password is a value that the words around it call one. The less those words say, the more the value itself must look
like a password. A card number is known by its issuer's prefix and its check digit, unless it is called something else.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cache
from itertools import islice
from typing import Literal

from footwork.core import secret_words as words
from footwork.core.card_numbers import could_be_issued

Kind = Literal["password", "card_number", "card_code"]
_SHORTEST, _LONGEST = 4, 256
_NEAR = 80
_MOST_OF_A_WAY = 200

_QUOTED = "|".join(
    [
        *(rf"{a}[^{b}\n]{{1,{_LONGEST}}}[{b}]" for a, b in ('""', "“”", ("„", "“”"), "«»", "「」", "``")),
        r"['‘].{1,256}?['’](?!\w)",
    ]
)
# Chinese, Japanese and Korean go on after a value with no gap.
_BARE = r"[^\s\u3000-\u9fff\uac00-\ud7af\uff00-\uff0f\uff1a-\uff1f]{1,300}+"
_VALUE = rf"(?P<value>{_QUOTED}|{_BARE})"
_SIGN = r"(?:=>|->|:(?!//)|[：=→]|[-–—](?=\s))"
_WORD = rf"(?:(?!{words.AND}|{words.IS} (?!my\b|the\b))[^\s,;:=]*[^\s,;:=.?!]|\S+[.:/]\w[^\s,]*?)"
_SAYS = (
    rf"(?:\s{{0,3}},?[ ]?{words.IS}(?:[ ]{words.NOW})?(?:[ ]?{_SIGN})?|['’]s|[\"'*]{{0,2}}[ \t]{{0,9}}{_SIGN}\*{{0,2}})"
)
_EMAIL = r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}"
_NAME = rf"(?:{_EMAIL}|[a-z][\w.-]{{0,40}}(?<![.]))"
_LINK = rf"(?:(?:{words.AND}|{words.WITH}|the|my) ){{0,2}}"
# What has a shape of its own, or only stands for a password.
_NO_PASSWORD = re.compile(
    rf"{_EMAIL}|\w+://.*|www\..*|[\w.-]+\.(?:com|org|net|edu|gov|example|txt|csv|pdf|docx|xlsx|[a-z]{{2}})(?::\d+)?(?:/.*)?"
    r"|[\d.]+:\d+.*|\d+[-/.]\d+[-/.][\d.]+|\d{1,2}(?:st|nd|rd|th|am|pm)|\d+\+?-[a-z]+|\d+[-–]\d+|[$€£][\d.,]+|/[a-z/-]*"
    r"|[{\[<].*[}\]>]|\[(?:password|key)|\{\{.*|\$\{?[A-Z_]+\}?|[a-z_.]+(?:\(\)|[(\[][\"'].*)|[\W_]+|x+|2FA|1Password"
)
_IBAN_OR_ADDRESS = r"\b[A-Z]{2}\d\d(?:[ -]?[A-Z\d]{4}){2,7}(?: ?\d{1,3}\b)?|https?://\S+"
_GAP = r"(?:[ \u00a0\u202f\u3000]{1,2}|[ ]?[-–.][ ]?)"
_LONG_NUMBER = (
    rf"(?<![\da-z+#_])(?<!\d[.,-])(?:\d{{13,19}}|\d{{4}}(?:{_GAP}\d{{4}}){{3}}|\d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}"
    rf"|\d{{4}}(?:{_GAP}\d{{4}}){{2}}{_GAP}\d{{3}}|\d{{8}} \d{{8}})(?![\da-z_]|[-.]\d)"
)


@dataclass(frozen=True)
class TypedSecret:
    kind: Kind
    start: int
    end: int
    value: str = field(repr=False)
    """As it would be filled in."""


class _Look(IntEnum):
    """How much a value looks like a password."""

    NOT_AT_ALL = 0
    WORD = 1
    NUMBER = 2
    JUMBLE = 3


def find_secrets(text: str, *, was_asked: bool = False) -> list[TypedSecret]:
    """In order, and wherever each is repeated. With `was_asked`, the text answers a question about a password."""
    found = [*_cards(text), *_after_labels(text), *_before_labels(text), *_beside_names(text, was_asked=was_asked)]
    for each in {each.value: each for each in found if len(each.value) >= _SHORTEST}.values():
        # "admin" may be the user name too.
        if _look_of(each.value) > _Look.WORD:
            again = re.finditer(rf"(?<![a-zA-Z\d]){re.escape(text[each.start : each.end])}(?![a-zA-Z\d])", text)
            found += [replace(each, start=place.start(), end=place.end()) for place in again]
    apart: list[TypedSecret] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end)):
        if not apart or each.start >= apart[-1].end:
            apart.append(each)
    return apart


def with_stand_ins(text: str, found: Sequence[TypedSecret], stand_ins: Sequence[str]) -> str:
    for each, stand_in in zip(reversed(found), reversed(stand_ins), strict=True):
        text = text[: each.start] + stand_in + text[each.end :]
    return text


def asks_for_password(question: str) -> bool:
    return bool(_pattern(f"{words.PASSWORD}|{words.PIN}").search(question))


def user_name_in(text: str) -> str:
    """The likeliest one, in a text whose passwords have been replaced by {{password}}."""
    name = r"[\"'“]?(?P<name>[a-z\d][\w.@+-]*(?<![.]))[\"'”]?"
    label = f"{words.PASSWORD}|{words.MAYBE_PASSWORD}"
    for way in (
        rf"{name}\s?[/:|]\s?\{{\{{password",
        rf"(?:{words.USER}{_SAYS}?\s*|(?<!\S)(?={_EMAIL})){name}[\s,;.]+{_LINK}(?:{label}|\{{\{{password)",
    ):
        for found in _pattern(way).finditer(text):
            if not _pattern(f"{label}|{words.SIGN_IN}").fullmatch(found["name"]):
                return found["name"]
    return ""


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiled at the first message, to keep the start quick."""
    return re.compile(source, re.IGNORECASE)


def _matches(source: str, text: str) -> Iterator[re.Match[str]]:
    return islice(_pattern(source).finditer(text), _MOST_OF_A_WAY)


def _after_labels(text: str) -> Iterator[TypedSecret]:
    """As in "my password for the shop is X", "pw: X" and "user ada, password X"."""
    for label in _matches(rf"(?P<sure>{words.PASSWORD})|(?P<pin>{words.PIN})|{words.MAYBE_PASSWORD}|\bp(?=:)", text):
        before = text[max(0, label.start() - _NEAR) : label.start()]
        if re.search(r"(?:\{\{|\[|://\S*/|[Oo]ne.time )\Z", before):
            continue
        user = (
            rf"(?:(?:{words.USER}|\bu(?=:)){_SAYS}?\s*(?!{words.AND}|{words.WITH}|(?:or|a|the|my)\b)[^\s,]+|{_EMAIL})"
        )
        has_user = bool(_pattern(rf"{user}[\s,;/]+{_LINK}\Z").search(before))
        ways = [
            (rf"(?:[ ]{words.FOR}(?:[ ]{_WORD}){{1,5}}?(?![:='’]\S))?{_SAYS}\s*", _Look.WORD),
            (r"\s+|(?<=[\u3000-\ud7af])", _Look.WORD if has_user else _Look.NUMBER),
            (rf"(?:[ ]?\([^()\n]{{1,40}}\)|(?:[ ]{_WORD}){{1,2}}?(?![:='’]\S)){_SAYS}\s*", _Look.NUMBER),
            (rf"(?:[ ]I)?(?:,?[ ]{_WORD}){{2,5}}?,?[ ]{words.IS}[ ]", _Look.JUMBLE),
            (rf"(?:[ ]{words.FOR}(?:[ ]{_WORD}){{1,3}}?)?[ ](?:to|auf)[ ]|[ ]from[ ](?=\S+ to )", _Look.NUMBER),
            # "The password was wrong, try X"
            (rf"[^\n]{{0,40}}?[ ](?:try|use|it['’]?s|it is|should be)[ ](?:{words.NOW}[ ])?", _Look.JUMBLE),
        ]
        if is_pair := bool(_pattern(rf"{words.USER}(?:[ ]?[/&][ ]?|[ ]{words.AND}[ ])\Z").search(before)):
            ways.insert(0, (rf"(?:{_SAYS})?\s*{_NAME}(?:[ ]?[/:,][ ]?|[ ]{words.AND}[ ])", _Look.NUMBER))
        secret = next(filter(None, (_password_after(text, label.end(), *way) for way in ways)), None)
        if secret and _suits(label, secret, before, has_user=has_user or is_pair):
            other = _password_after(text, secret.end, r"[\"']?,?[ ](?:not|to|or|instead of)[ ]", _Look.JUMBLE)
            yield from filter(None, (secret, other))


def _password_after(text: str, place: int, way: str, least: _Look) -> TypedSecret | None:
    found = _pattern(f"(?:{way}){_VALUE}").match(text, place, place + _NEAR + _LONGEST)
    return _password_at(found, least) if found else None


def _suits(label: re.Match[str], secret: TypedSecret, before: str, *, has_user: bool) -> bool:
    """Whether the label means a password here, unlike in "my bus pass is AB1234" and "pin 2026 to the top"."""
    if label["pin"]:
        return secret.value.isdigit() and not re.match(r"[Pp]in \d+ (?:to|on|at)\b", label.string[label.start() :])
    if label["sure"] or has_user:
        return True
    word_before = re.search(r"(\w+) \Z", before)
    leads = f"my|the|mi|la|{words.AND}|{words.WITH}|{words.SIGNED_IN_TO}"
    is_no_ticket = not word_before or bool(_pattern(leads).fullmatch(word_before[1]))
    return is_no_ticket and len(label[0]) > 1 and _look_of(secret.value) is _Look.JUMBLE


def _before_labels(text: str) -> Iterator[TypedSecret]:
    """As in "use X as the password"."""
    for found in _matches(rf"(?<!\S){_VALUE}[ ]{words.AS_THE}[ ]{words.PASSWORD}(?![ ](?:manager|reset|hint))", text):
        if secret := _password_at(found, _Look.NUMBER):
            yield secret


def _beside_names(text: str, *, was_asked: bool) -> Iterator[TypedSecret]:
    """With no word for a password, as in "log in with ada / X"."""
    far = rf"{words.SIGN_IN}[^\n]{{0,{_NEAR}}}?"
    near = rf"{words.SIGN_IN}(?:[ ]{words.FOR}[ ]\S+)?{_SAYS}"
    lead = rf"(?:{far}(?:{words.WITH}|[ ]as|[ ]als|://\S+)|{near}|{words.SIGN_IN})\s"
    ways = [
        (rf"{lead}{_NAME}[ ][/|][ ]{_VALUE}", _Look.NUMBER),
        (rf"{lead}{_NAME}(?:/|:(?!//|\d+/)|[ ]{words.AND}[ ]|,?[ ]{words.WITH}[ ]){_VALUE}", _Look.JUMBLE),
        (rf"(?:{near}\s{_NAME}|{lead}{_EMAIL}),?[ ]{_VALUE}", _Look.JUMBLE),
        (rf"(?<![\w/.:@-]){_EMAIL}(?:[ ]?/[ ]?|:){_VALUE}", _Look.JUMBLE),
        (r"://[^\s/:@]+:(?P<value>[^\s/]{1,300})@(?=[\w\[])", _Look.WORD),
    ]
    if was_asked:
        ways += [(rf"\A\s*(?:{words.IS}[ ]|{_NAME}(?:[ ]?[/,][ ]?|\n))?{_VALUE}\s*\Z", _Look.WORD)]
        ways += [(rf"(?<!\S){_VALUE}", _Look.JUMBLE)] if len(text) < _NEAR else []
    for way, least in ways:
        yield from filter(None, (_password_at(found, least) for found in _matches(way, text)))


def _password_at(found: re.Match[str], least: _Look) -> TypedSecret | None:
    text, (start, end) = found.string, found.span("value")
    is_quoted = bool(re.fullmatch(_QUOTED, found["value"]))
    if is_quoted:
        start, end = start + 1, end - 1
    else:
        # An exclamation mark is more likely the password's than the sentence's.
        value = found["value"].rstrip('.,;"”')
        end = start + len(value if "(" in value else value.removesuffix(")"))
    value = text[start:end]
    look = _look_of(value)
    if is_quoted and look and (" " not in value or least is _Look.WORD):
        look = max(look, _Look.NUMBER)
    if look is _Look.WORD:
        # A plain word must be all that is said. After a colon, so may be several.
        is_listed = re.search(rf"(?:{_SIGN}|phrase is)\s*\Z", text[max(0, start - _NEAR) : start])
        more = r"(?:[ ][^\W\d]+){2,5}(?=\.?$)|" if is_listed else ""
        rest = _pattern(rf"(?m){more}(?<=!)|(?=[.,;)@。，]|[ ]*$|[ ](?:an|ein)\b\W*$|[ ]{words.AND}|[ ]-[ ])").match(
            text, end
        )
        if not rest or value.endswith("?") or _pattern(rf"(?<!\S){words.ABOUT_IT}(?<!correct)").search(rest[0]):
            return None
        end = rest.end()
    elif look is _Look.NUMBER and _pattern(r"[ ](?:char|digit|letter|day|time|zeichen|caract)").match(text, end):
        return None
    is_about_it = _pattern(rf"{words.ABOUT_IT}[!?:]*").fullmatch(text[start:end]) or (
        look is _Look.WORD and value.lower() != "correct" and _pattern(words.ABOUT_IT).fullmatch(value)
    )
    return TypedSecret("password", start, end, text[start:end]) if look >= least and not is_about_it else None


def _look_of(value: str) -> _Look:
    core = value.rstrip("!?:")
    if not _SHORTEST <= len(value) <= _LONGEST or _NO_PASSWORD.fullmatch(core):
        return _Look.NOT_AT_ALL
    if core.isdigit():
        return _Look.NUMBER
    letters = "".join(each for each in core if unicodedata.category(each)[0] != "M")
    if re.fullmatch(r"[^\W\d_]+(?:[-'’/ ][^\W\d_]+)*", letters):
        # Names such as PayPal have one capital inside.
        return _Look.JUMBLE if len(re.findall(r"[a-z][A-Z]|-", core)) > 1 else _Look.WORD
    return _Look.JUMBLE


def _cards(text: str) -> Iterator[TypedSecret]:
    others = re.sub(_IBAN_OR_ADDRESS, lambda found: "_" * len(found[0]), text)
    cards = [card for found in _pattern(_LONG_NUMBER).finditer(others) if (card := _card_at(found))]
    yield from cards
    ways = [rf"(?:{words.CARD_CODE}){_SAYS}?\s*(?P<code>\d{{3,4}})(?!\d)"]
    for way in ways if cards or re.search("(?i)cv[vc]", text) else ():
        yield from (TypedSecret("card_code", *each.span("code"), each["code"]) for each in _matches(way, text))
    # As it stands on the card: the number, the month and year, and the code.
    after_date = _pattern(r"[\s,;|]+(?:[^\W\d]+[.:]? )?\d\d ?/ ?\d{2,4}[\s,;|]+(?:code:? )?(\d{3,4})(?!\d)")
    for card in cards:
        if code := after_date.match(text, card.end):
            yield TypedSecret("card_code", *code.span(1), code[1])


def _card_at(found: re.Match[str]) -> TypedSecret | None:
    text, digits = found.string, "".join(str(int(each)) for each in found[0] if each.isdigit())
    before = text[max(0, found.start() - _NEAR) : found.start()]
    names = _pattern(rf"(?P<other>{words.OTHER_NUMBER})|{words.CARD}|(?<![a-z])pay(?:ment)?\b").finditer(before)
    # The last name counts, if no more than "number is" follows it.
    name = next(
        (each for each in reversed([*names]) if re.fullmatch(r"(?:\W*[^\W\d]++){0,2}\W*", before[each.end() :])), None
    )
    if name and not name["other"]:
        # A card with a digit mistyped gives the true one away.
        is_card = could_be_issued(digits) or len(digits) in (15, 16)
    else:
        is_part = re.search(r"\d{4} \Z|\+\d{1,3} \Z", before) or re.match(
            r" (?!(?:0\d|1[0-2])[23]\d(?! \d{4}))\d{4}\b", text[found.end() :][:10]
        )
        is_named = name and not _pattern(rf"{words.WITH}|{words.AND}|,").search(before, name.end())
        is_card = could_be_issued(digits) and not is_named and not (is_part and not found[0].isdigit())
    return TypedSecret("card_number", *found.span(), digits) if is_card else None
