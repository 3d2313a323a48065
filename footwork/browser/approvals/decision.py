"""The one decision: whether a press may be made, or a held request may go. It uses plain data and no I/O."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Literal
from urllib.parse import urlsplit

from footwork.browser.approvals import control_words, request_names
from footwork.browser.approvals.card_content import hidden_values, is_same_site
from footwork.browser.approvals.intent import Entry, Intent
from footwork.browser.approvals.request_shapes import Drafts
from footwork.policy.outgoing import Outgoing
from footwork.policy.site_rules import Rule

Touch = Literal["none", "looked", "input"]
"""The agent opened the page by its address; has only used links, tabs and searches; or has done more on it."""
Standing = Literal["none", "covers", "covers_a_draft", "covers_others"]
"""What a routine's standing approval says of a request. The last is for a step that is approved for another address."""


class Ruling(Enum):
    PASS = auto()
    APPROVED = auto()
    """It goes, under an approval that has been given."""
    DROP = auto()
    REFUSE = auto()
    JUDGE = auto()
    ASK = auto()


class Kind(Enum):
    READ = auto()
    BACKGROUND = auto()
    TRACKING = auto()
    UNCLEAR = auto()
    UNCLEAR_DRAFT = auto()
    """A draft, unless the judge knows it as harmless."""
    DRAFT = auto()
    LIKELY_CHANGE = auto()
    """A floor that no judge lifts, though the person's own rule does."""
    CHANGE = auto()

    @property
    def is_draft(self) -> bool:
        return self in (Kind.DRAFT, Kind.UNCLEAR_DRAFT)


@dataclass(frozen=True)
class Verdict:
    ruling: Ruling
    kind: Kind


@dataclass(frozen=True)
class Earlier:
    """The approved press just before this one, which may only have opened a confirmation."""

    intent: Intent
    sent: Literal["nothing", "reads", "unclear", "write"]
    """What is unclear, such as a socket's message, may be how the app opens its dialog."""
    has_left_page: bool


@dataclass(frozen=True)
class Situation:
    """All that `decide` knows of one press or request."""

    intent: Intent
    page: str
    request: Outgoing | None = None
    """None before the press."""
    touch: Touch = "input"
    is_on_its_page: bool = True
    """No other document has arrived since the action began."""
    has_moved: bool = False
    """The action has set off for another address."""
    is_habit: bool = False
    is_committing_link: bool = False
    """Its address was seen on a link that commits."""
    rule: Rule | None = None
    can_judge: bool = False
    drafts: Drafts = field(default_factory=Drafts)
    approved_sites: tuple[str, ...] = ()
    """Where the action's approval lets it send. Empty when it has none, or that has run out."""
    approved_values: tuple[str, ...] = ()
    """Those that its card showed."""
    is_of_another_step: bool = False
    """A timer that an earlier action set has sent it."""
    is_declined: bool = False
    may_repeat: bool = False
    """A request like it may have arrived already."""
    standing: Standing = "none"
    earlier: Earlier | None = None
    is_own_sign_in: bool = False
    """The person has just pressed Sign in on Footwork's own card, for this site."""

    @cached_property
    def carried(self) -> list[Entry]:
        entries = (each for each in self.intent.entries if each.state != "used")
        return [each for each in entries if self.request and each.is_in(self.request)]

    @cached_property
    def entered(self) -> list[Entry]:
        """What it carries that was entered outside a search."""
        return [each for each in self.carried if not self.intent.is_for_searching(each)]

    @property
    def has_file(self) -> bool:
        """Bot checks and analytics send bytes too, so those count only once a file has been attached."""
        is_attached = any(each.is_file and not each.is_committed for each in self.intent.entries)
        return is_attached and self.request is not None and self.request.is_opaque and not self.request.is_socket

    @property
    def is_caused(self) -> bool:
        return self.is_on_its_page and (self.request is None or self.request.cause == "action")

    @property
    def is_toggled(self) -> bool:
        """Each of a page's switches is a change of its own."""
        own = self.intent.control.field
        return self.is_caused and self.intent.kind == "edit" and own is not None and own.toggles


