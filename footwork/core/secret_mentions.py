"""Whether a message gives a secret away, or only uses a word for one, as "my bus pass is valid in zone 2" does.

This is for what is kept for good, so each such word counts until the sentence around it shows that it gives nothing
away. "Password" needs more showing than a word with everyday meanings.
"""

import re

from footwork.core import secret_words as words
from footwork.core.secret_patterns import has_secret_shape, secret_words_in
from footwork.core.typed_secrets import find_secrets

_MOST_MENTIONS = 20
_EVERYDAY = r"(?:pass|key|pin|secret|token|log-?in)(?= is|\s?[:=]|$)"
_SAYS = rf"(?:{words.IS}|['’]s\b|[:=]|\s[-–—]\s)"
_CLAUSE_END = rf"[.,;!?](?:\s|$)|\s(?:{words.AND}|because|if|when)\s"
# Numbers that the words beside them explain: a date, a time, a price, a year, an amount of something.
_EXPLAINED = (
    r"(?<!\S)(?:\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.](?:\d\d){1,2}|\d\d?(?::\d\d)?(?:st|nd|rd|th|am|pm)|\d\d?:\d\d"
    r"|[$€£][\d.,]*\d|\d[\d.,]*[%€]|\d{1,3}-[a-z]+|\d\d?[-–]\d\d?|1Password)(?=[.,;!?]?(?:\s|$))"
    r"|\b(?:in|since|until|till|from|of|through|jan\w*|feb\w*|march|april|may|june|july|august|\w+ber) (?:19|20)\d\d\b"
)
_NUMBER = r"\d(?:[ -]?\d){2}"
_JUMBLE = (
    r"(?<!\S)(?=\S{5})\S*?(?:[^\W\d_][-_]?\d|\d[-_]?[^\W\d_]|\w[!@#$%^&*+]\w|\d[#*]"
    r"|(?-i:[a-z][A-Z]\S{0,40}[a-z][A-Z]))"
)
_QUOTED = r"""["“„«「`]|(?<!\w)['‘]\w"""


def gives_secret(message: str) -> bool:
    if has_secret_shape(message) or find_secrets(message):
        return True
    text = re.sub(_EXPLAINED, "0", message, flags=re.IGNORECASE)
    mentions = secret_words_in(text)
    return len(mentions) > _MOST_MENTIONS or not all(map(_is_harmless, mentions))


def asks_for_secret(question: str) -> bool:
    return any(not (_is_carried(each) or _is_about_another_thing(each)) for each in secret_words_in(question))


def _is_harmless(mention: re.Match[str]) -> bool:
    if _has(_JUMBLE, mention.string) and not _is_ticket_number(mention):
        return False
    before, after = _around(mention)
    is_everyday = _is_everyday(mention) and not _has(rf"{words.SIGNED_IN_TO}(?:['’]s)? $", before)
    return _gives_no_value(mention) if is_everyday else _is_only_a_remark(before, after)


def _is_only_a_remark(before: str, after: str) -> bool:
    """As in "my password is kept in the safe", where anything more could be the password."""
    if _has(rf"{_NUMBER}|{_QUOTED}|[:=]", before + after) or _has(_SAYS, before):
        return False
    place = rf"(?:{words.PLACE} (?:{words.THE} |(?-i:[A-Z]))|im )"
    done = rf"(?:(?:always|never|now|not) )?{words.DONE_WITH_IT} (?:{place}|{words.WHEN} )"
    ways = (
        rf"(?:{words.IS} |está )?(?:{done})|(?:{words.IS}|está) {place}|(?:is |has )?expire[sd]\b|managers?(?: is)?\b"
    )
    remark = _match(f" (?:{ways})", after)
    return bool(remark) and not _has(rf"{_SAYS}|[,;(]|[.!?] |\b(?:as|use|try)\b", after[len(remark) :])


def _gives_no_value(mention: re.Match[str]) -> bool:
    before, after = _around(mention)
    if _match("pin", mention[0]) and _has(r"\d", after):
        return False
    if _is_carried(mention):
        # A ticket has a number, but a key that is one opens a door.
        return not _has(
            rf"\b(?:code|combination)\b.*{_NUMBER}|^key\W+(?:is )?\d{{4}}", mention.string[mention.start() :]
        )
    if _is_about_another_thing(mention):
        return not (mention[0].lower() == "secret" and _has(rf"{_NUMBER}|{_QUOTED}", after))
    # An amount has its unit after it.
    if _has(rf"\d(?:[ -]?\d){{3}}|(?<!\d)\d{{3}}(?! [a-z]{{3}})|{_QUOTED}", before + after):
        return False
    if _has(rf"{words.DIGIT}[ -]{words.DIGIT}", after):
        return False
    clause = _first_clause(after)
    if not (says := re.search(_SAYS, clause, re.IGNORECASE)):
        # As in "tulips is my secret", "token tulips" and "I have a secret, it is tulips".
        is_named = _has(rf"{words.AS_THE} $", before) and not _has(r"\ba $", before)
        return not (is_named or len(clause.split()) == 1 or _has(_SAYS, after))
    said = clause[says.end() :].strip()
    if len(said.split()) > 1:
        opening = rf"{words.ABOUT_IT}|{words.PLACE}|{words.DONE_WITH_IT}|{words.WHEN}|only|worth|always|\d{{1,3}}"
        could_be_a_phrase = _match("pass", mention[0]) and _match("the |correct ", said)
        return bool(_match(rf"(?:{opening}|[a-z]{{3,}}er (?=than|{words.PLACE}))\b", said)) and not could_be_a_phrase
    return bool(_match(rf"{words.STATE}$", said))


def _is_everyday(mention: re.Match[str]) -> bool:
    return bool(_match(_EVERYDAY, mention[0])) and not mention[0].startswith("PIN")


def _is_carried(mention: re.Match[str]) -> bool:
    return _is_everyday(mention) and _has(rf"{words.CARRIED_FOR} $", _around(mention)[0])


def _is_ticket_number(mention: re.Match[str]) -> bool:
    """Capitals and digits, as are printed on one."""
    return _is_carried(mention) and not _has(_JUMBLE, re.sub(r"(?<!\S)[A-Z\d-]+\.?(?!\S)", "", mention.string))


def _is_about_another_thing(mention: re.Match[str]) -> bool:
    """As in "our secret ingredient is cardamom" and "I like secret gardens"."""
    before, after = _around(mention)
    noun = rf" (?!{words.IS}|{words.FOR}|{words.ITS_VALUE}|{words.SIGNED_IN_TO}|{words.AND}|i\b|we\b|that\b)[a-z]+\b"
    is_in_a_sentence = _has(r"\b(?:my|our|the|a|his|her|their|your) $", before) or len(_first_clause(after).split()) > 1
    is_everyday = _is_everyday(mention) and not _has(rf"{words.SIGNED_IN_TO} $", before)
    is_its_value = _has(rf"{words.ITS_VALUE} ?{_SAYS}", after)
    return is_everyday and is_in_a_sentence and bool(_match(noun, after)) and not is_its_value


def _around(mention: re.Match[str]) -> tuple[str, str]:
    """What stands before the word itself, and after it."""
    word = _match(_EVERYDAY, mention[0]) or mention[0]
    return mention.string[: mention.start()], mention.string[mention.start() + len(word) :]


def _first_clause(text: str) -> str:
    return re.split(_CLAUSE_END, text, maxsplit=1, flags=re.IGNORECASE)[0]


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


def _match(pattern: str, text: str) -> str:
    found = re.match(pattern, text, re.IGNORECASE)
    return found[0] if found else ""
