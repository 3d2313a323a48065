"""Wording a control, an address or a message so that it also fits the next record."""

import re
from collections.abc import Collection, Mapping
from itertools import combinations
from urllib.parse import unquote, unquote_plus, urlsplit

from footwork.browser.observe.locators import INLINE
from footwork.core.traces import Place
from footwork.routines.file_format import NEAR_AND
from footwork.routines.templates import ANYTHING, GAP, gap, general_page, names_in, plain

Examples = Mapping[str, str]
"""What was entered, by the name of its input."""

PAGING = re.compile(r"p|pg|page|step|tab|start|offset|limit|per_?page|sort|order_?by|v|version", re.IGNORECASE)
_SHORTEST_INSIDE = 3
_IDENTIFIES = re.compile(r"#|\b(number(?! of)|no|nr|id|code|ref|reference|sku|search|find|query)\b", re.IGNORECASE)
_AMOUNT = re.compile(
    r"\b(quantity|qty|count|amount|stock|price|total|age|(number|no\.?) of|how m\w+|guests|adults|children|nights)\b",
    re.IGNORECASE,
)
_NUMBER = r"[\w#/-]*\d(?:[\w/:-]|[.,](?=\d))*"
COMMAND = re.compile(
    r"(add|edit|change|delete|remove|open|view|show|select|choose|buy|book|pay|send|cancel|approve|reject|create"
    r"|download|archive|search)\b.*",
    re.IGNORECASE,
)


def fixed(text: str) -> str:
    """A page's own double braces must not pass for a gap."""
    return GAP.sub(ANYTHING, text)


def token(value: str) -> str:
    """A pattern for it as whole words. 42 is no part of 42.50, or of a date."""
    before = r"(?<!\d[.,:/-])" if value[:1].isdigit() else ""
    after = r"(?![.,:/-]\d)" if value[-1:].isdigit() else ""
    return rf"(?<!\w){before}{re.escape(value)}{after}(?!\w)"


def can_name_a_record(name: str, value: str, *, was_looked_up: bool) -> bool:
    """A short value, such as a quantity of 1, is all over a site by chance."""
    if len(value.strip()) >= _SHORTEST_INSIDE:
        return True
    return not _AMOUNT.search(name) and (was_looked_up or bool(_IDENTIFIES.search(name)) or not value.isdecimal())


def with_inputs(text: str, examples: Examples) -> str:
    """Each whole word or phrase that was entered becomes its input."""
    names = {plain(value).casefold(): name for name, value in reversed(list(examples.items())) if value.strip()}
    if whole := names.get(plain(text).casefold()):
        return gap(whole)
    inside = [token(each) for each in sorted(names, key=len, reverse=True) if len(each) >= _SHORTEST_INSIDE]
    for short in (plain(each) for each in examples.values() if len(plain(each)) < _SHORTEST_INSIDE):
        # The code "IN" is not the word "in".
        if short.isupper() or re.search(r"\d", short):
            inside.append(rf"(?<!page )(?<!step )(?-i:{token(short.upper())})")
    if not inside:
        return fixed(text)
    found = re.compile("|".join(inside), re.IGNORECASE)
    return found.sub(lambda each: gap(names[key]) if (key := each[0].casefold()) in names else each[0], fixed(text))


def loosely(text: str, examples: Examples) -> str:
    """For a site's message, in which values, numbers and whatever is quoted differ each time."""
    text = GAP.sub("\0", with_inputs(text, examples))
    text = re.sub(rf'“[^”]*”|"[^"]*"|«[^»]*»|{_NUMBER}', "\0", text)
    return re.sub(r"\0(?:\W*\0)*", lambda _: ANYTHING, text)


