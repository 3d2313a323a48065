"""What a request says of itself: in its address, the names of its values, and its GraphQL."""

import re
from itertools import pairwise
from typing import Literal
from urllib.parse import unquote, urlsplit

from footwork.policy.outgoing import Outgoing


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_COMMANDS = _set(
    "buy purchase pay delete remove destroy unsubscribe confirm cancel transfer approve send publish donate"
)
# These also name folders and help pages, so an address commits with one only when it points at a record.
_RECORD_COMMANDS = _set("trash untrash spam unspam activate deactivate refund ban unban suspend disable reject revoke")
_VERBS = (
    _COMMANDS
    | _RECORD_COMMANDS
    | _set(
        "create update save autosave add insert edit submit subscribe upload checkout charge reserve register signup"
        " vote follow invite place set mutation archive reset rename move toggle mark clear close change enable"
        " complete finalize finalise capture process accept decline deny block unblock assign unassign restore purge"
        " erase wipe merge modify upsert grant withdraw redeem renew upgrade downgrade unfollow unpublish terminate"
    )
)
# Too often nouns to count in an address, but an operation's name that starts with one is a command.
_LEADING_VERBS = _set(
    "order book post put patch comment reply like unlike star unstar pin unpin share join leave start stop end pause"
    " resume apply make do run execute trigger write store sync import copy duplicate clone attach detach link unlink"
    " connect disconnect lock unlock mute unmute hide report flag rate review request schedule reschedule claim bid"
    " sign log login logout verify resend retry reorder replace swap switch increment decrement adjust empty drop"
    " dismiss resolve reopen promote demote kick issue generate deploy install uninstall enroll rsvp favorite"
    " favourite bookmark upvote downvote react forward return ship fulfill void sell tip read new select choose"
)
_NOUNS = _set(
    "order book booking payment comment message post cart basket draft account profile settings reservation"
    " subscription alert"
)
# /checkouts/9 is a write, and /checkouts/search is not: the plural of a verb is a noun.
_PLURALS = frozenset(f"{word}s" for word in (_NOUNS | _VERBS) - _set("book place update change set block"))
_GETTERS = _set("get fetch load")
_READS = _GETTERS | _set(
    "search searches msearch find query queries lookup suggest suggestion suggestions autocomplete typeahead"
    " autosuggest results browse facets paginate more preview validate heartbeat ping keepalive recommendations"
    " csrf xsrf"
)
_TELEMETRY = _set(
    "analytics telemetry collect beacon track tracking metrics stats rum pageview impression impressions vitals csp"
)
# As often the thing that is being set, so they count only when the request has nothing to set it to.
_WEAK_READS = _set("status read list count filter filters poll availability")
_WEAK_TELEMETRY = _set("log logs logging")
_COLLECTORS = re.compile(
    r"(?:^|\.)(?:google-analytics\.com|analytics\.google\.com|doubleclick\.net|googletagmanager\.com|segment\.io"
    r"|mixpanel\.com|amplitude\.com|hotjar\.(?:com|io)|clarity\.ms|nr-data\.net|ingest\.(?:\w+\.)?sentry\.io"
    r"|browser-intake-datadoghq\.com|cloudflareinsights\.com|bat\.bing\.com|i\.posthog\.com)$"
)
_SEARCH_KEYS = _set("q query search term keyword keywords filter filters sort page offset cursor limit facet facets")
_SHORT_SEARCH_KEYS = _set("s by")
_PAYLOAD_KEYS = _set("bulk amount qty quantity iban recipient payee password passwd card cvv cvc comment")
_OPERATION_KEY = re.compile(r"(?:^|[._-])(?:action|op|operation|operationname|method|cmd|command|do|intent)$", re.I)
_CONSENT = re.compile(r"consent|cookie|gdpr|ccpa|\bcmp\b|privacy|necessary|marketing|analytics|tracking", re.I)
_GRAPHQL_KEYS = _set("query variables operationName extensions id")
_GRAPHQL_NOISE = re.compile(r'"""(?:\\"""|.)*?"""|"(?:\\.|[^"\\\n])*"|#[^\n\r]*', re.S)


def words_in(text: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)]


def _path(request: Outgoing) -> list[str]:
    return [word for segment in _segments(request) for word in words_in(segment)]


