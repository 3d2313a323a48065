"""What differs between two looks at the browser, leaving out what moves by itself."""

from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from footwork.browser.lines import one_line, quoted, state_of
from footwork.browser.snapshot import Box, Item, Observation

_NAMED = 5


@dataclass(frozen=True)
class Changes:
    new_page: bool = False
    """Another document, route or tab."""
    scrolled: bool = False
    appeared: list[Item] = field(default_factory=list)
    gone: list[Item] = field(default_factory=list)
    altered: list[Item] = field(default_factory=list)
    otherwise: bool = False

    def __bool__(self) -> bool:
        return bool(self.new_page or self.scrolled or self.appeared or self.gone or self.altered or self.otherwise)

    def summary(self, ignoring: str = "") -> str:
        """A sentence or two about a page that stayed. It holds no refs, so that the view has each only once."""
        if self.new_page:
            return ""
        altered = [item for item in self.altered if item.ref != ignoring and not item.is_reported]
        # Scrolling brings in a screenful that is not news, but a dialog or an error that came with it is.
        appeared = [item for item in self.appeared if not self.scrolled or item.kind == "dialog"]
        gone = [] if self.scrolled else self.gone
        parts = [
            f"Appeared: {_listed([_mention(item) for item in appeared])}." if appeared else "",
            f"Changed: {_listed([' '.join([_mention(item), *state_of(item)]) for item in altered])}."
            if altered
            else "",
            f"Gone: {_listed([_mention(item) for item in gone], 2)}." if gone else "",
        ]
        return " ".join(filter(None, parts))


def compare(before: Observation | None, after: Observation) -> Changes:
    if before is None or before.tab_id != after.tab_id:
        return Changes(new_page=True)
    if before.dialog or after.dialog:
        return Changes(new_page=before.url != after.url, otherwise=before.dialog != after.dialog)
    if before.page.document_id != after.page.document_id or _route(before.url) != _route(after.url):
        return Changes(new_page=True)
    restless = before.page.restless + after.page.restless
    old, new = ([item for item in each.page.items if not _is_in(item, restless)] for each in (before, after))
    states = {item.ref: state_of(item) for item in before.page.items if item.ref}
    # What a field holds counts even beside a clock, but a progress slider's value does not.
    controls = (item for item in after.page.items if item.ref in states and (item.focused or item in new))
    rooms = before.page.room, after.page.room
    return Changes(
        scrolled=(rooms[0].above, rooms[0].left) != (rooms[1].above, rooms[1].left),
        appeared=_missing_from(before.page.items, new),
        gone=_missing_from(after.page.items, old),
        altered=[item for item in controls if state_of(item) != states[item.ref]],
        otherwise=before.url != after.url
        or len(before.tabs) != len(after.tabs)
        or (not restless and _order(old) != _order(new))
        or (before.page.looks != after.page.looks and before.page.restless == after.page.restless),
    )


def is_same_screen(before: Observation | None, after: Observation) -> bool:
    """Whether a page that was loaded again shows just what it did."""

    def content(seen: Observation) -> object:
        return seen.url, seen.tab_id, seen.dialog, [(_key(item), state_of(item)) for item in seen.page.items]

    return before is not None and content(before) == content(after)


def brief_messages(seen: Observation) -> list[str]:
    """Messages that came and went while the page was settling."""
    shown = "".join(f"{item.text}{item.name}" for item in seen.page.items).replace(" ", "")
    return [quoted(text, 150) for text in seen.page.messages if text.replace(" ", "")[:40] not in shown]


def new_notices(before: Observation | None, after: Observation, changes: Changes, *, may_repeat: bool) -> list[str]:
    """What the site announces now and did not before. The next view may no longer have it."""
    if before is None or (changes.new_page and may_repeat):
        return after.page.notices
    if changes.scrolled and not after.page.messages:
        return []
    summary = changes.summary()
    return [text for text in after.page.notices if text not in before.page.notices and text not in summary]


def _route(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.path, parts.fragment if parts.fragment.startswith(("/", "!")) else ""


def _key(item: Item) -> tuple[str, str]:
    return item.role or item.kind, one_line(item.name or item.text)


def _order(items: list[Item]) -> list[tuple[str, str]]:
    return list(map(_key, items))


def _missing_from(others: list[Item], items: list[Item]) -> list[Item]:
    remaining = Counter(map(_key, others))
    missing = []
    for item in items:
        remaining[_key(item)] -= 1
        if remaining[_key(item)] < 0 and item.kind not in ("frame_end", "area", "end"):
            missing.append(item)
    return missing


def _is_in(item: Item, areas: list[Box]) -> bool:
    if not item.box:
        return False
    left, top, right, bottom = item.box
    return any(
        left < area[2] - 1 and area[0] + 1 < right and top < area[3] - 1 and area[1] + 1 < bottom for area in areas
    )


def _mention(item: Item) -> str:
    words = f"'{one_line(item.name or item.text, 80)}'"
    return words if item.kind in ("text", "heading", "code") else f"{one_line(item.role, 20) or item.kind} {words}"


def _listed(mentions: list[str], most: int = _NAMED) -> str:
    return ", ".join(mentions[:most]) + (f" and {len(mentions) - most} more" if len(mentions) > most else "")