def decide(situation: Situation) -> Verdict:
    if situation.request is None:
        return Verdict(_before_the_press(situation), Kind.CHANGE if situation.intent.commits else Kind.UNCLEAR)
    request = situation.request
    kind = _kind_of_write(situation, request) if request.is_write else _kind_of_get(situation, request)
    return Verdict(_for_held(situation, request, kind), kind)


def _before_the_press(situation: Situation) -> Ruling:
    intent, form = situation.intent, situation.intent.control.form
    is_blocked = form is not None and form.is_submitted and not form.is_valid and not intent.team_says
    # What a routine's step then sends is held, and checked against its standing approval.
    if is_blocked or situation.standing == "covers":
        return Ruling.PASS
    if situation.is_own_sign_in or (situation.earlier and _confirms(intent, situation.earlier)):
        return Ruling.APPROVED
    return Ruling.ASK if intent.commits else Ruling.PASS


def _confirms(intent: Intent, earlier: Earlier) -> bool:
    """Whether this is the page's "Are you sure?" about what has just been approved, with nothing new in it."""
    control, first = intent.control, earlier.intent.control
    known = [first.wording, first.row, first.dialog, *first.selected, *first.amounts, *first.headings]
    known += [f"1 {len(first.selected)}", *(each.shown for each in first.fields if each.is_near)]
    has_new_figure = not _figures_in([control.dialog, *control.amounts]) <= _figures_in(known)
    approved = {each.key: each.shown for each in first.fields}
    has_new_value = any(each.is_near and approved.get(each.key, each.shown) != each.shown for each in control.fields)
    if (
        earlier.sent == "write"
        or control.link
        or has_new_figure
        or has_new_value
        or not (intent.commits or control_words.agrees(control.wording))
    ):
        return False
    if control.dialog and control.dialog != first.dialog:
        repeats_it, agrees = (
            control_words.shares_a_verb(first.wording, control.wording),
            control_words.agrees(control.wording),
        )
        if earlier.sent != "unclear":
            return repeats_it or agrees
        # A Save that has sent something is done, where a Delete seldom acts before it has asked.
        is_about_it = repeats_it or (agrees and control_words.shares_a_verb(first.wording, control.dialog))
        return is_about_it and control_words.destroys(first.wording)
    if earlier.sent == "unclear":
        return False
    if earlier.has_left_page:
        # A link may have made the change, and led to another record's page.
        is_bare = not any(each.is_near and each.shown for each in control.fields) and not control.row
        return is_bare and control_words.agrees(control.wording) and control_words.destroys(first.wording)
    # Such as a Publish that unfolds a panel with another Publish.
    places = [(each.wording, each.row, each.selected, each.dialog, each.headings) for each in (control, first)]
    return earlier.sent == "nothing" and bool(control.wording) and places[0] == places[1]


def _figures_in(texts: list[str]) -> set[str]:
    return set(re.findall(r"\d+", control_words.without_times(" | ".join(texts))))


def _for_held(situation: Situation, request: Outgoing, kind: Kind) -> Ruling:
    is_on_card = any(is_same_site(request.url, each) for each in situation.approved_sites)
    if kind is Kind.TRACKING:
        if situation.standing == "covers":
            return Ruling.APPROVED
        # An approved press may really send its change as a beacon, or to /payments/collect.
        if is_on_card and situation.is_caused:
            return Ruling.PASS if request_names.is_telemetry(request) else Ruling.APPROVED
        return Ruling.DROP
    if kind in (Kind.READ, Kind.BACKGROUND):
        return Ruling.PASS
    if situation.rule == "harmless" and kind is not Kind.CHANGE:
        return Ruling.PASS
    is_unclear = kind in (Kind.UNCLEAR, Kind.UNCLEAR_DRAFT)
    if is_unclear and situation.rule in ("read", "background"):
        return Ruling.PASS
    if kind.is_draft and situation.drafts.are_approved:
        return Ruling.APPROVED
    if situation.is_declined:
        return Ruling.REFUSE
    if situation.may_repeat:
        return Ruling.ASK
    if situation.standing == "covers" or (situation.standing == "covers_a_draft" and kind.is_draft):
        return Ruling.APPROVED
    is_another_change = situation.is_of_another_step and kind is Kind.CHANGE
    if situation.approved_sites and (is_on_card or not situation.entered) and not is_another_change:
        unshown = {each.value for each in hidden_values(request, situation.intent)} - {*situation.approved_values}
        return Ruling.ASK if unshown else Ruling.APPROVED
    if is_unclear and situation.rule is None and situation.can_judge:
        return Ruling.JUDGE
    return Ruling.REFUSE if kind.is_draft and situation.drafts.are_approved is False else Ruling.ASK


