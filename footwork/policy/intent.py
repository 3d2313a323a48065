"""What the agent last did, which says as much about a request as the request itself does."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from footwork.policy import commit_words


class FormField(BaseModel):
    """A field of the page, as it was before the action."""

    names: list[str] = []
    label: str = ""
    value: str = ""
    options: dict[str, str] = {}
    """The wording for each value that the field can send."""
    secret: bool = False
    hidden: bool = False
    searches: bool = False
    is_personal: bool = False
    """It takes prose, an email address or a phone number, as a search does not."""


class Control(BaseModel):
    """What an action is aimed at. The page reports this, so it may lie."""

    wording: str = ""
    """What pressing it says that it does. For Enter in a field, that is the wording of the form's button."""
    link: str = ""
    field: FormField | None = None
    in_search: bool = False
    in_consent: bool = False
    fields: list[FormField] = []
    links: list[tuple[str, str]] = []
    """The wording and address of each link on the page that holds a committing word."""


@dataclass
class Intent:
    kind: Literal["open", "press", "edit", "other"] = "other"
    control: Control = field(default_factory=Control)
    typed: list[FormField] = field(default_factory=list)
    """What the agent has entered on this page."""
    follows_commit: bool = False
    """The press before this one commits, and has sent nothing: the page may be asking whether it was meant."""

    @property
    def known_fields(self) -> list[FormField]:
        return [*reversed(self.typed), *self.control.fields]

    @cached_property
    def commits(self) -> bool:
        control = self.control
        if self.kind != "press":
            return False
        if self.follows_commit and commit_words.agrees(control.wording):
            return True
        if (control.in_consent or control.in_search) and commit_words.only_submits(control.wording):
            return False
        if control.link:
            return commit_words.link_commits(control.wording, control.link)
        sends_message = bool(control.field and commit_words.is_for_messages(control.field.label))
        return sends_message or commit_words.commits(control.wording)

    @property
    def changes(self) -> bool:
        is_button = self.kind == "press" and not self.control.link and not self.control.in_consent
        return self.commits or (is_button and commit_words.changes(self.control.wording))

    @property
    def looks_up(self) -> bool:
        control = self.control
        label = control.field.label if control.field else ""
        return not self.changes and (control.in_search or commit_words.looks_up(f"{control.wording} {label}"))
