"""What the page script reports. A page can tamper with that script, so its replies are checked."""

from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import BaseModel

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Point = tuple[float, float]


class Item(BaseModel):
    """One line of a view."""

    kind: Literal["text", "heading", "code", "picture", "dialog", "frame", "frame_end", "area", "end", "control"]
    """An area is a part of the page, such as its navigation, and is named by its role. So is the end of one."""
    text: str = ""
    level: int = 1
    """Of a heading."""
    box: Box | None = None
    is_off_screen: bool = False
    """In the rest of a dialog, menu or form that is listed whole. It has no box."""
    is_behind: bool = False
    """Under a modal. It gets no line, and is kept to tell what changed and to mask secrets in the picture."""

    # For a control:
    ref: str = ""
    role: str = ""
    name: str = ""
    value: str | None = None
    """None for a secret, and for a control that holds no value."""
    is_cut: bool = False
    """The value is longer than this."""
    secret: bool = False
    filled: bool = False
    flags: list[str] = []
    error: str = ""
    options: list[str] = []
    more_options: int = 0
    hint: str = ""
    context: str = ""
    needs_place: bool = False
    """Only its position tells it from others."""
    focused: bool = False
    covered: bool = False
    is_region: bool = False
    purpose: str = ""
    """What the page tells a password manager that the field is for."""
    is_reported: bool = False
    """The result of an action on it has already told this state."""
    address: str = ""
    entry: Literal["none", "line", "lines", "picked", "options", "arrows", "file"] = "none"
    """How a value gets in."""

    # For a frame:
    index: int = 0
    origin: tuple[float, float, float] = (0, 0, 1)
    """The left and top of its content, and its scale."""


class ScrollRoom(BaseModel):
    """Pixels left to scroll."""

    above: int = 0
    below: int = 0
    left: int = 0
    right: int = 0


class Snapshot(BaseModel):
    """The part of one document that is on screen."""

    document_id: str = ""
    title: str = ""
    content_type: str = "text/html"
    items: list[Item] = []
    room: ScrollRoom = ScrollRoom()
    is_room_in_pane: bool = False
    is_part_cut: bool = False
    """A dialog, menu or form is too long to list whole."""
    restless: list[Box] = []
    """Areas that change by themselves."""
    messages: list[str] = []
    """What alerts and status lines said while the page was settling."""
    notices: list[str] = []
    """What alerts, status lines and banners of success or error say now."""
    banners: list[str] = []
    """Those of them that are more than a live region, in frames too."""
    loading: bool = False
    looks: int = 0
    """A hash of the controls' classes, styles and scroll positions."""
    may_have_drawn: bool = False
    """The action touched the document, or there is a canvas or a selection, so the picture is worth comparing."""
    unsteady: list[Box] = []
    """Controls that show a caret, or a style for hover or focus."""
    animated: list[Box] = []
    """Areas whose picture changes by itself."""


@dataclass(frozen=True)
class TabLine:
    title: str
    url: str
    is_current: bool


@dataclass(frozen=True)
class OpenDialog:
    kind: str
    message: str


@dataclass(frozen=True)
class Observation:
    """The current tab at one moment, with its frames folded in."""

    url: str
    tab_id: int
    tabs: list[TabLine]
    page: Snapshot = field(default_factory=Snapshot)
    dialog: OpenDialog | None = None
    problem: str = ""
    screenshot: bytes | None = None

    def with_field(self, filled: Item) -> "Observation":
        """The same page once that field has been typed into. The picture would be out of date."""
        held = filled.model_dump(include={"value", "filled", "is_cut", "error", "flags"})
        items = [
            item.model_copy(update=held | {"focused": True} if item.ref == filled.ref else {"focused": False})
            for item in self.page.items
        ]
        return replace(self, page=self.page.model_copy(update={"items": items, "messages": []}), screenshot=None)

    @property
    def is_focused_on_secret(self) -> bool:
        return any(item.focused and item.secret for item in self.page.items)
