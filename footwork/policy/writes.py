"""Which requests wait for the person. A request passes only when both it and what the agent did look harmless."""

import re
from collections import Counter
from typing import Literal
from urllib.parse import urlsplit

from footwork.policy import request_words as words
from footwork.policy.intent import FormField, Intent
from footwork.policy.outgoing import Outgoing

Verdict = Literal["pass", "ask", "doubt"]
"""A doubt looks harmless, but follows a committing press. It is asked about unless a plainer write comes with it."""

Touch = Literal["none", "led", "input"]
"""How the agent came to a page: by its address, by an input on another page, or it has given input to this one."""

_CHANGING_KEY = re.compile(
    r"(?:^|[._])(?:t|ts|_|seq|tick|since|after|cursor|last_?(?:id|event\w*|seen|update\w*)|time|\w*timestamp|rand\w*)$",
    re.I,
)
_SHORTEST_TELLING_TEXT = 3
_MOST_HABITS = 2000


class Habits:
    """The requests that pages have made of their own accord."""

    def __init__(self) -> None:
        self._seen: Counter[int] = Counter()

    def learn(self, request: Outgoing) -> None:
        if len(self._seen) > _MOST_HABITS:
            self._seen = Counter(dict(self._seen.most_common(_MOST_HABITS // 2)))
        if not request.is_document and not request.is_opaque:
            self._seen[signature(request)] += 1

    def times_seen(self, request: Outgoing) -> int:
        return 0 if request.is_document else self._seen[signature(request)]


def signature(request: Outgoing) -> int:
    """The same for two requests that differ only in a clock, a counter or a token."""
    steady = [pair for pair in request.values if not _CHANGING_KEY.search(pair[0]) and not words.is_token_name(pair[0])]
    return hash((request.meant_method, urlsplit(request.url)[:3], *steady))


def judge_write(request: Outgoing, intent: Intent, touch: Touch, habits: Habits) -> Verdict:
    if touch == "none" or (words.goes_to_a_collector(request) and not request.is_document):
        return "pass"
    seen = 0 if _carried(request, intent.typed) else habits.times_seen(request)
    if seen > 1:
        return "doubt" if intent.changes and words.says_it_writes(request) else "pass"
    is_habit = seen == 1 and not (intent.kind == "press" and words.says_it_writes(request))
    if is_habit or _is_harmless(request, intent, touch):
        return "doubt" if intent.changes else "pass"
    return "ask"


def judge_get(request: Outgoing, intent: Intent, habits: Habits) -> Verdict:
    """For what a page fetches while a committing press has not yet led to a card."""
    if request.is_document or words.address_commits(request):
        return "ask"
    is_plain = habits.times_seen(request) or words.is_part_of_a_page(request) or words.goes_to_a_collector(request)
    is_preparation = words.says_it_reads(request) and not words.says_it_writes(request)
    return "pass" if is_plain or is_preparation or request.method == "OPTIONS" else "doubt"


def _is_harmless(request: Outgoing, intent: Intent, touch: Touch) -> bool:
    if request.meant_method != "POST":
        return False
    carried = _carried(request, intent.typed)
    if any(field.secret for field in carried):
        return False
    graphql = words.graphql_kind(request)
    if graphql == "query" or (intent.control.in_consent and words.is_about_consent(request)):
        return True
    if graphql:
        return graphql == "unclear" and not intent.changes and not intent.came_by_button and not carried
    if words.says_it_writes(request):
        return False
    entered = [field for field in carried if not field.searches]
    if words.is_telemetry(request) and not request.is_document:
        return not entered
    if request.is_opaque or any(field.is_personal for field in entered):
        return False
    if touch == "led" and not request.is_document and not entered and _was_only_led_here(intent):
        return True
    if words.ends_in_a_record(request):
        return False
    if words.has_only_search_keys(request) or _is_a_search(request, intent):
        return True
    if words.says_it_reads(request):
        # Suggestions come while typing. A button that sends what was typed must itself say that it searches.
        return intent.kind != "press" or not entered or words.has_search_keys(request)
    return _turns_the_page(intent) and words.has_search_keys(request) and not entered


def _was_only_led_here(intent: Intent) -> bool:
    """After a form has been filled in, the next page may be the one that sends it off."""
    return not intent.came_by_button and all(field.searches for field in intent.typed)


def _is_a_search(request: Outgoing, intent: Intent) -> bool:
    if not intent.looks_up or words.names_another_action(request):
        return False
    is_borne_out = words.has_search_keys(request) or words.says_it_reads(request)
    return is_borne_out or (intent.says_it_looks_up and not words.names_a_record(request))


def _turns_the_page(intent: Intent) -> bool:
    return bool(re.fullmatch(r"\W*(?:\d+|next|prev(?:ious)?|older|newer|more|apply)?\W*", intent.control.wording, re.I))


def _carried(request: Outgoing, typed: list[FormField]) -> list[FormField]:
    sent = "\n".join(value for _, value in request.values).replace("\r\n", "\n")
    whole = {value for _, value in request.values}
    return [
        field
        for field in typed
        if field.value and (field.value in sent if len(field.value) >= _SHORTEST_TELLING_TEXT else field.value in whole)
    ]
