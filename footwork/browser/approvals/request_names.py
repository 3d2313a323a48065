"""What a request says of itself by its protocol: its operation's name, its GraphQL, a grid's paging."""

import re
from itertools import pairwise
from typing import Literal
from urllib.parse import unquote, urlsplit

from footwork.core.secret_patterns import is_token_name, words_in
from footwork.policy.outgoing import Outgoing


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_COMMANDS = _set(
    "buy purchase pay delete remove destroy unsubscribe confirm cancel transfer approve send publish donate"
)
# These also name folders and help pages, so an address commits with one only when it points at a record.
_RECORD_COMMANDS = _set("trash untrash spam unspam activate deactivate refund ban unban suspend disable reject revoke")
_DRAFTS = _set("draft drafts autosave autosaves")
# They only keep a request from passing by rule. The judge or the person then has the word.
_WRITES = (
    _COMMANDS
    | _RECORD_COMMANDS
    | _DRAFTS
    | _set(
        "create update save saved write add insert edit submit subscribe upload checkout order charge reserve register"
        " vote follow like invite set mutation archive reset rename move toggle mark clear close change enable complete"
        " accept assign restore merge execute"
    )
)
_LOOKUPS = _set("get search msearch find query queries lookup suggest suggestions autocomplete typeahead preview")
# In a path these are as often the thing that is set, as in /notifications/read.
_READS = _LOOKUPS | _set("read list count fetch load onchange")
_UPKEEP = _set("heartbeat keepalive captcha recaptcha")
# These also name what a button does, such as to refresh a key.
_PERHAPS_UPKEEP = _set("ping ack poll refresh presence challenge")
_TELEMETRY = _set("telemetry collect beacon rum pageview vitals envelope matomo piwik")
# These also name a dashboard's data and a parcel's whereabouts.
_PERHAPS_TELEMETRY = _set("analytics track tracking metrics stats log")
_QUERY_KEYS = _set(
    "q query search term keyword keywords filter filters facet facets sort order columns draw"
    " page offset cursor limit start end length size skip take"
)
_FEWEST_GRID_KEYS = 3
# The last is Dash's, which names the control and what happened to it.
_OPERATION_KEY = re.compile(
    r"(?:\d+\.|params\.)?_?(?:action|op|operation(?:name)?|method|cmd|command|do|call)|changedPropIds\.\d+", re.I
)
_SOCKET_OPERATION_KEY = re.compile(r"1|type|event|(?:header\.)?msg_type")
# A binary message often has a header in JSON.
_OPERATION_IN_BYTES = re.compile(rb'"(?:msg_type|method)": ?"([\w.]{1,80})"')
_CONSENT = re.compile(r"consent|cookie|gdpr|ccpa|\bcmp\b|privacy|necessary|marketing|analytics|tracking", re.I)
_GRAPHQL_KEYS = _set("query variables operationName extensions id")
_GRAPHQL_NOISE = re.compile(r'"""(?:\\"""|.)*?"""|"(?:\\.|[^"\\\n])*"|#[^\n\r]*', re.S)


def operations(request: Outgoing) -> list[str]:
    """The names by which it tells one address what to do, such as model.party.read."""
    if request.is_socket and request.is_opaque:
        return [each.decode() for each in _OPERATION_IN_BYTES.findall(request.body)[:1]]
    return [
        value[:80]
        for name, value in request.values
        if value not in ("", "call", "-1")
        and name != "_method"
        and (_OPERATION_KEY.fullmatch(name) or (request.is_socket and _SOCKET_OPERATION_KEY.fullmatch(name)))
    ]


def keys(request: Outgoing) -> list[str]:
    """The names of its values, but for tokens and a socket's own address."""
    values = request.values[len(request.query) :] if request.is_socket else request.values
    return [name for name, _ in values if not is_token_name(name)]


def _words(name: str) -> list[str]:
    return words_in(re.sub(r"(?i)\b(auto|on)[-_]?(complete|save|change)", lambda both: both[1] + both[2].lower(), name))


def path_of(request: Outgoing) -> str:
    """With no rewriting of addresses, an app takes its path in the query, as in /index.php?route=/posts/7."""
    path = unquote(urlsplit(request.url).path)
    routes = [value for name, value in request.query if "route" in name and value.startswith("/")]
    return routes[0] if routes else path


