"""The work, said in a way that suits every contender, with the proof that each part was done."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from benchmarks.speed.site import FORM, INDEX_PAGE, PYTHON_DOCS, Site

_LEAST_SCROLL_PX = 400
_LEAST_NEW_ENTRIES = 3


@dataclass(frozen=True)
class Move:
    verb: Literal["open", "click", "type", "scroll", "wait"]
    name: str = ""
    """The control's name."""
    text: str = ""
    """What to type, or the path to open."""


@dataclass(frozen=True)
class Stage:
    """Moves that a model could ask for at once."""

    moves: Sequence[Move]
    is_shown: Callable[[str, str], bool]
    """Whether a request's text shows the result, given the text of the request that the stage began with."""


@dataclass(frozen=True)
class Chore:
    path: str
    request: str
    is_open: Callable[[str, str], bool]
    stages: Sequence[Stage]
    site_agrees: Callable[[], bool]


def follow_links(site: Site, count: int) -> Chore:
    return Chore(
        "/stop/0",
        f"follow the link 'Next stop' {count} times",
        _shows(site.mark("stop0")),
        [Stage([Move("click", "Next stop")], _shows(site.mark(f"stop{stop}"))) for stop in range(1, count + 1)],
        lambda: list(dict.fromkeys(site.stops_visited)) == list(range(count + 1)),
    )


def fill_form(site: Site) -> Chore:
    moves = [*(Move("type", label, value) for label, value in FORM.items()), Move("click", "Save")]
    return Chore(
        "/form",
        f"save this address: {', '.join(FORM.values())}",
        _shows(site.mark("form")),
        [Stage(moves, _shows(site.mark("saved")))],
        lambda: site.forms_saved == [FORM],
    )


def see_late_content(site: Site) -> Chore:
    return Chore(
        "/shop",
        "check the stock",
        _shows(site.mark("shop")),
        [Stage([Move("click", "Check stock")], _shows(site.mark("stock")))],
        lambda: site.stock_checks == 1,
    )


def scroll_huge_page(site: Site) -> Chore:
    entries = _index_entries()

    def shows_new_entries(text: str, before: str) -> bool:
        return sum(entry in text and entry not in before for entry in entries) >= _LEAST_NEW_ENTRIES

    return Chore(
        f"/docs/{INDEX_PAGE}",
        "scroll down one screen",
        shows_new_entries,
        [Stage([Move("scroll")], shows_new_entries)],
        lambda: site.scrolled_to >= _LEAST_SCROLL_PX,
    )


def _shows(mark: str) -> Callable[[str, str], bool]:
    return lambda text, _before: mark in text


@cache
def _index_entries() -> set[str]:
    """Links near the top of the index that are too long to turn up in a prompt by chance."""
    source = (PYTHON_DOCS / INDEX_PAGE).read_text("utf-8").partition('class="indextable')[2]
    return set(map(html.unescape, re.findall(r">([^<>\n]{20,})</a>", source)[:600]))