def _kind_of_get(situation: Situation, request: Outgoing) -> Kind:
    is_agents = request.is_document or (situation.is_caused and situation.touch != "none")
    if is_agents and (situation.is_committing_link or request_names.address_commits(request)):
        return Kind.CHANGE
    is_plain = situation.is_habit or request_names.is_part_of_a_page(request)
    if situation.standing in ("covers", "covers_others") and situation.is_caused and not is_plain:
        return Kind.CHANGE
    return Kind.BACKGROUND if is_plain else Kind.READ


def _kind_of_write(situation: Situation, request: Outgoing) -> Kind:
    if situation.touch == "none":
        return Kind.BACKGROUND
    intent, entered = situation.intent, situation.entered
    is_caused, is_looking = situation.is_caused, _is_looking(situation, request)
    is_pressed = is_caused and intent.kind in ("press", "accept") and not is_looking
    if _is_tracking(situation, request, is_looking=is_looking):
        return Kind.TRACKING
    if any(each.field.secret for each in entered) and not _is_echo(situation, request, is_pressed=is_pressed):
        return Kind.CHANGE
    if _is_read(situation, request, is_pressed=is_pressed):
        return Kind.READ
    if _answers_a_banner(situation, request):
        return Kind.BACKGROUND
    if request_names.gives_a_command(request):
        return Kind.CHANGE
    is_floor = is_caused and intent.may_change
    if not entered and not request.is_document and not situation.has_file:
        is_upkeep = request_names.is_upkeep(request) or (
            request_names.may_be_upkeep(request, after_a_press=is_pressed) and not is_floor
        )
        is_habit = situation.is_habit and not is_floor and not situation.is_toggled
        if is_habit or ((is_looking or is_upkeep) and not request_names.names_a_write(request)):
            return Kind.BACKGROUND
    if is_floor:
        return Kind.CHANGE if intent.commits else Kind.LIKELY_CHANGE
    if _is_echo(situation, request, is_pressed=is_pressed):
        return Kind.BACKGROUND
    if draft := _kind_of_draft(situation, request, is_pressed=is_pressed):
        return draft
    is_entered_write = situation.has_file or (bool(entered) and request_names.is_plainly_a_write(request))
    return Kind.LIKELY_CHANGE if is_entered_write or (is_pressed and intent.unsent) else Kind.UNCLEAR


def _is_looking(situation: Situation, request: Outgoing) -> bool:
    """A link that goes nowhere is a button in disguise."""
    intent = situation.intent
    if not situation.is_caused:
        return situation.touch == "looked"
    if intent.control.link:
        return intent.only_looks and situation.has_moved and not control_words.is_an_order(intent.control.wording)
    # A search box's form can carry a command for the list below it.
    is_more = intent.looks_up and request_names.operations(request) and request_names.has_a_query_key(request)
    return intent.only_looks and not intent.leaves_an_edit and not is_more