def _segments(request: Outgoing) -> list[str]:
    path = re.sub(r"\.(?:php|js|json|aspx?|ashx|jsp|do|html?|cgi)$", "", path_of(request))
    return [] if request.is_socket else [each for each in path.split("/") if each]


def _ending(request: Outgoing) -> list[str]:
    return _words("".join(_segments(request)[-1:]))


def _methods(request: Outgoing) -> list[list[str]]:
    """Without the names of their objects, which are often verbs too, as in account.move.read."""
    return [_words(each.rpartition(".")[2]) for each in operations(request)]


def _all_words(request: Outgoing) -> set[str]:
    return {word for words in (*map(_words, _segments(request)), *_methods(request)) for word in words}


def _is_called(name: list[str], words: frozenset[str]) -> bool:
    """As getOrder and order-search are. After a getter, any other word names what is got."""
    if not name or name[0] in words:
        return bool(name) and not any(a in ("and", "or") and b in _WRITES for a, b in pairwise(name))
    return name[-1] in words and not (_WRITES - {"order"}).intersection(name)


def _names_a_record(request: Outgoing) -> bool:
    return any(each.isdigit() for each in _segments(request)[1:])


def names_a_write(request: Outgoing) -> bool:
    return is_plainly_a_write(request) or bool(_WRITES & _all_words(request))


def is_plainly_a_write(request: Outgoing) -> bool:
    """An address that serves many operations, such as /update-component, says little of this one."""
    is_plain = request.meant_method in ("GET", "HEAD", "POST") or request.is_socket
    words = {word for name in _methods(request) for word in name} or _all_words(request)
    return not is_plain or _graphql_kind(request) == "write" or bool(_WRITES & words)


def names_a_draft(request: Outgoing) -> bool:
    return any(_DRAFTS.intersection(name) for name in (_ending(request), *_methods(request)))


def names_a_read(request: Outgoing) -> bool:
    if _ending(request) == ["preview"]:
        return True
    if request.meant_method != "POST" and not request.is_socket:
        return False
    if graphql := _graphql_kind(request):
        return graphql == "query"
    # ASP.NET's grids.
    if re.match(r"(?:Page|Sort)\$", dict(request.values).get("__EVENTARGUMENT", "")):
        return True
    if methods := _methods(request):
        return all(_is_called(name, _READS) for name in methods)
    return _is_called(_ending(request), _READS if has_only_query_keys(request) and keys(request) else _LOOKUPS)


def names_a_check(request: Outgoing) -> bool:
    """A form has its fields validated as they are filled in. A button of that name may post an invoice."""
    is_plain = request.meant_method == "POST" or request.is_socket
    return is_plain and all(_is_called(name, _set("validate")) for name in _methods(request) or [_ending(request)])


def gives_a_command(request: Outgoing) -> bool:
    named = any(name and name[0] in _COMMANDS for name in (_ending(request), *_methods(request)))
    return named or request.meant_method == "DELETE"


def _query_keys(request: Outgoing) -> dict[str, bool]:
    """For each outermost key, whether it pages, sorts or filters."""
    outermost = {re.split(r"[.\[]", name)[0] for name in keys(request)}
    # An order's id and a start date are not paging, so all of a key's words must fit.
    fitting = _QUERY_KEYS | _set("by per row rows model number index dir text")
    return {key: bool(_QUERY_KEYS & (words := set(words_in(key)))) and words <= fitting for key in outermost}


def has_only_query_keys(request: Outgoing) -> bool:
    return all(_query_keys(request).values()) and not request.is_opaque


def has_a_query_key(request: Outgoing) -> bool:
    return any(_query_keys(request).values())


def is_a_grids_query(request: Outgoing) -> bool:
    """DataTables, AG Grid and their like send paging, sorting and filters together."""
    found = {key for key, fits in _query_keys(request).items() if fits}
    # With these alone it may as well move an event or reorder a list.
    is_telling = bool(found - _set("start end length size limit order columns"))
    is_mostly = len(found) >= _FEWEST_GRID_KEYS or (has_only_query_keys(request) and not _names_a_record(request))
    return is_telling and is_mostly and not operations(request)


