"""Wording a control, an address or a message so that it also fits the next record."""

import re
from collections.abc import Mapping
from itertools import combinations
from urllib.parse import unquote, unquote_plus, urlsplit

from footwork.browser.places import INLINE
from footwork.core.traces import Place
from footwork.routines.hands import NEAR_AND
from footwork.routines.pages import general_page
from footwork.routines.templates import ANYTHING, GAP, gap, plain

Examples = Mapping[str, str]
"""What was entered, by the name of its input."""

_SHORTEST_INSIDE = 3
_NUMBER = r"[\w#/-]*\d(?:[\w/:-]|[.,](?=\d))*"
_COMMAND = re.compile(
    r"(add|edit|change|delete|remove|open|view|show|select|choose|buy|book|pay|send|cancel|approve|reject|create"
    r"|download|archive|search)\b.*",
    re.IGNORECASE,
)


def fixed(text: str) -> str:
    """A page's own double braces must not pass for a gap."""
    return GAP.sub(ANYTHING, text)


def with_inputs(text: str, examples: Examples) -> str:
    """Each whole word or phrase that was entered becomes its input."""
    names = {plain(value).casefold(): name for name, value in reversed(list(examples.items())) if value.strip()}
    if whole := names.get(plain(text).casefold()):
        return gap(whole)
    inside = sorted((each for each in names if len(each) >= _SHORTEST_INSIDE), key=len, reverse=True)
    if not inside:
        return fixed(text)
    found = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, inside))})(?!\w)", re.IGNORECASE)
    return found.sub(lambda each: gap(names[key]) if (key := each[0].casefold()) in names else each[0], fixed(text))


def loosely(text: str, examples: Examples) -> str:
    """For a site's message, in which values, numbers and whatever is quoted differ each time."""
    text = GAP.sub("\0", with_inputs(text, examples))
    text = re.sub(rf'“[^”]*”|"[^"]*"|«[^»]*»|{_NUMBER}', "\0", text)
    return re.sub(r"\0(?:\W*\0)*", lambda _: ANYTHING, text)


def address_with_inputs(address: str, examples: Examples) -> str:
    """Only a whole part of the path, or a whole value of the query, is taken for an input."""
    names = {value.strip().casefold(): name for name, value in reversed(list(examples.items())) if value.strip()}
    parts = urlsplit(address)
    site = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"

    def part(found: re.Match[str]) -> str:
        name = names.get(unquote_plus(found[0]).casefold()) or names.get(unquote(found[0]).casefold())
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
    return None if near is None else {"role": place.role, "label": label, "near": near, "frame": frame}


def _named(text: str, examples: Examples) -> str:
    """What stands around an input in a record's name belongs to that record, as "Lovelace" does to "Ada"."""
    worded = with_inputs(text, examples)
    pieces = GAP.split(worded)
    if len(pieces) == 1:
        return worded
    for place in range(0, len(pieces), 2):
        is_command = place == 0 and _COMMAND.fullmatch(pieces[0])
        if re.search(r"\w", pieces[place]) and not is_command:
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
    is_name = place.role == "link" and place.label and not entered and not _COMMAND.fullmatch(place.label)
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
