"""What the agent last did, which says as much about a request as the request itself does."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Self

from pydantic import BaseModel, model_validator

from footwork.policy import commit_words
from footwork.policy.request_words import is_plain_address


class FormField(BaseModel):
    """A field of the page, as it was before the action."""

    names: list[str] = []
    label: str = ""
    value: str = ""
    options: dict[str, str] = {}
    """The wording for each value that the field is set to, or that the action may set it to."""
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
    """It is a search's field, or the default button of a search's form."""
    in_menu: bool = False
    toggles: bool = False
    """It is a tick box, a radio button or a switch, whose wording is a setting's name and not a command."""
    in_consent: bool = False
    fields: list[FormField] = []
    links: list[tuple[str, str]] = []
    """The wording and address of each link on the page that holds a committing word."""
    menu_links: list[tuple[str, str]] = []
    """The same for the site's menus. Those that do more than lead to a section are added to `links`."""

    @model_validator(mode="after")
    def _keep_commands_in_menus(self) -> Self:
        self.links = [*self.links, *(link for link in self.menu_links if not _leads_to_a_section(*link))]
        self.menu_links = []
        return self


def _leads_to_a_section(wording: str, address: str) -> bool:
    return commit_words.names_a_section(wording) and is_plain_address(address)


@dataclass
class Intent:
    kind: Literal["open", "press", "edit", "other"] = "other"
    control: Control = field(default_factory=Control)
    typed: list[FormField] = field(default_factory=list)
    """What the agent has entered on this page."""
    follows_commit: bool = False
    """The press before this one commits, and has sent nothing: the page may be asking whether it was meant."""
    is_confirmed: bool = False
    """The page asked "Are you sure?" in whatever words, and the agent accepted."""
    came_by_button: bool = False
    """The page was reached by something other than a plain link or a search, so it may be finishing that step."""

    def on_next_page(self) -> "Intent":
        """What still counts once the action has led to another page."""
        is_plain = self.kind in ("open", "other") or self.looks_up or (bool(self.control.link) and not self.changes)
        return Intent(typed=self.typed, came_by_button=not is_plain)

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
        if control.in_menu and control.link and _leads_to_a_section(control.wording, control.link):
            return False
        if control.link:
            return commit_words.link_commits(control.wording, control.link)
        sends_message = bool(control.field and commit_words.is_for_messages(control.field.label))
        return sends_message or commit_words.commits(control.wording)

    @property
    def changes(self) -> bool:
        is_button = self.kind == "press" and not self.control.link and not self.control.in_consent
        return self.commits or self.is_confirmed or (is_button and commit_words.changes(self.control.wording))

    @property
    def looks_up(self) -> bool:
        """It may be a search. The request has to bear that out."""
        control = self.control
        is_search_field = bool(control.field and commit_words.orders_a_lookup(control.field.label))
        is_implied = (control.in_search or is_search_field) and commit_words.is_neutral(control.wording)
        return not self.changes and (is_implied or commit_words.orders_a_lookup(control.wording))

    @property
    def says_it_looks_up(self) -> bool:
        """A button's own words are "Find trains" or "Load more"."""
        return self.looks_up and not self.control.toggles and commit_words.orders_a_lookup(self.control.wording)