def is_upkeep(request: Outgoing) -> bool:
    """A heartbeat or a bot check."""
    is_pong = not request.is_socket and bool(re.fullmatch(rb"\d", request.body)) and "EIO" in dict(request.query)
    return is_pong or bool(_UPKEEP & _all_words(request))


def may_be_upkeep(request: Outgoing, *, after_a_press: bool) -> bool:
    """After a press, /users/7/ping is more likely a nudge."""
    return bool(_PERHAPS_UPKEEP & _all_words(request)) and not (after_a_press and _names_a_record(request))


def is_telemetry(request: Outgoing) -> bool:
    ending = _ending(request)
    is_named = bool(_TELEMETRY.intersection(ending)) and (not _names_a_record(request) or ending == ["envelope"])
    is_named |= bool(_PERHAPS_TELEMETRY.intersection(ending)) and reports_events(request)
    return is_named or ("pageview" in (value for _, value in request.values))


def reports_events(request: Outgoing) -> bool:
    return any({"event", "events"}.intersection(words_in(name)) for name in (*keys(request), *_segments(request)))


def is_about_consent(request: Outgoing) -> bool:
    mentioned = _CONSENT.search(" ".join([request.url, *keys(request)]))
    answers = _set("save set update submit confirm accept reject close change enable disable")
    return bool(mentioned) and not (_WRITES - answers) & _all_words(request)


def address_commits(request: Outgoing) -> bool:
    """Such as /unsubscribe?user=7, /items/3/delete or ?action=buy: a command, with something to apply it to."""
    segments = [each.lower().partition(".")[0] for each in urlsplit(request.url).path.split("/") if each]
    has_number = any(each.isdigit() for each in segments)
    last = next((each for each in reversed(segments) if not each.isdigit()), "")
    methods = [name for name in _methods(request) if not _is_called(name, _READS)]
    # A site guards a page's address with a token because opening it does something.
    has_token = request.is_document and any(value and is_token_name(name) for name, value in request.query)
    has_id = any("id" in words_in(name) for name in keys(request))
    return bool(
        (last in _COMMANDS and (has_number or request.query))
        or (last in _RECORD_COMMANDS and (has_number or has_token or has_id))
        or any((_COMMANDS | _RECORD_COMMANDS).intersection(name) for name in methods)
        or (has_token and methods)
        or request.meant_method != request.method.upper()
    )


def is_part_of_a_page(request: Outgoing) -> bool:
    return bool(re.search(r"\.(?:js|mjs|css|svg|png|jpe?g|webp|ico|woff2?|wasm|map)$", urlsplit(request.url).path))


_GraphQL = Literal["query", "unclear", "write"]


def _graphql_kind(request: Outgoing) -> _GraphQL | None:
    """That of its worst operation, or None when it is not plainly GraphQL."""
    if any(re.search(r"\bmutation\b[^{]*\{", value[:2000]) for _, value in request.query):
        return "write"
    documents = request.json if isinstance(request.json, list) else [request.json]
    if "graphql" in request.content_type:
        documents = [(("query", request.body.decode(errors="replace")),)]
    kinds = {_kind_of(each) if isinstance(each, tuple) else None for each in documents}
    if kinds == {None} and "graphql" in request.url.lower():
        return "unclear"
    return "write" if "write" in kinds else "query" if kinds == {"query"} else "unclear" if kinds - {None} else None


def _kind_of(pairs: tuple[tuple[str, object], ...]) -> _GraphQL | None:
    texts = [_GRAPHQL_NOISE.sub(" ", value) for name, value in pairs if name == "query" and isinstance(value, str)]
    if any(re.search(r"\bmutation\b[^{]*\{", each) for each in texts):
        return "write"
    given = dict(pairs)
    if len(given) != len(pairs) or not set(given) <= _GRAPHQL_KEYS:
        return None
    if texts:
        return "query" if re.match(r"\s*(?:\{|(?:query|fragment)\b[^{]*\{)", texts[0]) else None
    if not isinstance(name := given.get("operationName"), str):
        return None
    # A stored operation shows only its name, which has to do.
    words = words_in(name)
    return "write" if "mutation" in words else "query" if _is_called(words, _READS) else "unclear"