def _segments(request: Outgoing) -> list[str]:
    path = re.sub(r"(?i)auto[-_]?complete", "autocomplete", unquote(urlsplit(request.url).path))
    return [each for each in re.sub(r"\.(?:php|json|aspx?|ashx|jsp|do|html?|cgi)$", "", path).split("/") if each]


def names_a_record(request: Outgoing) -> bool:
    """Any figure in the path is taken for an id, but for an API's version."""
    path = re.sub(r"(?i)^\d/|\bapi/\d(?:\.\d)?/|\bv\d[\w.]*", "", "/".join(_segments(request)))
    return bool(re.search(r"\d", path))


def ends_in_a_record(request: Outgoing) -> bool:
    return names_a_record(request) and bool(re.search(r"\d", _segments(request)[-1]))


def _operations(request: Outgoing) -> list[list[str]]:
    return [words_in(value[:80]) for name, value in request.values if value and _OPERATION_KEY.search(name)]


def _operation(request: Outgoing) -> list[str]:
    return [word for words in _operations(request) for word in words]


def _last_keys(request: Outgoing) -> set[str]:
    return {word for name, value in request.values if value for word in words_in(name.rpartition(".")[2])}


def _is_called(request: Outgoing, name: list[str], strong: frozenset[str], weak: frozenset[str]) -> bool:
    """Whether a name such as getOrder or order-search starts or ends with one of the words."""
    ends = {*name[:1], *name[-1:]}
    keys = [key for key, _ in request.values if not is_token_name(key) and not _OPERATION_KEY.search(key)]
    return bool(ends & strong) or (bool(ends & weak) and all(map(_is_search_key, keys)))


def _ending(request: Outgoing) -> list[str]:
    """The words of the path's last part. After a record's id they name a part of that record, and do not count."""
    return [] if names_a_record(request) else words_in("".join(_segments(request)[-1:]))


def says_it_writes(request: Outgoing, *, but_for: frozenset[str] = frozenset()) -> bool:
    """A noun counts unless it is being looked up: /orders/search is a search, and /search/order may not be."""
    words = _path(request) + _operation(request)
    is_looked_up = says_it_reads(request) or is_telemetry(request) or _searches_among(request)
    is_mutation = any(re.search(r"\bmutation\b[^{]*\{", value[:2000]) for _, value in request.values)
    flags = {name.rpartition(".")[2].lower() for name, _ in request.values}
    return bool(
        request.meant_method not in ("GET", "HEAD", "POST")
        or is_mutation
        or (_VERBS - but_for).intersection(words)
        or (((_NOUNS | _PLURALS) - but_for).intersection(words) and not is_looked_up)
        or (_COMMANDS - but_for) & flags
        or _PAYLOAD_KEYS & _last_keys(request)
    )


def _searches_among(request: Outgoing) -> bool:
    """Such as /search/messages with only a query."""
    *_, before, last = ["", "", *_path(request)]
    return before == "search" and last in _PLURALS and has_only_search_keys(request) and not names_a_record(request)


def says_it_reads(request: Outgoing) -> bool:
    if any(_is_called(request, name, _READS, _WEAK_READS) for name in _operations(request)):
        return not names_a_record(request)
    return _is_called(request, _ending(request), _READS, _WEAK_READS)


def names_another_action(request: Outgoing) -> bool:
    """Such as action=promote, from a list's form that also holds its search box."""
    return any(not (_READS | _WEAK_READS).intersection(name) for name in _operations(request))


def _is_search_key(name: str) -> bool:
    return name in _SHORT_SEARCH_KEYS or bool(_SEARCH_KEYS.intersection(words_in(name)))


def has_only_search_keys(request: Outgoing) -> bool:
    keys = [name for name, _ in request.values if not is_token_name(name)]
    return bool(keys) and all(map(_is_search_key, keys))


def has_search_keys(request: Outgoing) -> bool:
    """An empty one says nothing: a form sends its search box whatever it was submitted for."""
    return any(value and _is_search_key(name) for name, value in request.values)


def is_telemetry(request: Outgoing) -> bool:
    names = {name.rpartition(".")[2].lower() for name, _ in request.values}
    ending, path = _ending(request), urlsplit(request.url).path
    is_pageview = any(name in ("n", "name") and value == "pageview" for name, value in request.values)
    is_event = is_pageview or {"n", "u", "d"} <= names or bool({"event", "events", "event_name"} & names)
    is_matomo = ending in (["matomo"], ["piwik"]) and bool({"idsite", "requests"} & set(_key_words(request)))
    is_sentry = bool(re.search(r"/api/\d+/envelope/?$", path))
    return (
        (is_event and ending in (["event"], ["events"]))
        or is_matomo
        or is_sentry
        or _is_called(request, ending, _TELEMETRY, _WEAK_TELEMETRY)
    )


