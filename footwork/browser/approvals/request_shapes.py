"""What makes two requests the same: as a habit of the page, as a document's draft, or as a question for the judge."""

import hashlib
import re
from collections import OrderedDict
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from footwork.browser.approvals import request_names
from footwork.browser.approvals.intent import Intent
from footwork.core.events import Shape
from footwork.core.secret_patterns import is_token_name
from footwork.policy.hosts import site_of
from footwork.policy.outgoing import Outgoing, Pair

_CHANGING_KEY = re.compile(
    r"(?:^|[._])(?:t|ts|_|seq|tick|since|after|cursor|last_?(?:id|event\w*|seen|update\w*)|time|\w*timestamp|rand\w*)$",
    re.I,
)
_ID = re.compile(r"(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-z]*\d)[a-z\d]{6,}|\d+")
_NOT_OF_A_NAME = re.compile(r"[^\w./#\[\]:$-]+")
_KEYWORD = re.compile(r"[a-zA-Z_-]{1,30}|\d")
_COUNTER_KEY = re.compile(r"rev|version|count|length|offset|position|cursor|selection|\d", re.I)
_MOST_HABITS = 2000
_MOST_KEYS = 25
_LONGEST_NAME = 40
_LONGEST_PATH = 100


def signature(request: Outgoing) -> int:
    """The same for two requests that differ only in a clock, a counter or a token."""
    return hash((request.meant_method, urlsplit(request.url)[:3], *_steady_values(request)))


def _steady_values(request: Outgoing) -> list[Pair]:
    return [pair for pair in request.values if not _CHANGING_KEY.search(pair[0]) and not is_token_name(pair[0])]


def _endpoint(request: Outgoing) -> tuple[object, ...]:
    return request.meant_method, urlsplit(request.url)[:3], request.is_document, *request_names.operations(request)


class Habits:
    """The requests that pages have made of their own accord."""

    def __init__(self) -> None:
        self._seen: OrderedDict[int, None] = OrderedDict()

    def learn(self, request: Outgoing) -> None:
        if not request.is_document and not request.is_opaque:
            self._seen[self._mark(request)] = None
        if len(self._seen) > _MOST_HABITS:
            self._seen.popitem(last=False)

    def __contains__(self, request: Outgoing) -> bool:
        return not request.is_document and self._mark(request) in self._seen

    @staticmethod
    def _mark(request: Outgoing) -> int:
        # What a page overwrites by itself, such as its layout, has other values deep inside each time.
        if request.meant_method == "PUT":
            outermost = frozenset(_ID.sub("", name.partition(".")[0]) for name in request_names.keys(request))
            plain = [(name, value) for name, value in _steady_values(request) if value and "." not in name]
            return hash((_endpoint(request), outermost, *plain))
        return signature(request)


@dataclass
class Drafts:
    """What the person has said of one document's drafts, and what those looked like."""

    are_approved: bool | None = None
    _keywords: dict[tuple[object, ...], set[tuple[str, str]]] = field(default_factory=dict)

    def learn(self, request: Outgoing) -> None:
        self._keywords.setdefault(_endpoint(request), set()).update(_keywords(request))

    def go_where(self, request: Outgoing) -> bool:
        return _endpoint(request) in self._keywords

    def look_like(self, request: Outgoing) -> bool:
        """Publishing can use the drafts' own address, and then differs in a word such as status=publish."""
        return self.go_where(request) and _keywords(request) <= self._keywords[_endpoint(request)]


def _keywords(request: Outgoing) -> set[tuple[str, str]]:
    return {
        pair for pair in _steady_values(request) if _KEYWORD.fullmatch(pair[1]) and not _COUNTER_KEY.search(pair[0])
    }


def shape_of(request: Outgoing, intent: Intent, *, is_caused: bool, carries: str) -> Shape:
    """Its words are all that the judge is shown, so they hold no value and no text but the control's short name."""

    def general(text: str, longest: int) -> str:
        for entry in intent.entries:
            if len(entry.given) > 2:
                text = re.sub(re.escape(entry.given[:200]), "#", text, flags=re.I)
        return _ID.sub("#", text)[:longest]

    def as_name(text: str, longest: int = _LONGEST_NAME) -> str:
        return _NOT_OF_A_NAME.sub("", general(text, 4 * longest))[:longest]

    path = as_name(re.sub(r"[^/]*[@\s][^/]*", "#", request_names.path_of(request)[:1000]), _LONGEST_PATH)
    operations = list(dict.fromkeys(as_name(each, 2 * _LONGEST_NAME) for each in request_names.operations(request)))
    keys = sorted({as_name(".".join(name.split(".")[:2])) for name in request_names.keys(request)})
    how = "socket message" if request.is_socket else f"{'form ' * request.is_document}{as_name(request.meant_method)}"
    parts = [f"{how} {path}"]
    parts += [f"operations: {', '.join(operations[:_MOST_KEYS])}"] if operations else []
    parts += [f"keys: {', '.join(keys[:_MOST_KEYS])}"] if keys and not request.is_opaque else []
    parts += [f"carries {carries}"] if carries else []
    control = intent.control
    name = general(control.wording or (control.field.label if control.field else ""), _LONGEST_NAME)
    doing = f"key {intent.key} on" if intent.key else "an edit of" if intent.kind == "edit" else "a press on"
    quoted = " ".join(re.findall(r"[\w#]+", name))
    cause = f"after {doing} {as_name(control.role) or 'the page'} '{quoted}'"
    if not is_caused or (intent.kind == "look" and not control.role):
        cause = "on a repeating timer" if request.cause == "loop" else "by the page, not right after a press"
    # One address or socket often serves every control, so what was said of one control holds for no other.
    key = hashlib.sha256(repr((parts, operations, keys, cause)).encode(errors="replace")).hexdigest()[:32]
    return Shape(site=site_of(request.url), key=key, words="; ".join([*parts, cause]))