def _is_tracking(situation: Situation, request: Outgoing, *, is_looking: bool) -> bool:
    if request.is_document or request.is_socket:
        return False
    if is_same_site(request.url, situation.page):
        is_doubtful = request_names.names_a_write(request) or (situation.is_caused and situation.intent.may_change)
        is_unread = request.is_beacon and (is_looking or not is_doubtful)
        return not situation.entered and (is_unread or request_names.is_telemetry(request))
    may_be_the_change = situation.is_caused and situation.intent.may_change
    # A page can wait for a fetch, and would show a dropped one as done.
    is_awaited = request.is_fetch and may_be_the_change and not request_names.reports_events(request)
    if (request.is_beacon and not is_awaited) or request_names.is_telemetry(request):
        return True
    if request_names.names_a_read(request) or situation.intent.control.in_consent:
        return False
    is_idle = not situation.entered and not may_be_the_change
    return is_idle and (request_names.reports_events(request) or (is_looking and request_names.names_a_write(request)))


def _is_read(situation: Situation, request: Outgoing, *, is_pressed: bool) -> bool:
    intent = situation.intent
    if request_names.names_a_check(request) and not is_pressed:
        return True
    if request_names.names_a_read(request) or (situation.is_caused and _is_redraw(situation, request)):
        return True
    # A form that previews itself as it is filled in.
    if dict(request.values).get("preview") and not (situation.is_caused and intent.kind in ("press", "accept")):
        return True
    if situation.entered or situation.has_file or request_names.names_a_write(request):
        return False
    if request_names.is_a_grids_query(request):
        return True
    if not situation.is_caused or intent.commits:
        return False
    if intent.looks_up:
        # A form sends its search box whatever it was submitted for, so an empty one proves nothing.
        is_meant = control_words.looks_up(intent.control.wording) or bool(situation.carried) or intent.kind == "edit"
        return is_meant and not request_names.operations(request)
    return (
        control_words.turns_the_page(intent.control.wording)
        and request_names.has_a_query_key(request)
        and not intent.unsent
    )


def _answers_a_banner(situation: Situation, request: Outgoing) -> bool:
    intent = situation.intent
    if not intent.control.in_consent or intent.commits or situation.entered or situation.has_file:
        return False
    return request_names.is_about_consent(request) or not is_same_site(request.url, situation.page)


def _is_redraw(situation: Situation, request: Outgoing) -> bool:
    """A choice sends the whole form somewhere other than where the form is saved, to get its other fields."""
    intent, form, own = situation.intent, situation.intent.control.form, situation.intent.control.field
    if intent.kind != "edit" or not (form and form.has_button and own and own.options) or intent.may_change:
        return False
    if request.is_document or request_names.names_a_draft(request) or request_names.gives_a_command(request):
        return False
    names = {name for name, _ in form.values}
    is_whole_form = len(names) > 1 and len(names & {name for name, _ in request.values}) > len(names) / 2
    return is_whole_form and urlsplit(request.url).path != urlsplit(form.address).path


def _is_echo(situation: Situation, request: Outgoing, *, is_pressed: bool) -> bool:
    """Some apps tell their server of each key, and still save only when the form's button is pressed."""
    is_unnamed = request.is_socket and not request_names.names_a_write(request)
    return is_unnamed and not is_pressed and _is_ahead_of_a_button(situation)


def _is_ahead_of_a_button(situation: Situation) -> bool:
    intent = situation.intent
    is_such_an_edit = situation.is_caused and intent.kind == "edit" and intent.has_own_button and not intent.looks_up
    if situation.is_caused and intent.leaves_an_edit and not situation.entered:
        return False
    return (is_such_an_edit or bool(situation.entered)) and all(each.has_own_button for each in situation.entered)


def _kind_of_draft(situation: Situation, request: Outgoing, *, is_pressed: bool) -> Kind | None:
    drafts = situation.drafts
    if request.is_document or (request.is_socket and (is_pressed or not request_names.names_a_write(request))):
        return None
    if request_names.names_a_draft(request) or drafts.look_like(request):
        return Kind.DRAFT
    if is_pressed or situation.is_toggled:
        return None
    if drafts.go_where(request):
        return Kind.DRAFT
    if not _is_ahead_of_a_button(situation):
        return None
    return Kind.DRAFT if situation.has_file or request_names.is_plainly_a_write(request) else Kind.UNCLEAR_DRAFT