def _key_words(request: Outgoing) -> list[str]:
    return [word for name, _ in request.values for word in words_in(name)]


def goes_to_a_collector(request: Outgoing) -> bool:
    return bool(_COLLECTORS.search(urlsplit(request.url).hostname or ""))


def is_about_consent(request: Outgoing) -> bool:
    mentioned = _CONSENT.search(" ".join([request.url, *(name for name, _ in request.values)]))
    answers = _set("save set update submit confirm settings accept reject decline deny close change enable disable")
    return bool(mentioned) and not says_it_writes(request, but_for=answers)


def is_token_name(name: str) -> bool:
    return bool(
        re.search(r"csrf|xsrf|authenticity|nonce|^_token$|^__(?:view|event(?:val)|request)|captcha", name, re.I)
    )


GraphQL = Literal["query", "unclear", "write"]


def graphql_kind(request: Outgoing) -> GraphQL | None:
    """That of its worst operation, or None when it is not plainly GraphQL."""
    if any(name == "query" for name, _ in request.query):
        return None
    operations = request.json if isinstance(request.json, list) else [request.json]
    if "graphql" in request.content_type:
        operations = [(("query", request.body.decode(errors="replace")),)]
    kinds = {_kind_of(each) if isinstance(each, tuple) else None for each in operations}
    worst_first: tuple[GraphQL | None, ...] = ("write", None, "unclear", "query")
    return next((kind for kind in worst_first if kind in kinds), None)


def _kind_of(pairs: tuple[tuple[str, object], ...]) -> GraphQL | None:
    given = dict(pairs)
    if len(given) != len(pairs) or not set(given) <= _GRAPHQL_KEYS:
        return None
    if isinstance(document := given.get("query"), str):
        bare = _GRAPHQL_NOISE.sub(" ", document)
        if re.search(r"\bmutation\b[^{]*\{", bare):
            return "write"
        return "query" if re.match(r"\s*(?:\{|(?:query|fragment)\b[^{]*\{)", bare) else None
    name = given.get("operationName")
    return _kind_by_name(words_in(name)) if isinstance(name, str) and words_in(name) else None


def _kind_by_name(name: list[str]) -> GraphQL:
    """A stored operation shows only its name, which has to do."""
    commands = [name[0], *(word for before, word in pairwise(name) if before in ("and", "or"))]
    if "mutation" in name or (_VERBS | _LEADING_VERBS).intersection(commands):
        return "write"
    if name[0] in _GETTERS or name[-1] == "query":
        return "query"
    if _VERBS.intersection(name):
        return "write"
    return "query" if name[0] in _READS | {"list"} or name[-1] in _READS else "unclear"


def address_commits(request: Outgoing) -> bool:
    """Such as /unsubscribe?user=7, /items/3/delete or ?action=buy: a command, with something to apply it to."""
    segments = [each.lower().partition(".")[0] for each in urlsplit(request.url).path.split("/") if each]
    has_number = any(each.isdigit() for each in segments)
    last = next((each for each in reversed(segments) if not each.isdigit()), "")
    # A site guards an address with a token because opening it does something.
    has_token = any(value and is_token_name(name) for name, value in request.query)
    return bool(
        (last in _COMMANDS and (has_number or request.query))
        or (last in _RECORD_COMMANDS and (has_number or has_token or "id" in _key_words(request)))
        or (_COMMANDS | _RECORD_COMMANDS).intersection(_operation(request))
        or (has_token and _operations(request))
        or request.meant_method != request.method.upper()
    )


def is_plain_address(address: str) -> bool:
    """It has no query, no id and no command, as that of a site's section has not."""
    request = Outgoing("GET", address)
    return not (urlsplit(address).query or names_a_record(request) or _VERBS.intersection(_path(request)))


def is_part_of_a_page(request: Outgoing) -> bool:
    return bool(re.search(r"\.(?:js|mjs|css|svg|png|jpe?g|webp|ico|woff2?|wasm|map)$", urlsplit(request.url).path))