def address_with_inputs(address: str, examples: Examples, not_in_path: Collection[str] = ()) -> str:
    """Only a whole part of the path, or a whole value of the query, is taken for an input."""
    parts = urlsplit(address)
    site = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"

    def part(found: re.Match[str]) -> str:
        key = re.search(r"([^?&#]*)=$", found.string[: found.start()])
        if key and found[0].isdecimal() and len(found[0]) < _SHORTEST_INSIDE and PAGING.fullmatch(key[1]):
            return found[0]
        ways = (unquote_plus(found[0]).casefold(), unquote(found[0]).casefold())
        fitting = [name for name, value in examples.items() if value.strip() and value.strip().casefold() in ways]
        name = next((each for each in fitting if key or each not in not_in_path), "")
        return gap(name) if name else found[0]

    rest = address.partition(parts.netloc)[2].replace("{", "%7B").replace("}", "%7D")
    return site + re.sub(r"(?<=[/=])[^/?&#=]+(?=$|[/?&#])", part, rest)


def aimed_at(place: Place, examples: Examples) -> dict[str, str] | None:
    """The fields of a step that find the control again. None when nothing tells it from its twins."""
    is_field = place.takes_text or place.role in ("combobox", "listbox", "slider")
    label = fixed(place.label) if is_field else _named(place.label, examples)
    # A count, as in "Basket (3)", is not a part of the name.
    label = re.sub(r"(?<=\S )\(\d+\)$", f"({ANYTHING})", label)
    near = _near(place, examples, names_itself=label != place.label or is_field)
    frame = place.frame if place.frame in ("", INLINE) else general_page(place.frame, examples.values())
    group = with_inputs(place.group, examples)
    if group and near and names_in(near):
        # Each row's buttons may have the row's number in their name.
        group = group if names_in(group) else re.sub(r"\d+", lambda _: ANYTHING, group)
    elif group and (
        not place.twins or (place.group in place.around and not any(place.group in each for each in place.twins))
    ):
        # The words around one answer do not fit the others.
        near = ""
    return None if near is None else {"role": place.role, "label": label, "near": near, "group": group, "frame": frame}


def _named(text: str, examples: Examples) -> str:
    """What stands around an input in a record's name belongs to that record, as "Lovelace" does to "Ada"."""
    worded = with_inputs(text, examples)
    pieces = GAP.split(worded)
    if len(pieces) == 1:
        return worded
    for place in range(0, len(pieces), 2):
        is_command = place == 0 and COMMAND.fullmatch(pieces[0])
        # "Order 4" is not "Invoice 4".
        is_kind = (
            place == 0 and re.fullmatch(r"[^\W\d]+\W+", pieces[0]) and re.search(r"\d", examples.get(pieces[1], ""))
        )
        if re.search(r"\w", pieces[place]) and not is_command and not is_kind:
            lead, tail = re.match(r"\W*", pieces[place]), re.search(r"\W*$", pieces[place])
            before = lead[0][:1] if lead and place else ""
            after = tail[0][-1:] if tail and place < len(pieces) - 1 else ""
            pieces[place] = before + ANYTHING + after
    return "".join(gap(piece) if place % 2 else piece for place, piece in enumerate(pieces))


def _near(place: Place, examples: Examples, *, names_itself: bool) -> str | None:
    if not place.twins and not place.in_row:
        return ""

    def tells_apart(words: tuple[str, ...]) -> bool:
        return not any(set(words) <= set(twin) for twin in place.twins)

    entered = [each for each in place.around if with_inputs(each, examples) != fixed(each)]
    entered.sort(key=lambda each: not GAP.fullmatch(with_inputs(each, examples)))
    # A lone "Delete" still belongs to its row. A lone "Customers" is known by its name.
    is_name = place.role == "link" and place.label and not entered and not COMMAND.fullmatch(place.label)
    if not place.twins and (names_itself or is_name):
        return ""
    # A row's number changes when the rows are sorted another way.
    others = sorted((each for each in place.around if each not in entered), key=lambda each: each.isdecimal())
    words = [each for each in (*entered, *others) if NEAR_AND not in each]
    if not words:
        return None if place.twins else ""
    choices: list[tuple[str, ...]] = [(each,) for each in entered[:1] if each in words]
    choices += [(first, second) for first in entered[:1] for second in words if second != first]
    choices += [*combinations(words, 1), *combinations(words, 2)]
    chosen = next(filter(tells_apart, choices), None)
    return NEAR_AND.join(_named(each, examples) for each in chosen) if chosen else None
