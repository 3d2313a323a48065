"""The messages that carry a person's input from the live view. They may hold passwords, so none is logged or stored."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from footwork.browser.tab import SCREEN

LONGEST_TEXT = 100_000
_NAMED_KEYS = "Enter|Tab|Escape|Backspace|Delete|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right)|F[1-9]|F10"

Modifier = Literal["Shift", "Control", "Alt", "Meta"]
Button = Literal["left", "middle", "right"]
_Distance = Annotated[float, Field(ge=-10_000, le=10_000)]
_Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
_Id = Annotated[str, Field(max_length=40)]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, hide_input_in_errors=True)

    def __repr_args__(self) -> list[tuple[str, object]]:
        return []


class WithModifiers(Message):
    modifiers: Annotated[list[Modifier], Field(max_length=4)] = []
    """All that are held at this moment."""


class AtPoint(WithModifiers):
    x: Annotated[float, Field(ge=0, le=SCREEN[0])]
    y: Annotated[float, Field(ge=0, le=SCREEN[1])]


class MouseMove(AtPoint):
    type: Literal["move"]


class MousePress(AtPoint):
    type: Literal["press"]
    down: bool
    button: Button = "left"
    clicks: Annotated[int, Field(ge=1, le=3)] = 1


class Wheel(AtPoint):
    type: Literal["wheel"]
    right: _Distance
    down: _Distance


class Key(WithModifiers):
    type: Literal["key"]
    down: bool
    key: Annotated[str, Field(pattern=rf"^(\P{{Cc}}|{_NAMED_KEYS})$")] | None = None
    """None when only the modifiers changed."""


class TextInput(Message):
    """Text from an input method or an on-screen keyboard, or pasted."""

    type: Literal["text", "paste"]
    text: _Text


class Copy(Message):
    type: Literal["copy", "cut"]


class LetGo(Message):
    type: Literal["let_go"]


class PickerChoice(Message):
    type: Literal["pick"]
    picker: _Id
    value: Annotated[str, Field(max_length=40)] | None
    """An option's number, or a date, time or colour. None leaves the field as it is."""


class DialogInput(Message):
    type: Literal["dialog"]
    dialog: _Id
    accept: bool
    text: _Text | None = None


class UseTab(Message):
    type: Literal["switch_tab", "close_tab"]
    tab: _Id


class BackOrReload(Message):
    type: Literal["back", "reload"]


class Open(Message):
    type: Literal["open"]
    address: Annotated[str, Field(max_length=8000)]


PageInput = MouseMove | MousePress | Wheel | Key | TextInput | Copy | LetGo | PickerChoice
"""Goes to the page, in order."""
BrowserInput = DialogInput | UseTab | BackOrReload | Open
"""Waits for nothing, since it is the way out of a page that is stuck."""
