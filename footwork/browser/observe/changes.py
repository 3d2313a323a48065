"""What differs between two looks at the browser, leaving out what moves by itself."""

from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from footwork.browser.observe import screenshots
from footwork.browser.observe.snapshot import Box, Item, Observation
from footwork.browser.observe.view_as_text import by_hint, centre_of, one_line, quoted, state_of

_NAMED = 5
# Hover styles nudge a control by less than this.
_SMALLEST_MOVE_PX = 5


@dataclass(frozen=True)
class PageChanges:
    new_page: bool = False
    """Another document, route or tab."""
    scrolled: bool = False
    appeared: list[Item] = field(default_factory=list)
    gone: list[Item] = field(default_factory=list)
    altered: list[Item] = field(default_factory=list)
    rehinted: list[tuple[Item, Item]] = field(default_factory=list)
    """Nameless controls, before and after, whose hint is all that tells their state."""
    moved: list[Item] = field(default_factory=list)
    otherwise: bool = False

    def __bool__(self) -> bool:
        listed = self.appeared or self.gone or self.altered or self.rehinted or self.moved
        return bool(self.new_page or self.scrolled or listed or self.otherwise)

    def summary(self, ignoring: str = "") -> str:
        """A sentence or two about a page that stayed. It holds no refs, so that the view has each only once."""
        if self.new_page:
            return ""
        altered = [item for item in self.altered if item.ref != ignoring and not item.is_reported]
        # Scrolling brings in a screenful that is not news, but a dialog or an error that came with it is.
        appeared = [item for item in self.appeared if not self.scrolled or item.kind == "dialog"]
        gone = [] if self.scrolled else self.gone
        changed = [" ".join([_mention(item), *state_of(item)]) for item in altered]
        changed += [f"{by_hint(new)} (was {quoted(old.hint)})" for old, new in self.rehinted]
        moved = [f"{_mention(item)} to {centre_of(item.box)}" for item in self.moved if item.box]
        parts = [
            f"Appeared: {_listed([_mention(item) for item in appeared])}." if appeared else "",
            f"Changed: {_listed(changed)}." if changed else "",
            f"Gone: {_listed([_mention(item) for item in gone], 2)}." if gone else "",
        ]
        # Whatever comes or goes pushes its neighbours about, which is not news.
        return " ".join(filter(None, parts)) or (f"Moved: {_listed(moved, 3)}." if moved else "")


def compare(before: Observation | None, after: Observation) -> PageChanges:
    if before is None or before.tab_id != after.tab_id:
        return PageChanges(new_page=True)
    if before.dialog or after.dialog:
        return PageChanges(new_page=before.url != after.url, otherwise=before.dialog != after.dialog)
    if before.page.document_id != after.page.document_id or _route(before.url) != _route(after.url):
        return PageChanges(new_page=True)
    restless = before.page.restless + after.page.restless
    old, new = ([item for item in each.page.items if not _is_in(item, restless)] for each in (before, after))
    states = {item.ref: state_of(item) for item in before.page.items if item.ref}
    # What a field holds counts even beside a clock, but a progress slider's value does not.
    controls = (item for item in after.page.items if item.ref in states and (item.focused or item in new))
    rooms = before.page.room, after.page.room
    scrolled = (rooms[0].above, rooms[0].left) != (rooms[1].above, rooms[1].left)
    earlier = {item.ref: item for item in old if item.ref}
    pairs = [(earlier[item.ref], item) for item in new if item.ref in earlier]
    return PageChanges(
        scrolled=scrolled,
        rehinted=[(was, now) for was, now in pairs if not now.name and now.role != "link" and was.hint != now.hint],
        moved=[] if scrolled else _moved(pairs, before, after),
        appeared=_missing_from(before.page.items, new),
        gone=_missing_from(after.page.items, old),
        altered=[item for item in controls if state_of(item) != states[item.ref]],
        otherwise=before.url != after.url
        or len(before.tabs) != len(after.tabs)
        or (not restless and list(map(_key, old)) != list(map(_key, new)))
        or (before.page.looks != after.page.looks and before.page.restless == after.page.restless),
    )


def is_redrawn(before: Observation, after: Observation) -> bool:
    """Whether the picture shows a change that no line of the view does, as on a canvas."""
    if not (after.page.may_have_drawn and before.screenshot and after.screenshot):
        return False
    ignored = [box for each in (before, after) for box in (*each.page.unsteady, *each.page.animated)]
    return screenshots.differ(before.screenshot, after.screenshot, ignored)


def is_same_screen(before: Observation | None, after: Observation) -> bool:
    """Whether a page that was loaded again shows just what it did."""

    def content(seen: Observation) -> object:
        return seen.url, seen.tab_id, seen.dialog, [(_key(item), state_of(item)) for item in seen.page.items]

    return before is not None and content(before) == content(after)


def brief_messages(seen: Observation) -> list[str]:
    """Messages that came and went while the page was settling."""
    return [quoted(text, 150) for text in seen.page.messages if not is_on_screen(text, seen)]


def is_on_screen(message: str, seen: Observation | None) -> bool:
    shown = "".join(f"{item.text}{item.name}" for item in seen.page.items) if seen else ""
    return message.replace(" ", "")[:40] in shown.replace(" ", "")


def new_notices(before: Observation | None, after: Observation, changes: PageChanges, *, may_repeat: bool) -> list[str]:
    """What the site announces now and did not before. The next view may no longer have it."""
    if before is None or (changes.new_page and may_repeat):
        return after.page.notices
    if changes.scrolled and not after.page.messages:
        return []
    summary = changes.summary()
    return [text for text in after.page.notices if text not in before.page.notices and text not in summary]


def _moved(pairs: list[tuple[Item, Item]], before: Observation, after: Observation) -> list[Item]:
    def shift(item: Item, other: Item) -> float:
        if not item.box or not other.box:
            return 0
        # Both edges must go the same way, or it has only grown.
        left, top, right, bottom = (a - b for a, b in zip(item.box, other.box, strict=True))
        return max(min(abs(a), abs(b)) if a * b > 0 else 0 for a, b in ((left, right), (top, bottom)))

    # A clock that grows pushes its neighbours about, and a pane that scrolls carries its controls along.
    has_scrolled = any(was.flags != now.flags for was, now in pairs)
    if not after.page.may_have_drawn or has_scrolled:
        return []
    animated = before.page.animated + after.page.animated
    return [now for was, now in pairs if shift(was, now) >= _SMALLEST_MOVE_PX and not _is_in(now, animated)]


def _route(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.path, parts.fragment if parts.fragment.startswith(("/", "!")) else ""


def _key(item: Item) -> tuple[str, str]:
    return item.role or item.kind, one_line(item.name or item.text)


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
    if item.hint and not item.name:
        return by_hint(item)
    words = f"'{one_line(item.name or item.text, 80)}'"
    return words if item.kind in ("text", "heading", "code") else f"{one_line(item.role, 20) or item.kind} {words}"


def _listed(mentions: list[str], most: int = _NAMED) -> str:
    return ", ".join(mentions[:most]) + (f" and {len(mentions) - most} more" if len(mentions) > most else "")
